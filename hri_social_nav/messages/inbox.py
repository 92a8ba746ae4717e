"""Give one topic's messages a time, and hold them in order until TF can place them."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from hri_social_nav.messages.detection import Detection
from hri_social_nav.messages.health import TopicHealth

MAX_WAITING = 64
# A stamp further ahead of the clock or behind it than this (s) is on another clock.
MAX_LEAD, MAX_LAG = 0.5, 2.0
# For this long (s) after a good stamp, a very old one is a straggler, not a change of clock.
STRAGGLERS = 1.0


class Batch(NamedTuple):
    """One message's people, not yet transformed.

    Attributes:
        t: Their time on the node's clock.
        stamp: The message's own stamp; 0 if it has none.
        arrival: When it came.
        frame: The frame of those detections that name none.
        detections: The people.
    """

    t: float
    stamp: float
    arrival: float
    frame: str
    detections: Sequence[Detection]


class Inbox:
    """A short queue in which time only runs forward."""

    def __init__(self, health: TopicHealth, period: float) -> None:
        self.waiting: deque[Batch] = deque()
        self._health, self._period = health, period
        self._last = self._last_on_clock = -inf

    def admit(self, stamp: float, now: float) -> float | None:
        """The time to use for a message with this stamp, or None if it is to be skipped."""
        health = self._health
        on_clock = stamp > 0.0 and -MAX_LEAD <= now - stamp <= MAX_LAG
        health.clock_skew = now - stamp if stamp else None
        health.off_clock = bool(stamp) and not on_clock
        straggler = health.off_clock and stamp < now and now - self._last_on_clock < STRAGGLERS
        t = stamp if on_clock else now
        if straggler or t < self._last:
            health.reject('stamp out of order')
            return None
        if t - self._last < self._period:
            health.thinned += 1
            return None
        self._last = t
        if on_clock:
            self._last_on_clock = now
        return t

    def put(self, batch: Batch) -> None:
        """Queue a message. A full queue keeps its oldest, whose TF will come first."""
        if len(self.waiting) >= MAX_WAITING:
            self.waiting.pop()
            self._health.reject('too many messages waiting for TF')
        self.waiting.append(batch)
