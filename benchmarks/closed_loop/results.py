"""The figures of saved runs, measured against where people truly were."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.closed_loop.scenarios import ROBOT_RADIUS, Scenario, scenario
from benchmarks.common import print_table
from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.reports.metrics import Proxemics, combined

CLEARANCE = 0.8


class Run(NamedTuple):
    """One drive, and the folder of its layer."""

    folder: Path
    scenario: str
    seed: int

    @property
    def path(self) -> Path:
        """Where it is saved."""
        return self.folder / f'{self.scenario}-{self.seed}.json'


class Result(NamedTuple):
    """What happened in a run."""

    reached: bool
    track: Floats
    proxemics: Proxemics
    drove_between: bool

    @property
    def seconds(self) -> float:
        """From the goal being sent to its end."""
        return self.track[-1, 0]


def measure(scene: Scenario, track: Floats, *, reached: bool = True) -> Result:
    """Score a track of rows t, x, y, yaw, speed."""
    proxemics = Proxemics(robot_radius=ROBOT_RADIUS)
    for t, x, y, yaw, speed in track.tolist():
        states = scene.people(t)
        count = len(states)
        robot = Robot(x, y, yaw, speed * math.cos(yaw), speed * math.sin(yaw))
        ids = tuple(map(str, range(count)))
        proxemics.add(Frame(t, ids, states, np.ones(count), np.full(count, t), robot))
    between = False
    if scene.talking:
        first, second = scene.people(0)[:, :2] @ (1, 1j)
        along = (track[:, 1:3] @ (1, 1j) - first) / (second - first)
        crosses = np.diff(np.sign(along.imag)) != 0
        between = bool((crosses & (abs(along.real[1:] - 0.5) < 0.5)).any())
    return Result(reached, track, proxemics, between)


def load(run: Run) -> Result:
    """Score a saved run."""
    record = json.loads(run.path.read_text())
    scene = scenario(run.scenario, run.seed)
    return measure(scene, np.array(record['track']), reached=record['reached'])


def _row(results: Sequence[Result], baseline: Sequence[Result]) -> list[object]:
    figures = combined([result.proxemics for result in results])
    seconds = np.mean([result.seconds for result in results])
    extra = 100 * (seconds / np.mean([result.seconds for result in baseline]) - 1)
    intimate = figures['intimate_space_intrusions']
    within = intimate + figures['personal_space_intrusions']
    return [
        f'{sum(result.reached for result in results)}/{len(results)}',
        f'{seconds:.1f} ({extra:+.0f}%)',
        f'{figures["closest_distance"]:.2f}',
        sum(result.proxemics.closest < CLEARANCE for result in results),
        f'{figures["minimum_distance_to_people"]:.2f}',
        f'{intimate:.1f}',
        f'{figures["personal_space_intrusions"]:.1f}',
        f'{within / 100 * seconds:.2f}',
        sum(result.drove_between for result in results),
    ]


def report(results: dict[str, dict[str, list[Result]]]) -> None:
    """Print results that are held by layer and scenario. Times compare with the first layer."""
    baseline = next(iter(results.values()))
    groups = {name: [name] for name in baseline} | {'all': list(baseline)}
    print_table(
        'Closed loop. Targets: every goal, in at most 20% more time than with no layer; never '
        f'within {CLEARANCE} m where there is room; no drive between two who talk; at most half '
        "the Gaussian layer's seconds within 1.2 m.",
        [
            *('scenario', 'layer', 'goals', 'seconds', 'closest centres (m)'),
            *(f'runs within {CLEARANCE} m', 'minimum_distance_to_people (m)'),
            *('intimate_space_intrusions (%)', 'personal_space_intrusions (%)'),
            *('seconds within 1.2 m', 'drove between'),
        ],
        (
            [
                title,
                layer,
                *_row(*([each for n in names for each in held[n]] for held in (own, baseline))),
            ]
            for title, names in groups.items()
            for layer, own in results.items()
        ),
    )
