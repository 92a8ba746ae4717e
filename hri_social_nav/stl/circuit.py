"""A formula laid out as arrays, so that one pass evaluates it for many signals."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.stl.formula import And, Eventually, Formula, clauses, dimension, parts


class Circuit:
    """The clauses' constants as columns, and the gates in layers of one operation each."""

    def __init__(self, formula: Formula) -> None:
        self.clauses = clauses(formula)
        self.dimension = dimension(formula)
        self.starts = np.array([clause.start for clause in self.clauses], int)[:, None]
        self.ends = np.array([clause.end for clause in self.clauses], int)[:, None]
        self.epsilons = np.array([clause.predicate.epsilon for clause in self.clauses])[:, None]

        def layer(gate: Formula) -> tuple[int, bool, bool]:
            assert not isinstance(gate, Eventually)
            return gate.depth, bool(gate.children), isinstance(gate, And)

        gates = sorted((p for p in parts(formula) if not isinstance(p, Eventually)), key=layer)
        self.rows = {part: row for row, part in enumerate([*self.clauses, *gates])}
        self.root = self.rows[formula]
        self._layers = []
        for (_, has_children, is_and), group in groupby(gates, layer):
            if has_children:
                members = list(group)
                first = self.rows[members[0]]
                self._layers.append(
                    (
                        (np.minimum if is_and else np.maximum).reduceat,
                        np.array([self.rows[child] for gate in members for child in gate.children]),
                        np.cumsum([0, *(len(gate.children) for gate in members[:-1])]),
                        slice(first, first + len(members)),
                    )
                )

    def combine(self, of_clauses: Floats) -> Floats:
        """From a row for each clause to a row for each part: and is min, or is max, true is inf."""
        values = np.empty((len(self.rows), *of_clauses.shape[1:]))
        values[: len(of_clauses)] = of_clauses
        values[len(of_clauses) :] = np.inf
        for reduce, children, offsets, gates in self._layers:
            reduce(values.take(children, 0), offsets, 0, None, values[gates])
        return values

    def check_samples(self, samples: Floats) -> None:
        """Refuse anything but rows with one number for each channel."""
        if samples.ndim != 2 or self.dimension not in (0, samples.shape[1]):
            raise InputError(
                f'the formula needs rows of {self.dimension} channels, not shape {samples.shape}.'
            )
