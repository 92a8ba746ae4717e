"""Listens to the nodes as RViz would, and sketches what they published."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from hri_social_nav.demo.grid_reader import GridReader
from hri_social_nav.demo.stage import Stage
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline import displays
from hri_social_nav.pipeline.message_parts import ERROR, OK, WARN
from hri_social_nav.reports import scene_picture
from hri_social_nav.reports.canvas import Bounds, Label, Line, Raster, Sketch

LEGEND = {
    **scene_picture.LEGEND,
    'good pass': displays.LEVEL_COLOURS[OK],
    'alarm': displays.LEVEL_COLOURS[WARN],
    'violated': displays.LEVEL_COLOURS[ERROR],
}
_TOPICS = ('social_costmap/zones', 'social_costmap/markers', 'encounter_monitor/markers')
_LEFT_OUT = ('people', 'facing', 'velocity', 'ids')  # The canvas has symbols for people.
_POINTS_A_METRE = 40


class Audience:
    """Holds the global grid, the latest markers and every encounter's last verdict."""

    def __init__(self, stage: Stage) -> None:
        self.grid = GridReader(stage, 'social_costmap/global')
        self.verdicts: dict[str, dict[str, str]] = {}
        self._markers: dict[str, Any] = {}
        for topic in _TOPICS:
            keep = partial(self._markers.__setitem__, topic)
            stage.listen('visualization_msgs/msg/MarkerArray', topic, keep, 1)
        stage.listen(
            'diagnostic_msgs/msg/DiagnosticArray', 'encounter_monitor/verdicts', self._note
        )

    def sketch(self, frame: Frame, bounds: Bounds) -> Sketch:
        """What is on show now, with the people and the robot of this frame."""
        lines, labels = [], []
        for marker in (each for array in self._markers.values() for each in array.markers):
            if marker.ns in _LEFT_OUT:
                continue
            colour = (marker.color.r, marker.color.g, marker.color.b, marker.color.a)
            points = np.array([(point.x, point.y) for point in marker.points])
            if marker.type == displays.TEXT:
                at = marker.pose.position
                labels.append(Label(at.x, at.y - displays.TEXT_OFFSET, marker.text, colour))
            elif marker.type in (displays.LINE_STRIP, displays.LINE_LIST):
                parts = [points] if marker.type == displays.LINE_STRIP else points.reshape(-1, 2, 2)
                lines += [Line(part, colour, _POINTS_A_METRE * marker.scale.x) for part in parts]
        x, y, resolution, *_ = self.grid.geometry
        cost = Raster(self.grid.cells.clip(0).astype(np.float16) / 100, (x, y), resolution)
        title = f'What the nodes published at t = {frame.t:.1f} s'
        return Sketch(bounds, title, cost, lines, frame.states, frame.robot, labels)

    def _note(self, array: Any) -> None:
        for row in array.status:
            values = {pair.key: pair.value for pair in row.values}
            self.verdicts[values['encounter']] = {'id': row.name, 'verdict': row.message, **values}
