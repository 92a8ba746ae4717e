"""Bounding the work where more people stand than a robot could ever drive among.

Points are complex numbers x + iy.
"""

from __future__ import annotations

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers

_SQUARE = 2.5
_NEIGHBOURS = [(dx << 32) + dy for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
_MOST_SAMPLES = 450
_MERGED_SQUARE = 1 / 3
# Heavier samples would make the Gram matrix too ill-conditioned for float32.
_HEAVIEST = 0.99


def crushed(points: Floats, most: int) -> Booleans:
    """Which points have more than `most` in the 7.5 m square around them."""
    squares, own, counts = np.unique(
        _squares(points, _SQUARE), return_inverse=True, return_counts=True
    )
    around = np.add.outer(_NEIGHBOURS, squares)
    found = np.searchsorted(squares, around) % len(squares)
    return (counts[found] * (squares[found] == around)).sum(axis=0)[own] > most


def thinned(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The samples, with those that are close together in a crush merged into one."""
    if len(points) <= _MOST_SAMPLES or not (dense := crushed(points, _MOST_SAMPLES)).any():
        return points, weights
    _, square = np.unique(_squares(points[dense], _MERGED_SQUARE), return_inverse=True)
    counts = weights[dense] / (1 - weights[dense])
    total = np.bincount(square, counts)
    centres = np.zeros(len(total), complex)
    np.add.at(centres, square, points[dense] * (counts / total[square]))
    merged = np.minimum(total / (1 + total), _HEAVIEST)
    return np.append(points[~dense], centres), np.append(weights[~dense], merged)


def _squares(points: Floats, side: float) -> Integers:
    """One number for each square of the plane."""
    indices = np.floor(points.view(float) / side).astype(np.int64)
    return (indices[::2] << 32) + indices[1::2]
