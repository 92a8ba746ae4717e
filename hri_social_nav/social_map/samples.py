"""The default training set: fixed, weighted samples of personal and shared space.

Positions are complex numbers x + iy here, which halves the number of array operations.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial import cKDTree

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.social_map.settings import Settings

# Sociality is this root of the reconstructed share; see `field`.
ROOT = 3
BODY_WEIGHT = 0.95

_ALONG_AXIS = np.array([[0.0], [0.5], [1.0]])
_ALONG_BOND = np.array([[0.25], [0.5], [0.75]])
_LOOK_AHEAD = 2.2  # seconds
# Samples further apart than half of this would leave a dip between them.
_LONGEST_AXIS = 1.9
_STANDING_SPEED, _WALKING_SPEED = 0.15, 0.5
_TALKING_FADE = 1.5  # metres
_NEGLIGIBLE_WEIGHT = 1e-9

# More samples than this in one square add time, and nothing to the field.
_CRUSH_SIDE, _CRUSH_COUNT, _CRUSH_DIVISIONS = 2.0, 64, 6
_HEAVIEST = 0.99


def training_set(
    states: Floats, certainty: Floats | None, bonds: Floats | None, settings: Settings
) -> Floats:
    """(3, n) rows of x, y and weight. Without `bonds`, they are judged from this instant."""
    position = states[:, :2].copy().view(complex)[:, 0]
    velocity = states[:, 3:].copy().view(complex)[:, 0]
    facing = np.exp(1j * states[:, 2])
    facing[np.isnan(facing)] = 0
    speed = np.abs(velocity)

    points = position + _ALONG_AXIS * _axis(facing, velocity, speed, settings)
    weights = np.empty(points.shape)
    weights.T[:] = BODY_WEIGHT, settings.middle_weight, settings.front_weight
    if certainty is not None:
        weights *= certainty**ROOT

    if bonds is None:
        i, j, strength = _conversations(position, facing, speed, settings)
    else:
        (i, j), strength = bonds[:, :2].T.astype(int), bonds[:, 2]
    if len(strength):
        if certainty is not None:
            strength = strength * np.minimum(certainty[i], certainty[j])
        between = position[i] + _ALONG_BOND * (position[j] - position[i])
        shared = [settings.shared_weight * strength**ROOT] * len(_ALONG_BOND)
        points = np.concatenate([points, between], axis=1)
        weights = np.concatenate([weights, shared], axis=1)

    kept = weights > _NEGLIGIBLE_WEIGHT
    points, weights = _thinned(points[kept], weights[kept])
    return np.array([points.real, points.imag, weights])


def _axis(facing: Floats, velocity: Floats, speed: Floats, settings: Settings) -> Floats:
    """From each person to their farthest sample: along facing at rest, along motion at speed."""
    at_rest = math.atanh(settings.facing_length / _LONGEST_AXIS)
    axis = facing * (at_rest / (1 + speed)) + velocity * (_LOOK_AHEAD / _LONGEST_AXIS)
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
    if len(who) <= _CRUSH_COUNT:
        first, second = (who[:, None] < who).nonzero()
    else:
        who = who[~_crushed(position[who])]
        tree = cKDTree(position[who].view(float).reshape(-1, 2))
        first, second = tree.query_pairs(farthest, output_type='ndarray').T
    return who[first], who[second]


def _crushed(points: Floats) -> Booleans:
    squares = _squares(points, _CRUSH_SIDE)
    ordered = np.sort(squares)
    later = ordered[_CRUSH_COUNT:]
    overfull = later[later == ordered[:-_CRUSH_COUNT]]
    return np.isin(squares, overfull) if len(overfull) else np.zeros(len(points), bool)


def _squares(points: Floats, side: float) -> Integers:
    """One number for each square of the plane."""
    indices = np.floor(points.view(float) / side).astype(np.int64)
    return (indices[::2] << 32) + indices[1::2]


def _thinned(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Merge close samples where no real crowd is so dense. This bounds every Gram matrix."""
    if len(points) <= _CRUSH_COUNT or not (crushed := _crushed(points)).any():
        return points, weights
    _, cell = np.unique(
        _squares(points[crushed], _CRUSH_SIDE / _CRUSH_DIVISIONS), return_inverse=True
    )
    counts = weights[crushed] / (1 - weights[crushed])
    total = np.bincount(cell, counts)
    centres = np.zeros(len(total), complex)
    np.add.at(centres, cell, points[crushed] * (counts / total[cell]))
    merged = np.minimum(total / (1 + total), _HEAVIEST)
    return np.append(points[~crushed], centres), np.append(weights[~crushed], merged)
