"""Example signals, checked and brought to one length and scale."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from hri_social_nav import limits
from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.learning.outliers import plausible_walks
from hri_social_nav.stl.semantics import Signals

LEAST_EXAMPLES = 20
_FINEST_GRAIN = 0.03


def check_examples(signals: Sequence[Floats], least: int = LEAST_EXAMPLES) -> None:
    """Refuse signals that nothing can be learned from."""
    if len(signals) < least:
        raise InputError(
            f'too few encounters to learn from: {len(signals)}. '
            f'Record at least {least}; 30 or more are better.'
        )
    recorded = Signals(signals)
    if (
        recorded.samples.ndim != 2
        or not 1 <= recorded.samples.shape[1] <= limits.MAX_SIGNAL_DIMENSION
    ):
        raise InputError(f'a signal must be rows of 1 to {limits.MAX_SIGNAL_DIMENSION} channels.')
    if not (abs(recorded.samples) < 1e12).all():
        raise InputError('a signal has a missing or enormous value. Remove that row.')
    if recorded.lengths.max() > limits.MAX_FORMULA_STEP:
        raise InputError(
            f'a walk has more than {limits.MAX_FORMULA_STEP:,} steps. Cut it into encounters.'
        )


class Examples:
    """Good and bad walks as (walks, steps, channels), in grains.

    A channel's grain is how much it typically changes in one step: finer detail means nothing.

    Attributes:
        common_length: The number of steps for which half of the good walks are under way.
        dropped: The share of good walks that were set aside as wild.
    """

    def __init__(self, positives: Sequence[Floats], negatives: Sequence[Floats] | None) -> None:
        check_examples(positives)
        negatives = [] if negatives is None else negatives
        if len(negatives):
            check_examples([positives[0], *negatives], least=1)
        keep = plausible_walks(positives)
        good = Signals([signal for signal, kept in zip(positives, keep, strict=True) if kept])
        self.dropped = 1 - keep.mean()
        self.common_length = int(np.median(good.lengths))
        steps = np.arange(good.lengths.max())
        walks = good.at(steps)
        changes = np.diff(walks[:, : self.common_length], axis=1, prepend=walks[:, :1])
        grain = np.sqrt((changes**2).mean((0, 1)) + good.samples.var(0) * _FINEST_GRAIN**2)
        self.origin, self.scale = good.samples.mean(0), np.where(grain > 1e-6, grain, 1.0)
        self.good = (walks - self.origin) / self.scale
        self.bad = self.good[:0]
        if len(negatives):
            self.bad = (Signals(negatives).at(steps) - self.origin) / self.scale
