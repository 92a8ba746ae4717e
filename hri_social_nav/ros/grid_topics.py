"""The topics of one cost grid: latched whole grids, and patches on `<topic>_updates`."""

from __future__ import annotations

import math
import time
from typing import Any

import numpy as np
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from rclpy.serialization import deserialize_message

from hri_social_nav.arrays import Booleans, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.limits import MAX_GRID_CELLS
from hri_social_nav.messages.feed import MissingTransform
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.grids import (
    NO_COST,
    Box,
    Geometry,
    PatchPlanner,
    RollingWindow,
    cost_cells,
)
from hri_social_nav.pipeline.mapping import SAME_FRAME, Crowd, Pose
from hri_social_nav.pipeline.message_parts import ERROR, OK, WARN, Status
from hri_social_nav.ros.interfaces import LATCHED, geometry_of, make
from hri_social_nav.ros.people_node import PeopleNode


class GridTopic:
    """A blank latched grid whose cost comes in patches, so that a late reader gets no old cost."""

    def __init__(self, node: PeopleNode, name: str, frame: str) -> None:
        self._node, self._name, self._frame = node, name, frame
        self._grids = node.create_publisher(OccupancyGrid, f'~/{name}', LATCHED)
        self._patches = node.create_publisher(OccupancyGridUpdate, f'~/{name}_updates', 5)
        self._planner: PatchPlanner | None = None
        self._unknown: Booleans | None = None
        self._crowd: Crowd | None = None
        self._problem = ''

    def draw(self, crowd: Crowd | None, peak: int) -> None:
        """Show these people, or nobody."""
        if self._planner is None:
            return
        pose = self._fixed_frame_pose() if crowd else None
        self._crowd = crowd.placed_at(pose) if crowd and pose else None
        self._send(self._planner, peak)

    def sweep(self, peak: int) -> None:
        """Refresh one part that is too far from the robot to be in every patch."""
        if self._planner:
            self._patch(self._planner.geometry, self._planner.sweep(), peak)

    def withdraw(self) -> None:
        """Clear all cost for good."""
        self.draw(None, 0)
        while self._planner and (box := self._planner.sweep()):
            time.sleep(0.01)  # Nav2 keeps only the newest patch.
            self._patch(self._planner.geometry, box, 0)

    def status(self) -> Status:
        """Whether the grid can be made, and whether anybody reads it."""
        readers = self._grids.get_subscription_count()
        level, words = OK, f'{readers} subscribed.'
        if self._problem:
            level, words = ERROR, self._problem
        elif not readers:
            level = WARN
            words = (
                f'Nobody subscribes to {self._grids.topic_name}. Start Nav2 through '
                'navigation.launch.py, or with the output of `hri-social-nav nav2-params`.'
            )
        return Status(f'{self._name} grid', level, words, {'subscribers': readers})

    def _lay_out(self, geometry: Geometry, info: Any) -> None:
        self._planner = PatchPlanner(geometry)
        self._publish_grid(info, cost_cells(None, geometry, geometry.whole, 0))

    def _publish_grid(self, info: Any, cells: Integers) -> None:
        head = self._node.header(frame=self._frame)
        self._grids.publish(message_parts.grid(make, head, info, cells))

    def _fixed_frame_pose(self) -> Pose | None:
        feed = self._node.inputs.feed
        self._problem = ''
        if self._frame.lstrip('/') == feed.settings.fixed_frame:
            return SAME_FRAME
        try:
            return feed.transforms.planar(self._frame, feed.settings.fixed_frame)
        except MissingTransform as error:
            self._problem = f'People cannot be placed on it. {error}'
            return None

    def _send(self, planner: PatchPlanner, peak: int) -> None:
        box = planner.plan(time.monotonic(), self._crowd)
        self._patch(planner.geometry, box, peak)

    def _patch(self, geometry: Geometry, box: Box | None, peak: int) -> None:
        if box is None:
            return
        cells = cost_cells(self._crowd, geometry, box, peak)
        if self._unknown is not None:
            # Nav2 would replace unknown space with our cost, and plan through it.
            unknown = self._unknown[box.row : box.row_end, box.column : box.column_end]
            np.copyto(cells, NO_COST, where=unknown)
        head = self._node.header(frame=self._frame)
        self._patches.publish(message_parts.patch(make, head, box, cells))


class MapGrid(GridTopic):
    """Has exactly the map's `info`: any other size would resize Nav2's costmap and erase it."""

    def __init__(self, node: PeopleNode, topic: str, *, latched: bool) -> None:
        super().__init__(node, 'global', '')
        self._info: Any = None
        maps = node.create_subscription(
            OccupancyGrid, topic, self._copy, LATCHED if latched else 1, raw=True
        )
        self._problem = (
            f'No map on {maps.topic_name}, and Nav2 will not plan without this grid. Start the '
            'map server, or set global_mode to rolling.'
        )

    def _copy(self, raw: bytes) -> None:
        message = deserialize_message(raw, OccupancyGrid)
        info, geometry = message.info, geometry_of(message.info)
        if len(message.data) > MAX_GRID_CELLS:
            raise InputError(f'The map has over {MAX_GRID_CELLS} cells. Use global_mode rolling.')
        usable = math.isfinite(sum(geometry)) and min(geometry[2:]) > 0
        if not usable or len(message.data) != info.height * info.width:
            raise InputError('The map is empty or does not match its info. Check its publisher.')
        self._unknown = np.frombuffer(message.data, np.int8).reshape(geometry.whole.shape) < 0
        # A whole grid blanks the layer for one update, so none is sent without need.
        if (info, message.header.frame_id) != (self._info, self._frame):
            self._info, self._frame, self._problem = info, message.header.frame_id, ''
            self._lay_out(geometry, info)


class RollingGrid(GridTopic):
    """Follows the robot."""

    def __init__(self, node: PeopleNode, name: str, frame: str, window: RollingWindow) -> None:
        super().__init__(node, name, frame)
        self._window = window
        self._recentre()

    def draw(self, crowd: Crowd | None, peak: int) -> None:
        """Show these people, or nobody, around the robot."""
        if crowd:
            self._follow_robot()
        super().draw(crowd, peak)

    def _follow_robot(self) -> None:
        feed = self._node.inputs.feed
        try:
            x, y, _ = feed.transforms.planar(self._frame, feed.settings.robot_frame)
        except MissingTransform:
            return
        if self._window.follow(x, y):
            self._recentre()

    def _recentre(self) -> None:
        geometry = self._window.geometry
        self._lay_out(geometry, message_parts.grid_info(make, geometry))


class WholeRollingGrid(RollingGrid):
    """Follows the robot, and sends the whole grid in place of each patch."""

    _blank = True

    def _recentre(self) -> None:
        if self._planner is None:
            super()._recentre()
        else:
            # No blank grid in between: the next whole one brings its own origin.
            self._planner = PatchPlanner(self._window.geometry)

    def _send(self, planner: PatchPlanner, peak: int) -> None:
        geometry = planner.geometry
        blank = not (self._crowd and geometry.touched_by(self._crowd))
        if not (blank and self._blank):
            cells = cost_cells(self._crowd, geometry, geometry.whole, peak)
            self._publish_grid(message_parts.grid_info(make, geometry), cells)
        self._blank = blank
