"""Velocity from noisy positions. Points and vectors in the plane are complex numbers."""

from __future__ import annotations

from math import exp, sqrt

MAX_SPEED = 12.0
"""Nobody runs faster, in m/s."""

# Acceleration densities (m²/s³) of the two ways to move, and how often (1/s) each one ends.
STEADY, AGILE = 0.005, 0.6
STEADY_ENDS, AGILE_ENDS = 0.06, 1.5
FIRST_VELOCITY_VARIANCE = 1.0
FIRST_NOISE, LEAST_NOISE = 0.03**2, 0.004**2
# Sightings over which the noise is averaged, and how many it takes to know it roughly.
NOISE_MEMORY, YOUNG = 30, 4
# Sightings further apart than this (s) say nothing about the steps between them.
LONG_GAP = 1.6
LONG_GAP_VARIANCE = 0.1**2
LONGEST_HOLD = 0.55

# Position, velocity, and one axis's covariance: position, cross term, velocity.
Estimate = tuple[complex, complex, float, float, float]


class Motion:
    """Two interacting Kalman filters: a steady one that averages, an agile one that follows.

    The sensor's noise is learned on the way. A step that no body could take moves the
    position and leaves the velocity alone.
    """

    position: complex
    velocity: complex
    variance: float
    _steady: Estimate
    _agile: Estimate
    _pace: complex

    def __init__(self, t: float, position: complex, noise: float = FIRST_NOISE) -> None:
        self.t = self._changed = t
        self._hold, self._repeated = 0.0, False
        self.measured = position
        self.noise = noise
        self._samples = 1
        self._restart(position, 0j)

    @property
    def confident_velocity(self) -> complex:
        """The velocity, faded to zero where noise alone could explain it."""
        square = abs(self.velocity) ** 2
        doubt = min(4.0 * self.variance, 0.16 if self._samples > YOUNG else 1.0)
        return self.velocity * (square**2 / (square**2 + doubt**2))

    def spread(self, t: float) -> float:
        """How far from the prediction for `t` a sighting may lie: one standard deviation."""
        dt = t - self.t
        return sqrt(2.0 * self.noise + dt * dt * (self.variance + 0.1 * dt))

    def update(self, t: float, position: complex) -> None:
        """Take in a sighting, later than the last one."""
        dt = t - self.t
        if dt < 1e-4 or self._is_repeat(t, position):
            return
        pace = (position - self.measured) / dt
        surprise = position - self.position - self.velocity * dt
        if dt > LONG_GAP:
            self._restart(position, pace if abs(pace) < MAX_SPEED / 4 else 0j)
            self.variance = LONG_GAP_VARIANCE
        elif abs(surprise) > 4.0 * self.spread(t) + 1.5 * dt:
            self._leap(position, pace, surprise)
            self._learn_noise(pace, dt)
        else:
            self._jump = 0j
            self._learn_noise(pace, dt)
            self._filter(position, dt)
        self.t, self.measured = t, position

    def move(self, turn: complex, shift: complex) -> None:
        """Carry the whole estimate along with its frame: p becomes turn * p + shift."""
        self.measured = turn * self.measured + shift
        self.position = turn * self.position + shift
        self.velocity *= turn
        self._pace *= turn
        self._steady, self._agile = (
            (turn * p + shift, turn * v, pp, pv, vv)
            for p, v, pp, pv, vv in (self._steady, self._agile)
        )

    def _is_repeat(self, t: float, position: complex) -> bool:
        """Whether a source that publishes faster than it measures has sent an old position."""
        held = t - self._changed
        if position == self.measured:
            self._repeated = True
            return held < 1.2 * self._hold
        self._hold = held if self._repeated and held < LONGEST_HOLD else 0.0
        self._changed, self._repeated = t, False
        return False

    def _restart(self, position: complex, velocity: complex) -> None:
        self.position, self.velocity, self.variance = position, velocity, FIRST_VELOCITY_VARIANCE
        self._steady = (position, velocity, self.noise, 0.0, self.variance)
        self._agile = self._steady
        self._agility = 0.1
        self._jump = self._pace = 0j
        self._gap = 0.0

    def _leap(self, position: complex, pace: complex, surprise: complex) -> None:
        # The same surprise twice is no jump: the velocity was wrong.
        if abs(surprise - self._jump) < 0.4 * abs(surprise) and abs(pace) < MAX_SPEED:
            self._restart(position, pace)
        else:
            self.move(1.0, position - self.position)
            self._jump = surprise

    def _learn_noise(self, pace: complex, dt: float) -> None:
        """Average the squared second differences, clipped so that a swerve counts little."""
        gap = self._gap
        if gap:
            gain = 1.0 / dt**2 + (1.0 / dt + 1.0 / gap) ** 2 + 1.0 / gap**2
            sample = abs(pace - self._pace) ** 2 / (2.0 * gain)
            if self._samples < NOISE_MEMORY:
                self._samples += 1
            change = min(sample, self.noise * (6.0 if self._samples > YOUNG else 25.0)) - self.noise
            self.noise = max(self.noise + change / self._samples, LEAST_NOISE)
        self._pace, self._gap = pace, dt

    def _filter(self, position: complex, dt: float) -> None:
        starts = (1.0 - self._agility) * (1.0 - exp(-STEADY_ENDS * dt))
        ends = self._agility * (1.0 - exp(-AGILE_ENDS * dt))
        prior = self._agility + starts - ends
        steady = _blend(self._steady, self._agile, ends / (1.0 - prior))
        agile = _blend(self._agile, self._steady, starts / prior)
        self._steady, steady_fit = _correct(steady, position, dt, STEADY, self.noise)
        self._agile, agile_fit = _correct(agile, position, dt, AGILE, self.noise)
        self._agility = prior * agile_fit / (prior * agile_fit + (1.0 - prior) * steady_fit)
        self.position, self.velocity, _, _, self.variance = _blend(
            self._steady, self._agile, self._agility
        )


def _blend(own: Estimate, other: Estimate, share: float) -> Estimate:
    """One Gaussian with the moments of a mixture of two."""
    p, v, pp, pv, vv = own
    dp, dv = other[0] - p, other[1] - v
    apart = 0.5 * (1.0 - share)
    return (
        p + share * dp,
        v + share * dv,
        pp + share * (other[2] - pp + apart * (dp * dp.conjugate()).real),
        pv + share * (other[3] - pv + apart * (dp * dv.conjugate()).real),
        vv + share * (other[4] - vv + apart * (dv * dv.conjugate()).real),
    )


def _correct(
    estimate: Estimate, position: complex, dt: float, density: float, noise: float
) -> tuple[Estimate, float]:
    """One Kalman step at constant velocity, and the sighting's likelihood."""
    p, v, pp, pv, vv = estimate
    kick = density * dt
    pp += dt * (2.0 * pv + dt * (vv + kick / 3.0))
    pv += dt * (vv + kick / 2.0)
    total = pp + noise
    miss = position - p - v * dt
    kept, gain = noise / total, pv / total
    fit = exp(-0.5 * abs(miss) ** 2 / total) / total + 1e-300
    return (
        position - kept * miss,
        v + gain * miss,
        pp * kept,
        pv * kept,
        vv + kick - gain * pv,
    ), fit
