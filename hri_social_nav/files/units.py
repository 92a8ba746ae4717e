"""The units of columns that do not state theirs."""

from __future__ import annotations

import math

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError

# Seconds since 1970 stay below 1e11 for 3,000 years, and milliseconds passed it in 1973.
_EPOCH_DIVISORS = ((1e17, 1e9), (1e14, 1e6), (1e11, 1e3))
_NANOSECOND_STEP = 5e6
_SUSPECT_STEP = 20
_TELLING_STAMPS = 10


def time_divisor(t: Floats, title: str) -> float:
    """How many of the stamps' units make a second."""
    stamps = np.unique(t)
    steps = np.diff(stamps)
    step = np.median(steps) if len(steps) else 0
    # Simulated time in nanoseconds soon looks like a date in milliseconds, but for its steps.
    if step >= _NANOSECOND_STEP and stamps[0] < 1e15:
        return 1e9
    divisor = next((divisor for least, divisor in _EPOCH_DIVISORS if stamps[0] >= least), 1.0)
    if step / divisor >= _SUSPECT_STEP and len(stamps) >= _TELLING_STAMPS:
        raise InputError(
            f'column {title!r} advances in steps of {step:g}, which does not look like seconds. '
            f"State its unit in the header: '{title} (s)', (ms), (us) or (ns)."
        )
    return divisor


def yaw_divisor(yaw: Floats, title: str) -> float:
    """One, unless the angles are too large to be sure that they are radians."""
    large = np.abs(yaw) > 4 * math.pi
    if large.any():
        raise InputError(
            f'column {title!r} holds {yaw[large.argmax()]:g}, which does not look like radians. '
            f"State its unit in the header: '{title} (deg)' or '{title} (rad)'."
        )
    return 1.0
