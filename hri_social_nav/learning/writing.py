"""Fitted gates written as a formula, in the signal's units and with words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.learning.choices import Choice
from hri_social_nav.learning.ellipsoids import Ellipsoid
from hri_social_nav.learning.examples import Examples
from hri_social_nav.learning.gates import Gate
from hri_social_nav.stl.formula import Eventually, Formula, Or, Predicate

_EPSILON = 0.05
_LEAST_RADIUS = 0.1  # in grains
_DIGITS = 5
_SLACK = 1.0005  # keeps a walk that lies on the threshold inside after rounding
_LABELS = {
    'route': 'keeps to the usual route',
    'onward': 'carries on as usual',
    'guard': 'keeps clear of the bad examples',
    'early': 'is on a safe course in time',
}


def write_gate(gate: Gate, limit: float, examples: Examples, channels: Sequence[str]) -> Formula:
    """The clause, or the choice of clauses, that holds where the gate's score is within a limit."""
    if len(channels) not in (0, len(examples.scale)):
        raise InputError(f'{len(channels)} names for {len(examples.scale)} channels. Name each.')
    plan = gate.plan
    predicates = [_predicate(ellipsoid, limit, examples) for ellipsoid in gate.ellipsoids]
    if plan.choice is None:
        return Eventually(plan.start, plan.end, predicates[0], _LABELS[plan.role])
    names = _branch_names(plan.choice, channels)
    is_choice = plan.role == 'choice'
    labels = names if is_choice else [f'{_LABELS[plan.role]} ({name})' for name in names]
    return Or(
        [Eventually(plan.start, plan.end, *each) for each in zip(predicates, labels, strict=True)],
        shares=_rounded(np.bincount(plan.choice.branches) / len(plan.choice.branches), 1).tolist(),
        names=names if is_choice else None,
    )


def _predicate(ellipsoid: Ellipsoid, limit: float, examples: Examples) -> Predicate:
    shape = np.linalg.inv(ellipsoid.precision)
    level = max(limit - ellipsoid.lowest, _LEAST_RADIUS**2 / shape.diagonal().max())
    size = _SLACK * level / chdtri(len(shape), _EPSILON)
    covariance = size * (shape + shape.T) / 2 * np.outer(examples.scale, examples.scale)
    spread = np.sqrt(covariance.diagonal())
    # An ellipsoid that is thin along a diagonal needs more digits to keep its shape.
    thinness = np.linalg.eigvalsh(covariance / np.outer(spread, spread))[0]
    return Predicate(
        _rounded(ellipsoid.centre * examples.scale + examples.origin, spread * thinness),
        _rounded(covariance, np.outer(spread, spread) * thinness),
        _EPSILON,
    )


def _rounded(values: Floats, scales: Floats | float) -> Floats:
    decimals = _DIGITS - 1 - np.floor(np.log10(scales)).astype(int)
    return np.vectorize(lambda value, places: round(float(value), int(places)))(values, decimals)


def _branch_names(choice: Choice, channels: Sequence[str]) -> list[str]:
    main = int(abs(choice.direction).argmax())
    channel = channels[main] if channels else f'channel {main + 1}'
    if channel == 'x':
        low, middle, high = 'passes left', 'passes between', 'passes right'
    else:
        low, middle, high = (f'keeps {channel} {level}' for level in ('low', 'midway', 'high'))
    inner = [middle] if choice.count == 3 else [f'{middle} {n}' for n in range(1, choice.count - 1)]
    return [low, *inner, high]
