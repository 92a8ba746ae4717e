"""What each pair of neighbours has been doing lately, as running means.

Points and vectors are complex numbers. Vectors are averaged before their length is taken,
so that a tracker's noise cancels, whatever its rate.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.people.model import Frame

REACH = 3.5
"""People further apart (m) are linked only through others."""
NEIGHBOURS = 12
"""Each person is compared with at most this many others, so that a crush costs linear time."""
CROWD_RADIUS = 6.0
LONG_MEMORY = 5.0
SHORT_MEMORY = 0.7
# A newcomer's velocity may be a guess, so their first frame counts for at most this long (s).
FIRST_SIGHTING = 0.2
STANDING, WALKING = 0.2, 0.6
"""Between these speeds (m/s), standing gives way to walking."""

# Columns of the means, the long-lived ones first. A column of ones tells how much has been seen.
_DISTANCE, _DRIFT, _PACE, _CROWD, _LONG_WEIGHT = range(5)
_OFFSET, _ROOM, _SHORT_WEIGHT = range(5, 8)
_VELOCITY, _HEADING, _HEADING_KNOWN = slice(8, 10), slice(10, 12), slice(12, 14)
_MEMORY = np.repeat([LONG_MEMORY, SHORT_MEMORY], [5, 9])
_WEIGHT_OF = np.repeat([_LONG_WEIGHT, _SHORT_WEIGHT], [5, 9])


@dataclass(frozen=True)
class Pairs:
    """The m pairs of neighbours in one frame.

    Attributes:
        people: (m, 2) rows of the frame.
        earlier: Each pair's place among the last frame's pairs, or -1.
        age: For how long the two have been neighbours; infinite if since the first frame.
        rest: For how long both have been standing as neighbours.
        distance: Their long mean distance.
        drift: The length of their long mean relative velocity.
        pace: Their long mean speed.
        crowd: The long mean number of people around them, themselves included.
        offset: The recent vector from the first to the second.
        room: The recent distance from either to whoever is nearest.
        speed: The recent speed of the faster one.
        headings: (m, 2) recent facing directions, of length 1 if steady and NaN if unknown.
    """

    people: Integers
    earlier: Integers
    age: Floats
    rest: Floats
    distance: Floats
    drift: Floats
    pace: Floats
    crowd: Floats
    offset: Floats
    room: Floats
    speed: Floats
    headings: Floats


class PairHistory:
    """Follows pairs of neighbours, and forgets a pair as soon as either person is gone."""

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._ranks: Integers = np.empty((0, 2), np.int64)
        self._sums = np.empty((0, len(_MEMORY)), complex)
        self._age, self._rest = np.empty(0), np.empty(0)

    def update(self, frame: Frame, elapsed: float, keep: Integers) -> Pairs:
        """Take in a frame. The last frame's pairs `keep` stay, even if they are far apart now."""
        # In order of id, a pair keeps its direction however the rows are shuffled.
        order = sorted(range(len(frame.ids)), key=frame.ids.__getitem__)
        ids = [frame.ids[row] for row in order]
        states = frame.states[order]
        count = len(ids)

        rank = {name: place for place, name in enumerate(ids)}
        new_rank = np.array([rank.get(name, -1) for name in self._ids], np.int64)
        old = new_rank[self._ranks]
        old_keys = np.where(old.min(axis=1) < 0, -1, old[:, 0] * count + old[:, 1])
        near, room, crowd = _neighbours(states[:, :2])
        keys = np.unique(np.concatenate([near[0] * count + near[1], old_keys[keep]]))
        keys = keys[keys >= 0]
        ranks = np.column_stack(np.divmod(keys, count))

        earlier = np.full(len(keys), -1)
        places = np.searchsorted(keys, old_keys)
        found = np.flatnonzero(np.append(keys, -2)[places] == old_keys)
        earlier[places[found]] = found

        sample = _sample(states, ranks, room, crowd)
        span = np.full(count, min(elapsed, FIRST_SIGHTING))
        span[new_rank[new_rank >= 0]] = elapsed
        sums = sample * -np.expm1(-span[ranks].min(axis=1, keepdims=True) / _MEMORY)
        age = np.full(len(keys), elapsed)
        kept, decay = places[found], np.exp(-elapsed / _MEMORY)
        sums[kept] = decay * self._sums[found] + (1 - decay) * sample[kept]
        age[kept] += self._age[found]
        self._ids, self._ranks, self._sums, self._age = ids, ranks, sums, age

        means = sums / sums[:, _WEIGHT_OF].real
        known = means[:, _HEADING_KNOWN].real
        speed = np.abs(means[:, _VELOCITY]).max(axis=1)
        self._rest = np.where(speed < STANDING, np.append(self._rest, 0)[earlier] + elapsed, 0)
        return Pairs(
            people=np.array(order, np.int64)[ranks],
            earlier=earlier,
            age=age,
            rest=self._rest,
            distance=means[:, _DISTANCE].real,
            drift=np.abs(means[:, _DRIFT]),
            pace=means[:, _PACE].real,
            crowd=means[:, _CROWD].real,
            offset=means[:, _OFFSET],
            room=means[:, _ROOM].real,
            speed=speed,
            headings=np.where(known > 0.05, means[:, _HEADING] / np.maximum(known, 0.05), np.nan),
        )


def _neighbours(points: Floats) -> tuple[Integers, Floats, Floats]:
    """(2, m) pairs, the lower row first; each person's nearest distance; and their crowd."""
    if len(points) < 2:
        return np.empty((2, 0), np.int64), np.empty(0), np.empty(0)
    tree = cKDTree(points)
    distances, others = tree.query(points, NEIGHBOURS + 1, distance_upper_bound=REACH)
    rows = np.arange(len(points))[:, None]
    near = (others < len(points)) & (others != rows)
    pairs = np.array([np.minimum(rows, others)[near], np.maximum(rows, others)[near]])
    crowd = tree.query_ball_point(points, CROWD_RADIUS, return_length=True)
    return pairs, np.minimum(distances[:, 1], REACH), crowd


def _sample(states: Floats, ranks: Integers, room: Floats, crowd: Floats) -> Floats:
    x, y, yaw, vx, vy = states.T
    first, second = ranks.T
    position, velocity = x + 1j * y, vx + 1j * vy
    known, speed = np.isfinite(yaw), np.abs(velocity)
    sample = np.ones((len(ranks), len(_MEMORY)), complex)
    sample[:, _OFFSET] = position[second] - position[first]
    sample[:, _DISTANCE] = np.abs(sample[:, _OFFSET])
    sample[:, _DRIFT] = velocity[second] - velocity[first]
    sample[:, _PACE] = (speed[first] + speed[second]) / 2
    sample[:, _CROWD] = (crowd[first] + crowd[second]) / 2
    sample[:, _ROOM] = np.minimum(room[first], room[second])
    sample[:, _VELOCITY] = velocity[ranks]
    sample[:, _HEADING] = (known * np.exp(1j * np.where(known, yaw, 0.0)))[ranks]
    sample[:, _HEADING_KNOWN] = known[ranks]
    return sample
