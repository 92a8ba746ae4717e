import math

import numpy as np
import pytest

from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.reports.metrics import Proxemics, combined

PARKED = Robot(0, 0, 0, 0, 0)


def frame(t, *people, robot=PARKED, seen=None):
    states = np.array([[*each, math.nan][:3] + [0] * 2 for each in people], float).reshape(-1, 5)
    ones = np.ones(len(people))
    return Frame(t, tuple('abcd'[: len(people)]), states, ones, ones * (seen or t), robot)


def played(frames, groups=()):
    proxemics = Proxemics(0.3, 0.2)
    for each in frames:
        proxemics.add(each, groups)
    return proxemics


def test_at_a_steady_rate_the_figures_are_counts_of_samples():
    rng = np.random.default_rng(0)
    people, robot = rng.uniform(-4, 4, (200, 3, 2)), rng.uniform(-1, 1, (200, 2))
    figures = played(
        frame(n / 10, *people[n], robot=Robot(*robot[n], 0, 0.3, 0.4)) for n in range(200)
    ).figures()
    nearest = np.linalg.norm(people - robot[:, None], axis=2).min(axis=1)
    gaps = np.maximum(nearest - 0.5, 0)
    shares = np.histogram(gaps, [0, 0.45, 1.2, 3.6])[0] / 2
    expected = {
        'closest_distance': nearest.min(),
        'minimum_distance_to_people': gaps.min(),
        'avg_distance_to_closest_person': gaps.mean(),
        'intimate_space_intrusions': shares[0],
        'personal_space_intrusions': shares[1],
        'social_space_intrusions': shares[2],
        'path_length': np.linalg.norm(np.diff(robot, axis=0), axis=1).sum(),
        'avg_robot_linear_speed': 0.5,
        'time_not_moving': 0,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_a_burst_of_frames_counts_for_its_time_only():
    slow = [frame(t, (3, 0)) for t in np.arange(1, 10)]
    burst = [frame(t, (0.6, 0)) for t in np.linspace(9.01, 10, 100)]
    assert played(slow + burst).figures()['intimate_space_intrusions'] == pytest.approx(10)


def test_a_prediction_sets_no_record():
    figures = played([frame(1, (2, 0)), frame(2, (0, 0), seen=1)]).figures()
    assert (figures['closest_distance'], figures['contacts']) == (2, 0)


def test_each_stay_is_one_intrusion():
    distances = [3, 1.5, 0.9, 1.5, 3, 0.5, 0.4, 3]
    proxemics = played(frame(t, (x, 0)) for t, x in enumerate(distances))
    stays = [(s.start_t, s.end_t, s.closest_t, s.level) for s in proxemics.intrusions]
    assert stays == [(1, 3, 2, 'intimate'), (5, 6, 6, 'contact')]
    assert combined([proxemics, proxemics])['contacts'] == 2


def test_a_groups_centre_lies_ahead_of_its_members():
    side_by_side = [frame(t, (-2, 0.4, 0), (-2, -0.4, 0)) for t in (0, 1)]
    assert played(side_by_side, [('a', 'b')]).figures()['group_intimate_space_intrusions'] == 100


def test_without_a_robot_nothing_is_measured():
    assert set(played([frame(t, (1, 0), robot=None) for t in (0, 1)]).figures().values()) == {None}
