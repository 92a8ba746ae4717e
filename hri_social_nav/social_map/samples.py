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
    x, y, yaw, vx, vy = states.T
    position, velocity = x + 1j * y, vx + 1j * vy
    facing = np.exp(1j * yaw)
    facing[np.isnan(yaw)] = 0
    standing = _ramp(np.abs(velocity), _WALKING_SPEED, _STANDING_SPEED)

    axis = _axis(facing, velocity, settings)
    points = position + _ALONG_AXIS * axis
    weights = np.empty(points.shape)
    weights.T[:] = BODY_WEIGHT, settings.middle_weight, settings.front_weight
    if certainty is not None:
        weights *= certainty**ROOT

    if bonds is None:
        bonds = _conversations(position, facing, standing, settings)
    if len(bonds):
        i, j = bonds[:, :2].T.astype(int)
        strength = bonds[:, 2]
        if certainty is not None:
            strength = strength * np.minimum(certainty[i], certainty[j])
        between = position[i] + _ALONG_BOND * (position[j] - position[i])
        shared = np.tile(settings.shared_weight * strength**ROOT, len(_ALONG_BOND))
        points, weights = np.append(points, between), np.append(weights, shared)

    kept = weights > _NEGLIGIBLE_WEIGHT
    points, weights = _thinned(points[kept], weights[kept])
    return np.array([points.real, points.imag, weights])


def _axis(facing: Floats, velocity: Floats, settings: Settings) -> Floats:
    """From each person to their farthest sample: along facing at rest, along motion at speed."""
    rest = _LONGEST_AXIS * math.atanh(settings.facing_length / _LONGEST_AXIS)
    axis = facing * (rest / (1 + np.abs(velocity))) + velocity * _LOOK_AHEAD
    length = np.abs(axis) / _LONGEST_AXIS + 1e-12
    return axis * (np.tanh(length) / length)


def _conversations(
    position: Floats, facing: Floats, standing: Floats, settings: Settings
) -> Floats:
    """Bonds between people who stand facing each other, smooth in every input."""
    (who,) = np.logical_and(standing, facing).nonzero()
    if len(who) < 2:
        return np.empty((0, 3))
    farthest = settings.talking_distance + _TALKING_FADE
    i, j = _candidate_pairs(position, who, farthest)
    offset = position[j] - position[i]
    distance = np.abs(offset)
    mutual = ((facing[i] - facing[j]) * offset.conj()).real / (2 * distance + 1e-12)
    turned_away = math.cos(settings.talking_angle)
    (near,) = (mutual > turned_away).nonzero()
    if not len(near):
        return np.empty((0, 3))
    i, j = i[near], j[near]
    strength = _ramp(mutual[near], turned_away, 1) * standing[i] * standing[j]
    strength *= _ramp(distance[near], farthest, settings.talking_distance)
    return np.array([i, j, strength]).T


def _candidate_pairs(position: Floats, who: Integers, farthest: float) -> Integers:
    """(2, m) pairs of `who`, among them all within `farthest` who are in no crush."""
    if len(who) <= _CRUSH_COUNT:
        return who[np.array(np.less.outer(who, who).nonzero())]
    who = who[~_crushed(position[who])]
    tree = cKDTree(position[who].view(float).reshape(-1, 2))
    return who[tree.query_pairs(farthest, output_type='ndarray').T]


def _ramp(values: Floats, zero: float, one: float) -> Floats:
    return np.minimum(np.maximum((values - zero) / (one - zero), 0), 1)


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
