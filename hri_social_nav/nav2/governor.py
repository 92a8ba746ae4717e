"""How fast the robot may drive among people."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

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
_PERSONAL, _PERSONAL_COST = 1.8, 0.5
_CLOSE, _CLOSE_COST = 1.05, 22.0
_ABRUPTNESS = 0.5  # For a full stop, so that easing off early wins.
_CHANGE = 0.2  # For a change by the whole top speed, so that noise does not shake the limit.
_TRUST = 6.0  # Seconds in which a prediction loses most of its weight.

# The speed past someone grows with the distance beyond _BRUSH, and is reached by gentle braking.
_BRUSH = 0.6
_SPEED_PER_METRE = 0.5
_BRAKING = 0.07


@dataclass(frozen=True)
class GovernorSettings:
    """Speeds in m/s."""

    max_speed: float = setting(0.5, "The controller's top speed in m/s.", 0.1, 10.0)
    passing_speed: float = setting(0.25, 'Speed in m/s when brushing past someone.', 0.06, 10.0)
    alarm_speed: float = setting(0.3, 'Speed in m/s towards someone under alarm.', 0.06, 10.0)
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
        top = self.settings.max_speed
        self._wanted = math.inf
        if frame.robot and frame.ids and (route := _route(frame.robot, plan, top * _LOOK_AHEAD)):
            prediction = _Prediction(frame, route, self.settings)
            self._wanted = min(
                prediction.passing_speed(alarmed), prediction.yielding_speed(self.limit or top)
            )
        if self._wanted < (self.limit or top):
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


class _Route(NamedTuple):
    """Distances along the way ahead, and the points there as complex numbers."""

    arcs: Floats
    points: Floats

    @property
    def length(self) -> float:
        return self.arcs[-1]

    def at(self, driven: Floats) -> Floats:
        return np.interp(driven, self.arcs, self.points)


class _Prediction:
    """People who keep their velocity, around a robot that keeps to its route."""

    def __init__(self, frame: Frame, route: _Route, settings: GovernorSettings) -> None:
        self._frame, self._route, self._settings = frame, route, settings
        x, y, _, vx, vy = frame.states.T
        self._pace = np.hypot(vx, vy)
        self._people = x + 1j * y + _TIMES[:, None] * (vx + 1j * vy)
        self._driven = settings.max_speed * _TIMES
        self._apart = self._people - route.at(self._driven)[:, None]

    def passing_speed(self, alarmed: Collection[str]) -> float:
        """Slow enough for everyone whom the robot will come close to."""
        settings, route, driven = self._settings, self._route, self._driven[:, None]
        heading = route.at(driven + 0.2) - route.at(driven - 0.2)
        # Slowing down does nothing for those who are behind.
        ahead = ((self._apart * heading.conj()).real > 0) & (driven <= route.length)
        there = settings.passing_speed + _SPEED_PER_METRE * np.maximum(abs(self._apart) - _BRUSH, 0)
        # Who is hardly there, such as a fading track, hardly counts.
        there += (1 - self._frame.certainty) ** 2 * settings.max_speed
        speed = float(np.sqrt(there**2 + 2 * _BRAKING * driven)[ahead].min(initial=math.inf))
        if any(name in alarmed for name in compress(self._frame.ids, ahead[0])):
            return min(speed, settings.alarm_speed)
        return speed

    def yielding_speed(self, current: float) -> float:
        """The start of the way of yielding that best trades delay against discomfort."""
        top = self._settings.max_speed
        nearest = np.where(self._pace > _WALKING, abs(self._apart).min(axis=0), math.inf)
        if nearest.min() > _PERSONAL:
            return top
        walkers = np.argsort(nearest)[: min(_MOST_PEOPLE, np.isfinite(nearest).sum())]
        speeds = np.maximum(_SHARES * top, LOWEST_SPEED)
        lag = (top - speeds[:, None]) * np.minimum(_TIMES, _SECONDS[:, None])
        driven = self._driven - lag
        distances = abs(self._people[:, walkers] - self._route.at(driven)[..., None])
        discomfort = _discomfort(distances) @ self._frame.certainty[walkers]
        # Each way is scored over the same stretch, or waiting would always look best.
        weights = (driven <= self._route.length) * np.exp(-_TIMES / _TRUST) * _STEP
        jolt = _ABRUPTNESS * (1 - _SHARES) ** 2 + _CHANGE * abs(speeds - current) / top
        return float(
            speeds[np.argmin((discomfort * weights).sum(axis=1) + lag[:, -1] / top + jolt)]
        )


def _discomfort(distance: Floats) -> Floats:
    personal = np.clip((_PERSONAL - distance) / 0.3, 0, 1)
    return _PERSONAL_COST * personal + _CLOSE_COST * np.maximum(1 - distance / _CLOSE, 0)


def _route(robot: Robot, plan: Floats | None, length: float) -> _Route | None:
    """Along the plan while the robot follows it, and otherwise straight on."""
    here, velocity = complex(robot.x, robot.y), complex(robot.vx, robot.vy)
    moving = abs(velocity) > LOWEST_SPEED / 2
    if plan is not None and len(plan):
        points = plan[:, 0] + 1j * plan[:, 1]
        nearest = int(np.argmin(abs(points - here)))
        ahead = np.append(here, points[nearest + 1 :])
        arcs = np.append(0, np.cumsum(abs(np.diff(ahead))))
        end = np.searchsorted(arcs, length) + 1
        route = _Route(arcs[:end], ahead[:end])
        # Nobody withdraws a finished plan, and the robot may now be driving back along it.
        against = moving and ((route.at(np.array(_OFF_PLAN)) - here) / velocity).real <= 0
        if abs(points[nearest] - here) < _OFF_PLAN and not against:
            return route
    if not moving and math.isnan(robot.yaw):
        return None
    course = velocity / abs(velocity) if moving else np.exp(1j * robot.yaw)
    arcs = np.array([0, length])
    return _Route(arcs, here + arcs * course)
