"""The social map of one instant as a sketch: field, zones, groups, people and robot."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.pipeline.displays import GROUP_COLOUR, ZONE_COLOURS
from hri_social_nav.pipeline.mapping import MapState
from hri_social_nav.reports.canvas import Bounds, Line, Raster, Sketch

LEGEND = {
    **{f'{name} zone': colour for name, colour in ZONE_COLOURS.items()},
    'group': GROUP_COLOUR,
}
_CELLS = 400


def bounds_around(points: Floats, margin: float) -> Bounds:
    """A box around (n, 2) points, at most twice as long as it is wide."""
    low, high = points.min(axis=0), points.max(axis=0)
    half = (high - low) / 2 + margin
    half = np.maximum(half, half.max() / 2)
    left, bottom, right, top = np.ravel([(low + high) / 2 - half, (low + high) / 2 + half]).tolist()
    return left, bottom, right, top


def sketch_map(state: MapState, bounds: Bounds, title: str = '') -> Sketch:
    """Draw this on a `Canvas(LEGEND)`. A zone's line is wider for more people."""
    frame = state.frame
    left, bottom, right, top = bounds
    cell = max(right - left, top - bottom) / _CELLS
    shape = math.ceil((top - bottom) / cell), math.ceil((right - left) / cell)
    field = state.social_map.rasterize((left, bottom), cell, shape)
    zones = [
        Line(outline, ZONE_COLOURS[zone.level], 0.8 * min(max(len(zone.members), 1), 16) ** 0.5)
        for zone in reversed(state.zones)
        for outline in (zone.outline, *zone.holes)
    ]
    return Sketch(
        bounds,
        title,
        Raster(field, (left, bottom), cell),
        [*zones, *_group_lines(state)],
        frame.states,
        frame.robot,
    )


def _group_lines(state: MapState) -> Iterator[Line]:
    place = dict(zip(state.frame.ids, state.frame.states[:, :2], strict=True))
    for members in state.grouping.groups.values():
        points = np.array([place[name] for name in members])
        # A ring through the members: clearer than spokes when groups stand close together.
        ring = np.argsort(np.angle((points - points.mean(axis=0)) @ (1, 1j)))
        yield Line(points[np.append(ring, ring[0])], GROUP_COLOUR, 3.5)
