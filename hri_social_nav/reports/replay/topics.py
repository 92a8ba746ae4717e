"""The nodes' grids, markers and verdicts as a bag, under the nodes' topic names."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from hri_social_nav.encounters import Encounter
from hri_social_nav.files.bags.writer import BagWriter, planar_transform
from hri_social_nav.pipeline import displays, message_parts
from hri_social_nav.pipeline.grids import RollingWindow, cost_cells
from hri_social_nav.pipeline.mapping import MapState
from hri_social_nav.pipeline.settings import SILENCE, CostSettings, GridSettings
from hri_social_nav.reports.replay.steps import JITTER, Step

# Seconds between messages. Nav2 takes in a local grid at 5 Hz.
_TF, _FAST, _SLOW = 0.1, 0.2, 1.0
_LAST_STAMP = 2**31 - 10**6


class TopicWriter:
    """Writes scenes one after another, each on its own clock where that allows it."""

    def __init__(self, bag: BagWriter, fixed_frame: str, robot_frame: str) -> None:
        self._bag, self._fixed_frame, self._robot_frame = bag, fixed_frame, robot_frame
        grids = GridSettings()
        self._windows = {
            'local': RollingWindow(grids.local_size, grids.local_resolution),
            'global': RollingWindow(grids.global_size, grids.global_resolution),
        }
        self._written: dict[float, float] = {}
        self._ended: list[Encounter] = []
        self._shift: float | None = None
        self._t = 0.0

    def begin_scene(self) -> None:
        """Call before a scene's first step."""
        self._shift = None

    def add(self, step: Step) -> None:
        """Write what is due. Whole grids, since Foxglove does not apply patches."""
        t, state, encounters = step
        if self._shift is None:
            self._shift = 0.0 if self._t <= t < _LAST_STAMP else self._t + 1 - t
        self._t = t + self._shift + (0 if state else SILENCE)
        make = self._bag.make
        head = message_parts.header(make, self._t, self._fixed_frame)
        if encounters:
            verdicts = message_parts.diagnostics(make, head, map(displays.verdict_row, encounters))
            self._write('/encounter_monitor/verdicts', verdicts)
        self._ended += [each for each in encounters if each.ended]
        if self._is_due(_TF, state):
            robot = state and state.frame.robot
            if robot and self._robot_frame != self._fixed_frame:
                self._write('/tf', planar_transform(make, head, self._robot_frame, robot[:3]))
        if self._is_due(_FAST, state):
            self._grid('local', head, state)
            self._write('/social_costmap/markers', displays.people_markers(make, head, state))
            groups = message_parts.diagnostics(make, head, displays.group_rows(state))
            self._write('/social_costmap/groups', groups)
        if self._is_due(_SLOW, state):
            self._grid('global', head, state)
            self._write('/social_costmap/zones', displays.zone_markers(make, head, state))
            shown = [*self._ended, *(each for each in encounters if not each.ended)]
            self._write('/encounter_monitor/markers', displays.encounter_markers(make, head, shown))
            self._ended = []

    def _is_due(self, period: float, state: MapState | None) -> bool:
        due = state is None or self._t - self._written.get(period, -math.inf) >= period - JITTER
        if due:
            self._written[period] = self._t if state else -math.inf
        return due

    def _grid(self, name: str, head: Any, state: MapState | None) -> None:
        window, make = self._windows[name], self._bag.make
        if state and state.frame.robot:
            window.follow(*state.frame.robot[:2])
        elif state and state.frame.ids:
            window.follow(*np.median(state.frame.states[:, :2], axis=0).tolist())
        geometry = window.geometry
        crowd = state.crowd(CostSettings()) if state else None
        cells = cost_cells(crowd, geometry, geometry.whole, CostSettings.peak_cost)
        grid = message_parts.grid(make, head, message_parts.grid_info(make, geometry), cells)
        self._bag.write(f'/social_costmap/{name}', self._t, grid, latched=True)

    def _write(self, topic: str, message: Any) -> None:
        self._bag.write(topic, self._t, message)
