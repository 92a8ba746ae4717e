"""For demo.launch.py: a hall, people who walk about in it, and errands for the robot."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

import numpy as np
import rclpy
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseArray, PoseStamped, PoseWithCovarianceStamped
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetMap
from rclpy.action import ActionClient
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from hri_social_nav.arrays import Floats
from hri_social_nav.demo.player import transform
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.ros.interfaces import LATCHED, make

HALL = Geometry(-8.0, -6.0, 0.1, 120, 160)
ENDS = (-6.0, 6.0)
TALKERS = ((-2.5, 0.9, -math.pi / 2), (-2.5, -0.9, math.pi / 2))
# Centre, half axes and speed of the ovals that people walk.
_OVALS = ((2.5, 0.0, 0.6, 4.5, 0.2), (0.0, 4.3, 6.0, 0.5, 0.16), (0.0, 4.9, 6.0, 0.5, 0.16))


def people_at(t: float) -> Floats:
    """Rows of x, y, yaw: two who talk, one who crosses the robot's way, and a walking pair."""
    x, y, wide, high, rate = np.array(_OVALS).T
    cos, sin = np.cos(rate * t), np.sin(rate * t)
    walkers = [x + wide * cos, y + high * sin, np.arctan2(high * cos, -wide * sin)]
    return np.vstack([TALKERS, np.column_stack(walkers)])


def planar_pose(x: float, y: float, yaw: float) -> Any:
    """A geometry_msgs/Pose. A NaN yaw leaves the identity, which means facing unknown."""
    yaw = 0.0 if math.isnan(yaw) else yaw
    pose = message_parts.pose(make, x, y)
    pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    return pose


class Walkers(Node):
    """Serves the map itself: the loopback simulator dies if it asks map_server too early."""

    def __init__(self) -> None:
        super().__init__('walkers')
        cells = np.pad(np.zeros((HALL.rows - 4, HALL.columns - 4), np.int8), 2, constant_values=100)
        self._map = message_parts.grid(
            make, self._header(), message_parts.grid_info(make, HALL), cells
        )
        self.create_publisher(OccupancyGrid, 'map', LATCHED).publish(self._map)
        self.create_service(GetMap, 'map_server/map', lambda *_: GetMap.Response(map=self._map))
        body = [
            transform(0, 'base_footprint', name, (0, 0, 0)) for name in ('base_link', 'base_scan')
        ]
        self.create_publisher(TFMessage, 'tf_static', LATCHED).publish(
            TFMessage(transforms=[each.transforms[0] for each in body])
        )
        self._people = self.create_publisher(PoseArray, 'people', 10)
        self._start = self.create_publisher(PoseWithCovarianceStamped, 'initialpose', 1)
        self._navigator = ActionClient(self, NavigateToPose, 'navigate_to_pose')
        self._placed = self._busy = False
        self._errands = 0
        self.create_subscription(LaserScan, 'scan', self._note_placed, qos_profile_sensor_data)
        self._patrol = self.create_timer(1.0, self._next_errand)
        self.create_timer(0.1, self._walk)
        # A goal from RViz takes over.
        self.create_subscription(PoseStamped, 'goal_pose', lambda _: self._patrol.cancel(), 1)

    def _header(self) -> Any:
        return message_parts.header(make, self.get_clock().now().nanoseconds / 1e9, 'map')

    def _walk(self) -> None:
        people = people_at(self.get_clock().now().nanoseconds / 1e9).tolist()
        self._people.publish(
            PoseArray(header=self._header(), poses=[planar_pose(*p) for p in people])
        )

    def _note_placed(self, _: LaserScan) -> None:
        self._placed = True

    def _next_errand(self) -> None:
        if not self._placed:
            start = PoseWithCovarianceStamped(header=self._header())
            start.pose.pose = planar_pose(ENDS[0], 0, 0)
            self._start.publish(start)
        elif not self._busy and self._navigator.server_is_ready():
            self._busy = True
            back = self._errands % 2
            place = PoseStamped(
                header=self._header(), pose=planar_pose(ENDS[not back], 0, math.pi * back)
            )
            sent = self._navigator.send_goal_async(NavigateToPose.Goal(pose=place))
            sent.add_done_callback(self._follow)

    def _follow(self, sent: Any) -> None:
        self._busy = sent.result().accepted
        if self._busy:
            sent.result().get_result_async().add_done_callback(self._finish)

    def _finish(self, done: Any) -> None:
        self._busy = False
        if done.result().status == GoalStatus.STATUS_SUCCEEDED:
            self._errands += 1
            self.get_logger().info(f'Crossed the hall: {self._errands}.')


def main() -> None:
    """Run the node."""
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Walkers())


if __name__ == '__main__':
    main()
