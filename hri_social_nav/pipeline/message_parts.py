"""ROS messages built without importing ROS, so that the nodes and bag output share them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from hri_social_nav.arrays import Integers
from hri_social_nav.pipeline.grids import Box, Geometry

OK, WARN, ERROR, STALE = range(4)


class Make(Protocol):
    """Builds a message of a type such as 'std_msgs/msg/Header'. Fields left out take defaults."""

    def __call__(self, type_name: str, /, **fields: Any) -> Any:
        """The `data` of a grid or patch is a flat int8 NumPy array."""


class Status(NamedTuple):
    """One row of a DiagnosticArray."""

    name: str
    level: int
    message: str
    values: Mapping[str, object] = {}


def header(make: Make, t: float, frame: str) -> Any:
    """A std_msgs/Header."""
    seconds, nanoseconds = divmod(round(t * 1e9), 10**9)
    stamp = make('builtin_interfaces/msg/Time', sec=seconds, nanosec=nanoseconds)
    return make('std_msgs/msg/Header', stamp=stamp, frame_id=frame)


def point(make: Make, x: float, y: float, z: float = 0.0) -> Any:
    """A geometry_msgs/Point."""
    return make('geometry_msgs/msg/Point', x=float(x), y=float(y), z=z)


def pose(make: Make, x: float, y: float, z: float = 0.0) -> Any:
    """A geometry_msgs/Pose that is not turned."""
    upright = make('geometry_msgs/msg/Quaternion', w=1.0)
    return make('geometry_msgs/msg/Pose', position=point(make, x, y, z), orientation=upright)


def grid_info(make: Make, geometry: Geometry) -> Any:
    """A nav_msgs/MapMetaData."""
    return make(
        'nav_msgs/msg/MapMetaData',
        resolution=geometry.resolution,
        width=geometry.columns,
        height=geometry.rows,
        origin=pose(make, geometry.x, geometry.y),
    )


def grid(make: Make, head: Any, info: Any, cells: Integers) -> Any:
    """A nav_msgs/OccupancyGrid."""
    return make('nav_msgs/msg/OccupancyGrid', header=head, info=info, data=cells.ravel())


def patch(make: Make, head: Any, box: Box, cells: Integers) -> Any:
    """A map_msgs/OccupancyGridUpdate."""
    height, width = box.shape
    return make(
        'map_msgs/msg/OccupancyGridUpdate',
        header=head,
        x=box.column,
        y=box.row,
        width=width,
        height=height,
        data=cells.ravel(),
    )


def diagnostics(make: Make, head: Any, statuses: Iterable[Status], source: str = '') -> Any:
    """A diagnostic_msgs/DiagnosticArray."""
    rows = [
        make(
            'diagnostic_msgs/msg/DiagnosticStatus',
            level=status.level,
            name=status.name,
            message=status.message,
            hardware_id=source,
            values=[
                make('diagnostic_msgs/msg/KeyValue', key=key, value=str(value))
                for key, value in status.values.items()
            ],
        )
        for status in statuses
    ]
    return make('diagnostic_msgs/msg/DiagnosticArray', header=head, status=rows)
