"""Pair two sets of points, in time and memory that grow with their sum, not their product."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

import numpy as np

from hri_social_nav.arrays import Floats, Integers

NEIGHBOURS = 6
DENSE_PAIRS = 20_000
UNPAIRED = 2.0


def preload() -> None:
    """Import SciPy's solvers now: a node must not stall when two people first come close."""
    import_module('scipy.spatial')
    import_module('scipy.sparse.csgraph')


def nearest(
    points: Sequence[complex], others: Sequence[complex], k: int
) -> tuple[Floats, Integers]:
    """For each point, the distances to its k nearest others and their indices, in any order."""
    here, there = np.array(points), np.array(others)
    k = min(k, len(there))
    if len(here) * len(there) <= DENSE_PAIRS:
        distances = np.abs(here[:, None] - there)
        indices = np.argpartition(distances, k - 1, axis=1)[:, :k]
        return distances[np.arange(len(here))[:, None], indices], indices
    # SciPy takes longer to import than most recordings take to read.
    from scipy.spatial import KDTree

    tree = KDTree(np.column_stack([there.real, there.imag]))
    return tree.query(np.column_stack([here.real, here.imag]), list(range(1, k + 1)))


def match(
    points: Sequence[complex],
    others: Sequence[complex],
    gates: Sequence[float],
    handicaps: Sequence[float] | None = None,
) -> dict[int, int]:
    """The best one-to-one pairs, as {index of point: index of other}.

    Each other accepts points within its gate, at a cost of (distance / gate)² plus its
    handicap, which lies between 0 and 1.
    """
    if not points or not others:
        return {}
    distances, columns = nearest(points, others, NEIGHBOURS)
    costs = (distances / np.array(gates)[columns]) ** 2
    costs[costs > 1.0] = np.inf
    if handicaps is not None:
        costs += np.array(handicaps)[columns]
    allowed = np.isfinite(costs)
    rows = np.flatnonzero(allowed.any(axis=1))
    favourites = columns[rows, costs[rows].argmin(axis=1)].tolist()
    if len(set(favourites)) == len(favourites):
        return dict(zip(rows.tolist(), favourites, strict=True))
    return _settle(costs, columns, len(others))


def _settle(costs: Floats, columns: Integers, count: int) -> dict[int, int]:
    """Solve the assignment. Each row has a spare column of its own, which means unpaired."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    size = len(costs)
    costs = np.column_stack([costs, np.full(size, UNPAIRED)])
    columns = np.column_stack([columns, count + np.arange(size)])
    allowed = np.isfinite(costs)
    # Whole numbers above zero: rounding errors can make the solver cycle, and 0 means no edge.
    weights = np.rint(1e4 * costs[allowed]) + 1.0
    edges = np.nonzero(allowed)[0].astype(np.int32), columns[allowed].astype(np.int32)
    graph = csr_matrix((weights, edges), shape=(size, count + size))
    rows, chosen = min_weight_full_bipartite_matching(graph)
    return {i: j for i, j in zip(rows.tolist(), chosen.tolist(), strict=True) if j < count}
