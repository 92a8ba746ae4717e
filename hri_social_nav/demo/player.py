"""Stands in for a robot: publishes people, TF, a map and simulated time."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.demo.stage import Stage
from hri_social_nav.messages.adapters.trackers import HUNAV_TAGS
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.pipeline.mapping import SAME_FRAME, Pose
from hri_social_nav.ros.interfaces import LATCHED, make

EPOCH = 1000.0
"""Simulated time at the first frame: a clock at 0 has not started."""


def transform(t: float, parent: str, child: str, pose: Pose) -> Any:
    """A TFMessage with one planar transform."""
    x, y, yaw = map(float, np.nan_to_num(pose))
    rigid = make(
        'geometry_msgs/msg/Transform',
        translation=make('geometry_msgs/msg/Vector3', x=x, y=y),
        rotation=make('geometry_msgs/msg/Quaternion', z=math.sin(yaw / 2), w=math.cos(yaw / 2)),
    )
    head = message_parts.header(make, t, parent)
    stamped = make(
        'geometry_msgs/msg/TransformStamped', header=head, child_frame_id=child, transform=rigid
    )
    return make('tf2_msgs/msg/TFMessage', transforms=[stamped])


def people_message(t: float, ids: Iterable[str], states: Floats, frame: str = 'odom') -> Any:
    """people_msgs/People, with a known yaw in position.z as HuNavSim sends it."""
    people = [
        make(
            'people_msgs/msg/Person',
            name=name,
            position=message_parts.point(make, x, y, 0.0 if math.isnan(yaw) else yaw),
            velocity=message_parts.point(make, vx, vy),
            reliability=1.0,
            tagnames=[] if math.isnan(yaw) else sorted(HUNAV_TAGS),
        )
        for name, (x, y, yaw, vx, vy) in zip(ids, states.tolist(), strict=True)
    ]
    head = message_parts.header(make, t, frame)
    return make('people_msgs/msg/People', header=head, people=people)


class Player:
    """The publishers of a robot whose map and odom frames coincide."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.people = stage.publisher('people_msgs/msg/People', 'people')
        self.tf = stage.publisher('tf2_msgs/msg/TFMessage', 'tf')
        self._clock = stage.publisher('rosgraph_msgs/msg/Clock', '/clock')
        self._map = stage.publisher('nav_msgs/msg/OccupancyGrid', 'map', LATCHED)

    def wait_for_nodes(self, count: int) -> None:
        """Until that many nodes listen."""
        self._stage.wait(lambda: self.people.get_subscription_count() >= count, 'the nodes')
        # The reader learns of the match a little after the writer.
        self._stage.spin(0.3)

    def send_map(self, geometry: Geometry, cells: Integers | None = None) -> Any:
        """Latch a map, by default an empty one, and return the message."""
        cells = np.zeros(geometry.whole.shape, np.int8) if cells is None else cells
        head, info = message_parts.header(make, 0.0, 'map'), message_parts.grid_info(make, geometry)
        message = message_parts.grid(make, head, info, cells)
        self._map.publish(message)
        return message

    def send_clock(self, t: float) -> None:
        """Set simulated time."""
        stamp = message_parts.header(make, t, '').stamp
        self._clock.publish(make('rosgraph_msgs/msg/Clock', clock=stamp))

    def send_robot(self, t: float, pose: Pose, odom: Pose = SAME_FRAME) -> None:
        """Place the robot in odom, and odom in the map."""
        self.tf.publish(transform(t, 'map', 'odom', odom))
        self.tf.publish(transform(t, 'odom', 'base_link', pose))

    def play(self, frames: Iterable[Frame], speed: float = 1.0) -> Iterator[tuple[float, Frame]]:
        """Publish frames on simulated time. Yields each with its stamp, just after it is sent."""
        first, start = math.nan, time.monotonic()
        for frame in frames:
            first = frame.t if math.isnan(first) else first
            self._stage.spin(start + (frame.t - first) / speed - time.monotonic())
            t = EPOCH + frame.t - first
            self.send_clock(t)
            if frame.robot:
                self.send_robot(t, frame.robot[:3])
            seen = np.flatnonzero(frame.seen == frame.t)
            self.people.publish(people_message(t, [frame.ids[i] for i in seen], frame.states[seen]))
            yield t, frame
