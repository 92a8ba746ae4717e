import numpy as np
import pytest

from hri_social_nav.encounters.courses import Courses
from hri_social_nav.people.model import Frame


def views(t, points):
    courses = Courses()
    courses.rearrange(np.array([-1]))
    for stamp, elapsed, point in zip(t, np.diff(t, prepend=t[0]), points, strict=True):
        state = np.array([[point.real, point.imag, np.nan, 0, 0]])
        yield courses.update(
            Frame(stamp, ('a',), state, np.ones(1), np.array([stamp])), 0j, elapsed
        )


def test_fits_equal_weighted_least_squares():
    random = np.random.default_rng(0)
    t = np.cumsum(random.uniform(0.02, 0.3, 40))
    points = 9 - t + 0.5j * np.sin(t) + random.normal(0, 0.03, 40)
    *_, view = every = list(views(t, points))
    quick_memories = 0.3 * np.sqrt([each.doubt[0] / 1.5 / 0.03 for each in every[1:]])
    fades = (np.r_[0, np.cumsum(np.diff(t) / memory)] for memory in (quick_memories, 2.2))
    quick, steady = (np.polyfit(t - t[-1], points, 1, w=np.exp(each / 2)) for each in fades)
    assert [view.velocity[0], view.offset[0]] == pytest.approx(quick)
    assert view.heading[0] == pytest.approx(steady[0])


@pytest.mark.parametrize('miss', [-0.6, 0.0, 0.3, 2.0])
def test_clearance_of_a_straight_course_is_its_miss(miss):
    t = np.arange(40) / 10
    *_, view = views(t, (7 - 1.2 * t + 1j * miss) * np.exp(2j))
    assert view.miss[0] == pytest.approx(miss, abs=1e-6)
    assert view.clearance[0] == pytest.approx(min(miss, 1), abs=0.02)


@pytest.mark.parametrize('noise', [0.02, 0.1])
def test_noise_is_learned_and_earns_no_clearance(noise):
    t = np.arange(150) / 10
    points = 17 - t + np.random.default_rng(1).normal(0, noise, (150, 2)) @ [1, 1j]
    *_, view = views(t, points)
    assert view.doubt[0] / 1.5 == pytest.approx(noise, rel=0.35)
    assert abs(view.clearance[0]) < 0.05
