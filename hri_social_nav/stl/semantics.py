"""What a formula says of recorded signals.

A clause's robustness is the best probability in its interval minus epsilon; `And` takes the
minimum and `Or` the maximum, and zero satisfies. A clause is certain once its predicate has held
or its interval is over, and the formula once its certain clauses settle it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hri_social_nav import limits
from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.stl.circuit import Circuit
from hri_social_nav.stl.formula import Eventually, Formula, tail

VIOLATED, PENDING, SATISFIED = -1, 0, 1
VERDICT_WORDS = {VIOLATED: 'violated', PENDING: 'pending', SATISFIED: 'satisfied'}

_NEVER = limits.MAX_FORMULA_STEP + 1


@dataclass(frozen=True)
class Outcome:
    """For each signal: verdict, robustness, and the first step at which the verdict is certain."""

    verdict: Integers
    robustness: Floats
    step: Integers


class Signals:
    """Signals of any lengths, each holding its last sample for ever, stored without padding."""

    def __init__(self, signals: Sequence[Floats] | Floats) -> None:
        self.lengths = np.fromiter(map(len, signals), int, len(signals))
        if not self.lengths.all():
            raise InputError('a signal has no samples. Leave it out.')
        try:
            self.samples = np.concatenate(signals, dtype=float)
        except ValueError as error:
            raise InputError('signals must be tables with the same channels.') from error
        self.firsts = np.cumsum(self.lengths) - self.lengths

    def at(self, steps: Integers) -> Floats:
        """The (signals, steps, channels) samples at these steps."""
        rows = self.firsts[:, None] + np.minimum(steps, self.lengths[:, None] - 1)
        return self.samples.take(rows, 0)

    def within(self, start: int, end: int) -> tuple[Floats, Integers, Integers]:
        """The samples of an interval, the step of each, and where each signal's run begins."""
        low, high = np.minimum(start, self.lengths - 1), np.minimum(end, self.lengths - 1)
        counts = high - low + 1
        offsets = np.cumsum(counts) - counts
        steps = np.arange(counts.sum()) + np.repeat(low - offsets, counts)
        samples = self.samples.take(steps + np.repeat(self.firsts, counts), 0)
        return samples, np.maximum(steps, start), offsets


def evaluate(formula: Formula, signals: Sequence[Floats] | Floats) -> Outcome:
    """Judge (steps, channels) signals, each holding its last sample. NaN fits no predicate."""
    if not len(signals):
        return Outcome(np.empty(0, int), np.empty(0), np.empty(0, int))
    circuit, recorded = Circuit(formula), Signals(signals)
    circuit.check_samples(recorded.samples)
    of_clauses = np.empty((2, len(signals), len(circuit.clauses)))
    for place, clause in enumerate(circuit.clauses):
        of_clauses[..., place] = _judge_clause(clause, recorded)
    robustness, urgency = circuit.extend(of_clauses)[..., circuit.roots[0]]
    step = np.maximum(_NEVER - abs(urgency), 0).astype(int)
    return Outcome(np.where(robustness >= 0, SATISFIED, VIOLATED), robustness, step)


def _judge_clause(clause: Eventually, signals: Signals) -> tuple[Floats, Floats]:
    """Robustness, and urgency: signed as the verdict, and the larger the sooner it is certain.

    Min and max then carry the deciding step through the formula just as they carry robustness.
    """
    predicate = clause.predicate
    samples, steps, offsets = signals.within(clause.start, clause.end)
    with np.errstate(invalid='ignore', over='ignore'):
        squared = np.fmin(predicate.squared_distance(samples), np.inf)
    nearest = np.minimum.reduceat(squared, offsets)
    robustness = tail(len(predicate.mean), nearest) - predicate.epsilon
    inside = squared <= predicate.radius**2
    first_inside = np.minimum.reduceat(np.where(inside, steps, clause.end), offsets)
    certain = first_inside if predicate.epsilon else np.zeros(len(offsets))
    return robustness, np.where(robustness >= 0, _NEVER - certain, clause.end - _NEVER)
