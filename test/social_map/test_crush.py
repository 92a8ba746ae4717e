import tracemalloc

import numpy as np
import pytest
from support.crowds import cell_centres, crowd

from hri_social_nav import SocialMap
from hri_social_nav.social_map.crush import crushed


@pytest.mark.parametrize('seed', range(3))
def test_a_crush_is_counted_over_neighbouring_squares(seed):
    points = np.random.default_rng(seed).normal(0, 4, (600, 2))
    squares = np.floor(points / 2.5)
    around = (np.abs(squares[:, None] - squares).max(axis=2) <= 1).sum(axis=1)
    assert np.array_equal(crushed(points @ [1, 1j], 150), around > 150)


@pytest.mark.parametrize(('count', 'side'), [(5000, 0), (2000, 0.01), (2000, 3), (800, 10)])
def test_a_crush_stays_small_and_correct(count, side):
    people, window = crowd(0, count, side), ((-4, -4), 0.05, (200, 200))
    tracemalloc.start()
    social_map = SocialMap().fit(people)
    raster = social_map.rasterize(*window)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 50e6
    assert social_map.sociality(people[:200, :2]).min() > 0.95
    assert (
        np.abs(raster[::7, ::7] - social_map.sociality(cell_centres(*window)[::7, ::7])).max()
        < 0.02
    )
