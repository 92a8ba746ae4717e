"""Bring detections into the fixed frame."""

from __future__ import annotations

from math import atan2, hypot, nan
from typing import NamedTuple

from hri_social_nav.messages.detection import Detection
from hri_social_nav.messages.settings import FeedSettings
from hri_social_nav.people.rigid import Transform
from hri_social_nav.people.tracker import UNKNOWN, Sighting
from hri_social_nav.people.transforms import TransformBuffer


class Placement(NamedTuple):
    """Where a source frame is in the fixed frame, and whether it stands still in the world."""

    transform: Transform
    grounded: bool

    def place(self, detection: Detection) -> Sighting:
        """Transform in full 3D, then drop the height."""
        name, position, velocity, forward, left, certainty, _ = detection
        transform = self.transform
        x, y, _ = transform.apply(position)
        # From a moving sensor, a velocity may or may not include the robot's own.
        planar = complex(*transform.rotate(velocity)[:2]) if velocity and self.grounded else UNKNOWN
        yaw = nan
        if direction := forward or left:
            a, b, c = transform.rotate(direction)
            if hypot(a, b) > 0.3 * abs(c):
                yaw = atan2(b, a) if forward else atan2(-a, b)
        return name, complex(x, y), yaw, planar, certainty


def find_placement(
    tf: TransformBuffer, settings: FeedSettings, frame: str, t: float, tolerance: float
) -> Placement:
    """Look a source frame up; raises MissingTransform."""
    transform = tf.lookup(settings.fixed_frame, frame, t, tolerance)
    carrier = tf.carrier(frame)
    above_robot = tf.ancestry(tf.carrier(settings.robot_frame))[1:]
    return Placement(
        transform, carrier in above_robot or carrier in tf.ancestry(settings.fixed_frame)
    )
