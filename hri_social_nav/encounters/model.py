"""Formulas as they are stored, and encounters as they are reported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.signals import Signal
from hri_social_nav.stl.formula import Eventually, Formula, Or, clauses, parts

SIDES = ('passes left', 'passes right')


@dataclass(frozen=True)
class NamedFormula:
    """A formula, and the angle of approach that it is for: 0 is head-on, 90 a crossing.

    Violating the `warning`, if there is one, raises the alarm ahead of the verdict.
    """

    name: str
    formula: Formula
    approach_angle: float = 0.0
    warning: Formula | None = None

    def branches(self, lateral: float) -> dict[str, float]:
        """How likely each branch of the formula's left-or-right choice is, by Bayes' rule."""
        if not self._choice:
            return {}
        names, shares, means, variances = zip(*self._choice, strict=True)
        fit = -0.5 * ((lateral - np.array(means)) ** 2 / variances + np.log(variances))
        weights = np.maximum(shares, 1e-9) * np.exp(fit - fit.max())
        likelihoods = dict.fromkeys(names, 0.0)
        for name, weight in zip(names, (weights / weights.sum()).tolist(), strict=True):
            likelihoods[name] += weight
        return likelihoods

    @cached_property
    def _choice(self) -> list[tuple[str, float, float, float]]:
        """Name, share, lateral mean and variance of the branches that lie furthest apart."""
        outermost: dict[Formula, tuple[float, float]] = {}
        best, widest = [], 0.0
        for part in parts(self.formula):
            if isinstance(part, Eventually):
                outermost[part] = part.predicate.mean[0], part.predicate.covariance[0][0]
                continue
            below = [outermost[child] for child in part.children]
            outermost[part] = max(below, key=lambda each: abs(each[0]), default=(0.0, 1.0))
            if isinstance(part, Or) and (width := max(below)[0] - min(below)[0]) > widest:
                names = part.names or [''] * len(below)
                shares = part.shares or [1.0] * len(below)
                widest = width
                best = [
                    (name or SIDES[mean > 0], share, mean, variance)
                    for name, share, (mean, variance) in zip(names, shares, below, strict=True)
                ]
        return best


@dataclass(frozen=True)
class FormulaSet:
    """The content of a formula file: one way to make the signal, and formulas that read it."""

    signal: Signal
    formulas: tuple[NamedFormula, ...]
    description: str = ''

    @property
    def clauses(self) -> list[Eventually]:
        """Those of all formulas and warnings."""
        every = (part for each in self.formulas for part in (each.formula, each.warning) if part)
        return [clause for part in every for clause in clauses(part)]

    @property
    def length(self) -> int:
        """The number of steps that the formulas read."""
        return 1 + max((clause.end for clause in self.clauses), default=0)

    def choose(self, angle: float | None) -> NamedFormula:
        """The formula for an angle of approach."""
        return nearest(self.formulas, angle)


def nearest(options: Sequence[Any], angle: float | None) -> Any:
    """The option with the nearest `approach_angle`. A parked robot (None) is met head-on."""
    return min(options, key=lambda each: abs(each.approach_angle - (angle or 0.0)))


class Geometry(NamedTuple):
    """What an encounter needs for its branches and markers, should anyone ask."""

    signal: Signal
    formula: NamedFormula
    trail: Sequence[complex]
    trail_length: int
    lateral: float
    origin: complex
    turn: complex


class Encounter(NamedTuple):
    """One person's encounter with the robot, as it stood in one frame.

    Attributes:
        number: Unique within a monitor; a person can have several encounters.
        verdict: pending, satisfied, violated, or inconclusive if it ended while still open.
        robustness: What it will come to if the person holds their course; negative violates.
        alarm_t: When a violation was first foreseen or certain. It stays if the person recovers.
        violated_t: When the violation became certain.
    """

    person: str
    number: int
    formula: str
    start_t: float
    verdict: str
    robustness: float
    alarm_t: float | None
    violated_t: float | None
    reason: str
    ended: bool
    geometry: Geometry

    @property
    def branches(self) -> dict[str, float]:
        """The probability of each way to pass."""
        return self.geometry.formula.branches(self.geometry.lateral)

    def trail(self) -> Floats:
        """The person's (k, 2) positions in the fixed frame."""
        return _points(self.geometry.trail[: self.geometry.trail_length])

    def ellipses(self) -> list[Floats]:
        """The closed (k, 2) outline of each predicate in the fixed frame."""
        signal, named, *_, origin, turn = self.geometry
        return [_points(origin + turn * signal.outline(each)) for each in clauses(named.formula)]


def _points(numbers: Sequence[complex] | Floats) -> Floats:
    return np.array(numbers, complex).view(float).reshape(-1, 2)
