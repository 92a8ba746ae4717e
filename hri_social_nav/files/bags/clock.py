"""The time that a live node's clock would have shown while a bag was recorded."""

from __future__ import annotations

from hri_social_nav.messages.inbox import MAX_LAG, MAX_LEAD


class BagClock:
    """The log time; or, if the stamps are on another clock as in a simulation, the stamps' own."""

    def __init__(self) -> None:
        self.follows_stamps = False
        self._stamp = 0.0

    def start(self, logged: float, stamp: float) -> None:
        """Choose the clock by the first stamp of the stream that leads."""
        self.follows_stamps = not -MAX_LEAD <= logged - stamp <= MAX_LAG
        self._stamp = stamp

    def tick(self, logged: float, stamp: float, leads: bool) -> float:
        """The time of a message. Only the stream that `leads` can make it jump."""
        if not self.follows_stamps:
            return logged
        if abs(stamp - self._stamp) <= MAX_LAG:
            self._stamp = max(self._stamp, stamp)
        elif leads and stamp:
            self._stamp = stamp
        return self._stamp
