"""Turning the social map's arguments into arrays, or saying what is wrong with them."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hri_social_nav.arrays import Booleans, Floats
from hri_social_nav.errors import InputError
from hri_social_nav.limits import MAX_BONDS, MAX_COORDINATE, MAX_GRID_CELLS, MAX_PEOPLE
from hri_social_nav.social_map.raster import Grid

_FINEST, _COARSEST = 1e-6, 1e6


def checked_people(people: ArrayLike) -> Floats:
    """(n, 5) states, of which only yaw may be NaN."""
    states = _table(people, 'people', ('x', 'y', 'yaw', 'vx', 'vy'), MAX_PEOPLE)
    good = np.abs(states) <= MAX_COORDINATE
    good[:, 2] |= np.isnan(states[:, 2])
    remedy = f'Give finite numbers within ±{MAX_COORDINATE:g}; only yaw may be NaN.'
    _require_rows(good, states, 'people', remedy)
    return states


def checked_certainty(certainty: ArrayLike, count: int) -> Floats:
    """(count,) values from 0 to 1."""
    values = _numbers(certainty, 'certainty')
    if values.shape != (count,):
        raise InputError(f'certainty: has shape {values.shape}. Give one value a person: {count}.')
    _require_rows((values >= 0) & (values <= 1), values, 'certainty', 'Give values from 0 to 1.')
    return values


def checked_bonds(bonds: ArrayLike, count: int) -> Floats:
    """(m, 3) rows of two indices below `count` and a strength."""
    rows = _table(bonds, 'bonds', ('i', 'j', 'strength'), MAX_BONDS)
    good = (rows >= 0) & (rows <= (count - 1, count - 1, 1))
    good[:, :2] &= rows[:, :2] == np.floor(rows[:, :2])
    remedy = f'Give two row numbers of people, below {count}, and a strength from 0 to 1.'
    _require_rows(good, rows, 'bonds', remedy)
    return rows


def checked_points(points: ArrayLike) -> Floats:
    """Finite positions, with x and y along the last axis."""
    values = _numbers(points, 'points')
    if values.shape == (0,):
        return values.reshape(0, 2)
    if values.shape[-1:] != (2,):
        raise InputError(f'points: has shape {values.shape}. Give rows of x, y.')
    rows = values.reshape(-1, 2)
    _require_rows(np.isfinite(rows), rows, 'points', 'Give finite numbers.')
    return values


def checked_grid(origin: Sequence[float], resolution: float, shape: Sequence[int]) -> Grid:
    """A raster of a size that fits in memory."""
    try:
        x, y = map(float, origin)
        rows, columns = map(operator.index, shape)
        resolution = float(resolution)
    except (TypeError, ValueError) as error:
        raise InputError(
            f'raster: {error}. Give origin (x, y), a resolution and whole (rows, columns).'
        ) from error
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
        raise InputError(f'origin: is {x, y}. Give finite numbers within ±{MAX_COORDINATE:g}.')
    if not _FINEST <= resolution <= _COARSEST:
        raise InputError(
            f'resolution: is {resolution}. Give metres a cell, from {_FINEST:g} to {_COARSEST:g}.'
        )
    if rows < 0 or columns < 0:
        raise InputError(f'shape: is {rows, columns}. Give (rows, columns), neither negative.')
    if max(rows * columns, rows, columns) > MAX_GRID_CELLS:
        raise InputError(
            f'shape: {rows} × {columns} is past the limit of {MAX_GRID_CELLS:,} cells. '
            'Use a coarser resolution or a smaller area.'
        )
    return Grid(x + resolution / 2, y + resolution / 2, resolution, rows, columns)


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f'{name}: {error}. Give an array of numbers.') from error


def _table(values: ArrayLike, name: str, columns: tuple[str, ...], limit: int) -> Floats:
    rows = _numbers(values, name)
    if rows.shape == (0,):
        return rows.reshape(0, len(columns))
    if rows.shape[1:] != (len(columns),):
        raise InputError(f'{name}: has shape {rows.shape}. Give rows of {", ".join(columns)}.')
    if len(rows) > limit:
        raise InputError(
            f'{name}: {len(rows):,} rows are past the limit of {limit:,}. '
            'Pass only those near the robot.'
        )
    return rows


def _require_rows(good: Booleans, values: Floats, name: str, remedy: str) -> None:
    if np.count_nonzero(good) < good.size:
        row = np.argwhere(~good)[0, 0]
        raise InputError(f'{name}: row {row} is {values[row].tolist()}. {remedy}')
