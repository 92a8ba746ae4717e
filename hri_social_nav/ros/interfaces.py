"""Message classes by name, and the QoS profiles of the nodes."""

from __future__ import annotations

from array import array
from functools import cache
from importlib import import_module
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile

from hri_social_nav.pipeline.grids import Geometry

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@cache
def message_class(type_name: str) -> Any:
    """The class of a type such as 'std_msgs/msg/Header'."""
    module, _, name = type_name.replace('/', '.').rpartition('.')
    return getattr(import_module(module), name)


def geometry_of(info: Any) -> Geometry:
    """Where a MapMetaData's grid lies. Like Nav2, this ignores the origin's rotation."""
    corner = info.origin.position
    return Geometry(corner.x, corner.y, info.resolution, info.height, info.width)


def make(type_name: str, /, **fields: Any) -> Any:
    """Build an rclpy message for pipeline.message_parts."""
    if 'data' in fields:
        # Anything but an array is checked cell by cell.
        fields['data'] = array('b', fields['data'].tobytes())
    elif 'level' in fields:
        fields['level'] = bytes([fields['level']])
    return message_class(type_name)(**fields)
