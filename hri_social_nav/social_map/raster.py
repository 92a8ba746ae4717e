"""Raster geometry, and cubic upsampling from a coarser lattice."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Floats

Bounds = tuple[float, float, float, float]
Patch = tuple[int, int, Floats]

# The widest lattice that `upsampled` takes, without its margin.
MOST_STEPS = 120
# Keys' parameter. The usual -0.5 errs by half as much again in the creases between people.
_SHARPNESS = -0.62


class Grid(NamedTuple):
    """A raster whose first cell is centred on (x, y)."""

    x: float
    y: float
    resolution: float
    rows: int
    columns: int


def with_margin(indices: range) -> range:
    """The lattice points that `upsampled` needs to fill the cells from each of `indices` on."""
    return range(indices.start - 1, indices.stop + 2)


def upsampled(lattice: Floats, factor: int) -> Floats:
    """`factor` cells a step along both axes of a float32 lattice, leaving out its margin."""
    points = lattice.shape[1]
    wide = lattice @ _widening(factor)[:points, : (points - 3) * factor]
    steps, columns = len(wide) - 3, wide.shape[1]
    # Overlapping windows of four rows; `sliding_window_view` alone would take 5% of a small map.
    windows: Floats = np.ndarray(
        (steps, 4, columns), np.float32, wide.data, 0, (wide.strides[0], *wide.strides)
    )
    return (_cubic_weights(factor) @ windows).reshape(-1, columns)


@lru_cache
def _cubic_weights(factor: int) -> Floats:
    """(factor, 4) weights of Keys' cubic convolution."""
    distance = np.abs(np.arange(factor)[:, None] / factor - np.arange(-1, 3))
    inner = np.polyval([_SHARPNESS + 2, -_SHARPNESS - 3, 0, 1], distance)
    outer = _SHARPNESS * np.polyval([1, -5, 8, -4], distance)
    return np.where(distance < 1, inner, outer).astype(np.float32)


@lru_cache
def _widening(factor: int) -> Floats:
    steps = np.arange(MOST_STEPS)[:, None]
    matrix = np.zeros((MOST_STEPS + 3, MOST_STEPS, factor), np.float32)
    matrix[steps + np.arange(4), steps] = _cubic_weights(factor).T
    return matrix.reshape(len(matrix), -1)
