"""What Nav2's own costmaps hold."""

import math

import numpy as np

from benchmarks.closed_loop.scenarios import ORIGIN, RESOLUTION, floor_plan, steady
from benchmarks.closed_loop.world import NOBODY
from test_nav2.rig import LETHAL, UNKNOWN, paint, standing


def holds(rig, plan):
    cells, _ = rig.costmap('global')
    if cells.shape != plan.shape:
        return False
    # Inflation may mark the rim of unknown space as inscribed, with or without us.
    return (cells[plan == 100] == LETHAL).all() and (cells[plan == -1] >= LETHAL - 1).all()


def test_cost_is_graded_in_both_costmaps_and_clears(rig):
    rig.show(standing((-1.5, 0)))
    rig.wait(lambda: min(rig.costs(-1.5, 0)) > 200, 'cost')
    centre, rim = rig.costs(-1.5, 0), rig.costs(-1.5, 0.9)
    assert max(centre) < LETHAL - 1
    assert all(20 < cost < 180 for cost in rim)
    rig.show(NOBODY)
    rig.wait(lambda: rig.costs(-1.5, 0) == [0, 0], 'the cost to clear', timeout=5)


def test_a_walker_leaves_no_trail(rig):
    rig.show(steady((-2, -2, math.pi / 2, 0, 1)))
    rig.wait(lambda: min(rig.costs(-2, -1)) > 150, 'cost on the way')
    rig.spin(4.5)
    assert rig.costs(-2, -1.5) == [0, 0]


def test_walls_and_unknown_space_survive_beside_people(rig):
    plan = paint(paint(floor_plan(), (0, 0.2), (-2, 2), 100), (-2, -0.8), (1, 3), -1)
    rig.show_map(plan)
    rig.show(standing((-0.4, 0), (-1.5, 0.7)))
    rig.wait(lambda: rig.cost('global', -1.5, 0.7) > 200 and holds(rig, plan), 'the map and cost')
    for _ in range(10):
        rig.spin(0.2)
        assert holds(rig, plan)
        assert rig.cost('global', -1.5, 1.2) == UNKNOWN


def test_what_the_laser_sees_survives_beside_a_person(rig):
    rig.laser_range = 1.5
    rig.show(standing((-1.2, 0.4)))
    rig.wait(lambda: rig.cost('local', -1.2, 0.9) > 150, 'cost')
    rig.spin(1)
    walls = np.count_nonzero(rig.costmap('local')[0] == LETHAL)
    rig.laser_range = 5.0
    rig.spin(1)
    rig.laser_range = math.inf
    assert walls >= 2


def test_no_wall_is_lost_while_a_slam_map_grows(rig):
    rig.show(steady((-1, 0, 0, 0.1, 0)))
    for step in range(1, 26):
        plan = np.pad(floor_plan(), 2 * step, constant_values=-1)
        rig.show_map(plan, tuple(value - 2 * step * RESOLUTION for value in ORIGIN))
        rig.wait(lambda plan=plan: holds(rig, plan), f'the walls of map {step}', timeout=5)
        rig.spin(0.5)
        assert holds(rig, plan)
    assert rig.cost('global', *rig.people(rig.clock)[0, :2]) > 150


def test_the_doctor_finds_nothing_wrong(rig):
    rig.show(standing((0, 2)), 1)
    status, report = rig.doctor()
    assert status == 0, report
