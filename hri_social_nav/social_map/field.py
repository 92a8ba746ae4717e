"""The default field: smooth KPCA, solved only near where it is asked for.

With D the reconstruction error, 1 far from everyone, sociality is the fifth root of 1 - D. The
root moves no contour. It lets a narrow kernel give a wide slope, and with a narrow kernel the
nearest person counts far more than the others, as in people's ratings.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from hri_social_nav.arrays import Floats
from hri_social_nav.social_map.kpca import KernelPca
from hri_social_nav.social_map.lattice import TILE_SIDE, log_share, tiles
from hri_social_nav.social_map.raster import MOST_STEPS, Bounds, Grid, Patch, upsampled, with_margin
from hri_social_nav.social_map.samples import ROOT

# Lengths in kernel units, in which the kernel is exp(-d²): 0.58 m by default.
_REACH = 7.2
_RASTER_REACH = 3.75
_LATTICE_STEP = 0.35
_POINT_TILE = 6.5

_MOST_CELLS_A_STEP = 32
_RASTER_FLOOR = 0.001


class SmoothField:
    """Sociality from (3, n) samples of x, y and weight, with n above 0."""

    def __init__(self, samples: Floats, gamma: float) -> None:
        self.samples, self.gamma = samples, gamma
        self._scale = math.sqrt(gamma)
        self.reach = _REACH / self._scale

    @cached_property
    def bounds(self) -> Bounds:
        """The box outside which the field is 0."""
        x, y, _ = self.samples
        reach = self.reach
        return (
            float(x.min() - reach),
            float(y.min() - reach),
            float(x.max() + reach),
            float(y.max() + reach),
        )

    @cached_property
    def _tree(self) -> cKDTree:
        return cKDTree(self.samples[:2].T)

    def at(self, points: Floats) -> Floats:
        """The exact field at (n, 2) points."""
        values = np.zeros(len(points))
        distance, _ = self._tree.query(points, distance_upper_bound=self.reach)
        reached = np.flatnonzero(np.isfinite(distance))
        if not len(reached):
            return values
        side = _POINT_TILE / self._scale
        squares = np.floor(points[reached] / side)
        order = np.lexsort(squares.T)
        changes = np.flatnonzero(np.diff(squares[order], axis=0).any(axis=1)) + 1
        for members in np.split(order, changes):
            centre = (squares[members[0]] + 0.5) * side
            near = self._tree.query_ball_point(centre, side / 2 + self.reach, p=np.inf)
            samples, chosen = self.samples[:, near], reached[members]
            kpca = KernelPca(samples[:2].T, self.gamma, weights=samples[2])
            values[chosen] = kpca.error_drop(points[chosen])
        return np.minimum(values, 1) ** (1 / ROOT)

    def patches(self, grid: Grid) -> Iterator[Patch]:
        """The field on a coarse lattice, upsampled to the cells of `grid`."""
        cell = grid.resolution * self._scale
        factor = max(1, min(int(_LATTICE_STEP / cell), _MOST_CELLS_A_STEP))
        step = factor * cell
        all_rows = range(math.ceil(grid.rows / factor))
        all_columns = range(math.ceil(grid.columns / factor))
        side = min(math.ceil(TILE_SIDE / step), MOST_STEPS)
        for rows, columns, samples in tiles(
            self._seen_from(grid), all_rows, all_columns, step, _RASTER_REACH, side
        ):
            if factor == 1:
                block = _lattice(samples, rows, columns, step)
            else:
                block = _lattice(samples, with_margin(rows), with_margin(columns), step)
                block = upsampled(block, factor)
            block.clip(0, 1, out=block)
            row, column = rows.start * factor, columns.start * factor
            yield row, column, block[: grid.rows - row, : grid.columns - column]

    def logarithm(self, grid: Grid) -> Floats:
        """The logarithm of the field in every cell, accurate out to the end of its reach."""
        step = grid.resolution * self._scale
        lowest = -2 * _REACH**2
        values = np.full((grid.rows, grid.columns), lowest, np.float32)
        side = math.ceil(TILE_SIDE / step)
        for rows, columns, samples in tiles(
            self._seen_from(grid), range(grid.rows), range(grid.columns), step, _REACH, side
        ):
            window = values[rows.start : rows.stop, columns.start : columns.stop]
            np.maximum(log_share(samples, rows, columns, step, np.float64), lowest, out=window)
        values /= ROOT
        return values

    def _seen_from(self, grid: Grid) -> Floats:
        samples = self.samples - ((grid.x,), (grid.y,), (0,))
        samples[:2] *= self._scale
        return samples


def _lattice(samples: Floats, rows: range, columns: range, step: float) -> Floats:
    values = log_share(samples, rows, columns, step, np.float32)
    values *= 1 / ROOT
    np.exp(values, out=values)
    values -= _RASTER_FLOOR
    return values
