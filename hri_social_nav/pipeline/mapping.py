"""From a frame of people to its groups, social map and zones."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.groups import Grouping, GroupTracker
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline.anticipation import SteadyVelocities, anticipate
from hri_social_nav.pipeline.settings import CostSettings
from hri_social_nav.social_map import SocialMap

if TYPE_CHECKING:
    from hri_social_nav.social_map.zones import Zone

Pose = tuple[float, float, float]
SAME_FRAME: Pose = (0.0, 0.0, 0.0)


def moved(states: Floats, pose: Pose) -> Floats:
    """Rows of x, y, yaw, vx, vy in another frame, in which their own lies at `pose`."""
    x, y, yaw = pose
    rotation = np.array([[math.cos(yaw), math.sin(yaw)], [-math.sin(yaw), math.cos(yaw)]])
    return np.column_stack(
        [states[:, :2] @ rotation + (x, y), states[:, 2] + yaw, states[:, 3:] @ rotation]
    )


@dataclass(frozen=True)
class Crowd:
    """The input of a grid's social map. `robot` is one row like those of `states`."""

    states: Floats
    certainty: Floats
    bonds: Floats
    robot: Floats | None

    @cached_property
    def social_map(self) -> SocialMap:
        """The fitted map."""
        return SocialMap().fit(self.states, self.certainty, self.bonds)

    def placed_at(self, pose: Pose) -> Crowd:
        """The same in another frame, in which its own lies at `pose`."""
        if pose == SAME_FRAME:
            return self
        robot = None if self.robot is None else moved(self.robot, pose)
        return replace(self, states=moved(self.states, pose), robot=robot)


@dataclass(frozen=True)
class MapState:
    """One instant. The map and the zones are computed only if somebody asks for them."""

    frame: Frame
    grouping: Grouping
    steady_velocities: Floats

    @cached_property
    def social_map(self) -> SocialMap:
        """The map in the fixed frame."""
        return SocialMap().fit(self.frame.states, self.frame.certainty, self.grouping.bonds)

    @cached_property
    def zones(self) -> list[Zone]:
        """The intimate, personal and social zones."""
        from hri_social_nav.social_map.zones import find_zones

        return find_zones(self.social_map, self.frame)

    def crowd(self, settings: CostSettings) -> Crowd:
        """What the grids show: the people, and where the robot is likely to meet them."""
        frame, velocities = self.frame, self.steady_velocities
        rows = anticipate(frame, settings.max_speed, velocities) if settings.anticipate else None
        states, certainty = rows or (frame.states, frame.certainty)
        robot = np.array([frame.robot]) if frame.robot else None
        return Crowd(states, certainty, self.grouping.bonds, robot)


class Mapping:
    """Follows the groups and the walkers through the frames of one scene."""

    def __init__(self) -> None:
        self._groups = GroupTracker()
        self._velocities = SteadyVelocities()

    def update(self, frame: Frame) -> MapState:
        """Take in the next frame."""
        return MapState(frame, self._groups.update(frame), self._velocities.update(frame))
