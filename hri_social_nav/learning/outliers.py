"""The paper's filter for walks that stray too far or take too long."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import numpy as np

from hri_social_nav.arrays import Booleans, Floats

_log = logging.getLogger(__name__)

_WILD = 3


def usual_walks(signals: Sequence[Floats]) -> Booleans:
    """Which (steps, channels) signals to keep; logs how many are not.

    A walk is dropped if its duration, or its widest excursion along the first channel, is more
    than two standard deviations above the mean of all walks.
    """
    widest = np.array([abs(signal[:, 0]).max() for signal in signals])
    wide, slow = _far_above_mean(widest), _far_above_mean(np.array([*map(len, signals)]))
    _log.info(
        'Dropped %d of %d walks as outliers: %d too far to one side, %d too slow.',
        (wide | slow).sum(),
        len(signals),
        wide.sum(),
        (slow & ~wide).sum(),
    )
    return ~(wide | slow)


def _far_above_mean(values: Floats) -> Booleans:
    return values > (values.mean() + 2 * values.std()) * (1 + 1e-9)


def plausible_walks(signals: Sequence[Floats]) -> Booleans:
    """Which signals are not wild: a tracker's glitch, or someone who stayed for the afternoon.

    Far milder than `usual_walks`, so that a rate promised for unseen walks still means all of them.
    """
    middle = np.median(np.concatenate(signals), axis=0)
    sizes = np.array([[len(signal), *abs(signal - middle).max(0)] for signal in signals])
    common = np.quantile(sizes, 0.9, axis=0)
    return ((sizes <= _WILD * common) | (common == 0)).all(1)
