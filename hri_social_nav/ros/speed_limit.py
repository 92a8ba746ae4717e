"""The one writer of Nav2's speed limit: the governor's, or a lower one from elsewhere."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from nav2_msgs.msg import SpeedLimit
from nav_msgs.msg import Path as Plan
from rclpy.node import Node

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters import Encounter
from hri_social_nav.nav2.governor import GovernorSettings, SpeedGovernor
from hri_social_nav.nav2.motion import SPEED_LIMIT, SPEED_LIMIT_INPUT
from hri_social_nav.nav2.speed_limits import NO_LIMIT, Limit, OtherLimits
from hri_social_nav.people.model import Frame
from hri_social_nav.people.transforms import MissingTransform, TransformBuffer
from hri_social_nav.ros.parameters import declare_settings
from hri_social_nav.setting import setting

_TICKS_BETWEEN_REPEATS = 10
_GREETINGS = (0, 3, 10)  # A new reader hears nothing until it too has noticed the match.


@dataclass(frozen=True)
class LimiterSettings:
    """Where the limits come from."""

    limit_speed: bool = setting(True, "Slow down for people. Others' limits pass on either way.")
    speed_limit_inputs: tuple[str, ...] = setting(
        (SPEED_LIMIT_INPUT,), "Topics of other writers' speed limits, one for each writer."
    )
    speed_limit_memory: str = setting('', "A file that keeps others' limits over a restart.")


class SpeedLimiter:
    """Adds `speed_limit`, its inputs and its parameters to a node."""

    def __init__(self, node: Node, transforms: TransformBuffer) -> None:
        self._node, self._transforms = node, transforms
        self._settings = declare_settings(node, LimiterSettings)
        self._governor = SpeedGovernor(declare_settings(node, GovernorSettings, self._retune))
        inputs, memory = self._settings.speed_limit_inputs, self._settings.speed_limit_memory
        self._others = OtherLimits(inputs, Path(memory) if memory else None)
        self._fixed_frame = node.get_parameter('fixed_frame').value
        self._plan: tuple[str, Floats] | None = None
        self._sent: Limit | None = None
        self._readers = self._ticks = 0
        self._publisher = node.create_publisher(SpeedLimit, SPEED_LIMIT, 10)
        node.create_subscription(Plan, 'plan', self._follow, 1)
        for topic in inputs:
            if node.resolve_topic_name(topic) != self._publisher.topic_name:
                node.create_subscription(SpeedLimit, topic, self._relay_for(topic), 10)

    def update(self, frame: Frame, encounters: Iterable[Encounter]) -> None:
        """Slow down at once if this frame calls for it."""
        if self._settings.limit_speed:
            alarmed = {e.person for e in encounters if e.alarm_t is not None and not e.ended}
            self._governor.update(frame, alarmed, self._placed_plan())
            self._publish()

    def tick(self, now: float, silent: bool) -> None:
        """Release gradually, and make sure that Nav2 has the current limit. Call at 10 Hz."""
        self._governor.tick(now, silent=silent)
        readers = self._publisher.get_subscription_count()
        self._ticks = 0 if readers > self._readers else self._ticks + 1
        self._readers = readers
        # "No limit" is not repeated for ever: it would cancel a writer who bypasses this node.
        repeat = self._sent != NO_LIMIT and self._ticks % _TICKS_BETWEEN_REPEATS == 0
        self._publish(again=repeat or self._ticks in _GREETINGS)

    def reset(self) -> None:
        """Drop our own limit at once."""
        self._governor = SpeedGovernor(self._governor.settings)
        self._plan = None
        self._publish()

    def close(self) -> None:
        """Leave Nav2 with the others' limits only."""
        self.reset()

    def _retune(self, settings: GovernorSettings) -> None:
        self._governor.settings = settings

    def _relay_for(self, topic: str) -> Any:
        def relay(message: SpeedLimit) -> None:
            self._others.add(topic, Limit(message.speed_limit, message.percentage))
            self._publish()

        return relay

    def _follow(self, plan: Plan) -> None:
        points = np.array([complex(p.pose.position.x, p.pose.position.y) for p in plan.poses])
        self._plan = plan.header.frame_id, points[np.isfinite(points)]

    def _placed_plan(self) -> Floats | None:
        if self._plan is None:
            return None
        frame, points = self._plan
        try:
            x, y, yaw = self._transforms.planar(self._fixed_frame, frame)
        except MissingTransform:
            return None
        points = points * complex(math.cos(yaw), math.sin(yaw)) + complex(x, y)
        return np.column_stack([points.real, points.imag])

    def _publish(self, *, again: bool = False) -> None:
        limit = self._others.lowest(self._governor.limit, self._governor.settings.max_speed)
        if again or limit != self._sent:
            self._sent = limit
            message = SpeedLimit(**limit._asdict())
            message.header.stamp = self._node.get_clock().now().to_msg()
            self._publisher.publish(message)
