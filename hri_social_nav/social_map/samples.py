"""The default training set: fixed, weighted samples of personal and shared space.

Positions are complex numbers x + iy here, which halves the number of array operations.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial import cKDTree

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.social_map.crush import crushed, thinned
from hri_social_nav.social_map.settings import Settings

# Sociality is this root of the reconstructed share; see `field`.
ROOT = 5
BODY_WEIGHT = 0.95

_ALONG_AXIS = np.array([[0.0], [0.5], [1.0], [1.5]])
_ALONG_BOND = np.array([[0.25], [0.5], [0.75]])
_LOOK_AHEAD = 2.0  # seconds
# Samples further apart than half of this would leave a dip between them.
_LONGEST_AXIS = 1.27
# The sample beyond the axis fades in above this speed, up to this weight.
_STROLLING_SPEED, _STRIDE_WEIGHT = 0.4, 0.028
_STANDING_SPEED, _WALKING_SPEED = 0.15, 0.5
_TALKING_FADE = 1.5  # metres
_NEGLIGIBLE_WEIGHT = 1e-15
# With few people standing, trying every pair beats building a tree.
_FEW_STANDING = 40
# In a crush, the gaps are full without any bonds.
_MOST_STANDING = 150


def training_set(
    states: Floats, certainty: Floats | None, bonds: Floats | None, settings: Settings
) -> Floats:
    """(3, n) rows of x, y and weight. Without `bonds`, they are judged from this instant."""
    position = states[:, :2].copy().view(complex)[:, 0]
    velocity = states[:, 3:].copy().view(complex)[:, 0]
    facing = np.exp(1j * states[:, 2])
    facing[np.isnan(facing)] = 0
    speed = np.abs(velocity)

    axis = _axis(facing, velocity, speed, settings)
    points = position + _ALONG_AXIS * axis
    weights = np.empty(points.shape)
    weights.T[:] = BODY_WEIGHT, settings.middle_weight, settings.front_weight, _STRIDE_WEIGHT
    weights[-1] *= np.tanh(np.maximum(speed / _STROLLING_SPEED - 1, 0)) ** ROOT
    if certainty is not None:
        weights *= certainty**ROOT
    if not axis.all():
        _merge_coincident(weights, axis == 0)
    samples = _rows(points, weights)

    if bonds is None:
        i, j, strength = _conversations(position, facing, speed, settings)
    else:
        (i, j), strength = bonds[:, :2].T.astype(int), bonds[:, 2]
    if not len(strength):
        return samples
    if certainty is not None:
        strength = strength * np.minimum(certainty[i], certainty[j])
    between = position[i] + _ALONG_BOND * (position[j] - position[i])
    shared = np.array([settings.shared_weight * strength**ROOT] * len(_ALONG_BOND))
    return np.concatenate([samples, _rows(between, shared)], axis=1)


def _merge_coincident(weights: Floats, round_spaces: Booleans) -> None:
    """Samples on one spot count exactly as one with their odds added, which is much cheaper."""
    odds = (weights / (1 - weights)).sum(axis=0)[round_spaces]
    weights[:, round_spaces] = 0
    weights[0, round_spaces] = odds / (1 + odds)


def _rows(points: Floats, weights: Floats) -> Floats:
    kept = weights > _NEGLIGIBLE_WEIGHT
    points, weights = thinned(points[kept], weights[kept])
    return np.array([points.real, points.imag, weights])


def _axis(facing: Floats, velocity: Floats, speed: Floats, settings: Settings) -> Floats:
    """From each person to their front sample: along facing at rest, along motion at speed."""
    at_rest = math.atanh(settings.facing_length / _LONGEST_AXIS)
    axis = facing * (at_rest / (1 + 2 * speed**2)) + velocity * (_LOOK_AHEAD / _LONGEST_AXIS)
    length = np.abs(axis) + 1e-12
    return axis * (_LONGEST_AXIS * np.tanh(length) / length)


def _conversations(
    position: Floats, facing: Floats, speed: Floats, settings: Settings
) -> tuple[Integers, Integers, Floats]:
    """Bonds between people who stand facing each other, continuous in every input."""
    (who,) = np.logical_and(speed < _WALKING_SPEED, facing).nonzero()
    farthest = settings.talking_distance + _TALKING_FADE
    turned_away = math.cos(settings.talking_angle)
    i, j = _candidate_pairs(position, who, farthest)
    offset = position[j] - position[i]
    distance = np.abs(offset)
    mutual = ((facing[i] - facing[j]) * offset.conj()).real / (2 * distance + 1e-12)
    (near,) = ((mutual > turned_away) & (distance < farthest)).nonzero()
    i, j = i[near], j[near]
    if not len(near):
        return i, j, distance[near]
    # Each cue runs from 0, where it rules a conversation out, to 1.
    cues = [
        (mutual[near] - turned_away) / (1 - turned_away),
        (farthest - distance[near]) / _TALKING_FADE,
        (_WALKING_SPEED - np.maximum(speed[i], speed[j])) / (_WALKING_SPEED - _STANDING_SPEED),
    ]
    return i, j, np.minimum(cues, 1).prod(axis=0)


def _candidate_pairs(position: Floats, who: Integers, farthest: float) -> tuple[Integers, Integers]:
    """Pairs of `who`, among them all within `farthest` who are in no crush."""
    if len(who) <= _FEW_STANDING:
        first, second = (who[:, None] < who).nonzero()
    else:
        who = who[~crushed(position[who], _MOST_STANDING)]
        tree = cKDTree(position[who].view(float).reshape(-1, 2))
        first, second = tree.query_pairs(farthest, output_type='ndarray').T
    return who[first], who[second]
