"""What encounter_monitor publishes on speed_limit, without Nav2."""

import math

import pytest

pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
from support.rig import standing

from hri_social_nav.pipeline import message_parts
from hri_social_nav.ros.interfaces import make

LIMIT = 'nav2_msgs/msg/SpeedLimit'
IN_THE_WAY = standing((0.9, 0.2))


@pytest.fixture
def limits(rig):
    limits = rig.collect(LIMIT, 'speed_limit')
    rig.start('encounter_monitor')
    rig.stage.wait(lambda: limits, "the withdrawal of an earlier node's limit")
    assert limits[0].speed_limit == 0
    rig.until(lambda: limits[-1].speed_limit, 'a limit', IN_THE_WAY)
    return limits


def test_silence_holds_the_limit_for_two_seconds_and_then_lets_it_rise(rig, limits):
    last_heard = rig.t
    assert limits[-1].percentage
    limits.clear()
    rig.until(lambda: limits and not limits[-1].speed_limit, 'the release')
    assert rig.t - last_heard > 2
    speeds = [limit.speed_limit for limit in limits[:-1]]
    assert speeds == sorted(speeds)
    assert all(10 < speed < 100 for speed in speeds)
    rig.assert_unharmed()


def test_the_lower_of_two_limits_is_sent_and_the_other_writers_stays_on_exit(rig, limits):
    writer = rig.stage.publisher(LIMIT, 'speed_limit/input')

    def sent(value):
        writer.publish(make(LIMIT, speed_limit=value))
        return not limits[-1].percentage and limits[-1].speed_limit

    rig.until(lambda: sent(0.1) == 0.1, 'their lower limit', IN_THE_WAY)
    rig.until(lambda: 0.2 < sent(0.45) < 0.45, 'our lower limit', IN_THE_WAY)
    rig.processes['encounter_monitor'].terminate()
    rig.stage.wait(lambda: limits[-1].speed_limit == 0.45, 'their limit alone')


def test_a_plan_that_turns_away_lifts_the_limit(rig, limits):
    rig.odom = (5.0, 0.0, math.pi / 2)
    head = message_parts.header(make, rig.t, 'map')
    poses = [
        make('geometry_msgs/msg/PoseStamped', pose=message_parts.pose(make, 5 + step / 10, 0))
        for step in (math.nan, *range(30))
    ]
    planner = rig.stage.publisher('nav_msgs/msg/Path', 'plan')

    def free():
        planner.publish(make('nav_msgs/msg/Path', header=head, poses=poses))
        return not limits[-1].speed_limit

    rig.until(free, 'the release', IN_THE_WAY)
    rig.assert_unharmed()
