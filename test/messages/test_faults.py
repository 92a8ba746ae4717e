import tracemalloc
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support.tracker_messages import header, message, send, send_people, send_tf

from hri_social_nav.limits import MAX_PEOPLE
from hri_social_nav.messages.feed import FeedSettings, PeopleFeed

ONE = [('a', 2, 1)]
PEOPLE = 'people_msgs/msg/People'


@pytest.fixture
def feed():
    return PeopleFeed(FeedSettings())


def test_people_in_the_fixed_frame_need_no_tf(feed):
    [frame] = send_people(feed, 10, [('a', 5e5, 6e6)])
    assert (frame.states[0, :2].tolist(), frame.robot) == ([5e5, 6e6], None)
    assert "TF has no frame 'base_link'" in feed.missing_robot


def test_silence_is_no_frame_and_an_empty_list_is_one(feed):
    assert feed.frames(10) == []
    assert [frame.ids for frame in send_people(feed, 0, [], '', now=11)] == [()]
    assert feed.frames(12) == []


def test_bad_entries_leave_the_others(feed):
    send_tf(feed, 10, 'odom', 'base_link')
    bad = [('n', nan, 0), ('i', 0, -inf), ('h', 1e300, 0), ('far', 1e4, 0)]
    [frame] = send_people(feed, 10, [*bad, ('a', 2, 1, nan, 0), ('b', 3, 1, inf, 1e300)])
    assert_allclose(frame.states, [[2, 1, nan, 0, 0], [3, 1, nan, 0, 0]])
    health = feed.health['people']
    assert (health.people, health.dropped) == (2, {'position not finite': 3, 'beyond max_range': 1})


def test_an_invalid_transform_is_counted(feed):
    send_tf(feed, 10, 'odom', 'base_link', rotation=(0, 0, 0, 0))
    assert (feed.invalid_transforms, feed.transforms.frames()) == (1, set())


@pytest.mark.parametrize(
    ('kind', 'reason'),
    [(PEOPLE, 'unexpected message layout'), ('std_msgs/msg/String', 'unsupported type')],
)
def test_a_foreign_message_is_counted(feed, kind, reason):
    feed.add_message('people', kind, message('std_msgs/String'), 10)
    assert next(iter(feed.health['people'].rejected)).startswith(reason)


def test_people_without_a_frame_are_not_guessed_at(feed):
    assert send_people(feed, 10, ONE, '')[0].ids == ()
    assert feed.health['people'].dropped == {'no frame_id': 1}


@pytest.mark.parametrize('tf_clock', ['node', 'stamp'])
@pytest.mark.parametrize('offset', [None, 1.7e9, 5, -900])
def test_stamps_that_are_unset_or_on_another_clock_give_way_to_arrival(feed, offset, tf_clock):
    for step in range(20):
        now = 1000 + step / 10
        stamp = 0 if offset is None else now + offset
        send_tf(
            feed,
            now if tf_clock == 'node' else stamp or now - 500,
            'odom',
            'base_link',
            (step / 10, 0, 0),
        )
        [frame] = send_people(feed, stamp, ONE, '/base_link', now=now)
        assert frame.t == now
    assert_allclose(frame.states[0, [0, 3]], [3.9, 1], atol=0.02)
    assert frame.robot.vx == pytest.approx(1, abs=0.02)
    health = feed.health['people']
    assert (health.off_clock, health.clock_skew) == (
        bool(offset),
        offset and pytest.approx(-offset),
    )


@pytest.mark.parametrize('error', [-0.3, -60, 1e6])
def test_one_wrong_stamp_does_not_disturb_the_stream(feed, error):
    frames = []
    for step in range(30):
        now = 100 + step / 10
        stamp = now + error * (step == 15)
        frames += send_people(feed, stamp, [('a', min(stamp, now), 0)], now=now)
    assert len(frames) == 30 - feed.health['people'].rejected['stamp out of order'] >= 29
    assert_allclose([frame.states[0, 3] for frame in frames[10:]], 1, atol=0.02)


def test_a_message_waits_for_late_tf(feed):
    assert send_people(feed, 10, ONE, 'laser') == []
    assert feed.waiting
    send_tf(feed, 10, 'odom', 'laser', (1, 0, 0))
    assert feed.frames(10.3)[0].states[0, 0] == 3
    assert not feed.waiting


def test_tf_that_stops_is_held_briefly_then_named(feed):
    send_tf(feed, 10, 'odom', 'laser')
    frames = [f for step in range(30) for f in send_people(feed, 10 + step / 10, ONE, 'laser')]
    assert frames[-1].t == 11
    assert "from 'laser' to 'odom' ends" in feed.health['people'].missing_transform


def test_missing_tf_on_one_topic_holds_up_no_other_and_heals(feed):
    for step in range(10):
        assert send_people(feed, 10 + step / 10, [('b', 9, 9)], 'laser', topic='lost') == []
        assert send_people(feed, 10 + step / 10, ONE)[0].ids == ('a',)
    assert "TF has no frame 'laser'" in feed.health['lost'].missing_transform
    send_tf(feed, 0, 'odom', 'laser', static=True)
    assert sorted(send_people(feed, 11, ONE)[0].ids) == ['a', 'b']
    assert feed.health['lost'].missing_transform == ''


def test_a_robot_whose_tf_lags_is_predicted_without_delay(feed):
    for step in range(20):
        t = 10 + step / 10
        send_tf(feed, t - 0.15, 'odom', 'base_link', (t - 0.15, 0, 0))
        [frame] = send_people(feed, t, ONE)
    assert frame.robot.x == pytest.approx(t, abs=0.01)


@pytest.mark.parametrize('jump', [-50, 5000])
def test_a_clock_jump_leaves_nothing_behind_but_static_tf(feed, jump):
    send_tf(feed, 0, 'base_link', 'laser', (1, 0, 0), static=True)
    for t, people in [(100, ONE), (100.1, ONE), (100 + jump, [('b', 5, 0)])]:
        send_tf(feed, t, 'odom', 'base_link')
        if t < 100:
            feed.reset()
            send_tf(feed, t, 'odom', 'base_link')
        [frame] = send_people(feed, t, people, 'laser')
    assert frame.ids == ('b',)
    assert_allclose(frame.states, [[6, 0, nan, 0, 0]])


def test_a_clock_that_goes_back_needs_no_call_to_reset(feed):
    send_people(feed, 100, ONE)
    assert send_people(feed, 50, [])[0].ids == ()


def test_a_bag_that_loops_without_a_clock_keeps_running(feed):
    for step in range(90):
        stamp, x = 500 + step % 30 / 10, step % 30 / 10
        send_tf(feed, stamp, 'odom', 'base_link', (x, 0, 0))
        [frame] = send_people(feed, stamp, ONE, 'base_link', now=9000 + step / 10)
        assert frame.ids == ('a',)
        assert frame.states[0, 0] == pytest.approx(x + 2)
        assert abs(frame.states[0, 3]) < 1.1


def test_a_kilohertz_tracker_is_thinned(feed):
    frames = [
        f for i in range(1000) for f in send_people(feed, 10 + i / 1000, [('a', i / 1000, 0)])
    ]
    assert 50 <= len(frames) == 1000 - feed.health['people'].thinned <= 56
    assert frames[-1].states[0, 3] == pytest.approx(1, abs=0.02)


def test_two_thousand_people_without_ids_are_followed(feed):
    rng = np.random.default_rng(0)
    points = np.mgrid[:40, :50].reshape(2, -1).T * 0.8
    for step in range(3):
        poses = [[p] for p in (rng.permutation(points) + step / 10).tolist()]
        [frame] = send(feed, 'geometry_msgs/PoseArray', 10 + step / 10, poses=poses)
    assert len(frame.ids) == 2000
    assert_allclose(frame.states[:, 3:], 1, atol=0.15)


def test_too_many_entries_are_refused(feed):
    assert send_people(feed, 10, ONE * (MAX_PEOPLE + 1)) == []
    assert feed.health['people'].rejected == {f'more than {MAX_PEOPLE} entries': 1}


@pytest.mark.parametrize('frame', ['odom', 'nowhere'])
def test_ever_new_ids_frames_and_classes_keep_memory_flat(feed, frame):
    kind, rng = 'yolo_msgs/DetectionArray', np.random.default_rng(0)
    sent = message(kind, header=header(0), detections=[{'bbox3d': ((), (), frame)}] * 2)
    person, thing = sent.detections

    def run(steps):
        for step in steps:
            person.id, person.bbox3d.center.position.x = str(step), rng.uniform(0, 90)
            thing.class_name = f'thing {step}'
            for topic in ('one', 'two'):
                feed.add_message(topic, kind, sent, step / 10)
            feed.frames(step / 10)
        return tracemalloc.get_traced_memory()[0]

    run(range(500))
    tracemalloc.start()
    early, late = run(range(500, 1000)), run(range(1000, 3000))
    tracemalloc.stop()
    assert late - early < 40_000


NUMBER = st.one_of(st.floats(-3, 3), st.floats())
ENTRY = st.tuples(st.sampled_from(['', 'a', '1', 'a#1']), *[st.tuples(NUMBER, NUMBER)] * 2, NUMBER)
EVENT = st.tuples(
    st.sampled_from([0, 0.03, 0.1, 2]),
    st.sampled_from([0, 0, -0.2, 0.3, -50, 1e6]),
    st.sampled_from(['one', 'two']),
    st.sampled_from(['odom', 'base_link', 'map', '']),
    st.lists(ENTRY, max_size=4),
    st.tuples(NUMBER, NUMBER, NUMBER),
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(EVENT, min_size=3, max_size=12))
def test_any_stream_gives_sound_frames(events):
    feed, now, last = PeopleFeed(FeedSettings()), 100, 0
    for step, error, topic, source, people, (x, y, z) in events:
        now += step
        send_tf(feed, now + error, 'odom', 'base_link', (x, y, 0), (0, 0, z, 1))
        send_tf(feed, now, 'map', 'odom', (y, x, 0))
        for frame in send(feed, PEOPLE, now + error, source, now, topic, people=people):
            assert frame.t > last
            assert len(set(frame.ids)) == len(frame.states)
            assert np.isfinite(frame.states[:, [0, 1, 3, 4]]).all()
            assert np.isfinite(frame.robot or 0).all()
            assert ((frame.certainty > 0) & (frame.certainty <= 1) & (frame.seen <= frame.t)).all()
            last = frame.t
    assert not any('layout' in reason for each in feed.health.values() for reason in each.rejected)
