"""A robot, its map and a people tracker, simulated in real time around a launched Nav2."""

from __future__ import annotations

import math
import os
import re
import time
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseArray, Twist, TwistStamped
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient
from sensor_msgs.msg import LaserScan

from benchmarks.closed_loop import scenarios
from benchmarks.closed_loop.launcher import Launcher
from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.demo.player import transform
from hri_social_nav.demo.walkers import planar_pose
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.ros.interfaces import LATCHED, make

STEP = 0.05
NOISE = 0.03
NOBODY = scenarios.steady()
_STAMPED = os.environ.get('ROS_DISTRO', 'jazzy') >= 'kilted'


class Drive(NamedTuple):
    """`track` has rows of t, x, y, yaw, speed."""

    reached: bool
    track: Floats


class World(Launcher):
    """The robot obeys `cmd_vel`. Its laser sees no people: only the tracker shows people.

    Attributes:
        people: Who is there, by seconds since `zero`. None is a dead tracker.
        laser_range: What the laser's two beams, at 0 and 1 rad, report.
        longest_step: The longest that the simulation was held up, in seconds.
    """

    def __init__(self, domain: int | None = None, namespace: str = '') -> None:
        super().__init__(domain)
        self.namespace = f'/{namespace}'
        self.prefix = self.namespace.rstrip('/') + '/'
        self.people: scenarios.People | None = NOBODY
        self.zero = self._stepped = self._commanded = time.monotonic()
        self.longest_step = 0.0
        self.random = np.random.default_rng(0)
        self.laser_range = math.inf
        self.speed = 0.0
        self._turn = 0.0
        self._odom, self._robot = (0j, 0.0), (0j, 0.0)
        self._steps = 0
        self._map = self.publisher('nav_msgs/msg/OccupancyGrid', f'{self.prefix}map', LATCHED)
        self._tf = self.publisher('tf2_msgs/msg/TFMessage', f'{self.prefix}tf')
        self._static = self.publisher('tf2_msgs/msg/TFMessage', f'{self.prefix}tf_static', LATCHED)
        self._odometry = self.publisher('nav_msgs/msg/Odometry', f'{self.prefix}odom')
        self._scan = self.publisher('sensor_msgs/msg/LaserScan', f'{self.prefix}scan')
        self._tracker = self.publisher('geometry_msgs/msg/PoseArray', f'{self.prefix}tracked')
        self._static.publish(transform(0, 'base_link', 'base_footprint', (0, 0, 0)))
        kind = TwistStamped if _STAMPED else Twist
        self.node.create_subscription(kind, f'{self.prefix}cmd_vel', self._obey, 1)
        self._navigator = ActionClient(self.node, NavigateToPose, f'{self.prefix}navigate_to_pose')
        self.node.create_timer(STEP, self._step)

    def __exit__(self, *error: object) -> None:
        self._navigator.destroy()
        super().__exit__(*error)

    @property
    def clock(self) -> float:
        """The people's time."""
        return time.monotonic() - self.zero

    @property
    def pose(self) -> tuple[float, float, float]:
        """The robot on the map."""
        place = self._odom[0] + self._robot[0] * np.exp(1j * self._odom[1])
        return place.real, place.imag, self._odom[1] + self._robot[1]

    def wait_for_nav2(self) -> None:
        """Until all its servers are active."""
        active = re.compile(r'lifecycle_manager_navigation\]: .*Managed nodes are active')
        ended = re.compile('Aborting bringup|Caught exception|process has died')
        self.wait(lambda: active.search(self.log) or ended.search(self.log), 'Nav2 to start', 90)
        if not active.search(self.log):
            raise RuntimeError(f'Nav2 did not start:\n{self.log}')
        self.wait(self._navigator.server_is_ready, 'the navigator')

    def show_map(self, cells: Integers, origin: tuple[float, float] = scenarios.ORIGIN) -> None:
        """Publish a map."""
        info = message_parts.grid_info(make, Geometry(*origin, scenarios.RESOLUTION, *cells.shape))
        head = message_parts.header(make, time.time(), 'map')
        self._map.publish(message_parts.grid(make, head, info, cells))

    def place(self, x: float, y: float, yaw: float = 0.0) -> None:
        """Move the robot as a localiser would: odometry does not jump."""
        turn = yaw - self._robot[1]
        self._odom = complex(x, y) - self._robot[0] * np.exp(1j * turn), turn

    def show(self, people: scenarios.People | None, lead: float = 0.0) -> None:
        """Change the people, and let `lead` seconds pass before their time 0."""
        self.people, self.zero = people, time.monotonic() + lead
        self.spin(lead)

    def drive(
        self, x: float, y: float, timeout: float = 60, each_step: Callable[[], object] = tuple
    ) -> Drive:
        """Send a goal, and follow the robot until Nav2 is done with it."""
        goal = NavigateToPose.Goal()
        goal.pose.header.frame_id = 'map'
        goal.pose.pose = planar_pose(x, y, 0.0)
        sent = self._navigator.send_goal_async(goal)
        start, track = time.monotonic(), []
        self.wait(sent.done, 'an answer to the goal')
        if not sent.result().accepted:
            raise RuntimeError(f'Nav2 refused the goal:\n{self.log}')
        result = sent.result().get_result_async()
        while not result.done() and time.monotonic() - start < timeout:
            self.spin(0.1)
            track.append((self._stepped - self.zero, *self.pose, self.speed))
            each_step()
        reached = result.done() and result.result().status == GoalStatus.STATUS_SUCCEEDED
        if not result.done():
            sent.result().cancel_goal_async()
            self.wait(result.done, 'the robot to stop')
        return Drive(reached, np.array(track))

    def _obey(self, command: Any) -> None:
        twist = command.twist if _STAMPED else command
        self.speed, self._turn, self._commanded = twist.linear.x, twist.angular.z, time.monotonic()

    def _step(self) -> None:
        now, stamp = time.monotonic(), time.time()
        step, self._stepped = now - self._stepped, now
        self.longest_step = max(self.longest_step, step)
        if now - self._commanded > 0.5:
            self.speed = self._turn = 0.0
        place, yaw = self._robot
        place += self.speed * step * np.exp(1j * (yaw + self._turn * step / 2))
        self._robot = place, yaw + self._turn * step
        message = transform(stamp, 'odom', 'base_link', (place.real, place.imag, self._robot[1]))
        origin, turn = self._odom
        # A localiser dates its correction ahead, too.
        fix = transform(stamp + 0.3, 'map', 'odom', (origin.real, origin.imag, turn))
        message.transforms.extend(fix.transforms)
        self._tf.publish(message)
        odometry = Odometry(header=message.transforms[0].header, child_frame_id='base_link')
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = self.speed, self._turn
        self._odometry.publish(odometry)
        self._steps += 1
        if self._steps % 2:
            self._sense(stamp, now - self.zero)

    def _sense(self, stamp: float, t: float) -> None:
        scan = LaserScan(range_max=10.0, angle_increment=1.0, angle_max=1.0)
        scan.header = message_parts.header(make, stamp, 'base_link')
        scan.ranges = array('f', [self.laser_range] * 2)
        self._scan.publish(scan)
        if self.people:
            states = self.people(t)[:, :3]
            states = states + self.random.normal(0, NOISE, states.shape) * (1, 1, 3)
            head = message_parts.header(make, stamp, 'map')
            self._tracker.publish(
                PoseArray(header=head, poses=[planar_pose(*row) for row in states])
            )
