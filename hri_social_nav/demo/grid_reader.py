"""A grid as its subscriber holds it."""

from __future__ import annotations

from typing import Any

import numpy as np

from hri_social_nav.demo.stage import Stage
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.ros.interfaces import LATCHED, geometry_of


class GridReader:
    """Applies whole grids and patches as they arrive.

    Attributes:
        grids: How many whole grids have come; `latest` is the last of them.
        patches: How many patches have come.
    """

    def __init__(self, stage: Stage, topic: str, patch_qos: Any = 10) -> None:
        self.cells = np.empty((0, 0), np.int8)
        self.geometry = Geometry(0.0, 0.0, 1.0, 0, 0)
        self.latest: Any = None
        self.grids = self.patches = 0
        stage.listen('nav_msgs/msg/OccupancyGrid', topic, self._replace, LATCHED)
        stage.listen('map_msgs/msg/OccupancyGridUpdate', f'{topic}_updates', self._patch, patch_qos)

    def at(self, x: float, y: float) -> int | None:
        """The cost at a point; None outside the grid."""
        row, column = self.geometry.cell(x, y)
        inside = 0 <= row < self.geometry.rows and 0 <= column < self.geometry.columns
        return int(self.cells[row, column]) if inside else None

    def _replace(self, grid: Any) -> None:
        self.latest, self.geometry = grid, geometry_of(grid.info)
        self.cells = np.array(grid.data, np.int8).reshape(self.geometry.whole.shape)
        self.grids += 1

    def _patch(self, patch: Any) -> None:
        target = self.cells[patch.y : patch.y + patch.height, patch.x : patch.x + patch.width]
        if target.shape == (patch.height, patch.width):
            target[:] = np.frombuffer(patch.data, np.int8).reshape(target.shape)
            self.patches += 1
