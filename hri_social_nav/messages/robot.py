"""The robot's pose and velocity, from TF alone."""

from __future__ import annotations

from bisect import bisect_right
from cmath import rect
from contextlib import suppress
from math import inf

from hri_social_nav.messages.settings import FeedSettings
from hri_social_nav.people.model import Robot
from hri_social_nav.people.motion import LONG_GAP, Motion
from hri_social_nav.people.transforms import MissingTransform, TransformBuffer

# Poses are read at least this often (s), however slow the tracker, starting this many steps back.
STEP, STEPS = 0.1, 6


class RobotLocator:
    """Measures velocity in the odometry frame, where a localisation jump does not show.

    Attributes:
        missing: Why the last call found no robot; empty if it did.
    """

    def __init__(self, transforms: TransformBuffer, settings: FeedSettings) -> None:
        self.missing = ''
        self._tf, self._settings = transforms, settings
        self._motion: Motion | None = None
        self._frame = ''

    def locate(self, t: float, tolerance: float) -> Robot | None:
        """The robot at `t`, predicted if TF ends up to `tolerance` seconds earlier."""
        tf, fixed, base = self._tf, self._settings.fixed_frame, self._settings.robot_frame
        try:
            x, y, yaw = tf.lookup(fixed, base, t, tolerance).planar()
            smooth = self._settings.odom_frame.lstrip('/')
            if smooth not in tf.ancestry(base):
                smooth = fixed
            known = min(t, tf.latest(smooth, base))
            velocity = self._velocity(smooth, known)
            if smooth != fixed:
                velocity *= rect(1.0, tf.lookup(fixed, smooth, t, tolerance).planar()[2])
        except MissingTransform as error:
            self.missing = str(error)
            return None
        self.missing = ''
        ahead = velocity * (t - known) if tolerance < inf else 0j
        return Robot(x + ahead.real, y + ahead.imag, yaw, velocity.real, velocity.imag)

    def _velocity(self, frame: str, t: float) -> complex:
        motion = self._motion
        if motion is not None and (frame != self._frame or abs(t - motion.t) > LONG_GAP):
            motion = None
        steps = STEPS if motion is None else max(1, round((t - motion.t) / STEP))
        stamps = self._tf.stamps(self._tf.carrier(self._settings.robot_frame))
        for back in reversed(range(steps)):
            then = t - back * STEP
            # At TF's own stamps: interpolation would spread a jump out until it looks like driving.
            if earlier := bisect_right(stamps, then + 1e-6):
                then = stamps[earlier - 1]
            # The first steps may lie before TF begins.
            with suppress(MissingTransform):
                x, y, _ = self._tf.lookup(frame, self._settings.robot_frame, then).translation
                if motion is None:
                    motion = Motion(then, complex(x, y))
                motion.update(then, complex(x, y))
        self._motion, self._frame = motion, frame
        return motion.confident_velocity if motion else 0j
