"""Thresholds at which several gates together turn away a stated share of unseen walks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.learning.gates import Gate

_FOLDS = 10
_SUPPORTING_WALKS, _QUANTILES = 15, 200
_TAIL = 6
_ODD_WALKS = 2


def _held_out_scores(gate: Gate, walks: Floats) -> Floats:
    """Every walk's score had the gate been fitted without it.

    Each fit has a scale of its own, so they are matched quantile by quantile, up to the last
    that enough walks support.
    """
    folds = np.empty(len(walks), int)
    folds[np.argsort(gate.plan.branches(len(walks)), kind='stable')] = (
        np.arange(len(walks)) % _FOLDS
    )
    levels = np.linspace(0, max(1 - _SUPPORTING_WALKS / len(walks), 0.5), _QUANTILES)
    scale, scores = np.quantile(gate.score(walks), levels), np.empty(len(walks))
    for fold in range(_FOLDS):
        unseen = folds == fold
        refitted = gate.plan.fit(walks, ~unseen).score(walks)
        own, found = np.quantile(refitted[~unseen], levels), refitted[unseen]
        scores[unseen] = np.interp(found, own, scale) + np.maximum(found - own[-1], 0)
    return scores


def threshold(scores: Floats, rejected: float) -> float:
    """The score that this share of further walks will exceed.

    Of n walks, the k-th highest is exceeded by k / (n + 1) of them. Past the highest, the tail is
    continued as an exponential.
    """
    ordered = np.sort(scores)[::-1]
    rank = rejected * (len(scores) + 1)
    if rank >= 1:
        return float(np.interp(rank, np.arange(1, len(scores) + 1), ordered))
    return float(ordered[0] - np.log(rank) * _tail_length(ordered))


def _tail_length(descending: Floats) -> float:
    tail = descending[: _TAIL + 1]
    return (tail[:-1] - tail[-1]).mean() + 1e-9


def _rarities(scores: Floats) -> Floats:
    """For each walk, the least share rejected at which a threshold from the others rejects it."""
    ascending = np.sort(scores)
    higher = len(scores) - 1.0 - np.searchsorted(ascending, scores)
    beyond = (ascending[-1] - ascending[-2]) / _tail_length(ascending[-2::-1])
    return np.where(higher > 0, higher + 0.5, np.exp(-beyond)) / len(scores)


def joint_thresholds(
    gates: Sequence[Gate], walks: Floats, shares: Floats, rejected: float
) -> list[float]:
    """A threshold for each gate, which spends its share of the walks that may be turned away.

    Gates often turn away the same walks, so together they may spend more than the whole.
    """
    scores = np.array([_held_out_scores(gate, walks) for gate in gates])
    count = len(walks)
    first_rejected_at = np.sort(np.min([*map(_rarities, scores)] / shares[:, None], axis=0))
    spending = np.interp(rejected * (count + 1), np.arange(count + 1), [0, *first_rejected_at])
    spending = max(spending, rejected)  # safe even if no two gates turn away the same walk
    limits = [threshold(row, spending * share) for row, share in zip(scores, shares, strict=True)]
    # Among a few walks, one or two odd ones would open a gate to everything that it is there to
    # keep out. Such a gate stays shut at even odds, a score of 0, if that costs no more than them.
    deciding = [row for row, gate in enumerate(gates) if gate.plan.role in ('choice', 'guard')]
    for row in deciding:
        affordable = spending * shares[row] + _ODD_WALKS / len(deciding) / (count + 1)
        limits[row] = min(limits[row], max(0.0, threshold(scores[row], affordable)))
    return limits
