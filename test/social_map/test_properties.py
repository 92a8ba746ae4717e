"""What makes the default map fit for driving."""

import numpy as np
import pytest
from support.crowds import cell_centres, crowd

from hri_social_nav import SocialMap

NAN, PI = np.nan, np.pi
WINDOW = (-4, -4), 0.05, (320, 320)
POINTS = cell_centres((-4, -4), 0.31, (50, 50))
seeded = pytest.mark.parametrize('seed', range(6))


def field(people, points=POINTS, **options):
    return SocialMap().fit(people, **options).sociality(points)


def raster(people, **options):
    return SocialMap().fit(people, **options).rasterize(*WINDOW)


def ray(angle, distances):
    return np.outer(distances, [np.cos(angle), np.sin(angle)])


@seeded
def test_the_same_scene_gives_the_same_map_whatever_came_before(seed):
    people = crowd(seed, 12, 8)
    used = SocialMap().fit(crowd(99, 30, 8), np.full(30, 0.5), [[0, 1, 1]])
    used.sociality(POINTS)
    assert np.array_equal(used.fit(people).rasterize(*WINDOW), raster(people))
    assert np.array_equal(used.sociality(POINTS), field(people))
    assert used.bounds == SocialMap().fit(people).bounds


@seeded
def test_the_order_of_people_does_not_matter(seed):
    people = crowd(seed, 20, 8)
    assert field(people[::-1]) == pytest.approx(field(people), abs=1e-9)


def test_the_input_is_neither_changed_nor_kept():
    people = crowd(0, 10, 8)
    social_map = SocialMap().fit(people)
    assert np.array_equal(people, crowd(0, 10, 8), equal_nan=True)
    people[:] = 0
    assert np.array_equal(social_map.rasterize(*WINDOW), raster(crowd(0, 10, 8)))


@seeded
@pytest.mark.parametrize(('count', 'side'), [(2, 3), (10, 8), (25, 2), (100, 7)])
def test_a_step_of_one_centimetre_changes_little(seed, count, side):
    people = crowd(seed, count, side)
    moved = people.copy()
    angle = np.random.default_rng(seed).uniform(-PI, PI, count)
    moved[:, :2] += 0.01 * np.column_stack([np.cos(angle), np.sin(angle)])
    assert np.abs(raster(moved) - raster(people)).max() < 0.04


@seeded
def test_a_mirrored_scene_gives_the_mirrored_map(seed):
    people = crowd(seed, 15, 8)
    mirrored = field(people * [1, -1, -1, 1, -1], POINTS * [1, -1])
    assert mirrored == pytest.approx(field(people), abs=1e-3)


@seeded
def test_a_turned_scene_gives_the_turned_map(seed):
    people = crowd(seed, 15, 8)
    angle = seed + 0.5
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turned = np.column_stack([people[:, :2] @ turn, people[:, 2] + angle, people[:, 3:] @ turn])
    assert field(turned, POINTS @ turn) == pytest.approx(field(people), abs=1e-3)


@seeded
def test_people_far_away_change_nothing(seed):
    people = crowd(seed, 8, 8)
    everyone = np.vstack([people, crowd(50, 200, 20) + np.array([25, 0, 0, 0, 0])])
    assert field(everyone) == pytest.approx(field(people), abs=1e-9)
    assert np.abs(raster(everyone) - raster(people)).max() < 0.005


@seeded
def test_everyone_in_a_crowd_keeps_a_lone_persons_peak(seed):
    people = crowd(seed, 100, 10)
    assert field(people, people[:, :2]).min() > 0.99 * raster([[0, 0, 0, 0, 0]]).max() > 0.95


@seeded
def test_another_person_never_lowers_the_map(seed):
    people = crowd(seed, 15, 6)
    assert (field(people) - field(people[1:])).min() > -1e-6


@pytest.mark.parametrize('yaw', [0, 1, PI, NAN])
@pytest.mark.parametrize('speed', [0, 0.3, 0.8, 1.3, 3, 6])
def test_it_slopes_all_the_way_to_the_person(yaw, speed):
    social_map = SocialMap().fit([[0, 0, yaw, speed, 0]])
    for angle in np.linspace(0, 2 * PI, 24, endpoint=False):
        values = social_map.sociality(ray(angle, np.arange(0, 3.6, 0.05)))
        assert np.all(np.diff(values) < 0)
        assert values[0] - values[6] > 0.05


@pytest.mark.parametrize('yaw', [0, PI / 2, PI, NAN])
def test_a_walker_claims_more_ahead_than_behind_wherever_they_look(yaw):
    ahead, behind = field([[0, 0, yaw, 1.3, 0]], [[1.5, 0], [-1.5, 0]])
    assert ahead > behind + 0.4


def test_a_standing_person_claims_more_in_front():
    ahead, behind = field([[0, 0, PI / 2, 0, 0]], [[0, 1.2], [0, -1.2]])
    assert ahead > behind + 0.3


def test_the_reach_grows_with_speed_and_stays_finite():
    speeds = [0, 0.5, 1.3, 2, 6]
    assert np.all(np.diff([field([[0, 0, 0, speed, 0]], [2.5, 0]) for speed in speeds]) > 0)
    runner = SocialMap().fit([[0, 0, 0, 6, 0]])
    assert np.abs(runner.bounds).max() < 6.2
    assert runner.sociality([6.2, 0]) == 0


def test_unknown_facing_is_round():
    angles = np.linspace(0, 2 * PI, 17)
    values = field([[0, 0, NAN, 0, 0]], [ray(angle, [0.3, 1, 2]) for angle in angles])
    assert np.ptp(values, axis=0).max() < 1e-9


@seeded
def test_utm_coordinates_work(seed):
    people, shift = crowd(seed, 20, 8), np.array([683_211.3, 9_412_345.6])
    far = SocialMap().fit(people + np.append(shift, [0, 0, 0]))
    assert far.sociality(POINTS + shift) == pytest.approx(field(people), abs=1e-3)
    assert np.abs(far.rasterize(shift + WINDOW[0], *WINDOW[1:]) - raster(people)).max() < 1e-3


def test_certainty_scales_a_persons_field():
    levels = np.linspace(0, 1, 21)
    peaks = [field([[0, 0, 0, 1, 0]], [0, 0], certainty=[level]) for level in levels]
    assert peaks == pytest.approx(levels, abs=0.025)
    assert np.all(np.diff(peaks) > 0)


@seeded
@pytest.mark.parametrize('doubt', [0, 0.01, 0.3, 0.9])
def test_doubtful_detections_never_weaken_sure_ones(seed, doubt):
    people = crowd(seed, 20, 5)
    both = field(people, certainty=[1] * 5 + [doubt] * 15)
    assert (both - field(people[:5])).min() > -1e-6
    assert (field(people) - both).min() > -1e-6


def test_the_nearest_person_counts_far_more_than_the_others():
    around = [ray(angle, 0.8)[0] for angle in (0, 2 * PI / 3, -2 * PI / 3)]
    people = np.column_stack([around, [[NAN, 0, 0]] * 3])
    assert field(people[:1], [0, 0]) < field(people, [0, 0]) < field(people[:1], [0.2, 0])
