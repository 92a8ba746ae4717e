"""What both nodes share: frames in, a steady tick, silence, and diagnostics out."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections import deque
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.message_parts import ERROR, OK, WARN, Status
from hri_social_nav.pipeline.settings import SILENCE
from hri_social_nav.ros.inputs import Inputs
from hri_social_nav.ros.interfaces import make

_TICKS_A_SECOND = 10
_GRACE = 3  # Seconds after the start in which a missing input is not worth a log line.
_LOG_PERIOD = 30.0
_SLOW_CYCLE = 0.1


class PeopleNode(Node, ABC):
    """A node that is given frames of people.

    Attributes:
        silent: Whether the last frame is older than SILENCE, or there has been none.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.inputs = Inputs(self, self._deliver, self._start_afresh, self.report_failure)
        self.silent = True
        self._last_arrival = self._last_t = -math.inf
        self._cycles: deque[float] = deque(maxlen=200)
        self._failure: Status | None = None
        self._logged: dict[str, float] = {}
        self._ticks = 0
        self._diagnostics = self.create_publisher(DiagnosticArray, 'diagnostics', 10)
        # On the steady clock, so that diagnostics go on when simulated time does not.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(1 / _TICKS_A_SECOND, self._tick, clock=steady)

    @abstractmethod
    def on_frames(self, frames: list[Frame]) -> None:
        """Take in one or more new frames, in order."""

    @abstractmethod
    def on_tick(self) -> None:
        """Do what is due ten times a second."""

    @abstractmethod
    def forget(self) -> None:
        """Let go of everyone: the tracker fell silent, or time jumped."""

    @abstractmethod
    def close(self) -> None:
        """Withdraw whatever Nav2 would otherwise keep."""

    @abstractmethod
    def statuses(self) -> list[Status]:
        """Diagnostics for this node's own stages."""

    def on_jump(self) -> None:
        """Time jumped."""
        self.forget()

    def header(self, t: float | None = None, frame: str = '') -> Any:
        """A header, by default for now and in the fixed frame."""
        frame = frame or self.inputs.feed.settings.fixed_frame
        return message_parts.header(make, self.inputs.now if t is None else t, frame)

    def report_failure(self, error: Exception) -> None:
        """Note that a callback failed, in the next diagnostics."""
        words = f'A message or cycle was skipped: {type(error).__name__}: {error}'
        self._failure = Status('failures', ERROR, words[:500])
        self._log(self._failure)

    def _deliver(self, frames: list[Frame], started: float) -> None:
        if frames[0].t < self._last_t:
            self.on_jump()
        self._last_arrival, self._last_t = self.inputs.now, frames[-1].t
        self.silent = False
        self.on_frames(frames)
        self._cycles.append(time.perf_counter() - started)

    def _start_afresh(self) -> None:
        self._last_arrival = self._last_t = -math.inf
        self.silent = True
        self.on_jump()

    def _tick(self) -> None:
        self._ticks += 1
        whole_second = self._ticks % _TICKS_A_SECOND == 1
        # Each part runs even if an earlier one fails: bad input must not keep old cost alive.
        parts = [self.inputs.poll, self._watch_silence, self.on_tick]
        parts.append(lambda: self.inputs.discover(all_topics=whole_second))
        for part in [*parts, self._publish_diagnostics] if whole_second else parts:
            try:
                part()
            except Exception as error:
                self.report_failure(error)

    def _watch_silence(self) -> None:
        if not self.silent and self.inputs.now - self._last_arrival > SILENCE:
            self.silent = True
            self.forget()
            self._publish_diagnostics()

    def _cycle_status(self) -> Status:
        cycles = sorted(self._cycles) or [0.0]
        median = cycles[len(cycles) // 2]
        values = {'median ms': f'{1e3 * median:.2f}', 'longest ms': f'{1e3 * cycles[-1]:.2f}'}
        level, words = OK, f'{1e3 * median:.1f} ms from message to output.'
        if median > _SLOW_CYCLE:
            level, words = WARN, f'{words} Lower max_range, or check that NumPy uses OpenBLAS.'
        return Status('cycle time', level, words, values)

    def _publish_diagnostics(self) -> None:
        rows = [*self.inputs.statuses(), *self.statuses(), self._cycle_status()]
        if self._failure:
            rows.append(self._failure)
            self._failure = None
        if self._ticks > _GRACE * _TICKS_A_SECOND:
            for row in rows:
                self._log(row)
        named = [row._replace(name=f'{self.get_name()}: {row.name}') for row in rows]
        source = self.get_fully_qualified_name()
        self._diagnostics.publish(message_parts.diagnostics(make, self.header(), named, source))

    def _log(self, row: Status) -> None:
        now = time.monotonic()
        if row.level != OK and now - self._logged.get(row.name, -math.inf) > _LOG_PERIOD:
            self._logged[row.name] = now
            # rclpy allows each line of code only one severity.
            if row.level == WARN:
                self.get_logger().warning(f'{row.name}: {row.message}')
            else:
                self.get_logger().error(f'{row.name}: {row.message}')
