"""Where everyone is heading, seen from the robot. Points and vectors are complex numbers.

Each person gets two straight-line fits with fading memory. The quick one shows a side-step within
a few tenths of a second; the steady one resolves a course that misses by centimetres. The steady
one is believed only as far as it lies within the quick one's error, and what is left between them
is a turn, which is expected to go on a little. They use positions only, so a formula means the
same whatever a tracker does to its velocities.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.people.model import Frame

FULL_CLEARANCE = 1.0
"""Wider misses (m) are all the same to a formula."""

_MEMORIES = np.array([[0.3], [2.2]])  # s: quick, steady
_ADAPTATION = np.array([[0.5], [0.0]])  # the quick memory grows with the root of the noise
# Error scales that noise can explain. The steady line is carried on from further back.
_DOUBT, _STEADY_DOUBT, _WALKING_DOUBT = 1.5, 3.0, 2.0
_TURN_GOES_ON = 0.5  # share of it that is still to come
_USUAL_NOISE, _LEAST_NOISE = 0.03, 0.01  # m
_NOISE_MEMORY = 40  # sightings
_USABLE_ERROR = 0.09  # rad of course, from usual noise, below which a young track is judged
_WALKING, _CLOSING = 0.2, 0.25  # m/s
_LONGEST_GUESS = 0.55  # s without a sighting
_JUMP, _JUMP_RATE = 0.5, 3.0  # m, m/s off the prediction: another person has taken the id
_TINY = 1e-12


class View(NamedTuple):
    """One instant, with an entry for each person of the frame. Valid until the next frame.

    Attributes:
        position: In the fixed frame, as tracked.
        offset: From the robot to the person.
        distance: Its length.
        doubt: How far off that may be.
        velocity: Relative to the robot.
        heading: The person's own velocity over the last seconds.
        closing: How fast the distance shrinks.
        miss: Closest distance on the latest course; positive for passing right.
        clearance: As much of the miss as noise cannot explain, up to FULL_CLEARANCE.
        walking: Clearly not standing.
        approaching: Walking towards the robot, and tracked long enough to say where to.
        fresh: Detected since the last frame.
        jumped: Moved as no body can.
    """

    position: Floats
    offset: Floats
    distance: Floats
    doubt: Floats
    velocity: Floats
    heading: Floats
    closing: Floats
    miss: Floats
    clearance: Floats
    walking: Booleans
    approaching: Booleans
    fresh: Booleans
    jumped: Booleans


class Courses:
    """The fits of everyone in the latest frame, a column each."""

    def __init__(self) -> None:
        self._allocate(np.zeros((11, 0)), np.zeros((14, 0), complex))

    def _allocate(self, reals: Floats, vectors: Floats) -> None:
        self._reals, self._vectors = reals, vectors
        # By memory: total weight, mean age, and spread of the sightings' times.
        self._weight, self._age, self._spread = reals[:6].reshape(3, 2, -1)
        self._seen, self._since, self._gap, self._noise, self._count = reals[6:]
        # By track (relative, then the person's own) and memory.
        self._mean, self._trend, self._velocity = vectors[:12].reshape(3, 2, 2, -1)
        self._last, self._pace = vectors[12:]

    def rearrange(self, sources: Integers) -> None:
        """Give each column the state of the column in `sources`; -1 starts afresh."""
        self._allocate(
            *(
                np.pad(each, ((0, 0), (0, 1))).take(sources, 1)
                for each in (self._reals, self._vectors)
            )
        )

    def update(self, frame: Frame, robot: complex, elapsed: float) -> View:
        """Take in a frame that comes `elapsed` seconds after the one before."""
        position = frame.states[:, 0] + 1j * frame.states[:, 1]
        points = np.array([position - robot, position])[:, None]
        fresh = (frame.seen != self._seen) | (self._count == 0)
        self._seen[:] = frame.seen
        self._age += elapsed
        self._since += elapsed
        jumped = self._restart_jumped(points, fresh)
        noise = self._learn_noise(points[0, 0], fresh)
        memories = _MEMORIES * (noise / _USUAL_NOISE) ** _ADAPTATION
        self._fit(points, fresh, np.exp(-elapsed / memories))
        return self._view(position, noise, fresh, jumped)

    @property
    def _variance(self) -> Floats:
        return np.maximum(self._noise + _USUAL_NOISE**2, _LEAST_NOISE**2)

    def _restart_jumped(self, points: Floats, fresh: Booleans) -> Booleans:
        predicted = self._mean[:, 0] + self._velocity[:, 0] * self._age[0]
        surprise = np.maximum(*abs(points[:, 0] - predicted))
        jumped = (surprise > _JUMP + _JUMP_RATE * self._since) & fresh & (self._count > 2)
        if jumped.any():
            self._reals[:6, jumped] = self._reals[7:, jumped] = self._vectors[:, jumped] = 0
        return jumped

    def _learn_noise(self, offset: Floats, fresh: Booleans) -> Floats:
        """Metres of noise, from second differences, clipped so that a swerve counts little."""
        rate = 1 / np.maximum(self._since, 1e-3)
        pace = (offset - self._last) * rate
        gain = 4 * (rate * (rate + self._gap) + self._gap**2)
        sample = np.minimum(abs(pace - self._pace) ** 2 / gain, 4 * self._variance)
        share = (fresh & (self._count > 1)) / np.minimum(self._count + 2, _NOISE_MEMORY)
        self._noise += share * (sample - _USUAL_NOISE**2 - self._noise)
        np.copyto(self._last, offset, where=fresh)
        np.copyto(self._pace, pace, where=fresh)
        np.copyto(self._gap, rate, where=fresh)
        self._since[fresh] = 0
        self._count += fresh
        return np.sqrt(self._variance)

    def _fit(self, points: Floats, fresh: Booleans, fade: Floats) -> None:
        """Weighted least squares of position on time, in Welford's running form."""
        earlier = self._weight * fade
        np.add(earlier, fresh, self._weight)
        share = fresh / np.maximum(self._weight, _TINY)
        lever, surprise = earlier * share * self._age, points - self._mean
        self._spread *= fade
        self._spread += lever * self._age
        self._trend *= fade
        self._trend += lever * surprise
        self._mean += share * surprise
        self._age -= share * self._age
        np.multiply(self._trend, 1 / (self._spread + _TINY), self._velocity)

    def _view(self, position: Floats, noise: Floats, fresh: Booleans, jumped: Booleans) -> View:
        velocity, own = self._velocity[0], self._velocity[1, 0]
        offset = self._mean[0] + velocity * self._age
        distance, speed = abs(offset[0]), abs(velocity) + _TINY
        backwards = offset.conjugate()
        moment = backwards * velocity
        miss = moment.imag / speed
        closing = moment[0].real / -(distance + _TINY)

        looseness = (self._spread + _TINY) ** -0.5
        # The steady line is slow to learn the speed of someone who has just set off.
        swing = looseness / np.maximum(speed, speed[0])
        clearance = _clearance(miss, swing * (distance * noise))

        speed_error = noise * looseness[0]
        walking = abs(own) > _WALKING + _WALKING_DOUBT * speed_error
        approaching = (
            walking
            & ((backwards[0] * own).real < 0)
            & (closing > _CLOSING + speed_error)
            & (self._since < _LONGEST_GUESS)
            & (swing[1] < _USABLE_ERROR / _USUAL_NOISE)
        )
        return View(
            position, offset[0], distance, _DOUBT * noise, velocity[0], self._velocity[1, 1],
            closing, miss[0], clearance, walking, approaching, fresh, jumped,
        )  # fmt: skip


def _clearance(miss: Floats, error: Floats) -> Floats:
    """From the quick and the steady line's miss, and the error scale of each."""
    band = _DOUBT * error[0]
    best = np.minimum(np.maximum(miss[1], miss[0] - band), miss[0] + band)
    side, size = np.sign(best), abs(best)
    # A turn that ends on the robot must earn nothing, so it can at most double the miss.
    size += np.minimum(_TURN_GOES_ON * side * (best - miss[1]), size)
    return side * np.minimum(np.maximum(size - _STEADY_DOUBT * error[1], 0), FULL_CLEARANCE)
