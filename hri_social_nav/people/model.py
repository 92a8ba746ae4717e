"""The types that every stage passes on. Units are metres, radians and seconds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from hri_social_nav.arrays import Floats, Integers

ROBOT_ID = 'robot'


class Robot(NamedTuple):
    """The robot's pose and velocity in the fixed frame. A NaN yaw is unknown."""

    x: float
    y: float
    yaw: float
    vx: float
    vy: float


@dataclass(frozen=True)
class Frame:
    """Everyone present at one instant, in one fixed frame.

    Attributes:
        t: Time on the scene's clock.
        ids: One distinct id a person, the same from frame to frame.
        states: (n, 5) rows of x, y, yaw, vx, vy. Only yaw may be NaN: facing unknown.
        certainty: (n,) from 0 to 1.
        seen: (n,) when each person was last detected. Before `t`, the state is a prediction.
        robot: None while the robot's pose is unknown.
    """

    t: float
    ids: tuple[str, ...]
    states: Floats
    certainty: Floats
    seen: Floats
    robot: Robot | None = None


@dataclass(frozen=True)
class Scene:
    """Recorded tracks with one clock and one set of ids, one row a sighting, sorted by time.

    Attributes:
        name: The input's `encounter` value; empty if it has none.
        ids: The distinct ids, `ROBOT_ID` among them if the robot was recorded.
        t: (rows,) stamps.
        who: (rows,) indices into `ids`.
        states: (rows, 5) of x, y, yaw, vx, vy. Yaw and velocity are NaN where not recorded.
    """

    name: str
    ids: tuple[str, ...]
    t: Floats
    who: Integers
    states: Floats

    def between(self, start: float, end: float) -> Scene:
        """The rows from `start` to `end`, both included."""
        rows = slice(self.t.searchsorted(start), self.t.searchsorted(end, side='right'))
        return replace(self, t=self.t[rows], who=self.who[rows], states=self.states[rows])
