"""Look through a bag for what a live node is told by its parameters and its clock."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from hri_social_nav.errors import InputError
from hri_social_nav.files.bags import topics
from hri_social_nav.files.options import BagOptions
from hri_social_nav.messages.adapters import ADAPTERS, ID_LIST, Adapter, short_name
from hri_social_nav.messages.adapters.ros4hri import PREFIXES
from hri_social_nav.messages.feed import FeedSettings, MissingTransform, PeopleFeed
from hri_social_nav.people.transforms import TransformBuffer

if TYPE_CHECKING:
    from hri_social_nav.files.bags.reader import Bag

_ROBOT_FRAMES = ('base_link', 'base_footprint')


@dataclass(frozen=True)
class Plan:
    """How to play a bag.

    Attributes:
        people: The topics of people.
        transforms: The TF topics.
        odometry: The topic that stands in for the robot's TF; empty if none does.
        static: The static transforms, which hold from the start however late they were logged.
        moving_frame: The frame whose transform carries the robot; empty if none does.
        settings: With the fixed frame and the robot's frame that were chosen.
        has_robot: Whether the robot's frame is in the bag at all.
    """

    people: tuple[str, ...]
    transforms: tuple[str, ...]
    odometry: str
    static: tuple[Any, ...]
    moving_frame: str
    settings: FeedSettings
    has_robot: bool


@contextmanager
def standard_layouts() -> Iterator[None]:
    """Explain a transform or an odometry message that lacks one of the standard fields."""
    try:
        yield
    except AttributeError as error:
        raise InputError(
            f'has a damaged message definition: {error}. Copy or record the bag again.'
        ) from error


@standard_layouts()
def make_plan(bag: Bag, options: BagOptions) -> Plan:
    """Choose the topics and frames, or raise an InputError that lists the candidates."""
    people = topics.people_topics(bag.topics, options.topics)
    transforms = topics.tf_topics(bag.topics, people[0], options.tf_topic)
    settings = FeedSettings(**options.parameters)
    if any(short_name(bag.topics[name].type_name) == ID_LIST for name in people):
        # One instant's transforms are stamped one by one; the rate is what keeps them together.
        settings = replace(settings, max_rate=min(settings.max_rate, FeedSettings.max_rate))
    given_robot = options.parameters.get('robot_frame', '').lstrip('/')
    scout = PeopleFeed(settings)
    tree = scout.transforms
    static = tuple(message for *_, message in bag.messages([*filter(is_static, transforms)]))
    for message in static:
        scout.add_transforms(message, static=True)
    for *_, message in bag.messages([name for name in transforms if not is_static(name)]):
        scout.add_transforms(message, static=False)
        if settings.odom_frame in _ancestry(tree, given_robot or settings.robot_frame)[1:]:
            break

    robot, odometry = given_robot or _robot_frame(tree, options.odom_topic), ''
    if options.odom_topic or not _moving_frame(tree, robot):
        odometry = topics.odometry_topic(bag.topics, options.odom_topic)
        for *_, message in islice(bag.messages([odometry]), 1):
            as_tf = odometry_as_transforms(message, robot or settings.robot_frame)
            scout.add_transforms(as_tf, static=False)
            robot = given_robot or as_tf.transforms[0].child_frame_id.lstrip('/')
    if given_robot and robot not in tree.frames():
        known = ', '.join(sorted(tree.frames())[:20]) or 'none'
        raise InputError(f'has no frame {robot!r} for the robot. Its frames: {known}.')

    fixed = options.parameters.get('fixed_frame') or _fixed_frame(bag, people[0], scout, robot)
    settings = replace(settings, fixed_frame=fixed, robot_frame=robot or settings.robot_frame)
    moving = _moving_frame(tree, robot)
    return Plan(people, tuple(transforms), odometry, static, moving, settings, bool(robot))


def is_static(topic: str) -> bool:
    """Whether a TF topic is the static one."""
    return topic.endswith('_static')


def odometry_as_transforms(odometry: Any, robot_frame: str) -> Any:
    """The TFMessage that goes with an Odometry message."""
    pose = odometry.pose.pose
    stamped = SimpleNamespace(
        header=odometry.header,
        child_frame_id=odometry.child_frame_id or robot_frame,
        transform=SimpleNamespace(translation=pose.position, rotation=pose.orientation),
    )
    return SimpleNamespace(transforms=[stamped])


def _ancestry(tree: TransformBuffer, frame: str) -> list[str]:
    try:
        return tree.ancestry(frame)
    except MissingTransform as error:
        raise InputError(f'{error}. Mend the publishers and record again.') from None


def _leaf(frame: str) -> str:
    return frame.rpartition('/')[2]


def _moving_frame(tree: TransformBuffer, robot: str) -> str:
    below_root = _ancestry(tree, robot)[:-1]
    return tree.carrier(robot) if below_root and tree.carrier(robot) in below_root else ''


def _robot_frame(tree: TransformBuffer, odometry: str) -> str:
    for usual in _ROBOT_FRAMES:
        found = sorted(frame for frame in tree.frames() if _leaf(frame) == usual)
        if usual in found:
            return usual
        if len(found) > 1 and not odometry:
            raise InputError(f'has several robots: {", ".join(found)}. Choose with --robot-frame.')
        if found:
            return found[0]
    return ''


def _fixed_frame(bag: Bag, topic: str, scout: PeopleFeed, robot: str) -> str:
    """The odometry frame, as on a robot, or else the root of the tree."""
    people = '' if robot else _people_frame(bag, topic, scout)
    chain = _ancestry(scout.transforms, robot or people)
    fixed = next((name for name in chain if _leaf(name) == scout.settings.odom_frame), chain[-1])
    # ROS4HRI hangs faces from the optical frame, whatever its name.
    if 'optical' in fixed or (people.startswith(PREFIXES['faces']) and len(chain) == 2):
        raise InputError(
            f'has {topic} only in the camera frame {fixed!r}, and no transform from there to a '
            f'level frame. Record /tf_static too, or, if its z is up, give --fixed-frame {fixed}.'
        )
    return fixed or scout.settings.fixed_frame


def _people_frame(bag: Bag, topic: str, scout: PeopleFeed) -> str:
    """The frame of the first person; empty if nobody has one."""
    adapter = ADAPTERS.get(short_name(bag.topics[topic].type_name))
    for *_, message in bag.messages([topic]):
        # The feed will say what is wrong with such a layout.
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            if frame := next(filter(None, _frames_of(message, adapter, scout)), ''):
                return frame
    return ''


def _frames_of(message: Any, adapter: Adapter | None, scout: PeopleFeed) -> Iterator[str]:
    if adapter is None:
        frames = (prefix + name for name in message.ids for prefix in PREFIXES.values())
        yield from filter(scout.transforms.stamps, frames)
        return
    for entry in getattr(message, adapter.entries):
        reading = adapter.read(entry, scout.settings)
        if not isinstance(reading, str):
            yield reading.frame or message.header.frame_id
