"""What every adapter makes of one entry, and the ROS fields that they all read."""

from __future__ import annotations

from math import cos, isfinite, sin
from typing import Any, NamedTuple

from hri_social_nav.people.rigid import Transform, Vector, unit

THE_ROBOT = 'the robot itself'
NO_DEPTH = 'no 3D position'


class Detection(NamedTuple):
    """One person as the message has them, before any transform.

    Attributes:
        id: Empty if the source does not track.
        position: In metres.
        velocity: In the same axes, if the source gives one.
        forward: The way the chest points, if known.
        left: From the right shoulder to the left; facing follows once up is known.
        certainty: From 0 to 1.
        frame: Empty for the frame in the message's header.
    """

    id: str
    position: Vector
    velocity: Vector | None = None
    forward: Vector | None = None
    left: Vector | None = None
    certainty: float = 1.0
    frame: str = ''


# An adapter's answer: a person, or why the entry is not one.
Reading = Detection | str


def seconds(stamp: Any) -> float:
    """A Time or a Duration."""
    return stamp.sec + stamp.nanosec / 1e9


def xyz(point: Any) -> Vector:
    """A Point or a Vector3."""
    return point.x, point.y, point.z


def heading(yaw: float) -> Vector | None:
    """The direction of a yaw angle."""
    return (cos(yaw), sin(yaw), 0.0) if isfinite(yaw) else None


def forward(orientation: Any) -> Vector | None:
    """A quaternion's x axis, unless it is zero or not finite."""
    rotation = unit((orientation.x, orientation.y, orientation.z, orientation.w))
    return rotation and Transform(rotation=rotation).rotate((1.0, 0.0, 0.0))


def certainty(score: float) -> float:
    """A score within 0 to 1. Exactly zero is a field that nobody filled in."""
    return max(0.0, min(score, 1.0)) if score and isfinite(score) else 1.0
