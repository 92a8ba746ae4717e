"""The logic of Linard et al., Eq. 5: true, and, or, and eventually over Gaussian predicates.

A formula is a graph. An object used in several places is stored, written and evaluated once, so
`And` and `Or` compare by identity; compare `codec.encode` of two formulas to compare them whole.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from unicodedata import category

import numpy as np
from scipy.special import chdtrc, chdtri, erfc

from hri_social_nav import limits
from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError

_LARGEST = 1e30  # squares of whitened samples then stay finite
_MINUS_HALF = np.array(-0.5)  # NumPy would convert a float at every call


def tail(channels: int, squared: Floats) -> Floats:
    """The chi-square tail of squared distances. Its closed forms are several times quicker."""
    if channels == 1:
        return erfc(np.sqrt(0.5 * squared))
    return np.exp(_MINUS_HALF * squared) if channels == 2 else chdtrc(channels, squared)


@dataclass(frozen=True, init=False)
class Predicate:
    """Holds where a sample's probability of fitting a normal distribution reaches epsilon.

    That probability is the chi-square tail of the squared Mahalanobis distance, so the predicate
    is the ellipsoid of `radius` standard deviations around the mean.
    """

    mean: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    epsilon: float

    def __init__(self, mean: Any, covariance: Any, epsilon: float) -> None:
        size = len(mean)
        if not 1 <= size <= limits.MAX_SIGNAL_DIMENSION:
            raise InputError(
                f'the mean has {size} numbers. Give 1 to {limits.MAX_SIGNAL_DIMENSION}.'
            )
        if len(covariance) != size or any(len(row) != size for row in covariance):
            raise InputError(f'the covariance must be {size} rows of {size}, to match the mean.')
        centre, spread = np.array(mean, float), np.array(covariance, float)
        if not ((abs(centre) < _LARGEST).all() and (abs(spread) < _LARGEST).all()):
            raise InputError(f'mean and covariance must be finite and below {_LARGEST:g}.')
        if not 0 <= epsilon <= 1:
            raise InputError(f'epsilon is {epsilon:g}. Give a probability from 0 to 1.')
        if abs(spread - spread.T).max() > 1e-9 * abs(spread).max():
            raise InputError('the covariance must be symmetric about its diagonal.')
        spread = (spread + spread.T) / 2
        scales = np.sqrt(np.maximum(spread.diagonal(), 1 / _LARGEST))
        if np.linalg.eigvalsh(spread / np.outer(scales, scales))[0] < 1e-12:
            raise InputError(
                'the covariance is not positive definite. Raise the numbers on its diagonal.'
            )
        object.__setattr__(self, 'mean', tuple(centre.tolist()))
        object.__setattr__(self, 'covariance', tuple(map(tuple, spread.tolist())))
        object.__setattr__(self, 'epsilon', float(epsilon))

    @cached_property
    def whitening(self) -> Floats:
        """The matrix that turns offsets from the mean, as rows, into standard normal ones."""
        return np.linalg.inv(np.linalg.cholesky(np.array(self.covariance))).T

    @property
    def radius(self) -> float:
        """The Mahalanobis distance up to which the predicate holds."""
        return float(np.sqrt(chdtri(len(self.mean), self.epsilon)))

    def squared_distance(self, samples: Floats) -> Floats:
        """The squared Mahalanobis distance of each of the (..., dimension) samples."""
        white = (np.asarray(samples) - self.mean) @ self.whitening
        return np.einsum('...i,...i->...', white, white)

    def probability(self, samples: Floats) -> Floats:
        """The probability that each of the (..., dimension) samples fits."""
        return tail(len(self.mean), self.squared_distance(samples))


@dataclass(frozen=True)
class Eventually:
    """A clause: the predicate holds at some step from start to end, both included, from 0."""

    start: int
    end: int
    predicate: Predicate
    label: str = ''

    def __post_init__(self) -> None:
        if not 0 <= self.start <= self.end <= limits.MAX_FORMULA_STEP:
            raise InputError(
                f'the steps must be in order and from 0 to {limits.MAX_FORMULA_STEP:,}.'
            )
        check_words(self.label)


@dataclass(frozen=True, eq=False, repr=False)
class _Gate:
    children: Sequence[Formula]
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, 'children', tuple(self.children))
        below = (child.depth for child in self.children if isinstance(child, _Gate))
        object.__setattr__(self, 'depth', 1 + max(below, default=0))
        check_depth(self.depth)

    def __repr__(self) -> str:
        return f'<{type(self).__name__} of {len(self.children)}>'


class And(_Gate):
    """Every child holds."""


@dataclass(frozen=True, eq=False, repr=False)
class Or(_Gate):
    """Some child holds. Each is a branch, with the share of walks that take it and a name."""

    shares: Sequence[float] | None = None
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.children:
            raise InputError('a choice needs at least one branch.')
        if any(
            each is not None and len(each) != len(self.children)
            for each in (self.shares, self.names)
        ):
            raise InputError('give a share to every branch or to none, and likewise a name.')
        if self.shares is not None:
            object.__setattr__(self, 'shares', tuple(map(float, self.shares)))
            if not all(0 <= share <= 1 for share in self.shares):
                raise InputError('a share must be from 0 to 1.')
        if self.names is not None:
            object.__setattr__(self, 'names', tuple(self.names))
            for name in self.names:
                check_words(name)


Formula = Eventually | And | Or


def check_depth(depth: int) -> None:
    """Refuse nesting past the limit."""
    if depth > limits.MAX_FORMULA_DEPTH:
        raise InputError(
            f'the formula is nested more than {limits.MAX_FORMULA_DEPTH} deep. Simplify it.'
        )


def check_operands(count: int) -> None:
    """Refuse a size past the limit."""
    if count > limits.MAX_FORMULA_OPERANDS:
        raise InputError(
            f'the formula has more than {limits.MAX_FORMULA_OPERANDS:,} operands. Simplify it.'
        )


def check_words(text: str) -> None:
    """Refuse a label or name that is long, or has line breaks or control characters."""
    if len(text) > limits.MAX_LABEL_LENGTH or {*map(category, text)} & {'Cc', 'Cs', 'Zl', 'Zp'}:
        raise InputError(
            f'a label or name must be one line of at most {limits.MAX_LABEL_LENGTH} characters.'
        )


TRUE = And(())


def parts(formula: Formula) -> list[Formula]:
    """Every distinct part, in reading order with children before parents; the last is the whole."""
    found: dict[Formula, None] = {}

    def visit(part: Formula) -> None:
        if part not in found:
            for child in () if isinstance(part, Eventually) else part.children:
                visit(child)
            found[part] = None

    visit(formula)
    check_operands(sum(len(part.children) for part in found if isinstance(part, _Gate)))
    return list(found)


def clauses(formula: Formula) -> list[Eventually]:
    """The distinct clauses in reading order, which is their order in every per-clause array."""
    return [part for part in parts(formula) if isinstance(part, Eventually)]


def horizon(formula: Formula) -> int:
    """The last step that the formula looks at."""
    return max((clause.end for clause in clauses(formula)), default=0)


def dimension(formula: Formula) -> int:
    """The number of channels in the formula's signal; 0 if it has no clause."""
    sizes = sorted({len(clause.predicate.mean) for clause in clauses(formula)})
    if len(sizes) > 1:
        raise InputError(
            f'the means have {sizes[0]} and {sizes[-1]} numbers. Give all the same length.'
        )
    return sizes[0] if sizes else 0
