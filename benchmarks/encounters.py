"""Alarms on unseen passes and on collision courses, beside a closest-point-of-approach rule."""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from benchmarks.common import data_folder, print_table
from benchmarks.encounter_scenes import (
    collision_courses,
    made_to_collide,
    mirrored,
    offsets,
    retracked,
)
from hri_social_nav.arrays import Floats
from hri_social_nav.encounters import EncounterMonitor, FormulaSet
from hri_social_nav.encounters.checkpoints import learn_checkpoints, near_passes
from hri_social_nav.encounters.model import SIDES
from hri_social_nav.encounters.recorded import find_examples
from hri_social_nav.encounters.signals import Approach
from hri_social_nav.files import read_scenes
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames

SCENARIOS = {
    'head-on': ('frontal_approach',),
    'crossing': ('blind_corner', 'perpendicular_crossing'),
    'crowd': ('circular_crossing',),
}
DEADLINES = {'head-on': 1.8, 'crossing': 1.5}
CONTACT = 0.47  # m between centres
DRAWS = 3  # of each tracker fault, because the real passes are few
CONDITIONS = {
    'mirrored': {},
    '30 Hz': {'rate': 30},
    '5 Hz': {'rate': 5},
    '2.5 Hz': {'rate': 2.5},
    '3 cm noise': {'noise': 0.03},
    '8 cm noise': {'noise': 0.08},
    '3 cm smoothed noise': {'noise': 0.03, 'drift': 0.7},
    'dropouts': {'dropouts': True},
}

# Formulas learned without a fold, and that fold's scenes of each kind.
Fold = tuple[FormulaSet, dict[str, list[Scene]]]
# A rule alarms when nearer than one of the ranges and heading for less than one of the misses.
RANGES, MISSES = np.arange(5, 29) / 10, np.arange(50) / 100


@dataclass
class Record:
    """What happened to one person; distances are the true ones."""

    monitored: bool = False
    alarm_distance: float = -1.0
    right_branch: bool = False
    # A row for each frame in which they close in: true distance, measured distance, predicted miss.
    approach: list[tuple[float, float, float]] = field(default_factory=list)


def follow(formulas: FormulaSet, seen: Scene, truth: Scene) -> Iterable[Record]:
    """Play `seen` to the monitor, and score it against the same scene without tracker faults."""
    monitor, true = EncounterMonitor(formulas), offsets(truth)
    records = {person: Record() for person in true}
    meetings = {person: _meeting(*track) for person, track in true.items()}
    distances = {person: (t, abs(offset)) for person, (t, offset) in true.items()}
    for frame in frames(seen):
        for encounter in monitor.update(frame):
            record, (met, side) = records[encounter.person], meetings[encounter.person]
            record.monitored |= encounter.verdict in ('satisfied', 'violated')
            if encounter.alarm_t == frame.t and record.alarm_distance < 0:
                apart = np.interp(frame.t, *distances[encounter.person])
                record.alarm_distance = apart if frame.t <= met else 0.0
            if met - 1.5 < frame.t <= met - 1 + 1e-6:
                record.right_branch = encounter.branches[side] > 0.5
        if frame.robot is None:
            continue
        for person, (x, y, _, vx, vy) in zip(frame.ids, frame.states.tolist(), strict=True):
            offset = complex(x - frame.robot.x, y - frame.robot.y)
            velocity = complex(vx - frame.robot.vx, vy - frame.robot.vy)
            moment = offset.conjugate() * velocity
            if moment.real < -0.1 * abs(offset) and abs(offset) < 4:
                apart = np.interp(frame.t, *distances[person]) * (frame.t <= meetings[person][0])
                miss = abs(moment.imag / velocity)
                records[person].approach.append((apart, abs(offset), miss))
    return records.values()


def _meeting(t: Floats, offset: Floats) -> tuple[float, str]:
    closest = abs(offset).argmin()
    before, after = offset[max(closest - 3, 0)], offset[min(closest + 3, len(t) - 1)]
    return t[closest], SIDES[int((before.conjugate() * after).imag > 0)]


def alarms(records: list[Record], beyond: float = 0.0) -> float:
    """The percentage with our alarm at this distance or more."""
    return 100 * float(np.mean([each.alarm_distance >= beyond for each in records]))


def rule_alarms(records: list[Record], beyond: float = 0.0) -> Floats:
    """The same for every rule, as (ranges, misses)."""
    least = []
    for each in records:
        true, far, miss = np.reshape(each.approach, (-1, 3)).T
        counted = (true >= beyond) & (far < RANGES[:, None])
        least.append(np.where(counted, miss, np.inf).min(1, initial=np.inf))
    return 100 * (np.array(least)[..., None] < MISSES).mean(0)


def folds() -> Iterator[Fold]:
    """A scene is one robot and behaviour in one scenario; a fold holds out one of each scenario."""
    folder = data_folder() / 'navwareset'
    with (folder / 'encounters.csv').open() as stream:
        setups = {
            row['encounter']: (row['robot'], row['behaviour']) for row in csv.DictReader(stream)
        }
    scenes = [
        (kind, scene)
        for kind, names in SCENARIOS.items()
        for name in names
        for scene in read_scenes(folder / f'{name}.csv')
    ]
    signal = Approach()
    examples = {scene.name: find_examples(signal, frames(scene)) for _, scene in scenes}
    for setup in sorted(set(setups.values())):
        unseen = defaultdict(list)
        for kind, scene in scenes:
            if setups[scene.name] == setup:
                unseen[kind].append(scene)
        known = [each for name in examples if setups[name] != setup for each in examples[name]]
        yield FormulaSet(signal, learn_checkpoints(signal, near_passes(known))), unseen


def real_passes(every: list[Fold], kind: str, condition: str = '') -> list[Record]:
    random, records = np.random.default_rng(1), []
    for formulas, unseen in every:
        for scene in unseen[kind] * (DRAWS if CONDITIONS.get(condition) else 1):
            truth = {'mirrored': mirrored, 'colliding': made_to_collide}.get(condition, _same)(
                scene
            )
            tracker = CONDITIONS.get(condition)
            records += follow(
                formulas, retracked(truth, random, **tracker) if tracker else truth, truth
            )
    return records


def _same(scene: Scene) -> Scene:
    return scene


def straight_courses(
    every: list[Fold], kind: str, condition: str = '', aside: float = 0.0, scenes: int = 15
) -> list[Record]:
    """Ten to a scene, in each fold; with 3 cm of noise on person and robot, or the condition's."""
    random, records = np.random.default_rng(2), []
    tracker = {'noise': 0.03, 'robot_noise': 0.03} | CONDITIONS.get(condition, {})
    for (formulas, unseen), _ in product(every, range(scenes)):
        if kind == 'head-on':
            sights, angles = random.uniform(5, 9, 10), random.uniform(-15, 15, 10)
        else:
            starts = [
                abs(track[0]) for scene in unseen[kind] for _, track in offsets(scene).values()
            ]
            sights, angles = random.choice(starts, 10), random.uniform(70, 110, 10)
        speed = 0.0 if condition == 'parked robot' else random.uniform(0.2, 1.0)
        angles *= random.choice([-1, 1])
        truth = collision_courses(random, sights, angles, speed, aside, condition == 'turning')
        records += follow(formulas, retracked(truth, random, **tracker), truth)
    return records


def report(every: list[Fold], kind: str) -> None:
    deadline = DEADLINES[kind]
    passes, courses = real_passes(every, kind), straight_courses(every, kind, scenes=50)
    # The rule is tuned on the test data itself: the fewest false alarms that catch as many.
    false_alarms, able = (
        rule_alarms(passes),
        rule_alarms(courses, deadline) >= alarms(courses, deadline),
    )
    rule = np.unravel_index(np.where(able, false_alarms, np.inf).argmin(), able.shape)
    as_quiet = false_alarms <= alarms(passes) + 1e-9

    def both(records: list[Record], beyond: float = 0.0) -> str:
        return f'{alarms(records, beyond):.1f} / {rule_alarms(records, beyond)[rule]:.1f}'

    def all_three(records: list[Record], beyond: float) -> str:
        return f'{both(records, beyond)} / {rule_alarms(records, beyond)[as_quiet].max():.1f}'

    def row(name: str, good: list[Record], bad: list[Record]) -> list[object]:
        monitored = 100 * np.mean([each.monitored for each in good])
        right = 100 * np.mean([each.right_branch for each in good])
        return [name, monitored, both(good), both(bad, deadline), right]

    rows = [['target', '>= 95', '<= 6' if kind == 'head-on' else '<= 10', '>= 95', '']]
    rows += [row('as recorded', passes, courses)]
    rows += [
        row(name, real_passes(every, kind, name), straight_courses(every, kind, name))
        for name in CONDITIONS
    ]
    print_table(
        f'{kind}: {len(passes)} unseen passes and {len(courses)} collision courses, in per cent, '
        f'ours / a rule that alarms within {RANGES[rule[0]]} m on a miss under {MISSES[rule[1]]} m',
        ['tracks', 'monitored', 'false alarms', f'caught by {deadline} m', 'side right 1 s before'],
        rows,
    )
    harder = {
        'straight': courses,
        'parked robot': straight_courses(every, kind, 'parked robot'),
        **{
            f'{aside} m off centre': straight_courses(every, kind, '', aside)
            for aside in (0.1, 0.2, 0.3)
        },
        'after a turn': straight_courses(every, kind, 'turning'),
        'real walks shifted to collide': real_passes(every, kind, 'colliding'),
    }
    print_table(
        f'{kind}: other collisions caught, in per cent, ours / that rule / '
        'the best rule for each cell among those with no more false alarms than ours',
        ['collisions', f'by {deadline} m', 'by 0.9 m', 'before contact', 'our median alarm, m'],
        [
            [name, *(all_three(bad, far) for far in (deadline, 0.9, CONTACT)), _median(bad)]
            for name, bad in harder.items()
        ],
    )
    if kind == 'crossing':
        crowd = real_passes(every, 'crowd')
        print(f'\nFalse alarms among {len(crowd)} people crossing five at a time: {both(crowd)}')


def _median(records: list[Record]) -> float:
    return max(float(np.median([each.alarm_distance for each in records])), 0.0)


def main() -> None:
    every = list(folds())
    for kind in DEADLINES:
        report(every, kind)


if __name__ == '__main__':
    main()
