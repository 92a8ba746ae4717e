"""The two ways in which tracks become the signal that a formula reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from hri_social_nav import limits
from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.courses import FULL_CLEARANCE, View
from hri_social_nav.errors import InputError
from hri_social_nav.people.model import Scene
from hri_social_nav.stl.formula import Eventually

_ROUNDING = 0.01  # of a step: stamps are rarely exact
_FORESIGHT = 1 / 3  # of the distance left: from further off, a course says too little


@dataclass(frozen=True)
class _Signal:
    sample_period: float
    start_distance: float
    channels: tuple[str, ...]

    layouts: ClassVar[tuple[tuple[str, ...], ...]]

    def __post_init__(self) -> None:
        for name in ('sample_period', 'start_distance'):
            if not 0.001 <= getattr(self, name) <= 1000:
                raise InputError(f'"{name}" is {getattr(self, name):g}. Give 0.001 to 1000.')
        if self.channels not in self.layouts:
            choices = ' or '.join(f'[{", ".join(each)}]' for each in self.layouts)
            raise InputError(f'"channels" must be {choices}.')


@dataclass(frozen=True)
class Approach(_Signal):
    """The clearance that a person is heading for, sampled by distance instead of time.

    Step k comes when the two are first `start_distance - k * sample_period` metres apart.
    """

    kind: ClassVar = 'approach'
    layouts: ClassVar = (('clearance',),)

    sample_period: float = 0.1
    start_distance: float = 4.0
    channels: tuple[str, ...] = layouts[0]

    def distance_at(self, step: float) -> float:
        """Metres between the two at a step."""
        return self.start_distance - step * self.sample_period

    def step_at(self, distance: float) -> int:
        """The step nearest to a distance."""
        return round((self.start_distance - distance) / self.sample_period)

    def progress(self, view: View, age: Floats, ahead: float) -> tuple[Floats, Floats]:
        """The step that each person is at, now and in `ahead` seconds."""
        now = (self.start_distance - view.distance) / self.sample_period
        nearer = np.minimum(view.closing * ahead + view.doubt, _FORESIGHT * view.distance)
        return now, now + nearer / self.sample_period

    def window(self, clause: Eventually) -> str:
        """A clause's interval in words."""
        return f'{_interval(self.distance_at(clause.start), self.distance_at(clause.end))} m apart'

    def region(self, clause: Eventually) -> str:
        """A clause's predicate in words."""
        low, high = extent(clause)[0]
        if high >= FULL_CLEARANCE and low <= -FULL_CLEARANCE:
            return 'any clearance'
        if high >= FULL_CLEARANCE:
            return f'clearance of {low:+.2f} m or more'
        if low <= -FULL_CLEARANCE:
            return f'clearance of {high:+.2f} m or less'
        return f'clearance from {low:+.2f} to {high:+.2f} m'

    def outline(self, clause: Eventually) -> Floats:
        """Where a clause holds, as x + iy: the robot at 0, the person walking up the y axis."""
        low, high = extent(clause)[0]
        arcs = []
        for step in (clause.start - 0.5, clause.end + 0.5):
            radius = max(self.distance_at(step), 0.01)
            edges = [
                np.sign(x) if abs(x) >= min(FULL_CLEARANCE, radius) else x / radius
                for x in (low, high)
            ]
            first, last = np.arcsin(edges)
            arcs.append(-1j * radius * np.exp(1j * np.linspace(first, last, 16)))
        return np.concatenate([arcs[0], arcs[1][::-1], arcs[0][:1]])


@dataclass(frozen=True)
class Walk(_Signal):
    """The paper's signal: position, sampled by time, from where the person sets off.

    The y axis points to where the robot then is, and x to the person's right. A velocity is the
    change since the step before, and 0 at step 0.
    """

    kind: ClassVar = 'walk'
    layouts: ClassVar = (('x', 'y'), ('x', 'y', 'vx', 'vy'))

    sample_period: float = 0.1
    start_distance: float = 8.0
    channels: tuple[str, ...] = layouts[0]

    def progress(self, view: View, age: Floats, ahead: float) -> tuple[Floats, Floats]:
        """The step that each person is at. A position cannot be held, so there is no foresight."""
        now = age / self.sample_period + _ROUNDING
        return now, now

    def window(self, clause: Eventually) -> str:
        """A clause's interval in words."""
        first, last = clause.start * self.sample_period, clause.end * self.sample_period
        return f'{_interval(first, last)} s after the start'

    def region(self, clause: Eventually) -> str:
        """A clause's predicate in words."""
        ranges = zip(self.channels, extent(clause), strict=True)
        spans = (f'{name} {low:.2f} to {high:.2f}' for name, (low, high) in ranges)
        return f'in an ellipse over {", ".join(spans)}'

    def outline(self, clause: Eventually) -> Floats:
        """The ellipse of positions at which a clause can hold, as x + iy."""
        predicate = clause.predicate
        turn = np.linspace(0, 2 * np.pi, 49)
        circle = min(predicate.radius, _WIDEST) * np.array([np.cos(turn), np.sin(turn)])
        x, y = np.linalg.cholesky(np.array(predicate.covariance)[:2, :2]) @ circle
        return x + 1j * y + complex(*predicate.mean[:2])

    def of_tracks(
        self, scenes: Sequence[Scene], length: int = limits.MAX_FORMULA_STEP
    ) -> tuple[list[Floats], Floats]:
        """Up to `length` steps of tracks that are already in this frame, and when each begins."""
        before = np.cumsum([0, *(len(scene.ids) for scene in scenes)])
        track = np.concatenate([scene.who + n for scene, n in zip(scenes, before, strict=False)])
        order = np.argsort(track, kind='stable')
        track, stamps = track[order], np.concatenate([scene.t for scene in scenes])[order]
        points = np.concatenate([scene.states[:, :2] for scene in scenes]).take(order, 0)
        bounds = np.searchsorted(track, np.arange(before[-1] + 1))
        starts = stamps[bounds[:-1]]
        steps = (stamps - starts[track]) / self.sample_period
        spans = steps[bounds[1:] - 1]
        counts = np.minimum(spans + 2 - _ROUNDING, length).astype(int)
        if counts.sum() > limits.MAX_SIGNAL_SAMPLES:
            raise InputError(
                f'the tracks make over {limits.MAX_SIGNAL_SAMPLES:,} samples. Is t in seconds?'
            )
        # Laid end to end, all tracks take one interpolation.
        shifts, firsts = np.cumsum(spans + 1) - spans - 1, np.cumsum(counts) - counts
        wanted = np.minimum(np.arange(counts.sum()) - firsts.repeat(counts), spans.repeat(counts))
        found = np.interp(
            wanted + shifts.repeat(counts), steps + shifts[track], points.view(complex)[:, 0]
        )
        pace = np.diff(found, prepend=0) / self.sample_period
        pace[firsts] = 0
        samples = np.stack([found, pace][: len(self.channels) // 2], 1).view(float)
        ends = (firsts + counts).tolist()
        return [samples[a:b] for a, b in zip(firsts.tolist(), ends, strict=True)], starts


Signal = Approach | Walk

_WIDEST = 40.0  # standard deviations; an epsilon of 0 holds everywhere


def _interval(first: float, last: float) -> str:
    first, last = round(first, 3), round(last, 3)
    return f'at {first:g}' if first == last else f'between {first:g} and {last:g}'


def extent(clause: Eventually) -> Floats:
    """The (channels, 2) least and greatest values at which a clause's predicate can hold."""
    predicate = clause.predicate
    reach = min(predicate.radius, _WIDEST) * np.sqrt(np.diagonal(predicate.covariance))
    return np.array(predicate.mean)[:, None] + np.outer(reach, [-1, 1])
