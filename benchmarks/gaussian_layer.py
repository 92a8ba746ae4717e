"""The baseline: the Gaussian model of the ROS proxemic layer, in float32 NumPy.

Each person has a Gaussian, stretched ahead along the velocity and dropped below a cut-off. It is
evaluated only on the tightest box around that cut-off, and people merge by maximum.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from hri_social_nav.arrays import Floats

PEAK = 77.0
CUTOFF = 10.0
VARIANCE = 0.25
SPEED_FACTOR = 5.0


def gaussian_layer(
    people: Floats, origin: Sequence[float], resolution: float, shape: tuple[int, int]
) -> Floats:
    """Cost from 0 to `PEAK` at cell centres, rows along y, for (n, 5) people."""
    grid = np.zeros(shape, np.float32)
    xs = ((np.arange(shape[1]) + 0.5) * resolution).astype(np.float32)
    ys = ((np.arange(shape[0]) + 0.5) * resolution).astype(np.float32)[:, None]
    radius = math.sqrt(2 * VARIANCE * math.log(PEAK / CUTOFF))

    def cells(centre: float, direction: float, stretch: float) -> slice:
        ahead = radius * math.sqrt(1 + (stretch - 1) * direction**2)
        below, above = (radius, ahead) if direction > 0 else (ahead, radius)
        return slice(
            max(0, math.ceil((centre - below) / resolution - 0.5)),
            max(0, math.floor((centre + above) / resolution + 0.5)),
        )

    for x, y, _, vx, vy in people.tolist():
        x, y = x - origin[0], y - origin[1]
        heading = math.atan2(vy, vx)
        cos, sin = math.cos(heading), math.sin(heading)
        stretch = 1 + SPEED_FACTOR * math.hypot(vx, vy)
        rows, columns = cells(y, sin, stretch), cells(x, cos, stretch)
        dx, dy = xs[columns] - x, ys[rows] - y
        along, across = dx * cos + dy * sin, dy * cos - dx * sin
        along = np.where(along > 0, along * stretch**-0.5, along)
        cost = PEAK * np.exp((along * along + across * across) * (-0.5 / VARIANCE))
        cost[cost < CUTOFF] = 0
        box = grid[rows, columns]
        np.maximum(box, cost, out=box)
    return grid
