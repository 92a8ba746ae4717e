"""When encounters start and end, and the samples in between. Monitoring and learning share it."""

from __future__ import annotations

from cmath import phase
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from math import degrees, inf
from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.encounters.courses import FULL_CLEARANCE, Courses, View
from hri_social_nav.encounters.signals import Approach, Signal
from hri_social_nav.people.model import Frame

_PARTED = 0.25  # m beyond their closest distance
_PATIENCE = 2.0  # s without coming closer, or without the robot's pose
_DRIVING, _NEARING = 0.1, 0.1  # m/s
_FURTHEST_LOOK_AHEAD = 0.5  # s
_TRAIL_SPACING, _TRAIL_LENGTH = 0.1, 500  # m, points

_STATE = np.dtype(
    [
        ('running', bool),
        ('start_t', float),
        ('closest', float),
        ('closest_t', float),
        ('walked', bool),  # the person was walking when the two were closest
        ('steps', int),
        ('point', complex),  # in the signal's plane; an approach has x only
        ('pace', complex),
        ('sampled_t', float),
        ('lateral', float),
        # Points of the signal's plane lie at origin + turn * point in the fixed frame.
        ('origin', complex),
        ('turn', complex),
        ('marked', complex),
    ],
    align=True,
)
_FRESH = np.zeros((), _STATE)
_FRESH['running'], _FRESH['closest'], _FRESH['sampled_t'], _FRESH['marked'] = True, inf, -inf, inf


class Ending(Enum):
    """Why an encounter is over."""

    PASSED = 'passed'
    STOPPED = 'stopped'  # the person did not walk into the closest approach
    LOST = 'lost'


@dataclass(eq=False)
class Meeting:
    """One person's encounter with the robot, before any formula judges it.

    Attributes:
        angle: Of approach, in degrees from head-on; None while the robot has not moved.
        trail: The person's positions so far, as x + iy.
        closest: The least distance, once it has ended.
    """

    person: str
    number: int
    start_t: float
    angle: float | None
    trail: list[complex] = field(default_factory=list)
    ending: Ending | None = None
    closest: float = inf


class Progress(NamedTuple):
    """What one frame adds, with an entry for each meeting.

    Attributes:
        samples: (meetings, channels), the latest of each.
        steps: The length of each signal, whose new steps all take the latest sample.
        due: The length that it may reach before the next frame.
        lateral: Metres to the right of the robot, for telling the branches apart.
        origin: With `turn`, places the signal's plane in the fixed frame.
    """

    meetings: list[Meeting]
    samples: Floats
    steps: Integers
    due: Integers
    lateral: Floats
    origin: Floats
    turn: Floats


class MeetingFinder:
    """Follows everyone who walks towards the robot, for signals of up to `length` steps."""

    def __init__(self, signal: Signal, length: int) -> None:
        self._signal, self._length = signal, length
        self._courses = Courses()
        self._ids: tuple[str, ...] = ()
        self._states = np.zeros(0, _STATE)
        self._meetings: dict[str, Meeting] = {}
        self._numbers = count(1)
        self._t, self._period, self._driving = -inf, 0.0, 0j

    def update(self, frame: Frame) -> list[Progress]:
        """The meetings that were cut short before this frame, then the others."""
        found = []
        if self._t > -inf and not 0 <= frame.t - self._t <= _PATIENCE:
            found += self.finish()
        if frame.ids != self._ids:
            found += self._rearrange(frame.ids)
        if frame.robot is not None and frame.ids:
            elapsed = frame.t - self._t if self._t > -inf else 0.0
            self._t = frame.t
            self._period = min(max(elapsed, 0.9 * self._period), _FURTHEST_LOOK_AHEAD)
            robot = complex(frame.robot.x, frame.robot.y)
            self._driving = complex(frame.robot.vx, frame.robot.vy)
            view = self._courses.update(frame, robot, elapsed)
            self._start(view)
            if self._meetings:
                found.append(self._advance(view, robot))
        elif self._meetings:
            found.append(self._report(np.flatnonzero(self._states['running'])))
        return found

    def finish(self) -> list[Progress]:
        """Cut every meeting short and forget everyone."""
        self._t = -inf
        return self._rearrange(())

    def _rearrange(self, ids: tuple[str, ...]) -> list[Progress]:
        columns = {person: column for column, person in enumerate(self._ids)}
        sources = np.array([columns.pop(person, -1) for person in ids], int)
        gone = np.array([columns[person] for person in self._meetings if person in columns], int)
        found = [self._report(gone)] if len(gone) else []
        for column in gone:
            self._end(column, Ending.LOST)
        self._ids = ids
        self._states = np.concatenate([self._states, np.zeros(1, _STATE)])[sources]
        self._courses.rearrange(sources)
        return found

    def _start(self, view: View) -> None:
        near = view.distance <= self._signal.start_distance
        starting = view.approaching & view.fresh & near & ~self._states['running']
        for column in starting.nonzero()[0].tolist():
            person, angle = self._ids[column], self._angle(view, column)
            self._meetings[person] = Meeting(person, next(self._numbers), self._t, angle)
            self._states[column] = _FRESH
            state = self._states[column]
            state['start_t'] = state['closest_t'] = self._t
            state['origin'] = view.position[column]
            state['turn'] = 1j * view.offset[column] / view.distance[column]

    def _advance(self, view: View, robot: complex) -> Progress:
        states = self._states
        running = states['running']
        sighted = running & view.fresh & ~view.jumped
        closer = running & ~view.jumped & (view.distance < states['closest'])
        np.copyto(states['closest_t'], self._t, where=closer & (view.closing > _NEARING))
        np.copyto(states['closest'], view.distance, where=closer)
        np.copyto(states['walked'], view.walking, where=closer)
        over = sighted & (
            (view.distance > states['closest'] + _PARTED)
            | (states['closest_t'] < self._t - _PATIENCE)
        )
        now, soon = self._signal.progress(view, self._t - states['start_t'], self._period)
        if isinstance(self._signal, Approach):
            self._sample_approach(view, robot, sighted & view.approaching, now, over)
        else:
            self._sample_walk(view.position, sighted, now)
            over &= states['steps'] >= self._length
        self._note_details(view, sighted)

        due = np.minimum(soon + 1, self._length) * view.approaching
        progress = self._report(running.nonzero()[0], due)
        for column in (over | running & view.jumped).nonzero()[0]:
            ending = Ending.PASSED if states['walked'][column] else Ending.STOPPED
            self._end(column, ending if over[column] else Ending.LOST)
        return progress

    def _sample_approach(
        self, view: View, robot: complex, taken: Booleans, now: Floats, over: Booleans
    ) -> None:
        states = self._states
        self._step(taken, now)
        np.copyto(states['point'], view.clearance, where=taken)
        np.copyto(states['lateral'], view.miss, where=taken)
        states['origin'] = robot
        np.divide(-1j * view.velocity, abs(view.velocity), states['turn'], where=taken)
        if over.any():
            # Nothing is left to predict: the remaining steps take the distance really kept.
            kept = np.minimum(states['closest'][over], FULL_CLEARANCE)
            states['point'][over] = np.copysign(kept, states['lateral'][over])
            states['steps'][over] = self._length

    def _sample_walk(self, position: Floats, taken: Booleans, now: Floats) -> None:
        states = self._states
        taken = taken & (now >= states['steps'])
        self._step(taken, now)
        point = (position - states['origin']) * states['turn'].conjugate()
        since = np.maximum(self._t - states['sampled_t'], 1e-3)
        np.copyto(states['pace'], (point - states['point']) * (1 / since), where=taken)
        np.copyto(states['point'], point, where=taken)
        np.copyto(states['lateral'], point.real, where=taken)
        states['sampled_t'][taken] = self._t

    def _step(self, taken: Booleans, now: Floats) -> None:
        steps = self._states['steps']
        reached = np.minimum(np.maximum(now + 1, steps), self._length)
        np.copyto(steps, reached, 'unsafe', taken)

    def _note_details(self, view: View, sighted: Booleans) -> None:
        """Lengthen the trails, and settle the angle once a parked robot drives off."""
        position = view.position
        moved = (sighted & (abs(position - self._states['marked']) > _TRAIL_SPACING)).nonzero()[0]
        self._states['marked'][moved] = points = position[moved]
        for column, point in zip(moved.tolist(), points.tolist(), strict=True):
            meeting = self._meetings[self._ids[column]]
            if len(meeting.trail) < _TRAIL_LENGTH:
                meeting.trail.append(point)
            if meeting.angle is None:
                meeting.angle = self._angle(view, column)

    def _angle(self, view: View, column: int) -> float | None:
        if abs(self._driving) > _DRIVING:
            return abs(degrees(phase(-view.heading[column] / self._driving)))
        return None

    def _report(self, columns: Integers, due: Floats | None = None) -> Progress:
        states = self._states.take(columns)
        steps, motion = states['steps'], np.array([states['point'], states['pace']]).T.copy()
        return Progress(
            [self._meetings[self._ids[column]] for column in columns.tolist()],
            motion.view(float)[:, : len(self._signal.channels)],
            steps,
            steps if due is None else np.maximum(steps, due.take(columns).astype(int)),
            states['lateral'],
            states['origin'],
            states['turn'],
        )

    def _end(self, column: int, ending: Ending) -> None:
        meeting = self._meetings.pop(self._ids[column])
        meeting.ending, meeting.closest = ending, float(self._states['closest'][column])
        self._states['running'][column] = False
