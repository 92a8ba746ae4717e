"""Messages in, frames out, without ROS: rclpy's messages and those of a bag are read alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sized
from itertools import islice
from math import hypot, inf
from typing import Any

from hri_social_nav.limits import MAX_COORDINATE, MAX_PEOPLE
from hri_social_nav.messages.adapters import ADAPTERS, ID_LIST, Adapter, short_name
from hri_social_nav.messages.adapters.ros4hri import DETAILS, Roster
from hri_social_nav.messages.detection import THE_ROBOT, Detection, Reading, seconds, xyz
from hri_social_nav.messages.health import TopicHealth
from hri_social_nav.messages.inbox import Batch
from hri_social_nav.messages.robot import RobotLocator
from hri_social_nav.messages.settings import FeedSettings
from hri_social_nav.messages.source import Source
from hri_social_nav.people.fusion import Fusion
from hri_social_nav.people.model import ROBOT_ID, Frame
from hri_social_nav.people.tracker import make_frame
from hri_social_nav.people.transforms import MissingTransform, TransformBuffer

__all__ = ['FeedSettings', 'MissingTransform', 'PeopleFeed', 'TopicHealth']

# A clock that steps back further than this (s) has been reset.
CLOCK_JUMP = 1.0


class PeopleFeed:
    """Turns any number of tracker topics into one stream of frames in the fixed frame.

    Attributes:
        transforms: The TF tree.
        health: What became of the messages, by topic.
        invalid_transforms: How many transforms were ignored as unnamed, zero or not finite.
    """

    def __init__(self, settings: FeedSettings) -> None:
        self.settings = settings
        self.transforms = TransformBuffer()
        self.health: dict[str, TopicHealth] = {}
        self.invalid_transforms = 0
        self._rosters: dict[str, Roster] = {}
        self.reset()

    def reset(self) -> None:
        """Start again after the clock jumped back, keeping only what is sent once."""
        self.transforms.clear()
        self._locator = RobotLocator(self.transforms, self.settings)
        self._sources = {topic: self._new_source(topic) for topic in self.health}
        self._fusion = Fusion()
        self._now = self._last_frame = -inf
        for roster in self._rosters.values():
            roster.rewind()

    @property
    def waiting(self) -> bool:
        """Whether new TF may make a frame ready: a message waits for it, or people come by TF."""
        return bool(self._rosters) or any(each.inbox.waiting for each in self._sources.values())

    @property
    def missing_robot(self) -> str:
        """Why the latest frame had no robot; empty if it had one."""
        return self._locator.missing

    def detail_topics(self) -> dict[str, str]:
        """Further topics, with their types, that `add_message` can use at present (ROS4HRI)."""
        return {t: kind for r in self._rosters.values() for t, kind in r.detail_topics().items()}

    def add_transforms(self, message: Any, static: bool) -> None:
        """Take a TFMessage."""
        for stamped in message.transforms:
            header, pose = stamped.header, stamped.transform
            self.invalid_transforms += not self.transforms.add(
                header.frame_id,
                stamped.child_frame_id,
                seconds(header.stamp),
                xyz(pose.translation),
                (*xyz(pose.rotation), pose.rotation.w),
                static,
            )

    def add_message(self, topic: str, type_name: str, message: Any, now: float) -> None:
        """Take a tracker's message. What is wrong with it goes into `health`; nothing is raised."""
        self._tick(now)
        kind = short_name(type_name)
        if short_name(DETAILS.get(topic.rpartition('/')[2], '?')) == kind:
            for roster in self._rosters.values():
                roster.add_detail(topic, message)
            return
        if topic not in self.health:
            self.health[topic] = TopicHealth(type_name)
            self._sources[topic] = self._new_source(topic)
        health = self.health[topic]
        health.type_name, health.last_arrival = type_name, now
        health.received += 1
        try:
            if kind == ID_LIST:
                self._add_list(topic, message, now)
            elif kind in ADAPTERS:
                self._add_entries(topic, ADAPTERS[kind], message, now)
            else:
                health.reject(f'unsupported type {type_name}')
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            health.reject(f'unexpected message layout: {error}')

    def frames(self, now: float) -> list[Frame]:
        """The frames that have become ready, in order of time. Silence gives none."""
        self._tick(now)
        for topic in self._rosters:
            self._poll(topic, now)
        return list(self._ready(now))

    def _ready(self, now: float) -> Iterator[Frame]:
        sources = self._sources
        busy = [source for source in sources.values() if source.inbox.waiting]
        while busy:
            source = min(busy, key=lambda source: source.inbox.waiting[0].t)
            step = source.advance(now)
            if step is None or not source.inbox.waiting:
                busy.remove(source)
            # What a slower tracker says about the past shows in the next frame.
            if step is not None and step[0] > self._last_frame:
                t, robot = step
                self._last_frame = t
                views = {topic: each.present(t) for topic, each in sources.items()}
                rows = self._fusion.merge(t, views) if len(views) > 1 else views.popitem()[1]
                yield make_frame(t, dict(islice(rows.items(), MAX_PEOPLE)), robot)

    def _tick(self, now: float) -> None:
        if now < self._now - CLOCK_JUMP:
            self.reset()
        self._now = now

    def _new_source(self, topic: str) -> Source:
        return Source(self.settings, self.transforms, self._locator, self.health[topic])

    def _add_entries(self, topic: str, adapter: Adapter, message: Any, now: float) -> None:
        inbox, entries = self._sources[topic].inbox, getattr(message, adapter.entries)
        if self._too_many(topic, entries):
            return
        stamp, frame = seconds(message.header.stamp), message.header.frame_id
        if not stamp and entries and hasattr(entries[0], 'header'):
            stamp = seconds(entries[0].header.stamp)
        t = inbox.admit(stamp, now)
        if t is not None:
            readings = [adapter.read(entry, self.settings) for entry in entries]
            inbox.put(Batch(t, stamp, now, frame, self._usable(topic, readings, frame)))

    def _add_list(self, topic: str, message: Any, now: float) -> None:
        if self._too_many(topic, message.ids):
            return
        self._rosters.setdefault(topic, Roster(topic)).replace(message.ids)
        inbox, stamp = self._sources[topic].inbox, seconds(message.header.stamp)
        if not message.ids and (t := inbox.admit(stamp, now)) is not None:
            inbox.put(Batch(t, stamp, now, '', ()))

    def _poll(self, topic: str, now: float) -> None:
        roster, source = self._rosters[topic], self._sources[topic]
        self.health[topic].unplaced = roster.unplaced(self.transforms)
        if found := roster.poll(self.transforms, now, source.period):
            stamp, detections = found
            self.health[topic].last_arrival = now
            if (t := source.inbox.admit(stamp, now)) is not None:
                source.inbox.put(Batch(t, stamp, now, '', self._usable(topic, detections, '')))

    def _too_many(self, topic: str, entries: Sized) -> bool:
        if len(entries) > MAX_PEOPLE:
            self.health[topic].reject(f'more than {MAX_PEOPLE} entries')
        return len(entries) > MAX_PEOPLE

    def _usable(self, topic: str, readings: Iterable[Reading], frame: str) -> list[Detection]:
        usable, drop = [], self.health[topic].drop
        for reading in readings:
            if isinstance(reading, str):
                drop(reading)
            elif not hypot(*reading.position) < MAX_COORDINATE:
                drop('position not finite')
            elif reading.id == ROBOT_ID:
                drop(THE_ROBOT)
            elif reading.certainty < self.settings.min_certainty:
                drop('below min_certainty')
            elif not (reading.frame or frame):
                drop('no frame_id')
            else:
                usable.append(reading)
        return usable
