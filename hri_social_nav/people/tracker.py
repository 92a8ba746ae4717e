"""Sightings in, frames out: the one tracker behind live topics and recordings."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf, nan

import numpy as np

from hri_social_nav.people.model import Frame, Robot
from hri_social_nav.people.motion import FIRST_NOISE, MAX_SPEED, Motion

TIMEOUT = 1.5
"""How long (s) someone who is out of sight is still predicted."""
GRACE = 0.5
"""For how long (s) of that they count in full."""

# Id, position, yaw (NaN: unknown), velocity (NaN: unknown) and certainty, in the fixed frame.
Sighting = tuple[str, complex, float, complex, float]
UNKNOWN = complex(nan, nan)
# x, y, yaw, vx, vy, certainty, seen.
Row = tuple[float, float, float, float, float, float, float]


class Track:
    """One body: where it was last seen, and how it moved then."""

    __slots__ = ('_reports', 'born', 'certainty', 'motion', 'position', 'seen', 'velocity', 'yaw')

    def __init__(self, t: float, sighting: Sighting, noise: float) -> None:
        self.born = t
        self.motion = Motion(t, sighting[1], noise)
        self._reports = False
        self.update(t, sighting)

    def update(self, t: float, sighting: Sighting) -> None:
        """Take in a sighting. Its velocity is used if it has one, and estimated if not."""
        _, self.position, self.yaw, velocity, self.certainty = sighting
        self.seen = t
        self.motion.update(t, self.position)
        # A field that has only ever held zero was most likely never filled in.
        if abs(velocity) < MAX_SPEED and (velocity or self._reports):
            self.velocity, self._reports = velocity, True
        else:
            self.velocity = self.motion.confident_velocity

    def predict(self, t: float) -> complex:
        """The position at `t`."""
        return self.position + self.velocity * min(t - self.seen, TIMEOUT)

    def as_robot(self, t: float) -> Robot:
        """The state at `t`, if this is the robot's track."""
        position = self.predict(t)
        return Robot(position.real, position.imag, self.yaw, self.velocity.real, self.velocity.imag)

    def move(self, turn: complex, shift: complex) -> None:
        """Follow a correction of the fixed frame: p becomes turn * p + shift."""
        self.position = turn * self.position + shift
        self.velocity *= turn
        self.motion.move(turn, shift)


class Tracker:
    """Follows people by id, fills in velocity, and predicts the unseen until they expire.

    Attributes:
        tracks: By id.
        awaited: For slow sources: a stamp and a period. Whoever was last seen after that
            stamp has not been missed yet, and starts to age one period later.
    """

    def __init__(self, timeout: float = TIMEOUT) -> None:
        self.timeout = timeout
        self.tracks: dict[str, Track] = {}
        self.awaited = (inf, 0.0)
        self._noise = FIRST_NOISE

    def update(self, t: float, sightings: Iterable[Sighting]) -> None:
        """Take in everyone seen at `t`, which must not precede the last call's."""
        tracks = self.tracks
        for sighting in sightings:
            track = tracks.get(sighting[0])
            if track is None:
                tracks[sighting[0]] = Track(t, sighting, self._noise)
            else:
                track.update(t, sighting)
        if tracks:
            # Newcomers start from what the oldest track has learned, if the sensor is a poor one.
            noise = next(iter(tracks.values())).motion.noise
            self._noise = noise if noise > 3.0 * FIRST_NOISE else FIRST_NOISE
        self.expire(t)

    def expire(self, t: float) -> None:
        """Forget those who have been out of sight for too long."""
        oldest = t - self.timeout
        for name in [name for name, track in self.tracks.items() if track.seen < oldest]:
            if self.age(self.tracks[name], t) > self.timeout:
                del self.tracks[name]

    def age(self, track: Track, t: float) -> float:
        """For how long someone has been missing."""
        after, period = self.awaited
        return t - track.seen - (period if track.seen > after else 0.0)

    def present(self, t: float) -> dict[str, Row]:
        """Each present person's state at `t`, by id."""
        rows = {}
        grace = min(GRACE, self.timeout / 2)
        for name, track in self.tracks.items():
            position, velocity, certainty = track.position, track.velocity, track.certainty
            if t > track.seen:
                # What was seen only briefly may have been a false detection, and goes sooner.
                limit = min(self.timeout, 1.5 * grace + 2.0 * (track.seen - track.born))
                age = self.age(track, t)
                if age >= limit:
                    continue
                position = track.predict(t)
                certainty *= min(1.0, (limit - age) / (limit - grace))
            rows[name] = (
                position.real,
                position.imag,
                track.yaw,
                velocity.real,
                velocity.imag,
                certainty,
                track.seen,
            )
        return rows


def make_frame(t: float, rows: dict[str, Row], robot: Robot | None) -> Frame:
    """Pack rows into a frame's arrays."""
    table = np.array(list(rows.values()), dtype=float).reshape(-1, 7)
    return Frame(t, tuple(rows), table[:, :5], table[:, 5], table[:, 6], robot)
