"""Groups that keep their numbers, and bonds that fade in and out."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import inf

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.groups.history import PairHistory, Pairs
from hri_social_nav.groups.model import GroupModel
from hri_social_nav.groups.partition import partition
from hri_social_nav.people.model import Frame

FADE = 1.0
"""The time (s) that a bond takes from nothing to full strength, or back."""
# Members of one group share space in full from this probability on, and not at all below half.
SURE_BOND = 0.3
# Two who are together at this speed (m/s) are companions for as long as they stay neighbours.
STROLLING = 0.4
# Frames with one stamp still count for something.
SHORTEST_STEP = 1e-3


@dataclass(frozen=True)
class Grouping:
    """Who is with whom in one frame.

    Attributes:
        groups: The ids in each group of two or more, by a number that lasts as long as the group.
        bonds: (m, 3) rows of i, j, strength: rows i and j of the frame share space, from 0 to 1.
            The map also weighs a bond by certainty, so it fades out with a member who is lost.
    """

    groups: dict[int, tuple[str, ...]]
    bonds: Floats


class Membership:
    """Decides who is together, leaning towards the last decision."""

    def __init__(self, model: GroupModel) -> None:
        self._model = model
        self._together: Booleans = np.empty(0, bool)
        self._companions: Booleans = np.empty(0, bool)

    def update(self, count: int, pairs: Pairs) -> tuple[Integers, Floats]:
        """Each person's label, and each pair's probability: 0 unless their labels agree."""
        were_together = np.append(self._together, False)[pairs.earlier]
        companions = np.append(self._companions, False)[pairs.earlier]
        probability, chaining = self._model.judge(pairs, were_together, companions)
        labels = partition(count, pairs.people, probability, chaining)
        self._together = labels[pairs.people[:, 0]] == labels[pairs.people[:, 1]]
        strolling = np.minimum(pairs.pace, pairs.speed) > STROLLING
        self._companions = companions | (self._together & strolling)
        return labels, probability * self._together


class GroupTracker:
    """Follows the groups of one scene from its past frames, at any frame rate."""

    def __init__(self, model: GroupModel | None = None) -> None:
        self._history = PairHistory()
        self._membership = Membership(model or GroupModel())
        self._t = -inf
        self._strength = np.empty(0)
        self._last_number: dict[str, int] = {}
        self._issued = 0

    def update(self, frame: Frame) -> Grouping:
        """Take in the next frame. If time went back, the past is forgotten."""
        elapsed = max(frame.t - self._t, SHORTEST_STEP) if frame.t >= self._t else inf
        self._t = frame.t
        pairs = self._history.update(frame, elapsed, keep=np.flatnonzero(self._strength))
        labels, probability = self._membership.update(len(frame.ids), pairs)
        return Grouping(self._number(frame.ids, labels), self._bonds(pairs, probability, elapsed))

    def _bonds(self, pairs: Pairs, probability: Floats, elapsed: float) -> Floats:
        wanted = np.clip(2 * probability / SURE_BOND - 1, 0.0, 1.0)
        before = np.append(self._strength, 0.0)[pairs.earlier]
        self._strength = np.clip(wanted, before - elapsed / FADE, before + elapsed / FADE)
        return np.column_stack([pairs.people, self._strength])[self._strength > 0]

    def _number(self, ids: tuple[str, ...], labels: Integers) -> dict[int, tuple[str, ...]]:
        """A number goes to the group with most of the people, two at least, who last had it."""
        sets = defaultdict(list)
        for name, label in zip(ids, labels.tolist(), strict=True):
            sets[label].append(name)
        unnumbered = {label: names for label, names in sets.items() if len(names) > 1}
        last = self._last_number
        votes = Counter(
            (last[name], label)
            for label, names in unnumbered.items()
            for name in names
            if name in last
        )
        groups = {}
        for (number, label), count in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0])):
            if count > 1 and number not in groups and label in unnumbered:
                groups[number] = tuple(unnumbered.pop(label))
        for names in unnumbered.values():
            self._issued += 1
            groups[self._issued] = tuple(names)
        self._last_number = {name: last[name] for name in ids if name in last}
        self._last_number.update((name, number) for number in groups for name in groups[number])
        return dict(sorted(groups.items()))
