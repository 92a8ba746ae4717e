"""Nav2 goes on, without old cost or an old limit, when the tracker or one of our nodes fails."""

import os
import signal

from nav2_msgs.msg import SpeedLimit

from test_nav2.rig import standing

AHEAD = (-2.3, 0)


def stand_in_the_way(rig):
    rig.show(standing(AHEAD))
    rig.wait(lambda: min(rig.costs(*AHEAD)) > 200 and rig.limit, 'cost and a limit')


def test_it_drives_when_the_tracker_has_never_spoken(shared_rig):
    assert shared_rig.people is None
    assert shared_rig.drive(-1, 0).reached


def test_cost_and_limit_outlive_a_dead_tracker_by_two_seconds(rig):
    stand_in_the_way(rig)
    rig.show(None)
    rig.spin(1.4)
    assert min(rig.costs(*AHEAD)) > 200
    assert rig.limit
    rig.errors.clear()
    rig.limits.clear()
    rig.wait(lambda: rig.limits and not rig.limit and not any(rig.costs(*AHEAD)), 'release', 3)
    assert {name.partition(':')[0] for name in rig.errors} == {
        'social_costmap',
        'encounter_monitor',
    }
    assert len(rig.limits) > 3
    drive = rig.drive(-1, 0)
    assert drive.reached
    assert drive.track[:, 4].max() > 0.45


def test_a_killed_social_costmap_leaves_no_cost(rig):
    stand_in_the_way(rig)
    os.kill(rig.pid('social_costmap'), signal.SIGKILL)
    rig.show(standing())
    assert rig.seconds_until(lambda: not any(rig.costs(*AHEAD)), 'the cost to go') < 5
    stand_in_the_way(rig)


def test_a_killed_encounter_monitor_leaves_no_limit(rig):
    stand_in_the_way(rig)
    os.kill(rig.pid('encounter_monitor'), signal.SIGKILL)
    rig.show(standing())
    assert rig.seconds_until(lambda: not rig.limit, 'the limit to go') < 5
    assert rig.drive(-1, 0).track[:, 4].max() > 0.45


def test_a_killed_encounter_monitor_remembers_the_limits_of_others(rig):
    rig.other_writer.publish(SpeedLimit(speed_limit=0.3))
    rig.wait(lambda: rig.limit == 0.3, 'the limit to pass through')
    os.kill(rig.pid('encounter_monitor'), signal.SIGKILL)
    rig.spin(0.3)
    rig.limits.clear()
    rig.wait(lambda: len(rig.limits) > 3, 'the new node')
    assert {limit.speed_limit for limit in rig.limits} == {0.3}
