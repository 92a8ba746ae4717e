"""The walks of Linard et al.'s study, and cross-validation over them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.signals import Walk
from hri_social_nav.files import read_scenes
from hri_social_nav.stl.formula import Formula
from hri_social_nav.stl.semantics import SATISFIED, evaluate


class Study(NamedTuple):
    """Signals as the commands make them, and each collision's step of contact (NaN if unknown)."""

    avoiding: list[Floats]
    colliding: list[Floats]
    contact: Floats


def read_study(data: Path, channels: tuple[str, ...] = ('x', 'y')) -> Study:
    folder, signal = data / 'kth-encounters', Walk(channels=channels)
    good, bad = (read_scenes(folder / f'{name}.csv') for name in ('avoiding', 'colliding'))
    times = dict(np.loadtxt(folder / 'contact.csv', delimiter=',', skiprows=1))
    contact = np.round([times.get(int(each), np.nan) / signal.sample_period for each in bad[0].ids])
    return Study(signal.of_tracks(good)[0], signal.of_tracks(bad)[0], contact)


def folds(study: Study, count: int = 10, seed: int = 0) -> Iterator[tuple[Study, Study]]:
    """Pairs of a part to learn from and a part to test on."""
    random = np.random.default_rng(seed)
    good, bad = (random.permutation(len(walks)) % count for walks in study[:2])

    def part(chosen_good: Floats, chosen_bad: Floats) -> Study:
        return Study(
            [study.avoiding[row] for row in np.flatnonzero(chosen_good)],
            [study.colliding[row] for row in np.flatnonzero(chosen_bad)],
            study.contact[chosen_bad],
        )

    for fold in range(count):
        yield part(good != fold, bad != fold), part(good == fold, bad == fold)


def accepted(formula: Formula, walks: list[Floats]) -> float:
    return float((evaluate(formula, walks).verdict == SATISFIED).mean())


def rates(formula: Formula, study: Study) -> tuple[float, float]:
    """The true positive and true negative rates."""
    return accepted(formula, study.avoiding), 1 - accepted(formula, study.colliding)
