"""A private ROS graph on loopback, in which our nodes run as processes."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from hri_social_nav.ros.interfaces import message_class

# Valid domain ids that robots seldom use. Each stage takes the next.
_DOMAINS = (215 + (os.getpid() + n) % 18 for n in itertools.count())


class Stage:
    """A context manager with a node of its own, to talk and listen to ours.

    Attributes:
        environment: What a process needs to join this graph.
    """

    def __init__(self, domain: int | None = None) -> None:
        os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] = 'LOCALHOST'
        if os.environ.get('ROS_DISTRO') == 'humble':
            os.environ['ROS_LOCALHOST_ONLY'] = '1'
        domain = domain or next(_DOMAINS)
        self._folder = tempfile.TemporaryDirectory()
        self.environment = {
            **os.environ,
            'ROS_DOMAIN_ID': str(domain),
            'ROS_LOG_DIR': self._folder.name,
        }
        self._context = rclpy.Context()
        rclpy.init(
            args=[],
            context=self._context,
            domain_id=domain,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node = rclpy.create_node('stage', context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._log = Path(self._folder.name, 'nodes.txt')
        self._log.touch()

    def __enter__(self) -> Stage:
        return self

    def __exit__(self, *_: object) -> None:
        # Asked first, since a killed process leaves its shared memory behind.
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()
        self._folder.cleanup()

    @property
    def log(self) -> str:
        """All that the nodes have printed."""
        return self._log.read_text()

    def start(self, name: str, *ros_arguments: str, **parameters: Any) -> subprocess.Popen[bytes]:
        """Start one of our nodes."""
        command = [sys.executable, '-m', f'hri_social_nav.ros.{name}', '--ros-args', *ros_arguments]
        for key, value in parameters.items():
            command += ['-p', f'{key}:={json.dumps(value)}']
        with self._log.open('ab') as log:
            process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        self._processes.append(process)
        return process

    def publisher(self, type_name: str, topic: str, qos: Any = 100) -> Any:
        """A publisher of the stage's node."""
        return self.node.create_publisher(message_class(type_name), topic, qos)

    def listen(
        self, type_name: str, topic: str, take: Callable[[Any], object], qos: Any = 100
    ) -> None:
        """Pass on each message of a topic, while the stage spins."""
        self.node.create_subscription(message_class(type_name), topic, lambda m: take(m), qos)

    def spin(self, seconds: float) -> None:
        """Receive messages for this long."""
        end = time.monotonic() + seconds
        self._executor.spin_once(timeout_sec=0.0)
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)

    def wait(self, condition: Callable[[], object], what: str, timeout: float = 30.0) -> None:
        """Spin until the condition holds."""
        end = time.monotonic() + timeout
        while not condition():
            if time.monotonic() > end:
                raise TimeoutError(f'Waited {timeout} s for {what}. The nodes said:\n{self.log}')
            self.spin(0.05)
