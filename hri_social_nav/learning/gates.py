"""A gate is what a walk must pass within one interval: any one of a few ellipsoids."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.learning.choices import Choice
from hri_social_nav.learning.ellipsoids import Ellipsoid, fit_against, fit_enclosing, fit_normal


@dataclass(frozen=True)
class Plan:
    """An interval, what it is for, the choice that splits it, and the bad walks to keep out."""

    start: int
    end: int
    role: Literal['choice', 'onward', 'route', 'guard', 'early']
    choice: Choice | None = None
    bad: Floats | None = None
    against_undecided: bool = False

    @property
    def size(self) -> int:
        """The number of predicates."""
        return self.choice.count if self.choice else 1

    def branches(self, walks: int) -> Integers:
        """The branch that each good walk takes."""
        return self.choice.branches if self.choice else np.zeros(walks, int)

    def fit(self, walks: Floats, rows: Booleans | bool = True) -> Gate:
        """Fit one ellipsoid for each branch to these rows of the (walks, steps, channels)."""
        interval, branches = slice(self.start, self.end + 1), self.branches(len(walks))
        takers = [walks[rows & (branches == branch), interval] for branch in range(self.size)]
        return Gate(self, [_fit_branch(each, self.to_keep_out(each, interval)) for each in takers])

    def to_keep_out(self, good: Floats, steps: slice = slice(None)) -> Floats:
        """The bad walks over some steps, and if asked for, undecided copies of the good ones.

        Copies differ from the good in the choice alone, so they narrow nothing else.
        """
        bad = good[:0] if self.bad is None else self.bad[:, steps]
        if self.choice and self.against_undecided:
            return np.concatenate([bad, self.choice.undecided(good, steps)])
        return bad


@dataclass(frozen=True)
class Gate:
    """A fitted plan. A walk passes if its score is at most a threshold, chosen later."""

    plan: Plan
    ellipsoids: list[Ellipsoid]

    def score(self, walks: Floats) -> Floats:
        """Each walk's best score within the interval, on any branch."""
        samples = walks[:, self.plan.start : self.plan.end + 1]
        return np.min([ellipsoid.score(samples).min(1) for ellipsoid in self.ellipsoids], axis=0)


def _fit_branch(good: Floats, bad: Floats) -> Ellipsoid:
    """Each walk is represented by its sample nearest to where most are in mid-interval.

    That is what lets quick and slow walkers share one small ellipsoid.
    """
    samples = good[:, 0]
    if good.shape[1] > 1:
        middle = np.median(good[:, good.shape[1] // 2], axis=0)
        pooled = fit_normal(good.reshape(-1, good.shape[2]))
        samples = _nearest(good, Ellipsoid(middle, np.diag(pooled.precision.diagonal())))
    if not len(bad):
        return fit_enclosing(samples) if good.shape[1] > 1 else fit_normal(samples)
    ellipsoid = fit_normal(samples)
    ellipsoid = fit_against(samples, intruders := _nearest(bad, ellipsoid))
    if good.shape[1] > 1:
        ellipsoid = fit_against(samples, np.vstack([intruders, _nearest(bad, ellipsoid)]))
    return ellipsoid


def _nearest(walks: Floats, ellipsoid: Ellipsoid) -> Floats:
    return walks[np.arange(len(walks)), ellipsoid.score(walks).argmin(1)]
