"""The subscriptions that fill a PeopleFeed: trackers, TF and the clock."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage

from hri_social_nav.messages.feed import FeedSettings, PeopleFeed
from hri_social_nav.people.matching import preload
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline.diagnosis import diagnose
from hri_social_nav.pipeline.message_parts import ERROR, Status
from hri_social_nav.pipeline.settings import TopicSettings
from hri_social_nav.ros.discovery import TrackerTopic
from hri_social_nav.ros.interfaces import LATCHED, message_class
from hri_social_nav.ros.parameters import declare_settings
from hri_social_nav.ros.polling import Polled, waiting_messages

_JUMP_BACK, _JUMP_AHEAD = 0.1, 5.0  # Seconds by which a clock moves only when it is set.
_MOST_DETAILS = 100  # Subscriptions for ROS4HRI, two a person.
_BEST_EFFORT = QoSProfile(depth=500, reliability=ReliabilityPolicy.BEST_EFFORT)


class Inputs:
    """Turns a node's topics into frames.

    Attributes:
        now: The node's clock at the last poll.
    """

    def __init__(
        self,
        node: Node,
        deliver: Callable[[list[Frame], float], None],
        on_jump: Callable[[], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self.feed = PeopleFeed(declare_settings(node, FeedSettings))
        self.now = 0.0
        preload()
        self._node, self._deliver = node, deliver
        self._on_jump, self._on_failure = on_jump, on_failure
        topics = declare_settings(node, TopicSettings).people_topics
        self._trackers = [TrackerTopic(node, name, self._receive) for name in dict.fromkeys(topics)]
        self._unread: dict[str, tuple[str, list[bytes]]] = {}
        self._details: dict[str, Any] = {}
        self._clock_group, self._tf_group = Polled(), Polled()
        self._tf = node.create_subscription(
            TFMessage, 'tf', self._late_tf, _BEST_EFFORT, callback_group=self._tf_group, raw=True
        )
        # Some bags replay static transforms as volatile, which a latched reader never sees.
        for durability in (DurabilityPolicy.TRANSIENT_LOCAL, DurabilityPolicy.VOLATILE):
            qos = QoSProfile(depth=100, durability=durability)
            take = partial(self._add_transforms, static=True)
            node.create_subscription(TFMessage, 'tf_static', take, qos, raw=True)

    def poll(self) -> None:
        """Catch up with the clock and TF, and deliver the frames that this makes ready."""
        started = time.perf_counter()
        self._catch_up()
        # Until simulated time starts, each topic's latest waits: it may never be sent again.
        while self.now and self._unread:
            topic, (type_name, serialized) = self._unread.popitem()
            for message in self._decoded(serialized, message_class(type_name)):
                self.feed.add_message(topic, type_name, message, self.now)
        frames = self.feed.frames(self.now)
        self._tf_group.urgent = self.feed.waiting
        if frames:
            self._deliver(frames, started)

    def discover(self, *, all_topics: bool) -> None:
        """Subscribe to trackers that have appeared, or changed."""
        for tracker in self._trackers:
            if all_topics or not tracker.subscribed:
                tracker.refresh()
        wanted = dict(islice(self.feed.detail_topics().items(), _MOST_DETAILS))
        for topic in self._details.keys() - wanted.keys():
            self._node.destroy_subscription(self._details.pop(topic))
        for topic in wanted.keys() - self._details.keys():
            type_name = wanted[topic]
            # An id that is no valid part of a topic name can have no details.
            with suppress(InvalidTopicNameException):
                self._details[topic] = self._node.create_subscription(
                    message_class(type_name),
                    topic,
                    partial(self._receive_detail, topic, type_name),
                    LATCHED if type_name.endswith('String') else _BEST_EFFORT,
                    raw=True,
                )

    def statuses(self) -> list[Status]:
        """A diagnostic for each stage up to the frames."""
        if not self.now:
            words = 'use_sim_time is set, but nothing publishes /clock. Unset it, or play --clock.'
            return [Status('clock', ERROR, words)]
        rows = {row.name: row for row in diagnose(self.feed, self.now)}
        for tracker in self._trackers:
            name = f'messages on {tracker.name}'
            if name not in rows:
                words = tracker.problem or 'A publisher exists, but has sent nothing. Check it.'
                rows[name] = Status(name, ERROR, words, {'received': 0})
        return list(rows.values())

    def _catch_up(self) -> None:
        for subscription in self._node.subscriptions:
            if subscription.topic == '/clock':
                # rclpy would wake for each message of a 1 kHz clock: a quarter of a core.
                self._clock_group.adopt(subscription)
                for message in waiting_messages(subscription):
                    subscription.callback(message)
        before, self.now = self.now, self._node.get_clock().now().nanoseconds / 1e9
        if before and not -_JUMP_BACK < self.now - before < _JUMP_AHEAD:
            self._node.get_logger().info(
                f'The clock jumped by {self.now - before:.1f} s: starting afresh.',
                throttle_duration_sec=10.0,
            )
            self.feed.reset()
            self._on_jump()
        for raw in waiting_messages(self._tf):
            self._add_transforms(raw, static=False)

    def _add_transforms(self, raw: bytes, *, static: bool) -> None:
        for message in self._decoded([raw], TFMessage):
            self.feed.add_transforms(message, static)

    def _decoded(self, serialized: Iterable[bytes], kind: Any) -> Iterator[Any]:
        """A broken message must not cost those that came with it."""
        for raw in serialized:
            try:
                yield deserialize_message(raw, kind)
            except Exception as error:
                self._on_failure(error)

    def _late_tf(self, raw: bytes) -> None:
        self._add_transforms(raw, static=False)
        self.poll()

    def _receive_detail(self, topic: str, type_name: str, raw: bytes) -> None:
        self._receive(topic, type_name, [raw])

    def _receive(self, topic: str, type_name: str, serialized: list[bytes]) -> None:
        self._unread[topic] = type_name, serialized
        self.poll()
