"""A formula followed step by step, for many people at once, in memory that does not grow.

With one person the cost is the number of NumPy calls, so a step makes as few as it can.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.special import chdtrc

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.stl.circuit import Circuit
from hri_social_nav.stl.formula import Eventually, Formula

_ZERO, _ONE = np.array(0.0), np.array(1)


class Status:
    """What is known of some people. Arrays have an entry for each, in the order asked for."""

    def __init__(self, circuit: Circuit, bounds: Floats) -> None:
        self._circuit, self._bounds = circuit, bounds
        self._lower, self._upper = bounds[:, 0, circuit.root], bounds[:, 1, circuit.root]
        self._satisfied = self._lower >= _ZERO

    @property
    def verdict(self) -> Integers:
        """VIOLATED, PENDING or SATISFIED. Once it has left PENDING it never changes."""
        return self._satisfied.view(np.int8) - (self._upper < _ZERO).view(np.int8)

    @property
    def robustness(self) -> Floats:
        """The least still possible if satisfied, otherwise the most; exact from the horizon on."""
        return np.where(self._satisfied, self._lower, self._upper)

    def bounds(self, part: Formula) -> Floats:
        """The (people, 2) least and most robustness that a clause or other part can end with."""
        return self._bounds[:, :, self._circuit.places[part]]

    def failed(self, person: int) -> list[Eventually]:
        """The clauses to blame for a violation, the latest first; empty without one.

        A missed branch is not to blame while another branch of its choice is alive.
        """
        places, violated = self._circuit.places, self._bounds[person, 1] < 0
        blamed = {self._circuit.root} if violated[self._circuit.root] else set()
        for part, place in reversed(places.items()):
            if place in blamed and not isinstance(part, Eventually):
                blamed.update(places[child] for child in part.children if violated[places[child]])
        found = [clause for place, clause in enumerate(self._circuit.clauses) if place in blamed]
        return sorted(found, key=lambda clause: -clause.end)


class Monitor:
    """Follows people by key. Each one's step 0 is the first sample given under that key.

    All that is kept of a person is their step and each part's least and most robustness.
    """

    def __init__(self, formula: Formula) -> None:
        self._circuit = circuit = Circuit(formula)
        self.clauses = circuit.clauses
        predicates = [clause.predicate for clause in self.clauses]
        self._count, self._channels = len(predicates), np.ones(circuit.dimension)
        self._starts = np.array([[clause.start for clause in self.clauses]])
        self._ends = np.array([[clause.end for clause in self.clauses]])
        self._epsilons = np.array([[each.epsilon for each in predicates]])
        none = np.empty((circuit.dimension, 0))
        self._whitenings = np.hstack([none, *(each.whitening for each in predicates)])
        self._white_means = np.ravel([each.mean @ each.whitening for each in predicates])[None]
        self._fresh = circuit.extend(np.array([[0], [1]]) - self._epsilons)
        self._rows: dict[Hashable, int] = {}
        self._free: list[int] = []
        self._steps: Integers = np.empty((0, 1), int)
        self._bounds: Floats = np.empty((0, *self._fresh.shape))

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._rows

    def step(self, keys: Sequence[Hashable], samples: Floats) -> Status:
        """Advance these people by one (people, channels) sample each; the others wait.

        A NaN sample fits no predicate.
        """
        rows = self._find(keys, len(samples))
        steps = self._steps.take(rows, 0)
        due = (self._starts <= steps) & (steps <= self._ends)
        return self._absorb(rows, self._squared_distances(samples), due, steps + _ONE, True)

    def hold(
        self, keys: Sequence[Hashable], samples: Floats, counts: Integers, *, keep: bool = True
    ) -> Status:
        """Advance each person by `counts` steps of the same (people, channels) sample.

        With `keep=False`, only say what the status would then be.
        """
        rows = self._find(keys, len(samples))
        before = self._steps.take(rows, 0)
        after = before + np.maximum(counts, 0)[..., None]
        due = (np.maximum(self._starts, before) < after) & (before <= self._ends)
        return self._absorb(rows, self._squared_distances(samples), due, after, keep)

    def advance(
        self, keys: Sequence[Hashable], samples: Floats, counts: Integers, *, keep: bool = True
    ) -> Status:
        """Advance each person by the first `counts` of their (people, steps, channels) samples.

        With `keep=False`, only say what the status would then be.
        """
        rows = self._find(keys, len(samples))
        people, length, channels = samples.shape
        squared = self._squared_distances(samples.reshape(people * length, channels))
        before = self._steps.take(rows, 0)
        after = before + np.minimum(counts, length)[..., None]
        steps = (before + np.arange(length))[..., None]
        due = (self._starts <= steps) & (steps <= self._ends) & (steps < after[..., None])
        least = np.fmin.reduce(squared.reshape(due.shape), 1, where=due, initial=np.inf)
        return self._absorb(rows, least, True, after, keep)

    def drop(self, keys: Iterable[Hashable]) -> None:
        """Forget these people, if known. A key that returns starts again at step 0."""
        self._free += [self._rows.pop(key) for key in keys if key in self._rows]

    def _squared_distances(self, samples: Floats) -> Floats:
        samples = np.asarray(samples, float)
        self._circuit.check_samples(samples)
        if not self._count:
            return samples[:, :0]
        with np.errstate(invalid='ignore', over='ignore'):
            white = samples.dot(self._whitenings) - self._white_means
            squares = (white * white).reshape(-1, len(self._channels))
            return squares.dot(self._channels).reshape(-1, self._count)

    def _absorb(
        self, rows: Integers, squared: Floats, due: Booleans | bool, steps: Integers, keep: bool
    ) -> Status:
        bounds = self._bounds.take(rows, 0)
        lower = bounds[:, 0, : self._count]
        np.fmax(lower, chdtrc(self._circuit.dimension, squared) - self._epsilons, lower, where=due)
        np.copyto(bounds[:, 1, : self._count], lower, where=steps > self._ends)
        self._circuit.combine(bounds)
        if keep:
            self._bounds[rows] = bounds
            self._steps.put(rows, steps)
        return Status(self._circuit, bounds)

    def _find(self, keys: Sequence[Hashable], samples: int) -> Integers:
        if not len(set(keys)) == len(keys) == samples:
            raise InputError('give one row of samples for each key, and each key once.')
        known = self._rows
        return np.array([known[key] if key in known else self._admit(key) for key in keys], int)

    def _admit(self, key: Hashable) -> int:
        if not self._free:
            used, size = len(self._steps), 2 * len(self._steps) + 8
            self._steps = np.resize(self._steps, (size, 1))
            self._bounds = np.resize(self._bounds, (size, *self._fresh.shape))
            self._free = list(range(used, size))
        row = self._rows[key] = self._free.pop()
        self._steps[row], self._bounds[row] = 0, self._fresh
        return row
