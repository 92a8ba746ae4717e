"""A formula followed step by step, for many people at once, in memory that does not grow."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.special import chdtrc

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.stl.circuit import Circuit
from hri_social_nav.stl.formula import Eventually, Formula


class Status:
    """What is known of some people. Arrays have a column for each, in the order asked for.

    Attributes:
        steps: How many samples each has given.
        nearest: (clauses, people) least squared Mahalanobis distance within the clause's interval
            so far; inf before it opens.
    """

    def __init__(self, circuit: Circuit, steps: Integers, nearest: Floats, best: Floats) -> None:
        self.steps, self.nearest, self._circuit = steps, nearest, circuit
        bounds = np.empty((len(best), 2, len(steps)))
        np.subtract(best, circuit.epsilons, bounds[:, 0])
        np.subtract(np.maximum(best, steps <= circuit.ends), circuit.epsilons, bounds[:, 1])
        self._bounds = circuit.combine(bounds)

    @property
    def verdict(self) -> Integers:
        """VIOLATED, PENDING or SATISFIED. Once it has left PENDING it never changes."""
        return self.verdict_of(None)

    @property
    def robustness(self) -> Floats:
        """The least still possible if satisfied, otherwise the most; exact from the horizon on."""
        lower, upper = self.bounds(None)
        return np.where(lower >= 0, lower, upper)

    def bounds(self, part: Formula | None = None) -> tuple[Floats, Floats]:
        """The least and the most robustness that a part, by default the whole, can end with."""
        row = self._circuit.root if part is None else self._circuit.rows[part]
        return self._bounds[row, 0], self._bounds[row, 1]

    def verdict_of(self, part: Formula | None) -> Integers:
        """The verdict on one clause, branch or other part."""
        lower, upper = self.bounds(part)
        return (lower >= 0).view(np.int8) - (upper < 0).view(np.int8)

    def failed(self, person: int) -> list[Eventually]:
        """The clauses to blame for a violation, the latest first; empty without one.

        A missed branch is not to blame while another branch of its choice is alive.
        """
        rows = self._circuit.rows
        violated = self._bounds[:, 1, person] < 0
        parts = list(rows)
        blamed = {self._circuit.root} if violated[self._circuit.root] else set()
        for row in reversed(range(len(self._circuit.clauses), len(parts))):
            gate = parts[row]
            if row in blamed and not isinstance(gate, Eventually):
                blamed.update(rows[child] for child in gate.children if violated[rows[child]])
        found = [clause for row, clause in enumerate(self._circuit.clauses) if row in blamed]
        return sorted(found, key=lambda clause: -clause.end)


class Monitor:
    """Follows people by key. Each one's step 0 is the first sample given under that key."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._circuit = Circuit(formula)
        self.clauses = self._circuit.clauses
        size, count = self._circuit.dimension, len(self.clauses)
        predicates = [clause.predicate for clause in self.clauses]
        self._means = np.reshape([each.mean for each in predicates], (count, size, 1))
        self._whitenings = np.reshape(
            [each.whitening.T for each in predicates], (count, size, size)
        )
        self._columns: dict[Hashable, int] = {}
        self._free: list[int] = []
        self._steps = np.empty(0, int)
        self._nearest, self._best = np.empty((count, 0)), np.empty((count, 0))

    def __len__(self) -> int:
        return len(self._columns)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._columns

    def step(self, keys: Sequence[Hashable], samples: Floats) -> Status:
        """Advance these people by one (people, channels) sample each; the others wait.

        A NaN sample fits no predicate.
        """
        columns = self._find(keys, len(samples))
        squared, steps = self.squared_distances(samples), self._steps.take(columns)
        due = (self._circuit.starts <= steps) & (steps <= self._circuit.ends)
        return self._absorb(columns, squared, due, steps + 1, keep=True)

    def hold(
        self, keys: Sequence[Hashable], samples: Floats, counts: Integers, *, keep: bool = True
    ) -> Status:
        """Advance each person by `counts` steps of the same (people, channels) sample.

        With `keep=False`, only say what the status would then be.
        """
        columns = self._find(keys, len(samples))
        squared, before = self.squared_distances(samples), self._steps.take(columns)
        after = before + np.maximum(counts, 0)
        due = (np.maximum(self._circuit.starts, before) < after) & (before <= self._circuit.ends)
        return self._absorb(columns, squared, due, after, keep=keep)

    def advance(
        self, keys: Sequence[Hashable], samples: Floats, counts: Integers, *, keep: bool = True
    ) -> Status:
        """Advance each person by the first `counts` of their (people, steps, channels) samples.

        With `keep=False`, only say what the status would then be.
        """
        columns = self._find(keys, len(samples))
        people, length, channels = samples.shape
        squared = self.squared_distances(samples.reshape(people * length, channels))
        squared = squared.reshape(len(self.clauses), people, length)
        before = self._steps.take(columns)
        steps, after = before[:, None] + np.arange(length), before + np.minimum(counts, length)
        due = (self._circuit.starts[..., None] <= steps) & (steps <= self._circuit.ends[..., None])
        least = np.fmin.reduce(squared, 2, where=due & (steps < after[:, None]), initial=np.inf)
        return self._absorb(columns, least, True, after, keep=keep)

    def status(self, keys: Sequence[Hashable]) -> Status:
        """What is known of people who have been stepped and not dropped."""
        columns = [self._columns[key] for key in keys]
        return Status(
            self._circuit, self._steps[columns], self._nearest[:, columns], self._best[:, columns]
        )

    def drop(self, keys: Iterable[Hashable]) -> None:
        """Forget these people, if known. A key that returns starts again at step 0."""
        self._free += [self._columns.pop(key) for key in keys if key in self._columns]

    def squared_distances(self, samples: Floats) -> Floats:
        """The (clauses, people) squared Mahalanobis distances of samples, whatever the step."""
        samples = np.asarray(samples, float)
        self._circuit.check_samples(samples)
        with np.errstate(invalid='ignore', over='ignore'):
            white = self._whitenings @ (samples.T[: self._circuit.dimension] - self._means)
            return np.add.reduce(white * white, 1)

    def _absorb(
        self, columns: Integers, squared: Floats, due: Booleans | bool, steps: Integers, keep: bool
    ) -> Status:
        nearest, best = self._nearest.take(columns, 1), self._best.take(columns, 1)
        closer = (squared < nearest) & due
        if np.count_nonzero(closer):
            nearest[closer] = improved = squared[closer]
            best[closer] = chdtrc(self._circuit.dimension, improved)
            if keep:
                self._nearest[:, columns], self._best[:, columns] = nearest, best
        if keep:
            self._steps[columns] = steps
        return Status(self._circuit, steps, nearest, best)

    def _find(self, keys: Sequence[Hashable], samples: int) -> Integers:
        if not len(set(keys)) == len(keys) == samples:
            raise InputError('give one row of samples for each key, and each key once.')
        known = self._columns
        return np.array([known[key] if key in known else self._admit(key) for key in keys], int)

    def _admit(self, key: Hashable) -> int:
        if not self._free:
            used, more = len(self._steps), len(self._steps) + 8
            self._steps = np.pad(self._steps, (0, more))
            self._nearest = np.pad(self._nearest, ((0, 0), (0, more)))
            self._best = np.pad(self._best, ((0, 0), (0, more)))
            self._free = list(range(used, used + more))
        column = self._columns[key] = self._free.pop()
        self._steps[column], self._nearest[:, column], self._best[:, column] = 0, np.inf, 0
        return column
