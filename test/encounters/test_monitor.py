import gc
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.path import Path as Outline
from support.meetings import meeting

from benchmarks.encounter_scenes import collision_courses, offsets, retracked, scene_of, tracks_of
from hri_social_nav.encounters import EncounterMonitor, load_formulas
from hri_social_nav.encounters.recorded import judge_frames, judge_tracks
from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.people.playback import frames

DEFAULT = load_formulas('default')
T = np.arange(90) / 10


def judged(scene, formulas=DEFAULT):
    return list(judge_frames(formulas, frames(scene)))


def history(scene):
    monitor = EncounterMonitor(DEFAULT)
    return [(frame, each) for frame in frames(scene) for each in monitor.update(frame)]


def apart(scene, person, t):
    stamps, offset = offsets(scene)[person]
    return np.interp(t, stamps, abs(offset))


@pytest.mark.parametrize(('aside', 'branch'), [(0.7, 'passes right'), (-0.7, 'passes left')])
def test_stepping_aside_satisfies_and_shows_its_side_while_pending(aside, branch):
    states = [each for _, each in history(meeting(aside))]
    assert [each.ended for each in states] == [False] * (len(states) - 1) + [True]
    assert (states[-1].verdict, states[-1].alarm_t) == ('satisfied', None)
    assert states[-1].robustness > 0
    assert states[0].branches == pytest.approx({'passes left': 0.5, 'passes right': 0.5})
    assert states[10].verdict == 'pending'
    assert states[10].branches[branch] > 0.9


def test_the_alarm_comes_before_the_violation_is_certain():
    scene = meeting()
    states = [each for _, each in history(scene)]
    alarmed, last = next(each for each in states if each.alarm_t), states[-1]
    assert (alarmed.verdict, alarmed.violated_t) == ('pending', None)
    assert alarmed.reason.startswith("about to fail 'starts to pass left'")
    assert apart(scene, 'ann', last.alarm_t) > 1.8 >= apart(scene, 'ann', last.violated_t)
    assert (last.verdict, last.alarm_t) == ('violated', alarmed.alarm_t)
    assert last.robustness < 0
    assert last.reason.endswith("'starts to pass right' between 2 and 1.8 m apart")


def test_it_is_the_formula_that_raises_the_alarm():
    strict = load_formulas(Path(__file__).with_name('version1_approach.yaml'))
    assert judged(meeting(-0.8))[0].alarm_t is None
    assert judged(meeting(-0.8), strict)[0].alarm_t is not None


def test_turning_into_the_robot_late_is_caught():
    gap = 7 - 1.7 * T
    walk = 7 - 1.2 * T + 0.5j * np.clip(gap / 2.5, 0, 1)
    scene = scene_of({'ann': (T, walk), 'robot': (T, 0.5 * T)})
    (found,) = judged(scene)
    assert apart(scene, 'ann', found.alarm_t) > 0.9


@pytest.mark.parametrize('angle', [0, 90])
@pytest.mark.parametrize(('aside', 'distance'), [(0.1, 1.3), (0.2, 0.9), (0.3, 0.47)])
def test_collisions_off_centre_raise_an_alarm_before_contact(angle, aside, distance):
    random = np.random.default_rng(0)
    truth = collision_courses(random, random.uniform(5, 9, 40), np.full(40, angle), 0.5, aside)
    found = judged(retracked(truth, random, noise=0.03))
    alarms = [apart(truth, each.person, each.alarm_t) for each in found if each.alarm_t]
    assert sum(each >= distance for each in alarms) >= 35


@pytest.mark.parametrize('degrees', [20, 45, 90])
def test_a_turn_that_ends_on_a_collision_course_earns_no_clearance(degrees):
    left = 6 - T
    walk = np.minimum(left, 3) + np.maximum(left - 3, 0) * np.exp(1j * np.radians(degrees))
    scene = scene_of({'ann': (T, walk), 'robot': (T, 0 * T)})
    (found,) = judged(scene)
    assert apart(scene, 'ann', found.alarm_t) > 1.3


@pytest.mark.parametrize(
    'tracker', [{'rate': 2.5}, {'rate': 5}, {}, {'rate': 30}, {'dropouts': True}]
)
@pytest.mark.parametrize('robot_speed', [0, 0.3, 1])
def test_collision_courses_raise_an_alarm_in_time(tracker, robot_speed):
    random = np.random.default_rng(0)
    truth = collision_courses(random, random.uniform(5, 9, 40), np.zeros(40), robot_speed)
    found = judged(retracked(truth, random, noise=0.03, **tracker))
    assert len(found) == 40
    assert sum(apart(truth, each.person, each.alarm_t) >= 1.8 for each in found) >= 37


@pytest.mark.parametrize(
    'change',
    [
        lambda t, z: (t, z * np.exp(2.2j) + (500_000 + 5_000_000j)),
        lambda t, z: (t + 1.7e9, z),
        lambda t, z: (t[15:], z[15:]),
        lambda t, z: (t[::2], z[::2]),
        lambda t, z: (t * 1.6, z),
        lambda t, z: (np.delete(t, [25, 26, 27]), np.delete(z, [25, 26, 27])),
    ],
    ids=['heading', 'clock', 'first sight', 'rate', 'speed', 'dropout'],
)
def test_the_signal_does_not_depend_on(change):
    scene = meeting(0.6, turn_at=5.5)
    (plain,) = judged(scene)
    (changed,) = judged(scene_of({who: change(*track) for who, track in tracks_of(scene).items()}))
    assert (changed.verdict, changed.alarm_t) == ('satisfied', None)
    assert changed.robustness == pytest.approx(plain.robustness, abs=0.06)


@pytest.mark.parametrize('noise', [0, 0.03, 0.1])
@pytest.mark.parametrize(
    ('walk', 'robot'),
    [
        (5 + 0 * T, 0.8),
        (2 + 1.2 * T, 0.5),
        (2 + 0.5 * T + 0.5j, 1.0),
        (7 - 1.2 * T + 2j, 0.5),
        (-2.2 + 0.6 * T, 0.5),
        (np.maximum(6 - T, 4.5), 0.6),
    ],
    ids=['stands', 'walks away', 'is overtaken', 'passes far off', 'follows', 'stops and waits'],
)
def test_no_alarm_for_someone_who(walk, robot, noise):
    scene = scene_of({'ann': (T, walk), 'robot': (T, robot * T)})
    found = judged(retracked(scene, np.random.default_rng(3), noise=noise))
    assert all(each.alarm_t is None and each.verdict != 'violated' for each in found)


def test_the_angle_chooses_the_formula():
    scene = collision_courses(np.random.default_rng(0), [6] * 4, [0, 30, 90, -120], 0.6)
    chosen = {each.person: each.formula for each in judged(scene)}
    assert chosen == {'0': 'head_on', '1': 'head_on', '2': 'crossing', '3': 'crossing'}


@pytest.mark.parametrize('when', [1.5, 2.8])
def test_the_choice_is_made_again_when_a_parked_robot_drives_off(when):
    scene = scene_of({'ann': (T, 2 + 1j * (4 - T)), 'robot': (T, 0.5 * np.maximum(T - when, 0))})
    names = [each.formula for _, each in history(scene)]
    assert (names[0], names[-1]) == ('head_on', 'crossing')


def test_a_lost_track_is_inconclusive_and_silent():
    tracks = tracks_of(meeting())
    tracks['ann'] = tuple(column[:23] for column in tracks['ann'])
    for scene in (scene_of(tracks), meeting(seconds=2.3)):
        (found,) = judged(scene)
        assert (found.verdict, found.alarm_t, found.ended) == ('inconclusive', None, True)
        assert 'track ended' in found.reason


@pytest.mark.parametrize(
    'fault',
    [
        lambda frame: replace(frame, t=frame.t - 100),
        lambda frame: replace(frame, t=frame.t + 100),
        lambda frame: replace(frame, robot=None),
        lambda frame: replace(frame, states=frame.states + np.array([0, 10_000, 0, 0, 0])),
    ],
    ids=['clock back', 'clock on', 'no robot', 'jump'],
)
def test_a_fault_midway_ends_the_encounter_as_inconclusive(fault):
    monitor, every = EncounterMonitor(DEFAULT), list(frames(meeting(0.7)))
    found = [
        each for frame in [*every[:22], *map(fault, every[22:])] for each in monitor.update(frame)
    ]
    assert [each.verdict for each in found if each.ended and each.number == 1] == ['inconclusive']


def test_people_are_judged_alone_whatever_their_order():
    random = np.random.default_rng(0)
    truth = collision_courses(random, random.uniform(4, 9, 8), random.uniform(-90, 90, 8), 0.5, 0.8)
    every = list(frames(retracked(truth, random, noise=0.03)))

    def outcomes(choose):
        chosen = (
            replace(f, ids=tuple(f.ids[i] for i in rows), states=f.states[rows], seen=f.seen[rows])
            for f in every
            for rows in [choose(f)]
        )
        found = judge_frames(DEFAULT, chosen)
        return {e.person: (e.verdict, round(e.robustness, 9), e.alarm_t) for e in found}

    together = outcomes(lambda frame: random.permutation(len(frame.ids)))
    assert len(together) == 8
    for person, outcome in together.items():
        alone = outcomes(lambda frame, who=person: np.flatnonzero(np.array(frame.ids) == who))
        assert alone == {person: outcome}


def test_markers_lie_in_the_fixed_frame():
    turn, shift = np.exp(1j), 10 - 4j
    tracks = tracks_of(meeting(0.7, turn_at=6.9))
    states = history(scene_of({who: (t, z * turn + shift) for who, (t, z) in tracks.items()}))
    frame, found = states[11]
    person = frame.states[0, :2]
    assert 1.8 < np.hypot(*(person - frame.robot[:2])) < 2.1
    inside = [Outline(outline).contains_point(person) for outline in found.ellipses()]
    assert inside == [False, True] + [False] * 6
    assert found.trail().shape == (12, 2)
    assert found.trail()[-1] == pytest.approx(person, abs=0.02)


@pytest.mark.parametrize('side', [1, -1, 0])
def test_a_walk_formula_gives_live_what_it_gives_offline(side):
    formulas = load_formulas(Path(__file__).with_name('version1.yaml'))
    walk = side * np.clip(T / 2, 0, 1) + 1j * T
    offline = judge_tracks(formulas, [scene_of({'ann': (T, walk)})])
    # The person comes into range, 6 m from the robot, just as the walk begins.
    t, path = np.r_[T[:20] - 2, T], np.r_[1j * (T[:20] - 2), walk]
    tracks = {'ann': (t, path * 1j + 3), 'robot': (t, 0 * t + 5.99j * 1j + 3)}
    (live,) = judged(scene_of(tracks), formulas)
    assert live.verdict == offline.verdict[0]
    assert live.robustness == pytest.approx(offline.robustness[0], abs=1e-6)
    assert (live.alarm_t or np.nan) == pytest.approx(offline.alarm_t[0], nan_ok=True)


def test_memory_stays_flat_under_ever_new_ids():
    monitor = EncounterMonitor(DEFAULT)

    def play(steps):
        ended = 0
        for step in steps:
            ids = tuple(f'{step // 10}-{n}' for n in range(20))
            states = np.tile([3 - step % 10 / 5, 0, 0, -2, 0], (20, 1))
            frame = Frame(
                step / 10, ids, states, np.ones(20), np.full(20, step / 10), Robot(0, 0, 0, 0, 0)
            )
            ended += sum(each.ended for each in monitor.update(frame))
        gc.collect()
        return ended, tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        (_, before), (ended, after) = play(range(100)), play(range(100, 500))
    finally:
        tracemalloc.stop()
    assert ended == 800
    assert after - before < 20_000
