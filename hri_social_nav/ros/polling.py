"""Subscriptions that are read in batches, since every wake-up of rclpy's executor is dear."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.subscription import Subscription


class Polled(ReentrantCallbackGroup):
    """A group whose messages wake the executor only while `urgent` is set."""

    urgent = False

    def can_execute(self, entity: Any) -> bool:
        """Whether the executor waits for this subscription."""
        return self.urgent

    def adopt(self, subscription: Subscription) -> None:
        """Take over a subscription, and its QoS event handlers: Fast DDS wakes those for data."""
        for entity in (subscription, *subscription.event_handlers):
            entity.callback_group = self


def waiting_messages(subscription: Subscription) -> Iterator[Any]:
    """Take what is in the subscription's queue."""
    for _ in range(subscription.qos_profile.depth):
        with subscription.handle:
            taken = subscription.handle.take_message(subscription.msg_type, subscription.raw)
        if taken is None:
            return
        yield taken[0]
