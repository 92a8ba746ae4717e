"""Thresholds at which several gates together turn away a stated share of unseen walks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.learning.gates import Gate

_FOLDS = 10
_ANCHOR_WALKS = 15
_TAIL = 6
_SHUT_OUT, _ODD_WALKS = 0.75, 2


def _held_out_scores(gate: Gate, walks: Floats, rejected: float) -> Floats:
    """Every walk's score had the gate been fitted without it.

    Each fit has a scale of its own, so they are lined up where about `rejected` are turned away.
    """
    folds = np.empty(len(walks), int)
    folds[np.argsort(gate.plan.branches(len(walks)), kind='stable')] = (
        np.arange(len(walks)) % _FOLDS
    )
    level = 1 - max(rejected, min(_ANCHOR_WALKS / len(walks), 0.5))
    scores = np.full(len(walks), np.quantile(gate.score(walks), level))
    for fold in range(_FOLDS):
        unseen = folds == fold
        refitted = gate.plan.fit(walks, ~unseen).score(walks)
        scores[unseen] += refitted[unseen] - np.quantile(refitted[~unseen], level)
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
    scores = np.array(
        [
            _held_out_scores(gate, walks, rejected * share)
            for gate, share in zip(gates, shares, strict=True)
        ]
    )
    count = len(walks)
    first_rejected_at = np.sort(np.min([*map(_rarities, scores)] / shares[:, None], axis=0))
    spending = np.interp(rejected * (count + 1), np.arange(count + 1), [0, *first_rejected_at])
    spending = max(spending, rejected)  # safe even if no two gates turn away the same walk
    return [
        _keeping_bad_out(gate, row, spending * share)
        for gate, row, share in zip(gates, scores, shares, strict=True)
    ]


def _keeping_bad_out(gate: Gate, scores: Floats, rejected: float) -> float:
    """The threshold, but a couple of odd walks among a few may not open the gate to the bad."""
    limit = threshold(scores, rejected)
    if gate.plan.bad is None or gate.plan.role == 'early':
        return limit
    shut = threshold(gate.score(gate.plan.bad), _SHUT_OUT)
    return min(limit, max(shut, threshold(scores, rejected + _ODD_WALKS / (len(scores) + 1))))
