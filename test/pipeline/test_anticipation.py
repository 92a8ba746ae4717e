import numpy as np
import pytest

from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.pipeline.anticipation import SteadyVelocities, anticipate

DRIVING = Robot(0, 0, 0, 0.5, 0)
CROSSING, STANDING = (3, -6, np.nan, 0, 1), (2, 2, 0, 0, 0)


def anticipated(people, robot=DRIVING):
    ones = np.ones(len(people))
    return anticipate(Frame(1, tuple(map(str, people)), np.array(people), ones, ones, robot))


def test_cost_is_added_where_the_two_would_meet_and_not_where_the_walker_is_long_gone():
    states, certainty = anticipated([CROSSING, STANDING])
    np.testing.assert_array_equal(states[:2], [CROSSING, STANDING])
    assert [3.45, 0] in states[certainty > 0.75, :2].tolist()
    assert set(states[2:, 0]) == {2.55, 3.45}
    assert states[2:, 1].min() > -3


@pytest.mark.parametrize('robot', [None, Robot(0, 0, 0, 0, 0)])
def test_nothing_is_added_unless_the_robot_drives(robot):
    assert len(anticipated([CROSSING], robot)[0]) == 1


def test_a_crowd_adds_a_bounded_number_of_places():
    people = np.random.default_rng(0).uniform(-1, 1, (500, 5)) * (5, 5, 3, 1, 1)
    assert len(anticipated(people)[0]) == 580


def steadied(velocities, rate=10):
    """What becomes of one walker's complex velocities."""
    steady, one = SteadyVelocities(), np.ones(1)
    frames = (
        Frame(step / rate, ('a',), np.array([(0, 0, np.nan, v.real, v.imag)]), one, one)
        for step, v in enumerate(velocities)
    )
    return np.concatenate([steady.update(frame) for frame in frames])


def test_the_wobble_of_a_course_is_averaged_out():
    wobble = 0.05j * np.sin(np.arange(200) * 0.6)
    assert abs(steadied(1 + wobble)[50:] - 1).max() < 0.01


@pytest.mark.parametrize('rate', [2, 10, 50])
@pytest.mark.parametrize('then', [0, 1j, -1])
def test_a_stop_or_a_turn_shows_within_half_a_second(rate, then):
    steady = steadied([1] * rate + [then] * (rate // 2), rate)
    assert abs(steady[-1] - then) < 0.25


def test_a_velocity_stays_with_its_person_and_a_newcomer_starts_with_their_own():
    steady, ones = SteadyVelocities(), np.ones(2)
    steady.update(Frame(0, ('a', 'b'), np.array([STANDING, CROSSING]), ones, ones))
    later = Frame(0.01, ('b', 'c'), np.array([CROSSING, (0, 0, 0, 1, 0)]), ones, ones)
    assert steady.update(later).tolist() == [1j, 1]
    assert not len(steady.update(Frame(1, (), np.empty((0, 5)), ones[:0], ones[:0])))


def test_places_follow_the_given_velocity_and_the_person_keeps_their_own():
    wobbling, one = np.array([(3, -6, np.nan, 0.1, 1)]), np.ones(1)
    states, _ = anticipate(Frame(1, ('a',), wobbling, one, one, DRIVING), 0.5, np.array([1j]))
    np.testing.assert_array_equal(states[:1], wobbling)
    assert set(states[1:, 0]) == {2.55, 3.45}
