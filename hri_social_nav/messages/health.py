"""What became of each topic's messages, for diagnostics."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

MAX_REASONS = 32


@dataclass
class TopicHealth:
    """Counts run from the start; the other fields describe the latest message.

    Attributes:
        type_name: The message type.
        received: Messages that arrived.
        last_arrival: When the last one did, or the last pose of a listed person (ROS4HRI).
        thinned: Messages skipped to keep to `max_rate`, which is no fault.
        rejected: Whole messages lost, by reason.
        people: People kept from the latest message that was used.
        kept: People kept, over all messages.
        dropped: Entries that were not kept, by reason.
        unconnected: What TF lacked to place the entries; empty if nothing.
        unplaced: Listed people who have no TF frame (ROS4HRI); empty if none.
        clock_skew: Arrival minus stamp in seconds; None if there was no stamp.
        off_clock: The stamp was too far from the clock, so the arrival time was used.
    """

    type_name: str
    received: int = 0
    last_arrival: float = 0.0
    thinned: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    people: int = 0
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    unconnected: str = ''
    unplaced: str = ''
    clock_skew: float | None = None
    off_clock: bool = False

    @property
    def missing_transform(self) -> str:
        """What TF lacks, in words; empty if nothing."""
        return self.unconnected or self.unplaced

    def reject(self, reason: str) -> None:
        """Count a message that was lost."""
        _count(self.rejected, reason)

    def drop(self, reason: str) -> None:
        """Count an entry that was not kept."""
        _count(self.dropped, reason)


def _count(reasons: Counter[str], reason: str) -> None:
    # Reasons can quote a message, so their number and length need a bound.
    reason = reason[:160]
    reasons[reason if reason in reasons or len(reasons) < MAX_REASONS else 'other'] += 1
