"""A formula followed step by step, for many people at once, in memory that does not grow.

With one person the cost is the number of NumPy calls, so a step makes as few as it can.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.stl.circuit import Circuit
from hri_social_nav.stl.formula import Eventually, Formula, tail

_ZERO, _NONE, _ONE = np.array(0.0), np.array(0), np.array(1)


class Status:
    """What is known of some people. Arrays have an entry for each, in the order asked for."""

    def __init__(self, circuit: Circuit, bounds: Floats, chosen: Integers | None = None) -> None:
        self._circuit, self._bounds, self._chosen = circuit, bounds, chosen
        root = circuit.roots[0]
        self._lower, self._upper = bounds[:, 0, root], bounds[:, 1, root]
        if chosen is not None:
            roots = np.array(circuit.roots).take(chosen)
            self._lower, self._upper = bounds[np.arange(len(bounds)), :, roots].T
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
        root = self._circuit.roots[0 if self._chosen is None else self._chosen[person]]
        blamed = {root} if violated[root] else set()
        for part, place in reversed(places.items()):
            if place in blamed and not isinstance(part, Eventually):
                blamed.update(places[child] for child in part.children if violated[places[child]])
        found = [clause for place, clause in enumerate(self._circuit.clauses) if place in blamed]
        return sorted(found, key=lambda clause: -clause.end)


Outlook = Callable[[Integers, Integers | None], Status]
"""What the status would be after so many more steps of the held sample, by the chosen formulas."""


class Monitor:
    """Follows people by key. Each one's step 0 is the first sample given under that key.

    All that is kept of a person is their step and each part's least and most robustness.
    Several formulas over one signal cost little more than one. A status is about the first,
    unless `chosen` gives each person's place among them.
    """

    def __init__(self, *formulas: Formula) -> None:
        self._circuit = circuit = Circuit(*formulas)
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
        return self._absorb(rows, self._margins(samples), due, steps + _ONE)

    def hold(
        self,
        keys: Sequence[Hashable],
        samples: Floats,
        counts: Integers,
        chosen: Integers | None = None,
    ) -> tuple[Status, Outlook]:
        """Advance each person by `counts` steps of the same (people, channels) sample."""
        rows = self._find(keys, len(samples))
        margins, bounds = self._margins(samples), self._bounds.take(rows, 0)
        steps = self._held(bounds, margins, self._steps.take(rows, 0), counts)
        self._bounds[rows], self._steps[rows] = bounds, steps

        def outlook(more: Integers, chosen: Integers | None) -> Status:
            self._held(later := bounds.copy(), margins, steps, more)
            return Status(self._circuit, later, chosen)

        return Status(self._circuit, bounds, chosen), outlook

    def advance(self, keys: Sequence[Hashable], samples: Floats, counts: Integers) -> Status:
        """Advance each person by the first `counts` of their (people, steps, channels) samples."""
        rows = self._find(keys, len(samples))
        people, length, channels = samples.shape
        margins = self._margins(samples.reshape(people * length, channels))
        before = self._steps.take(rows, 0)
        after = before + np.minimum(counts, length)[..., None]
        steps = (before + np.arange(length))[..., None]
        due = (self._starts <= steps) & (steps <= self._ends) & (steps < after[..., None])
        best = np.fmax.reduce(margins.reshape(due.shape), 1, where=due, initial=-np.inf)
        return self._absorb(rows, best, True, after)

    def drop(self, keys: Iterable[Hashable]) -> None:
        """Forget these people, if known. A key that returns starts again at step 0."""
        self._free += [self._rows.pop(key) for key in keys if key in self._rows]

    def _margins(self, samples: Floats) -> Floats:
        """The (samples, clauses) probability minus epsilon."""
        samples = np.asarray(samples, float)
        self._circuit.check_samples(samples)
        if not self._count:
            return samples[:, :0]
        with np.errstate(invalid='ignore', over='ignore'):
            white = samples.dot(self._whitenings) - self._white_means
            squares = (white * white).reshape(-1, len(self._channels))
            squared = squares.dot(self._channels).reshape(-1, self._count)
        return tail(self._circuit.dimension, squared) - self._epsilons

    def _held(
        self, bounds: Floats, margins: Floats, before: Integers, counts: Integers
    ) -> Integers:
        after = before + np.maximum(counts, _NONE)[..., None]
        due = (np.maximum(self._starts, before) < after) & (before <= self._ends)
        self._narrow(bounds, margins, due, after)
        return after

    def _absorb(
        self, rows: Integers, margins: Floats, due: Booleans | bool, steps: Integers
    ) -> Status:
        bounds = self._bounds.take(rows, 0)
        self._narrow(bounds, margins, due, steps)
        self._bounds[rows] = bounds
        self._steps.put(rows, steps)
        return Status(self._circuit, bounds)

    def _narrow(
        self, bounds: Floats, margins: Floats, due: Booleans | bool, steps: Integers
    ) -> None:
        lower = bounds[:, 0, : self._count]
        np.fmax(lower, margins, lower, where=due)
        np.copyto(bounds[:, 1, : self._count], lower, where=steps > self._ends)
        self._circuit.combine(bounds)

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
