"""Intimate, personal and social zones: contours of the map, and who is inside."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from skimage.measure import find_contours

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.limits import MAX_ZONE_CELLS
from hri_social_nav.people.model import Frame
from hri_social_nav.social_map.field import SmoothField
from hri_social_nav.social_map.model import SocialMap
from hri_social_nav.social_map.raster import Grid
from hri_social_nav.social_map.settings import Settings

HALL_DISTANCES = {'intimate': 0.45, 'personal': 1.2, 'social': 3.6}
MOVING_SPEED = 0.2
_RESOLUTION = 0.15


@dataclass(frozen=True)
class Zone:
    """One connected region above a level of sociality.

    Attributes:
        level: A key of `HALL_DISTANCES`.
        outline: (k, 2) anticlockwise corners; the last repeats the first.
        holes: Clockwise outlines of the regions inside that are below the level.
        members: The ids of the people inside.
        moving: Whether `speed` is above `MOVING_SPEED`.
        speed: The members' mean speed, which is the paper's average displacement a second.
    """

    level: str
    outline: Floats
    holes: tuple[Floats, ...]
    members: tuple[str, ...]
    moving: bool
    speed: float = 0.0


def find_zones(social_map: SocialMap, frame: Frame) -> list[Zone]:
    """The zones of a map fitted to `frame`, the intimate ones first."""
    if not isinstance(social_map.settings, Settings):
        raise InputError("zones: the paper's estimator has no calibrated levels. Use the default.")
    if not isinstance(social_map.field, SmoothField):
        return []
    islands = [_log_lattice(island) for island in _islands(social_map.field)]
    return [
        zone
        for level, value in zone_levels(social_map.settings).items()
        for grid, logarithm in islands
        for zone in _zones(level, logarithm - math.log(value), grid, frame)
    ]


@lru_cache
def zone_levels(settings: Settings) -> dict[str, float]:
    """The sociality at Hall's distances from a lone person who stands with unknown facing."""
    lone = SocialMap(settings).fit([[0, 0, math.nan, 0, 0]])
    values = lone.sociality([[distance, 0] for distance in HALL_DISTANCES.values()])
    return dict(zip(HALL_DISTANCES, values.tolist(), strict=True))


def _islands(field: SmoothField) -> Iterator[SmoothField]:
    """The parts of a field that are out of each other's reach, so that the gaps cost nothing."""
    squares = np.floor(field.samples[:2].T / (2 * field.reach))
    occupied, square = np.unique(squares.copy().view(complex).ravel(), return_inverse=True)
    tree = cKDTree(np.column_stack([occupied.real, occupied.imag]))
    count, island = connected_components(tree.sparse_distance_matrix(tree, 1.5), directed=False)
    for number in range(count):
        yield SmoothField(field.samples[:, island[square] == number], field.gamma)


def _log_lattice(field: SmoothField) -> tuple[Grid, Floats]:
    # Anchored to the world, so that an outline stays still while others move.
    left, bottom, right, top = (round(edge / _RESOLUTION) for edge in field.bounds)
    rows, columns = top - bottom + 1, right - left + 1
    if rows * columns > MAX_ZONE_CELLS:
        raise InputError(
            f'zones: one crowd spans {columns * _RESOLUTION:.0f} × {rows * _RESOLUTION:.0f} m, '
            f'past the limit of {MAX_ZONE_CELLS:,} cells. Pass only the people near the robot.'
        )
    grid = Grid(left * _RESOLUTION, bottom * _RESOLUTION, _RESOLUTION, rows, columns)
    logarithm = field.logarithm(grid)
    # A low rim closes every contour.
    logarithm[[0, -1]] = logarithm[:, [0, -1]] = logarithm.min()
    return grid, logarithm


def _zones(level: str, excess: Floats, grid: Grid, frame: Frame) -> Iterator[Zone]:
    excess[excess == 0] = -1e-6
    regions, count = ndimage.label(excess > 0)
    corner = np.array([grid.x, grid.y])
    rings: list[list[Floats]] = [[] for _ in range(count + 1)]
    for contour in find_contours(excess, 0, positive_orientation='low'):
        # A contour point lies between a cell of its region and one outside all regions.
        row, column = contour[0]
        region = max(
            regions[math.floor(row), math.floor(column)], regions[math.ceil(row), math.ceil(column)]
        )
        rings[region].append(contour[:, ::-1] * grid.resolution + corner)

    cells = ((frame.states[:, :2] - corner) / grid.resolution)[:, ::-1]
    homes = ndimage.map_coordinates(regions, cells.T, order=0)
    speeds = np.hypot(frame.states[:, 3], frame.states[:, 4])
    for region in range(1, count + 1):
        outline, *holes = sorted(rings[region], key=lambda ring: ring[:, 0].min())
        inside = np.flatnonzero(homes == region)
        speed = float(speeds[inside].mean()) if len(inside) else 0.0
        members = tuple(frame.ids[index] for index in inside)
        yield Zone(level, outline, tuple(holes), members, speed > MOVING_SPEED, speed)
