import math

import numpy as np
import pytest

from hri_social_nav.pipeline.grids import COVER, Geometry, PatchPlanner, RollingWindow, cost_cells
from hri_social_nav.pipeline.mapping import Crowd, moved


def standing(positions, robot=None):
    states = np.column_stack([positions, np.tile([math.nan, 0, 0], (len(positions), 1))])
    return Crowd(states, np.ones(len(states)), np.empty((0, 3)), robot)


def paste(reader, crowd, geometry, box):
    if box:
        cells = cost_cells(crowd, geometry, box, 90)
        reader[box.row : box.row_end, box.column : box.column_end] = cells


@pytest.mark.parametrize('seed', range(4))
def test_any_patch_mends_all_that_was_lost_in_the_two_seconds_before(seed):
    rng = np.random.default_rng(seed)
    geometry = Geometry(-15.0, -10.0, 0.1, 200, 300)
    planner, reader = PatchPlanner(geometry), np.full((200, 300), -1, np.int8)
    received = 0.0
    for t in np.arange(60) / 10:
        positions = rng.uniform(-17, 17, (rng.integers(3), 2))
        crowd = standing(positions)
        box = planner.plan(t, crowd)
        if rng.random() < 0.2 or t - received > COVER - 0.15:
            received = t
            paste(reader, crowd, geometry, box)
            assert np.abs(reader - cost_cells(crowd, geometry, geometry.whole, 90)).max() <= 2


@pytest.mark.parametrize('robot', [None, np.zeros((1, 5)), np.full((1, 5), 900.0)])
def test_scattered_people_get_small_patches_and_leave_nothing_behind(robot):
    geometry = Geometry(-50.0, -50.0, 0.05, 2000, 2000)
    planner, reader = PatchPlanner(geometry), np.full((2000, 2000), -1, np.int8)
    places = np.array([[-47.0, 30.0], [14.0, -18.0], [48.0, 48.0]])
    for step in range(80):
        positions = places if step < 20 else places[:0]
        crowd = standing(positions, robot)
        boxes = [planner.plan(step / 10, crowd), planner.sweep()]
        for box in filter(None, boxes):
            assert math.prod(box.shape) <= 480 * 480
            paste(reader, crowd, geometry, box)
        if step == 19:
            assert all(reader[geometry.cell(*place)] > 80 for place in places)
    assert reader.max() == -1
    assert boxes == [None, None]


def test_cost_is_cleared_even_after_a_long_stall():
    planner, here = PatchPlanner(Geometry(0.0, 0.0, 0.1, 100, 100)), np.array([[5.0, 5.0]])
    drawn = planner.plan(0.0, standing(here))
    assert planner.plan(60.0, None) == drawn
    assert planner.plan(60.1, None) is None


def test_the_window_always_holds_a_costmap_of_half_its_size():
    window = RollingWindow(16.0, 0.05)
    path = np.cumsum(np.random.default_rng(0).normal(0.02, 0.1, (2000, 2)), axis=0)
    moves = 0
    for x, y in path:
        moves += window.follow(x, y)
        assert all(79 <= index <= 240 for index in window.geometry.cell(x, y))
    assert moves < 30


def test_moved_agrees_with_complex_arithmetic():
    states = np.random.default_rng(0).normal(size=(5, 5))
    turn, result = np.exp(0.7j), moved(states, (3.0, -2.0, 0.7))
    assert np.allclose(result[:, :2] @ [1, 1j], states[:, :2] @ [1, 1j] * turn + (3 - 2j))
    assert np.allclose(result[:, 3:] @ [1, 1j], states[:, 3:] @ [1, 1j] * turn)
    assert np.allclose(result[:, 2], states[:, 2] + 0.7)
