"""From pairs to groups, by merging the best-linked sets first."""

from __future__ import annotations

from collections import defaultdict
from heapq import heapify, heappop, heappush

import numpy as np

from hri_social_nav.arrays import Floats, Integers

EVEN_ODDS = 0.5
NEGLIGIBLE = 0.02


def partition(count: int, people: Integers, probability: Floats, chaining: Floats) -> Integers:
    """Label `count` people so that those of one group, and only those, share a label.

    Two sets with n pairs between them merge if these pairs' probabilities add up to more than
    n ** (1 - chaining) / 2. Chaining 0 is average linkage, which suits a circle where everybody
    faces everybody. Chaining 1 needs one good link, which suits a row of walkers.
    """
    # Someone with no good link at all joins nobody.
    linked = np.zeros(count, bool)
    linked[people[probability > EVEN_ODDS]] = True
    used = (probability > NEGLIGIBLE) & linked[people].all(axis=1)
    # One addition sums both the probability (real) and the chaining weighted by it (imaginary).
    sums = (probability * (1 + 1j * chaining))[used].tolist()
    links: dict[int, dict[int, complex]] = defaultdict(dict)
    queue = []
    for (first, second), link in zip(people[used].tolist(), sums, strict=True):
        links[first][second] = links[second][first] = link
        if link.real > EVEN_ODDS:
            queue.append((-link.real, first, second))
    heapify(queue)

    members = {person: [person] for person in links}
    merged = count
    while queue:
        _, first, second = heappop(queue)
        if first not in members or second not in members:
            continue
        members[merged] = members.pop(first) + members.pop(second)
        joint = links.pop(first)
        for other, link in links.pop(second).items():
            joint[other] = joint.get(other, 0) + link
        links[merged] = {other: link for other, link in joint.items() if other in members}
        for other, link in links[merged].items():
            links[other][merged] = link
            between = len(members[merged]) * len(members[other])
            strength = link.real / between ** (1 - link.imag / link.real)
            if strength > EVEN_ODDS:
                heappush(queue, (-strength, other, merged))
        merged += 1

    labels = list(range(count))
    for label, rows in members.items():
        for row in rows:
            labels[row] = label
    return np.array(labels, np.int64)
