"""The disjunction of all paths through layers of clauses, in the size of the graph."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.stl.formula import And, Eventually, Formula, Or


def all_paths(
    layers: Sequence[Sequence[Eventually]], taken: Sequence[Integers], prune: float
) -> Formula:
    """Link clauses of adjacent layers as walks do, `taken` being each walk's clause in each layer.

    An edge stays if at least the share `prune` of its first node's walks use it, or if none of
    that node's is used more.
    """
    # edges[i] counts the walks from each node of layer i - 1, or from the start, to layer i.
    edges: list[Floats] = []
    before = np.zeros(len(taken[0]), int)
    reached: Booleans = np.ones(1, bool)
    for layer, nodes in zip(layers, taken, strict=True):
        counts = np.zeros((len(reached), len(layer)))
        np.add.at(counts, (before, nodes), 1)
        least = np.minimum(prune * counts.sum(1), counts.max(1)) * bool(edges)  # all may start
        edges.append(np.where((counts >= least[:, None]) & reached[:, None], counts, 0))
        before, reached = nodes, edges[-1].sum(0) > 0

    # From the end backwards; onward[node] is what must follow that node within this stretch.
    stretches: list[Formula] = []
    onward: dict[int, Formula] = {}
    for layer, counts in zip(layers[::-1], edges[::-1], strict=True):
        paths = [And([c, onward[n]]) if n in onward else c for n, c in enumerate(layer)]
        sources = np.flatnonzero(counts.any(1))
        if len(np.unique(counts[sources] > 0, axis=0)) == 1:
            # All lead to the same nodes, so what follows does not depend on what came before.
            stretches.append(_choice(paths, counts.sum(0)))
            onward = {}
        else:
            onward = {int(node): _choice(paths, counts[node]) for node in sources}
    return And(stretches[::-1])


def _choice(paths: Sequence[Formula], counts: Floats) -> Formula:
    used = np.flatnonzero(counts).tolist()
    if len(used) == 1:
        return paths[used[0]]
    return Or([paths[node] for node in used], (counts[used] / counts.sum()).round(4).tolist())
