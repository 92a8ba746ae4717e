"""Cost grids as Nav2's StaticLayer takes them: a whole grid, then patches."""

from __future__ import annotations

import math
from collections import deque
from itertools import product
from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.pipeline.mapping import Crowd

NO_COST = -1
"""A 0 would turn unknown space into free space."""

COVER = 2.0
"""Patches may be lost, so each covers every cell that had cost within this many seconds."""

# With the local grid, a larger patch overflows a stock Linux socket buffer, and Nav2 loses it.
_TILE = 480
_TILE_REPEATS = 3
_REACH = 12.0


class Box(NamedTuple):
    """A rectangle of cells, ends excluded."""

    row: int
    column: int
    row_end: int
    column_end: int

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.row_end - self.row, self.column_end - self.column

    def within(self, other: Box) -> Box | None:
        """The cells that both have."""
        box = Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return box if min(box.shape) > 0 else None


class Geometry(NamedTuple):
    """Where a grid lies: its lower left corner, its cell size and its shape."""

    x: float
    y: float
    resolution: float
    rows: int
    columns: int

    @property
    def whole(self) -> Box:
        """All its cells."""
        return Box(0, 0, self.rows, self.columns)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The row and column of a point, which may lie outside."""
        return math.floor((y - self.y) / self.resolution), math.floor(
            (x - self.x) / self.resolution
        )

    def touched_by(self, crowd: Crowd) -> Box | None:
        """Its cells that can have cost."""
        if not (bounds := crowd.social_map.bounds):
            return None
        row, column = self.cell(*bounds[2:])
        return Box(*self.cell(*bounds[:2]), row + 1, column + 1).within(self.whole)


class RollingWindow:
    """A square grid that follows the robot in rare steps, since Nav2 logs each one."""

    def __init__(self, size: float, resolution: float) -> None:
        half = math.ceil(size / resolution / 2)
        self._half = half * resolution
        self.geometry = Geometry(-self._half, -self._half, resolution, 2 * half, 2 * half)

    def follow(self, x: float, y: float) -> bool:
        """Re-centre if the robot is more than halfway to an edge, and say whether it was."""
        old = self.geometry
        if max(abs(x - old.x - self._half), abs(y - old.y - self._half)) <= self._half / 2:
            return False
        x, y = (round(value / old.resolution) * old.resolution - self._half for value in (x, y))
        self.geometry = old._replace(x=x, y=y)
        return True


def cost_cells(crowd: Crowd | None, geometry: Geometry, box: Box, peak: int) -> Integers:
    """The int8 cost of a box's cells: NO_COST, or 1 to `peak`."""
    cells = np.full(box.shape, NO_COST, np.int8)
    if crowd:
        step = geometry.resolution
        origin = (geometry.x + box.column * step, geometry.y + box.row * step)
        for row, column, block in crowd.social_map.patches(origin, step, box.shape):
            cost = (block * np.float32(peak) + np.float32(0.5)).astype(np.int8)
            cost -= cost == 0
            cells[row : row + cost.shape[0], column : column + cost.shape[1]] = cost
    return cells


class _Drawn(NamedTuple):
    t: float
    box: Box
    tiles: set[tuple[int, int]]


class PatchPlanner:
    """Chooses the cells that a blank grid's patches cover.

    Nav2 keeps only the newest patch, so there is one at a time. When people are too far apart
    for that, each patch covers those around the robot, and `sweep` visits the rest in turn.
    """

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self._drawn: deque[_Drawn] = deque()
        self._owed: dict[tuple[int, int], int] = {}

    def plan(self, t: float, crowd: Crowd | None) -> Box | None:
        """The box to send now, if any. `t` is on a clock that never jumps."""
        if crowd and (box := self.geometry.touched_by(crowd)):
            self._drawn.append(_Drawn(t, box, self._tiles_near(crowd.states[:, :2])))
        if not self._drawn:
            return None
        rows, columns, row_ends, column_ends = zip(*(d.box for d in self._drawn), strict=True)
        box = Box(min(rows), min(columns), max(row_ends), max(column_ends))
        too_large = math.prod(box.shape) > _TILE**2
        if too_large:
            for tile in set().union(*(drawn.tiles for drawn in self._drawn)):
                self._owed[tile] = _TILE_REPEATS
        # Forgetting comes last, so that even after a stall everything is cleared once.
        while self._drawn and self._drawn[0].t < t - COVER:
            self._drawn.popleft()
        if not too_large:
            return box
        if crowd is None or crowd.robot is None:
            return self.sweep()
        row, column = self.geometry.cell(*crowd.robot[0, :2])
        half = _TILE // 2
        return box.within(Box(row - half, column - half, row + half, column + half))

    def sweep(self) -> Box | None:
        """The tile that has waited longest, if any is waiting."""
        if not self._owed:
            return None
        tile = next(iter(self._owed))
        if repeats := self._owed.pop(tile) - 1:
            self._owed[tile] = repeats
        row, column = tile[0] * _TILE, tile[1] * _TILE
        return Box(row, column, row + _TILE, column + _TILE).within(self.geometry.whole)

    def _tiles_near(self, positions: Floats) -> set[tuple[int, int]]:
        grid = self.geometry
        offsets = positions[:, ::-1] - (grid.y, grid.x)
        side = _TILE * grid.resolution
        counts = (math.ceil(grid.rows / _TILE), math.ceil(grid.columns / _TILE))
        first = np.clip((offsets - _REACH) // side, 0, counts)
        end = np.clip((offsets + _REACH) // side + 1, 0, counts)
        spans = set(map(tuple, np.hstack([first, end]).astype(int).tolist()))
        return {tile for a, b, c, d in spans for tile in product(range(a, c), range(b, d))}
