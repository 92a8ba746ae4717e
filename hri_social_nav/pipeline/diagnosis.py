"""The state of each stage from messages to people, in words that say how to mend it."""

from __future__ import annotations

from collections import Counter

from hri_social_nav.messages.feed import PeopleFeed, TopicHealth
from hri_social_nav.pipeline.message_parts import ERROR, OK, WARN, Status
from hri_social_nav.pipeline.settings import SILENCE


def _tally(reasons: Counter[str]) -> str:
    return ', '.join(f'{reason} ({count})' for reason, count in reasons.most_common(3))


def _messages(topic: str, health: TopicHealth, now: float) -> Status:
    age = now - health.last_arrival
    values = {
        'type': health.type_name,
        'received': health.received,
        'seconds since last': f'{age:.1f}',
        'skipped for rate': health.thinned,
        **{f'rejected: {reason}': count for reason, count in health.rejected.items()},
    }
    level, words = OK, f'{health.received} received.'
    if age > SILENCE:
        level, words = ERROR, f'Silent for {age:.0f} s, so nobody is avoided. Check the tracker.'
    elif 2 * health.rejected.total() > health.received:
        level, words = WARN, f'Most messages were rejected: {_tally(health.rejected)}.'
    return Status(f'messages on {topic}', level, words, values)


def _people(topic: str, health: TopicHealth) -> Status:
    values = {
        'in last message': health.people,
        'kept': health.kept,
        **{f'dropped: {reason}': count for reason, count in health.dropped.items()},
    }
    level, words = OK, f'{health.people} in the last message.'
    if health.dropped and not health.kept:
        level = WARN
        words = (
            f'Every detection was dropped: {_tally(health.dropped)}. If those were people, check '
            'person_classes, min_certainty and the frame_id.'
        )
    return Status(f'people on {topic}', level, words, values)


def _transform(topic: str, health: TopicHealth) -> Status:
    level = ERROR if health.unconnected else WARN if health.unplaced else OK
    return Status(f'transform for {topic}', level, health.missing_transform or 'None is missing.')


def _skew(topic: str, health: TopicHealth) -> Status:
    name, skew = f'clock of {topic}', health.clock_skew
    if skew is None:
        return Status(name, OK, 'No stamps, so arrival time is used.')
    words = f'Stamps are {abs(skew):.2f} s {"behind" if skew >= 0 else "ahead of"} this clock.'
    if health.off_clock:
        words += ' Arrival time is used. Give every node the same use_sim_time, and sync the hosts.'
    return Status(name, WARN if health.off_clock else OK, words, {'skew': f'{skew:.3f}'})


def diagnose(feed: PeopleFeed, now: float) -> list[Status]:
    """Four rows for each topic that has spoken, and one for the robot's pose."""
    rows = []
    for topic, health in feed.health.items():
        rows += [
            _messages(topic, health, now),
            _people(topic, health),
            _transform(topic, health),
            _skew(topic, health),
        ]
    level, words = OK, 'Found in TF.' if feed.health else 'Not needed yet.'
    if feed.missing_robot:
        level = WARN
        words = f'Unknown, so no encounter is monitored. Check robot_frame. {feed.missing_robot}'
    return [*rows, Status('robot pose', level, words, {'invalid TF': feed.invalid_transforms})]
