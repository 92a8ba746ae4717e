"""The fast raster against the exact field."""

import numpy as np
import pytest
from support.crowds import cell_centres, crowd

from hri_social_nav import SocialMap
from hri_social_nav.social_map import Settings


def worst_error(social_map, window, every=1):
    raster = social_map.rasterize(*window)
    assert raster.shape == window[2]
    assert 0 <= raster.min() <= raster.max() <= 1
    exact = social_map.sociality(cell_centres(*window)[::every, ::every])
    return np.abs(raster[::every, ::every] - exact).max()


@pytest.mark.parametrize('seed', range(3))
@pytest.mark.parametrize(
    ('count', 'side'), [(1, 4), (10, 10), (50, 20), (100, 10), (30, 2), (20, 0), (120, 1)]
)
def test_the_raster_matches_the_field(seed, count, side):
    certainty = np.random.default_rng(seed).random(count) if seed == 2 else None
    social_map = SocialMap().fit(crowd(seed, count, side, 1.4 + seed), certainty)
    cells = (side + 6) * 20
    assert worst_error(social_map, ((-3, -3), 0.05, (cells, cells + 7)), every=5) < 0.012


@pytest.mark.parametrize('resolution', [1e-6, 0.001, 0.013, 0.03, 0.1, 0.11, 0.2, 0.5, 3, 50, 1e5])
@pytest.mark.parametrize('shape', [(1, 1), (1, 300), (97, 61)])
def test_any_resolution_and_shape(resolution, shape):
    people = crowd(1, 25, 15)
    origin = people[0, :2] + 0.4 - (np.array(shape[::-1]) // 2 + 0.5) * resolution
    social_map = SocialMap().fit(people)
    assert social_map.rasterize(origin, resolution, shape).max() > 0.5
    assert worst_error(social_map, (origin, resolution, shape)) < 0.012


@pytest.mark.parametrize('seed', range(25))
def test_any_window_also_with_people_outside_it(seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 200, 2))
    window = random.uniform(-8, 25, 2), random.uniform(0.02, 0.3), shape
    assert worst_error(SocialMap().fit(crowd(seed, 30, 25)), window, every=3) < 0.012


@pytest.mark.parametrize('width', [0.3, 1, 2])
def test_other_kernel_widths(width):
    social_map = SocialMap(Settings(kernel_width=width)).fit(crowd(0, 30, 15))
    assert worst_error(social_map, ((-5, -5), 0.05, (500, 500)), every=9) < 0.02


def test_rows_run_along_y():
    raster = SocialMap().fit([[1.25, 3.75, np.nan, 0, 0]]).rasterize((-1, 2), 0.5, (8, 12))
    assert np.unravel_index(raster.argmax(), raster.shape) == (3, 4)


@pytest.mark.parametrize('seed', range(4))
def test_patches_are_disjoint_and_make_up_the_raster(seed):
    people = np.vstack([crowd(seed, 30, 50), crowd(seed, 150, 10)])
    social_map, window = SocialMap().fit(people), ((-2, 3), 0.07, (701, 653))
    total, cover = np.zeros(window[2], np.float32), np.zeros(window[2], int)
    for row, column, block in social_map.patches(*window):
        assert block.dtype == np.float32
        area = np.s_[row : row + block.shape[0], column : column + block.shape[1]]
        total[area] += block
        cover[area] += 1
    assert cover.max() == 1
    assert np.array_equal(total, social_map.rasterize(*window))


def test_empty_area_is_never_visited():
    social_map = SocialMap().fit([[10, 10, 0, 0, 0], [490, 11, 0, 0, 0], [250, 480, 0, 0, 0]])
    patches = social_map.patches((0, 0), 0.05, (10_000, 10_000))
    assert sum(block.size for _, _, block in patches) * 0.05**2 < 3 * 40


@pytest.mark.parametrize('seed', range(4))
def test_nothing_lies_outside_the_bounds(seed):
    social_map, window = SocialMap().fit(crowd(seed, 10, 6, 6)), ((-10, -10), 0.1, (260, 260))
    points = cell_centres(*window)
    outside = ((points < social_map.bounds[:2]) | (points > social_map.bounds[2:])).any(axis=-1)
    assert outside.any()
    assert not social_map.rasterize(*window)[outside].any()
    assert not social_map.sociality(points[outside]).any()
