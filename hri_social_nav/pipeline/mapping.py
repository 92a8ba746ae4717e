"""From a frame of people to its groups, social map and zones."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.groups import Grouping, GroupTracker
from hri_social_nav.people.model import Frame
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
class MapState:
    """One instant. The map and the zones are computed only if somebody asks for them."""

    frame: Frame
    grouping: Grouping

    @cached_property
    def social_map(self) -> SocialMap:
        """The map in the fixed frame."""
        return self._fit(self.frame.states)

    @cached_property
    def zones(self) -> list[Zone]:
        """The intimate, personal and social zones."""
        from hri_social_nav.social_map.zones import find_zones

        return find_zones(self.social_map, self.frame)

    def social_map_at(self, pose: Pose) -> SocialMap:
        """The map in another frame, in which the fixed frame lies at `pose`."""
        return self.social_map if pose == SAME_FRAME else self._fit(moved(self.frame.states, pose))

    def _fit(self, states: Floats) -> SocialMap:
        return SocialMap().fit(states, self.frame.certainty, self.grouping.bonds)


class Mapping:
    """Follows the groups through the frames of one scene."""

    def __init__(self) -> None:
        self._groups = GroupTracker()

    def update(self, frame: Frame) -> MapState:
        """Take in the next frame."""
        return MapState(frame, self._groups.update(frame))
