"""How fast the robot may drive among people."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.setting import setting

LOWEST_SPEED = 0.06
"""Nav2 reads 0 as no limit, and its stock progress checker aborts below 0.05 m/s."""

_STEP = 0.3
_LOOK_AHEAD = 7.0
_TIMES = np.arange(0, _LOOK_AHEAD + 6, _STEP)
# A way of yielding is a share of the top speed, kept for some seconds. The first is not to yield.
_SHARES, _SECONDS = np.array(
    [
        (1.0, 0.0),
        *((share, time) for share in (0.8, 0.6, 0.4, 0.2, 0.0) for time in (1, 2, 3, 4.5, 6.5)),
    ]
).T
_WALKING = 0.2
_MOST_PEOPLE = 16
_OFF_PLAN = 1.0

# Discomfort, in seconds of delay that are worth avoiding one second of it. Between centres.
_PERSONAL, _PERSONAL_COST = 1.8, 1.5
_CLOSE, _CLOSE_COST = 1.05, 22.0
_ABRUPTNESS = 0.5  # For a full stop, so that easing off early wins.
_TRUST = 5.0  # Seconds in which a prediction loses most of its weight.

# The speed past someone grows with the distance beyond _BRUSH, and is reached by gentle braking.
_BRUSH = 0.6
_SPEED_PER_METRE = 0.5
_BRAKING = 0.1


@dataclass(frozen=True)
class GovernorSettings:
    """Speeds in m/s."""

    max_speed: float = setting(0.5, "The controller's top speed in m/s.", 0.1, 10.0)
    passing_speed: float = setting(0.2, 'Speed in m/s when brushing past someone.', 0.06, 10.0)
    alarm_speed: float = setting(0.25, 'Speed in m/s towards someone under alarm.', 0.06, 10.0)
    release_rate: float = setting(0.5, 'How fast the limit rises again, in m/s².', 0.05, 10.0)


class SpeedGovernor:
    """A speed limit that falls at once and rises gradually.

    Attributes:
        limit: In m/s, never below LOWEST_SPEED; None when the robot is free.
    """

    def __init__(self, settings: GovernorSettings | None = None) -> None:
        self.settings = settings or GovernorSettings()
        self.limit: float | None = None
        self._wanted = math.inf
        self._ticked: float | None = None

    def update(
        self, frame: Frame, alarmed: Collection[str] = (), plan: Floats | None = None
    ) -> None:
        """Take in a frame, the ids under alarm, and the (k, 2) path being followed, if known."""
        self._wanted = wanted_speed(frame, alarmed, plan, self.settings)
        if self._wanted < (self.limit or self.settings.max_speed):
            self.limit = self._wanted

    def tick(self, now: float, *, silent: bool = False) -> None:
        """Let the limit rise. With a `silent` tracker, nothing holds it down."""
        elapsed = 0.0 if self._ticked is None else max(now - self._ticked, 0.0)
        self._ticked = now
        if silent:
            self._wanted = math.inf
        if self.limit is not None:
            risen = min(self.limit + self.settings.release_rate * elapsed, self._wanted)
            self.limit = risen if risen < self.settings.max_speed else None


def wanted_speed(
    frame: Frame, alarmed: Collection[str], plan: Floats | None, settings: GovernorSettings
) -> float:
    """The speed that this frame calls for; infinite if any will do."""
    top = settings.max_speed
    route = frame.robot and frame.ids and _route(frame.robot, plan, top * _LOOK_AHEAD)
    if not route:
        return math.inf
    arcs, points = route
    place = frame.states[:, 0] + 1j * frame.states[:, 1]
    velocity = frame.states[:, 3] + 1j * frame.states[:, 4]

    def offsets(driven: Floats, people: Floats) -> Floats:
        """From the robot to the people, by (..., time, person)."""
        paths = place[people] + _TIMES[:, None] * velocity[people]
        return paths - np.interp(driven, arcs, points)[..., None]

    driven = top * _TIMES
    apart = offsets(driven, np.arange(len(place)))
    heading = np.interp(driven + 0.2, arcs, points) - np.interp(driven - 0.2, arcs, points)
    # Slowing down does nothing for those who are behind.
    ahead = ((apart * heading.conj()[:, None]).real > 0) & (driven <= arcs[-1])[:, None]
    passing = settings.passing_speed + _SPEED_PER_METRE * np.maximum(abs(apart) - _BRUSH, 0)
    # Who is hardly there, such as a fading track, hardly counts.
    passing += (1 - frame.certainty) ** 2 * top
    speeds = np.sqrt(passing**2 + 2 * _BRAKING * driven[:, None])[ahead]
    speed = float(speeds.min(initial=math.inf))
    if any(name in alarmed for name, front in zip(frame.ids, ahead[0], strict=True) if front):
        speed = min(speed, settings.alarm_speed)

    walkers = np.flatnonzero(abs(velocity) > _WALKING)
    walkers = walkers[np.argsort(abs(apart[:, walkers]).min(axis=0))[:_MOST_PEOPLE]]
    if (abs(apart[:, walkers]) < _PERSONAL).any():
        slow = np.maximum(_SHARES * top, LOWEST_SPEED)
        lag = (top - slow[:, None]) * np.minimum(_TIMES, _SECONDS[:, None])
        discomfort = _discomfort(abs(offsets(driven - lag, walkers))) @ frame.certainty[walkers]
        # Each way is scored over the same stretch, or waiting would always look best.
        weights = (driven - lag <= arcs[-1]) * np.exp(-_TIMES / _TRUST) * _STEP
        felt = (discomfort * weights).sum(axis=1)
        total = felt + lag[:, -1] / top + _ABRUPTNESS * (1 - _SHARES) ** 2
        if best := np.argmin(total):
            speed = min(speed, float(slow[best]))
    return speed if speed < top else math.inf


def _discomfort(distance: Floats) -> Floats:
    personal = np.clip((_PERSONAL - distance) / 0.3, 0, 1)
    return _PERSONAL_COST * personal + _CLOSE_COST * np.maximum(1 - distance / _CLOSE, 0)


def _route(robot: Robot, plan: Floats | None, length: float) -> tuple[Floats, Floats] | None:
    """Distances along the way ahead, and the points there as complex numbers."""
    here = complex(robot.x, robot.y)
    if plan is not None and len(plan):
        points = plan[:, 0] + 1j * plan[:, 1]
        nearest = int(np.argmin(abs(points - here)))
        if abs(points[nearest] - here) < _OFF_PLAN:
            points = np.append(here, points[nearest + 1 :])
            arcs = np.append(0, np.cumsum(abs(np.diff(points))))
            end = np.searchsorted(arcs, length) + 1
            return arcs[:end], points[:end]
    moving = math.hypot(robot.vx, robot.vy) > LOWEST_SPEED / 2
    course = math.atan2(robot.vy, robot.vx) if moving else robot.yaw
    if math.isnan(course):
        return None
    arcs = np.array([0, length])
    return arcs, here + arcs * complex(math.cos(course), math.sin(course))
