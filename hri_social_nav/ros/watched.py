"""Topics whose messages are built only while somebody listens."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from hri_social_nav.ros.people_node import PeopleNode

_SHARE = 0.25  # Of the time, at most: a crowd's markers must not hold up its grids.


class WatchedTopics:
    """Publishes on each tick after a change."""

    def __init__(self, node: PeopleNode) -> None:
        self._node = node
        self._topics: list[tuple[Any, Callable[[Any], Any]]] = []
        self._changed: float | None = None
        self._due = 0.0

    def add(self, kind: type, topic: str, build: Callable[[Any], Any]) -> None:
        """`build` makes the message from its header."""
        self._topics.append((self._node.create_publisher(kind, topic, 5), build))

    def changed(self, t: float) -> None:
        """There is something new to show, valid at `t`."""
        self._changed = t

    def publish(self) -> None:
        """Show what is new, if it is time."""
        start = time.monotonic()
        if self._changed is None or start < self._due:
            return
        t, self._changed = self._changed, None
        for publisher, build in self._topics:
            if publisher.get_subscription_count():
                publisher.publish(build(self._node.header(t)))
        self._due = start + (time.monotonic() - start) / _SHARE
