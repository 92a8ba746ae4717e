from math import nan

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames


def play(rows):
    """Rows of t, id, x, y and perhaps yaw, vx, vy."""
    rows = sorted(rows, key=lambda row: row[0])
    ids = tuple(dict.fromkeys(row[1] for row in rows))
    t, who = np.array([row[0] for row in rows]), np.array([ids.index(row[1]) for row in rows])
    return list(
        frames(Scene('', ids, t, who, np.array([[*row[2:], nan, nan, nan][:5] for row in rows])))
    )


def test_an_empty_scene_has_no_frames():
    assert play([]) == []


def test_what_was_recorded_is_kept_and_the_robot_is_apart():
    [frame] = play([(1, 'a', 1, 2, 0.5, 0.3, 0.4), (1, 'robot', 3, 4, 0.1, 0.5, 0), (1, 'b', 1, 2)])
    assert (frame.ids, frame.robot) == (('a', 'b'), (3, 4, 0.1, 0.5, 0))
    assert_array_equal(frame.states, [[1, 2, 0.5, 0.3, 0.4], [1, 2, nan, 0, 0]])


@pytest.mark.parametrize('recorded', [(), (nan, 0, 0), (nan, 400, 0)])
def test_missing_unfilled_or_absurd_velocity_is_estimated(recorded):
    result = play([(i / 10, 'a', i / 10, 0, *recorded) for i in range(10)])
    assert_allclose(result[-1].states[0, 3:], [1, 0], atol=0.01)


def test_later_rows_change_no_earlier_frame():
    rng = np.random.default_rng(0)
    rows = [(i // 3 / 10, str(i % 3), *rng.normal(i / 30, 0.05, 2)) for i in range(6000)]
    for part, whole in zip(play(rows[:4500]), play(rows), strict=False):
        assert_array_equal(part.states, whole.states)


def test_a_lost_person_is_predicted_fades_and_expires():
    rows = [(i / 10, 'robot', 0, 0) for i in range(40)] + [
        (i / 10, 'a', i / 10, 1) for i in range(21)
    ]
    result = play(rows)
    assert_allclose(result[30].states[0, :2], [3, 1], atol=0.01)
    assert (result[30].seen[0], result[24].certainty[0], result[30].certainty[0]) == (2, 1, 0.5)
    assert result[35].ids == ()


def test_a_lost_robot_becomes_unknown():
    assert play([(0, 'robot', 0, 0), (2, 'a', 1, 1)])[-1].robot is None


def test_frames_seconds_apart_keep_ids_and_positions():
    rng, rows, t = np.random.default_rng(0), [], 0
    for _ in range(50):
        t += rng.uniform(3, 5)
        rows += [(t, str(name), *rng.uniform(0, 3, 2)) for name in rng.choice(8, 5, replace=False)]
    result = play(rows)
    assert {(f.t, n, *s[:2]) for f in result for n, s in zip(f.ids, f.states, strict=True)} == {
        *rows
    }
    assert max(abs(frame.states[:, 3:]).max() for frame in result) <= 1


@pytest.mark.parametrize('period', [0.1, 0.4, 1.0, 4.0])
def test_robot_and_people_need_not_share_stamps(period):
    rows = [(t, 'robot', -0.5 * t, 0) for t in np.arange(0.013, 20, 0.05)]
    rows += [(t + i / 200, str(i), 0.4 * t, i) for t in np.arange(0, 20, period) for i in range(3)]
    for frame in play(rows):
        if frame.t > 9:
            assert sorted(frame.ids) == ['0', '1', '2']
            assert frame.certainty.min() == 1
            assert_allclose(frame.robot[::3], [-0.5 * frame.t, -0.5], atol=0.01)
            assert_allclose(frame.states[:, 3], 0.4, atol=0.1)
