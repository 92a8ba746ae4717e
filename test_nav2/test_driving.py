"""The path and the speed that the robot drives."""

import math

import numpy as np
from nav2_msgs.msg import SpeedLimit

from benchmarks.closed_loop.scenarios import CORRIDOR_Y, floor_plan, steady
from test_nav2.rig import paint, standing


def test_an_empty_hall_is_crossed_straight_and_unhindered(rig):
    track = rig.meet(standing(), (0, 0)).track
    assert abs(track[:, 2]).max() < 0.15
    assert not any(limit.speed_limit for limit in rig.limits)


def test_the_path_bends_round_someone_standing(rig):
    assert rig.meet(standing((0, 0.1)), (3, 0)).proxemics.closest > 1.2


def test_a_conversation_is_not_driven_through(rig):
    rig.place(-4, 0)
    talkers = steady((0, 1.1, -math.pi / 2, 0, 0), (0, -1.1, math.pi / 2, 0, 0))
    result = rig.meet(talkers, (4, 0), talking=True)
    assert not result.drove_between
    assert result.proxemics.closest > 0.8


def test_someone_crossing_is_given_room(rig):
    crossing = steady((0, 0, math.pi / 2, 0, 0.5), at=6.3)
    assert rig.meet(crossing, (3, 0)).proxemics.closest > 0.8


def test_the_robot_gets_away_from_someone_next_to_it(rig):
    rig.meet(standing((-2.6, 0.1)), (0, 0))


def test_a_door_that_a_group_narrows_is_passed_slowly(rig):
    rig.show_map(paint(paint(floor_plan(), (0, 0.2), (-5, 5), 100), (0, 0.2), (-0.6, 0.6), 0))
    group = steady((-0.6, 0.6, -math.pi / 2, 0, 0), (-0.6, -0.7, math.pi / 2, 0, 0))
    track = rig.meet(group, (2, 0)).track
    beside = abs(track[:, 1] + 0.7) < 0.1
    assert 0 < track[beside, 4].max() < 0.37
    assert track[track[:, 1] > 0.8, 4].max() > 0.45


def test_a_corridor_that_a_group_narrows_is_passed(rig):
    rig.place(-3, CORRIDOR_Y)
    group = standing((0, CORRIDOR_Y + 1), (0.4, CORRIDOR_Y + 0.2), (-0.5, CORRIDOR_Y + 0.3))
    assert rig.meet(group, (3, CORRIDOR_Y)).proxemics.closest > 0.8


def test_another_writers_limit_outlasts_ours(rig):
    rig.other_writer.publish(SpeedLimit(speed_limit=0.3))
    rig.show(standing((-2.4, 0)))
    rig.wait(lambda: 0 < rig.limit < 0.28, 'our lower limit')
    track = rig.meet(standing(), (-1, 0)).track
    rig.other_writer.publish(SpeedLimit())
    assert np.isclose(track[:, 4].max(), 0.3, atol=0.01)
