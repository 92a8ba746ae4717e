import math
import signal

import numpy as np
import pytest

pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
from rclpy.serialization import serialize_message
from support.rig import BOTH, ROOM, standing

from hri_social_nav.demo.player import people_message, transform
from hri_social_nav.pipeline import message_parts
from hri_social_nav.ros.interfaces import make

NAN, INF = math.nan, math.inf


def shows(rig, x, y):
    return min(rig.local.at(x, y) or 0, rig.whole.at(x, y) or 0) > 50


def test_bad_entries_and_stamps_leave_the_others_counted(rig):
    rig.start(*BOTH)
    broken = [[NAN, 1, 0, 0, 0], [INF, -INF, 0, 0, 0], [1e300, 0, 0, 0, 0], [1e4, 0, 0, 0, 0]]
    odd_motion = [[-4, 4, INF, NAN, 1e30]]
    rig.until(lambda: shows(rig, 3, 3), 'cost', np.vstack([broken, odd_motion, standing((3, 3))]))
    rig.until(
        lambda: shows(rig, 3, -3) and shows(rig, -3, -3),
        'two of one id',
        standing((3, -3), (-3, -3)),
        ids=['twin', 'twin'],
    )
    rig.until(lambda: shows(rig, 0, 4), 'zero stamps', standing((0, 4)), ids=['a'], stamp=0.0)
    rig.until(lambda: shows(rig, 0, -5), 'future stamps', standing((0, -5)), ids=['b'], stamp=2e9)
    rig.until(
        lambda: rig.said('social_costmap: clock of /people', 'use_sim_time'),
        'skew',
        standing((0, -5)),
        ids=['b'],
        stamp=2e9,
    )
    for n in range(20):
        rig.step(standing((5, 0)), [f'new{n}'], stamp=rig.t + (-0.3 if n % 3 == 1 else 0.1))
    rig.until(lambda: shows(rig, 5, 0), 'changing ids', standing((5, 0)), ids=['last'])
    assert rig.said('social_costmap: people on /people').values[2].key.startswith('dropped: ')
    rig.until(rig.clear, 'no stale cost')
    rig.assert_unharmed()


def test_messages_that_cannot_be_used_at_all(rig):
    rig.start(*BOTH)
    rig.step()
    good = serialize_message(people_message(rig.t, ['XXXX'], standing((1, 1))))
    zero_rotation = transform(rig.t, 'odom', 'base_link', (0, 0, 0))
    zero_rotation.transforms[0].transform.rotation.w = 0.0
    for _ in range(20):
        rig.player.people.publish(good.replace(b'XXXX', b'\xff\xfe\xfd\xfc'))
        rig.player.people.publish(good[:30])
        rig.player.tf.publish(zero_rotation)
        rig.step()
    rig.player.send_map(ROOM._replace(rows=7), np.zeros(3, np.int8))
    rig.until(lambda: shows(rig, 3, 3), 'cost afterwards', standing((3, 3)))
    assert rig.whole.cells.shape == (400, 400)
    assert rig.stage.log.count('was skipped') == 2, 'one line a node'


def test_a_broken_message_costs_none_of_those_that_wait_with_it(rig):
    rig.start('social_costmap')
    rig.until(lambda: shows(rig, -3, -3), 'cost', standing((-3, -3)))
    rig.stage.spin(0.3)
    node = rig.processes['social_costmap']
    node.send_signal(signal.SIGSTOP)
    good = serialize_message(people_message(rig.t + 0.1, ['new'], standing((3, 3))))
    rig.player.people.publish(good[:30])
    rig.player.people.publish(good)
    rig.step()
    node.send_signal(signal.SIGCONT)
    rig.stage.wait(lambda: shows(rig, 3, 3), 'the message after the broken one')


def test_missing_late_and_jumping_transforms(rig):
    rig.start(*BOTH)
    lost = {'states': standing((2, 0)), 'frame': 'camera'}
    rig.until(lambda: rig.said('social_costmap: transform for /people', 'camera'), 'a name', **lost)
    assert rig.clear()

    def late_transform():
        rig.step(**lost)
        rig.player.tf.publish(transform(rig.t - 0.2, 'base_link', 'camera', (0, 1, 0)))
        return shows(rig, 2, 1)

    rig.stage.wait(late_transform, 'cost through late TF')
    rig.odom = (-5.0, 3.0, 0.0)
    rig.until(
        lambda: rig.whole.at(-3, 4) > 50 and rig.whole.at(2, 1) == -1,
        'cost to move along',
        standing((2, 1)),
    )
    rig.assert_unharmed()


def test_silence_holds_for_two_seconds_then_releases_and_reports(rig):
    rig.start(*BOTH)
    rig.until(lambda: shows(rig, 3, 3), 'cost', standing((3, 3)))
    for _ in range(15):
        rig.step()
    rig.stage.spin(0.5)
    assert shows(rig, 3, 3)
    for _ in range(8):
        rig.step()
    rig.stage.wait(rig.clear, 'cost to clear')
    for node in BOTH:
        name = f'{node}: messages on /people'
        rig.stage.wait(lambda name=name: rig.said(name, 'Silent'), 'an error')
        assert rig.said(name).level == bytes([message_parts.ERROR])


def test_a_paused_looping_or_seeking_clock(rig):
    rig.start(*BOTH)
    rig.until(lambda: shows(rig, 3, 3), 'cost', standing((3, 3)))
    rig.stage.spin(2.5)
    assert shows(rig, 3, 3), 'a pause is no silence'
    for jump, place in ((-500.0, (-3, 3)), (3600.0, (3, -3))):
        rig.t += jump
        rig.player.send_clock(rig.t)
        rig.stage.wait(rig.clear, 'a reset')
        rig.until(lambda place=place: shows(rig, *place), 'cost on the new clock', standing(place))
    rig.assert_unharmed()


def test_floods_leave_no_backlog(rig):
    rig.start(*BOTH)
    for _ in range(20):
        for n in range(100):
            rig.player.people.publish(people_message(rig.t + n / 1000, ['a'], standing((3, 3))))
        rig.step()
    crowd = standing(*np.random.default_rng(0).uniform(-40, 40, (2000, 2)))
    rig.until(lambda: (rig.whole.cells > 0).mean() > 0.5, '2,000 people', crowd)
    rig.until(rig.clear, 'no stale cost')
    rig.until(lambda: shows(rig, -3, 3), 'cost afterwards', standing((-3, 3)), ids=['b'])
    assert len(rig.stage.log.splitlines()) < 30
    rig.assert_unharmed()


def test_invalid_parameter_changes_are_refused(rig):
    rig.start('social_costmap')
    for name, value in [
        ('peak_cost', 99),
        ('peak_cost', NAN),
        ('peak_cost', 'x'),
        ('local_size', 3.0),
    ]:
        result = rig.set('social_costmap', name, value)
        assert not result.successful
        assert name in result.reason
    assert rig.set('social_costmap', 'peak_cost', 40).successful
    rig.until(lambda: 35 < rig.whole.cells.max(initial=0) <= 40, 'lower cost', standing((3, 3)))


@pytest.mark.parametrize(
    ('node', 'parameters', 'words'),
    [
        ('social_costmap', {'peak_cost': 100}, 'from 1 to 98'),
        ('social_costmap', {'global_mode': 'sideways'}, 'one of map, rolling, off'),
        ('encounter_monitor', {'formula': 'nowhere.yaml'}, 'nowhere.yaml'),
    ],
)
def test_invalid_parameters_at_the_start(stage, node, parameters, words):
    assert stage.start(node, **parameters).wait(60) == 2
    assert words in stage.log


@pytest.mark.parametrize('number', [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_node_withdraws_its_cost(rig, number):
    rig.start(*BOTH)
    rig.until(lambda: shows(rig, 3, 3), 'cost', standing((3, 3)))
    for process in rig.processes.values():
        process.send_signal(number)
    rig.stage.wait(rig.clear, 'cost to clear')
    assert [process.wait(20) for process in rig.processes.values()] == [0, 0]


def test_a_restarted_node_clears_what_the_killed_one_left(rig):
    rig.start('social_costmap')
    rig.until(lambda: shows(rig, 3, 3), 'cost', standing((3, 3)))
    rig.processes['social_costmap'].kill()
    rig.stage.start('social_costmap', use_sim_time=True)
    rig.stage.wait(rig.clear, 'cost to clear')


def test_a_topic_of_the_wrong_type_and_a_missing_clock_are_named(rig):
    words = rig.stage.publisher('std_msgs/msg/String', 'chatter')
    rig.stage.start('social_costmap', use_sim_time=True, people_topics='chatter')
    rig.stage.wait(lambda: rig.said('social_costmap: clock', '/clock'), 'the clock to be named')
    words.publish(make('std_msgs/msg/String'))
    rig.until(
        lambda: rig.said('social_costmap: messages on /chatter', 'std_msgs/msg/String'), 'type'
    )
