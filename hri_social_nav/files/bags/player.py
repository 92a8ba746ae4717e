"""Play a bag's messages into a PeopleFeed, as the nodes' subscriptions and timer do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from hri_social_nav.files.bags.clock import BagClock
from hri_social_nav.files.bags.plan import Plan, is_static, odometry_as_transforms, standard_layouts
from hri_social_nav.messages.adapters import ID_LIST, short_name
from hri_social_nav.messages.adapters.ros4hri import DETAILS, PREFIXES
from hri_social_nav.messages.detection import seconds
from hri_social_nav.messages.feed import PeopleFeed
from hri_social_nav.people.model import Frame

if TYPE_CHECKING:
    from hri_social_nav.files.bags.reader import Bag

_TIMER = 0.1


class Player:
    """One pass through a bag.

    Attributes:
        feed: With the health of each topic so far.
        done: The share of the bag that has been played.
        frame_count: Frames so far.
        with_robot: Those that had the robot's pose.
        with_people: Those that had anyone in them.
    """

    def __init__(self, bag: Bag, plan: Plan) -> None:
        self.bag, self.plan = bag, plan
        self.feed = PeopleFeed(plan.settings)
        self.clock = BagClock()
        self.done = 0.0
        self.frame_count = self.with_robot = self.with_people = 0
        self._lists = {
            name for name in plan.people if short_name(bag.topics[name].type_name) == ID_LIST
        }
        self._details: dict[str, Any] = {}

    def frames(self) -> Iterator[Frame]:
        """What a live node would have seen. Time goes back where the recording's clock did."""
        with standard_layouts():
            for frame in self._play():
                self.frame_count += 1
                self.with_robot += frame.robot is not None
                self.with_people += bool(frame.ids)
                yield frame

    def _play(self) -> Iterator[Frame]:
        bag, plan, feed = self.bag, self.plan, self.feed
        for message in plan.static:
            feed.add_transforms(message, static=True)
        topics = {*plan.people, *plan.transforms, plan.odometry}
        if self._lists:
            topics |= {name for name in bag.topics if name.rpartition('/')[2] in DETAILS}
        self._start_clock()
        last = None
        for topic, logged, message in bag.messages(topics):
            if topic == plan.odometry:
                message = odometry_as_transforms(message, plan.settings.robot_frame)
            now = self.clock.tick(logged, *self._stamp(topic, message))
            if last is not None and now - last > _TIMER:
                yield from self._wait(last, now)
            elif last is not None and now < last:
                # The feed must learn of the jump before it gets the new clock's first transform.
                yield from feed.frames(now)
            self._deliver(topic, message, now)
            last, self.done = now, (logged - bag.start) / max(bag.duration, 1e-9)
            yield from feed.frames(now)
        if last is not None:
            yield from self._wait(last, float('inf'))

    def _wait(self, start: float, end: float) -> Iterator[Frame]:
        """Run the timer for as long as a message can be waiting."""
        ticks = int(min(end - start, self.plan.settings.transform_wait + 2 * _TIMER) / _TIMER)
        for tick in range(1, ticks + 1):
            yield from self.feed.frames(start + tick * _TIMER)

    def _deliver(self, topic: str, message: Any, now: float) -> None:
        feed, topics = self.feed, self.bag.topics
        if topic in self.plan.transforms or topic == self.plan.odometry:
            feed.add_transforms(message, is_static(topic))
            return
        feed.add_message(topic, topics[topic].type_name, message, now)
        if topic in self._lists:
            # These are latched: a node gets them once it knows of the person.
            for name in feed.detail_topics().keys() & self._details.keys():
                feed.add_message(name, topics[name].type_name, self._details[name], now)
        elif topic not in self.plan.people:
            self._details[topic] = message

    def _start_clock(self) -> None:
        plan = self.plan
        if plan.moving_frame:
            topics = [plan.odometry] if plan.odometry else [*plan.transforms]
        else:
            topics = [*plan.transforms] if self._lists else [plan.people[0]]
        for topic, logged, message in self.bag.messages(topics):
            if topic == plan.odometry:
                message = odometry_as_transforms(message, plan.settings.robot_frame)
            stamp, leads = self._stamp(topic, message)
            if leads and stamp:
                self.clock.start(logged, stamp)
                return

    def _stamp(self, topic: str, message: Any) -> tuple[float, bool]:
        """A message's stamp, or 0; and whether it leads: the robot's do, or else the people's."""
        plan = self.plan
        if topic in plan.people and hasattr(message, 'header'):
            leads = not plan.moving_frame and not self._lists and topic == plan.people[0]
            return seconds(message.header.stamp), leads
        for each in () if is_static(topic) else getattr(message, 'transforms', ()):
            child = each.child_frame_id.lstrip('/')
            if child == plan.moving_frame:
                return seconds(each.header.stamp), True
            if self._lists and child.startswith(tuple(PREFIXES.values())):
                return seconds(each.header.stamp), not plan.moving_frame
        return 0.0, False
