"""The public sets with group labels, and the F1 score against them."""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.files import read_scenes
from hri_social_nav.people.model import Scene

WALKING_SETS = ('eth', 'zara01', 'students03')
STANDING_SETS = ('cocktail', 'poster')
Groups = Iterable[Collection[str]]


@dataclass(frozen=True)
class LabelledSet:
    """A recording, and the true groups of two or more at each of its stamps."""

    scene: Scene
    truth: list[list[set[str]]]

    def tally(self, found: Iterable[Groups]) -> Integers:
        """For each stamp: groups found at T=2/3, found at T=1, true, and proposed."""
        return np.array([_tally(*frame) for frame in zip(self.truth, found, strict=True)])


def load(data: Path, name: str) -> LabelledSet:
    folder = data / ('eth-ucy' if name in WALKING_SETS else 'standing-groups')
    (scene,) = read_scenes(folder / f'{name}_tracks.csv')
    labels: dict[float | None, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    with (folder / f'{name}_groups.csv').open() as lines:
        for row in csv.DictReader(lines):
            labels[float(row['t']) if 't' in row else None][row['group']].add(row['id'])
    stamps, starts = np.unique(scene.t, return_index=True)
    truth = []
    for t, rows in zip(stamps, np.split(scene.who, starts[1:]), strict=True):
        present = {scene.ids[who] for who in rows}
        groups = (group & present for group in labels[None if None in labels else t].values())
        truth.append([group for group in groups if len(group) > 1])
    return LabelledSet(scene, truth)


def f1(tally: Integers) -> Floats:
    """F1 at T=2/3 and at T=1, from counts pooled over the stamps (the last axis but one)."""
    total = tally.sum(axis=-2)
    return 2 * total[..., :2] / total[..., 2:].sum(axis=-1, keepdims=True)


def _tally(truth: list[set[str]], found: Groups) -> tuple[int, int, int, int]:
    proposed = [set(group) for group in found if len(group) > 1]
    home = {name: group for group in proposed for name in group}
    overlaps = [
        max(
            (len(true & home[n]) / max(len(true), len(home[n])) for n in true if n in home),
            default=0,
        )
        for true in truth
    ]
    return sum(o >= 2 / 3 for o in overlaps), overlaps.count(1), len(truth), len(proposed)
