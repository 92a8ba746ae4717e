"""Cost where a walker will be by the time that the robot can be there.

Nav2 plans as if everyone stood still, so it steers round where people were, not where they will be.
"""

from __future__ import annotations

import math

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import Frame

_METRES_AHEAD = np.arange(1.0, 20.0)[:, None]
_HORIZON = 17.0
# The walker may come this many seconds before or after the robot; then the cost tapers off.
_BEFORE, _AFTER, _TAPER = 1.3, 2.0, 2.0
# Nobody keeps exactly to a line, so each place is marked on both sides of it.
_HALF_WIDTH = 0.45
_STROLLING, _WALKING = 0.3, 0.5
_PARKED, _DRIVING = 0.01, 0.04
_FAINTEST = 0.02
_MOST_PLACES = 40
# Velocity is averaged over some seconds, but half as long once it is this many m/s off.
_MEMORY, _SWERVE = 1.5, 0.18


class SteadyVelocities:
    """Everyone's velocity without its wobble, which would swing the plan from side to side."""

    def __init__(self) -> None:
        self._last: dict[str, complex] = {}
        self._t = -math.inf

    def update(self, frame: Frame) -> Floats:
        """Take in the next frame, and return (n,) complex velocities."""
        now = _velocities(frame)
        off = np.array(list(map(self._last.get, frame.ids, now.tolist())), complex) - now
        rate = (1 + (abs(off) / _SWERVE) ** 2) / _MEMORY
        steady = now + off * np.exp(-rate * abs(frame.t - self._t))
        self._last, self._t = dict(zip(frame.ids, steady.tolist(), strict=True)), frame.t
        return steady


def anticipate(
    frame: Frame, max_speed: float = 0.5, velocities: Floats | None = None
) -> tuple[Floats, Floats]:
    """The frame's states and certainty, followed by two rows for each place of a likely meeting.

    People are carried on at their complex `velocities`, by default those of the frame.
    Cost is only ever added, and none while the robot is parked or its pose unknown.
    """
    robot = frame.robot
    driving = _ramp(math.hypot(robot.vx, robot.vy), _PARKED, _DRIVING) if robot else 0
    velocities = _velocities(frame) if velocities is None else velocities
    speed = abs(velocities)
    walks = speed > _STROLLING
    if not (robot and driving and walks.any()):
        return frame.states, frame.certainty

    x, y = frame.states[walks, :2].T
    velocity, pace = velocities[walks], speed[walks]
    t = _METRES_AHEAD / pace
    ahead = x + 1j * y + velocity * t
    later = t - abs(ahead - complex(robot.x, robot.y)) / max_speed
    weight = (
        _ramp(later, -_BEFORE - _TAPER, -_BEFORE)
        * _ramp(later, _AFTER + _TAPER, _AFTER)
        * _ramp(t, _HORIZON, _HORIZON - 2)
        * (driving * _ramp(speed, _STROLLING, _WALKING) * frame.certainty)[walks]
    ).ravel()
    kept = np.argsort(-weight)[: min(_MOST_PLACES, np.count_nonzero(weight > _FAINTEST))]
    aside = np.broadcast_to(1j * _HALF_WIDTH * velocity / pace, t.shape).flat[kept]
    places = np.append(ahead.flat[kept] + aside, ahead.flat[kept] - aside)
    rows = np.zeros((len(places), 5))
    rows[:, 0], rows[:, 1], rows[:, 2] = places.real, places.imag, math.nan
    return np.vstack([frame.states, rows]), np.append(frame.certainty, np.tile(weight[kept], 2))


def _velocities(frame: Frame) -> Floats:
    return frame.states[:, 3] + 1j * frame.states[:, 4]


def _ramp(value: Floats | float, zero: float, one: float) -> Floats:
    return np.clip((value - zero) / (one - zero), 0, 1)
