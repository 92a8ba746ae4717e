"""One ellipsoid around good samples, bent away from bad ones.

Samples are in grains: see `Examples`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from hri_social_nav.arrays import Floats

_LEAST_SPREAD = 1.0
_REWEIGHTINGS = 4
_FENCE_DISTANCE, _FENCE_DOUBT, _FENCE_SHARE = 4, 200, 0.005
_LEAST_NORMAL_WEIGHT = 0.01
_RIDGE = 0.1
_NEWTON_STEPS = 25


@dataclass(frozen=True)
class Ellipsoid:
    """A quadratic score, lowest at the centre; each of its levels is an ellipsoid."""

    centre: Floats
    precision: Floats
    lowest: float = 0.0

    def score(self, samples: Floats) -> Floats:
        """The score of each of the (..., channels) samples."""
        offsets = samples - self.centre
        return np.einsum('...i,...i->...', offsets @ self.precision, offsets) + self.lowest


def fit_normal(samples: Floats, weights: Floats | None = None) -> Ellipsoid:
    """Squared Mahalanobis distance, with correlations trusted as far as the count allows."""
    count, channels = samples.shape
    weights = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    centre = weights @ samples
    covariance = ((samples - centre).T * weights) @ (samples - centre)
    doubt = channels / (count + channels)
    variances = doubt * covariance.diagonal() + _LEAST_SPREAD**2
    return Ellipsoid(centre, np.linalg.inv((1 - doubt) * covariance + np.diag(variances)))


def fit_enclosing(samples: Floats) -> Ellipsoid:
    """Nearly the smallest ellipsoid around the samples: a long tail stretches only its own axis."""
    weights = np.ones(len(samples))
    for _ in range(_REWEIGHTINGS):
        weights *= 1 + fit_normal(samples, weights).score(samples)
        weights /= weights.mean()
    return fit_normal(samples, weights)


def fit_against(good: Floats, bad: Floats) -> Ellipsoid:
    """The log odds of being bad, by logistic regression on features that keep it an ellipsoid.

    They are the good samples' Mahalanobis distance and each channel's square, whose weights stay
    positive, and the channels themselves. The problem is convex, so it has one answer.
    """
    normal = fit_normal(good)
    channels = good.shape[1]
    spread = np.sqrt(np.linalg.inv(normal.precision).diagonal())
    # Bad samples to one side only would let the ellipsoid grow without end to the other.
    # The fence stands further off the less is known of how far good samples stray.
    margin = (_FENCE_DISTANCE + _FENCE_DOUBT / len(good)) * spread
    sides = np.array([good.min(0) - margin, good.max(0) + margin]) - normal.centre
    fence = normal.centre + np.vstack([np.diag(side) for side in sides])
    samples = np.vstack([good, bad, np.repeat(fence, max(1, int(_FENCE_SHARE * len(good))), 0)])
    standard = (samples - normal.centre) / spread
    features = np.column_stack(
        [normal.score(samples), standard**2, standard, np.ones(len(samples))]
    )
    floor = np.r_[_LEAST_NORMAL_WEIGHT, np.zeros(channels), np.full(channels + 1, -np.inf)]
    weights = _logistic_regression(features, np.arange(len(samples)) >= len(good), floor)
    squares, slopes = weights[1 : channels + 1] / spread**2, weights[channels + 1 : -1] / spread
    precision = weights[0] * normal.precision + np.diag(squares)
    shift = np.linalg.solve(precision, -slopes / 2)
    return Ellipsoid(normal.centre + shift, precision, weights[-1] + shift @ slopes / 2)


def _logistic_regression(features: Floats, labels: Floats, floor: Floats) -> Floats:
    """Projected Newton steps on a ridge loss, with each weight at or above its floor."""
    signed = features * np.where(labels, -1.0, 1.0)[:, None]
    ridge = np.r_[np.full(len(floor) - 1, _RIDGE), 1e-3]

    def loss(weights: Floats) -> float:
        margins = signed @ weights
        softplus = np.maximum(margins, 0) + np.log1p(np.exp(-abs(margins)))
        return softplus.sum() + ridge @ weights**2 / 2

    weights = np.maximum(floor, 0)
    current = loss(weights)
    for _ in range(_NEWTON_STEPS):
        errors = expit(signed @ weights)
        gradient = errors @ signed + ridge * weights
        hessian = (signed.T * (errors * (1 - errors))) @ signed + np.diag(ridge)
        free = (weights > floor) | (gradient < 0)
        while True:
            step = np.zeros(len(weights))
            step[free] = -np.linalg.solve(hessian[free][:, free], gradient[free])
            blocked = (weights <= floor) & (step < 0)
            if not blocked.any():
                break
            free &= ~blocked
        if -gradient @ step < 1e-2:
            break
        for size in 0.5 ** np.arange(20):
            trial = np.maximum(weights + size * step, floor)
            if (lower := loss(trial)) < current:
                weights, current = trial, lower
                break
    return weights
