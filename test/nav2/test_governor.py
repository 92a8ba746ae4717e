import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hri_social_nav.errors import InputError
from hri_social_nav.nav2.governor import GovernorSettings, SpeedGovernor
from hri_social_nav.nav2.speed_limits import NO_LIMIT, Limit, OtherLimits
from hri_social_nav.people.model import Frame, Robot

DRIVING = Robot(0, 0, 0, 0.5, 0)


def frame(*people, robot=DRIVING):
    states = np.array([(x, y, math.nan, vx, vy) for x, y, vx, vy in people]).reshape(-1, 5)
    count = len(people)
    return Frame(0, tuple(map(str, range(count))), states, np.ones(count), np.zeros(count), robot)


def limit(*people, robot=DRIVING, **options):
    governor = SpeedGovernor()
    governor.update(frame(*people, robot=robot), **options)
    return governor.limit


def drive_straight(person, top=0.5):
    """Closest distance, the speed there, and the seconds lost, on a 12 s course."""
    governor = SpeedGovernor(GovernorSettings(max_speed=top))
    x, speed, log = 0.0, top, []
    while x < 12 * top:
        t = len(log) / 10
        px, py = person[0] + person[2] * t, person[1] + person[3] * t
        governor.update(frame((px, py, *person[2:]), robot=Robot(x, 0, 0, speed, 0)))
        governor.tick(t)
        speed = governor.limit or top
        x += speed / 10
        log.append((math.hypot(px - x, py), speed))
    return *min(log), len(log) / 10 - 12


@pytest.mark.parametrize('top', [0.26, 0.5, 1.2])
@pytest.mark.parametrize('pace', [0.6, 1.0, 1.5])
def test_it_yields_to_someone_crossing(top, pace):
    closest, _, lost = drive_straight((7 * top, -7 * pace, 0, pace), top)
    assert closest > 0.8
    assert lost < 8


def test_it_creeps_past_someone_standing_but_never_stops():
    _, speed, lost = drive_straight((3, 0.5, 0, 0))
    assert speed < 0.3
    assert lost < 5


@pytest.mark.parametrize(
    'person', [(1, 2, 0, 0), (-0.7, 0, 0, 0), (2, 0, 1.3, 0), (3, -1, 0, 1.4), (-3, 0, 1.2, 0)]
)
def test_nobody_who_is_wide_behind_or_gone_in_time_slows_it(person):
    assert limit(person) is None


def test_the_plan_counts_only_while_the_robot_is_on_it():
    turning_off = np.arange(50)[:, None] * (0.02, -0.1)
    assert limit((1.3, 0.2, 0, 0))
    assert limit((1.3, 0.2, 0, 0), plan=turning_off) is None
    assert limit((1.3, 0.2, 0, 0), plan=turning_off + 5)
    assert limit((1.3, 0.2, 0, 0), plan=turning_off[:, ::-1])


def test_an_alarm_slows_it_until_that_person_has_passed():
    assert limit((2, 1.9, -1, 0)) is None
    assert limit((2, 1.9, -1, 0), alarmed={'0'}) == 0.3
    assert limit((-1, 1.9, -1, 0), alarmed={'0'}) is None


def test_silence_releases_the_limit_gradually():
    governor = SpeedGovernor()
    governor.update(frame((0.5, 0, 0, 0)))
    seen = []
    for step in range(30):
        governor.tick(step / 10, silent=step >= 20)
        seen.append(governor.limit or 0.5)
    assert seen[:20] == [0.25] * 20
    assert 0 <= np.diff(seen).min() <= np.diff(seen).max() < 0.051
    assert governor.limit is None


def test_an_unknown_pose_or_heading_gives_no_limit():
    assert limit((0.5, 0, 0, 0), robot=None) is None
    assert limit((0.5, 0, 0, 0), robot=Robot(0, 0, math.nan, 0, 0)) is None


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.floats(-4, 4)] * 2, *[st.floats(-2, 2)] * 2), max_size=25))
def test_a_limit_is_never_zero_nor_above_the_top_speed(people):
    assert 0.05 < (limit(*people) or 0.4) < 0.5
    assert limit(*people, plan=np.zeros((1, 2))) != 0


def test_the_lowest_limit_wins_and_ours_cannot_speed_a_robot_up(tmp_path):
    others = OtherLimits(('zone', 'route'), tmp_path / 'memory')
    assert others.lowest(None, 0.5) == NO_LIMIT
    assert others.lowest(0.25, 0.5) == (50, True)
    others.add('zone', Limit(40.0, True))
    assert others.lowest(0.25, 0.5) == (40, True)
    others.add('route', Limit(0.3, False))
    assert others.lowest(0.1, 0.5) == (0.1, False)
    others.add('zone', NO_LIMIT)
    for nonsense in (math.nan, -1.0, math.inf):
        others.add('route', Limit(nonsense, False))
    assert OtherLimits(('zone', 'route'), tmp_path / 'memory').lowest(0.4, 0.5) == (0.3, False)


def test_a_memory_of_other_writers_or_another_file_is_not_taken_up(tmp_path):
    path = tmp_path / 'memory'
    OtherLimits(['zone'], path).add('zone', Limit(0.1, False))
    assert OtherLimits(['route'], path).lowest(None, 0.5) == NO_LIMIT
    path.write_text('notes')
    with pytest.raises(InputError, match='holds no speed limits'):
        OtherLimits(['zone'], path)
