import numpy as np
import pytest

from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.pipeline.anticipation import anticipate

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
