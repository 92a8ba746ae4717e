"""Subscribing to a topic of which only the name is known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from hri_social_nav.messages.adapters import supports
from hri_social_nav.ros.interfaces import message_class
from hri_social_nav.ros.polling import waiting_messages

Receive = Callable[[str, str, list[bytes]], None]
"""Takes a topic, its type, and the serialized messages that have piled up on it."""


def matching_qos(publishers: Sequence[Any]) -> QoSProfile:
    """The strongest guarantees that every publisher offers."""
    offers = [publisher.qos_profile for publisher in publishers]
    qos = QoSProfile(depth=10)
    if any(offer.reliability != ReliabilityPolicy.RELIABLE for offer in offers):
        qos.reliability = ReliabilityPolicy.BEST_EFFORT
    elif all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers):
        qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
    return qos


class TrackerTopic:
    """Keeps a subscription that fits whoever publishes on a topic.

    Attributes:
        problem: Why nothing can be received, or empty.
    """

    def __init__(self, node: Node, name: str, receive: Receive) -> None:
        self.name = node.resolve_topic_name(name)
        self.problem = ''
        self._node = node
        self._receive = receive
        self._subscription: Any = None
        self._fit: tuple[str, QoSProfile] | None = None

    def refresh(self) -> None:
        """Look at the publishers, and subscribe anew if they have changed."""
        publishers = self._node.get_publishers_info_by_topic(self.name)
        usable = [publisher for publisher in publishers if supports(publisher.topic_type)]
        if not publishers:
            self.problem = (
                f'Nobody publishes on {self.name}. Start the tracker, or name its topic in '
                'people_topics.'
            )
        elif not usable:
            self.problem = (
                f'{self.name} carries {publishers[0].topic_type}, which is no known type of '
                'tracked people. Republish them as geometry_msgs/PoseArray.'
            )
        else:
            type_name = min(publisher.topic_type for publisher in usable)
            try:
                self._subscribe(type_name, matching_qos(usable))
                self.problem = ''
            except (ImportError, AttributeError):
                self.problem = (
                    f'{self.name} carries {type_name}, which is not installed here. Source the '
                    "tracker's workspace, then start this node again."
                )

    @property
    def subscribed(self) -> bool:
        """Whether a publisher was ever found."""
        return self._fit is not None

    def _subscribe(self, type_name: str, qos: QoSProfile) -> None:
        if self._fit == (type_name, qos):
            return
        kind = message_class(type_name)

        def take(first: bytes) -> None:
            self._receive(self.name, type_name, [first, *waiting_messages(self._subscription)])

        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        # Raw, because a message that fails to decode inside the executor blocks it for good.
        self._subscription = self._node.create_subscription(kind, self.name, take, qos, raw=True)
        self._fit = (type_name, qos)
        self._node.get_logger().info(f'Reading {type_name} from {self.name}.')
