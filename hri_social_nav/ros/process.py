"""Running a node as a process that survives bad input and tidies up when told to stop."""

from __future__ import annotations

import gc
import signal
import sys
import threading
import time
from collections.abc import Callable

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from hri_social_nav.errors import InputError
from hri_social_nav.ros.people_node import PeopleNode

_FAREWELL = 0.3  # Seconds for the last messages to leave.


def run(create: Callable[[], PeopleNode]) -> None:
    """Spin the node until SIGINT or SIGTERM."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    # rclpy's handlers would shut DDS down before our cost and limit are withdrawn.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = create()
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    # Collections that walk every imported module would stall a cycle.
    gc.freeze()
    while not stop.is_set():
        try:
            executor.spin_once()
        except Exception as error:
            node.report_failure(error)
    node.close()
    time.sleep(_FAREWELL)
    node.destroy_node()
    rclpy.shutdown()
