"""Formulas laid out as arrays, so that one pass evaluates them for many signals."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.stl.formula import And, Eventually, Formula, dimension, parts


class Circuit:
    """A place for each part, clauses first, and the gates in layers of one operation each."""

    def __init__(self, *formulas: Formula) -> None:
        every = dict.fromkeys(part for formula in formulas for part in parts(formula))
        self.clauses = [part for part in every if isinstance(part, Eventually)]
        self.dimension = max(map(dimension, formulas))

        def layer(gate: Formula) -> tuple[int, bool, bool]:
            assert not isinstance(gate, Eventually)
            return gate.depth, bool(gate.children), isinstance(gate, And)

        gates = sorted((p for p in every if not isinstance(p, Eventually)), key=layer)
        self.places = {part: place for place, part in enumerate([*self.clauses, *gates])}
        self.roots = [self.places[formula] for formula in formulas]
        self._layers = []
        for (_, has_children, is_and), group in groupby(gates, layer):
            if has_children:
                members = list(group)
                first = self.places[members[0]]
                self._layers.append(
                    (
                        (np.minimum if is_and else np.maximum).reduceat,
                        np.array(
                            [self.places[child] for gate in members for child in gate.children]
                        ),
                        np.cumsum([0, *(len(gate.children) for gate in members[:-1])]),
                        slice(first, first + len(members)),
                    )
                )

    def extend(self, of_clauses: Floats) -> Floats:
        """From a value for each clause, along the last axis, to one for each part; true is inf."""
        values = np.full((*of_clauses.shape[:-1], len(self.places)), np.inf)
        values[..., : len(self.clauses)] = of_clauses
        self.combine(values)
        return values

    def combine(self, values: Floats) -> None:
        """Bring the gates' values up to date with the clauses': and is min, or is max."""
        for reduce, children, offsets, gates in self._layers:
            reduce(values.take(children, -1), offsets, -1, None, values[..., gates])

    def check_samples(self, samples: Floats) -> None:
        """Refuse anything but rows with one number for each channel."""
        if samples.ndim != 2 or self.dimension not in (0, samples.shape[1]):
            raise InputError(
                f'the formula needs rows of {self.dimension} channels, not shape {samples.shape}.'
            )
