"""The default learner: find the choices, place gates, and size them on walks they have not seen."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.learning import planning
from hri_social_nav.learning.calibration import joint_thresholds
from hri_social_nav.learning.choices import Choice, find_choices
from hri_social_nav.learning.examples import Examples
from hri_social_nav.learning.gates import Plan
from hri_social_nav.learning.writing import write_gate
from hri_social_nav.stl.formula import And, Formula

_log = logging.getLogger(__name__)

_PREDICATES, _LATE_WARNING_PREDICATES = 12, 3
_MOST_CHOICES = 2
_REJECTIONS_TO_SEE = 3
_LEAST_STRETCHES, _MOST_STRETCHES = 3, 5
# Of the good walks that may be turned away, the shares for the route and for a late warning.
_ROUTE_SHARE = 0.2
_LATE_SHARE = 0.05


def learn(
    positives: Sequence[Floats],
    negatives: Sequence[Floats] | None = None,
    acceptance: float = 0.95,
    *,
    channels: Sequence[str] = (),
) -> Formula:
    """A formula that accepts this share of unseen good walks, and few bad ones.

    Signals are (steps, channels) arrays of any lengths; each holds its last sample. `channels`
    names the columns for the labels; a choice in one named `x` is between left and right.
    """
    _check_rate('acceptance', acceptance, 0.5, 1)
    examples = Examples(positives, negatives)
    _log.info(
        'Dropped %d of %d walks as outliers.', len(positives) - len(examples.good), len(positives)
    )
    if len(examples.good) < (enough := round(_REJECTIONS_TO_SEE / (1 - acceptance))):
        _log.warning(
            '%d walks are few for accepting %g%% of unseen ones, so the rate may be lower. '
            'Record %d or more to be sure.',
            len(examples.good),
            100 * acceptance,
            enough,
        )
    rejected = _after_outliers(1 - acceptance, examples)
    choices = find_choices(examples.good, examples.common_length, _MOST_CHOICES)
    decisive = _decisive_plans(examples, choices, rejected / 2, _PREDICATES - _LEAST_STRETCHES)
    spare = _PREDICATES - sum(plan.size for plan in decisive)
    route = planning.route_plans(examples, min(spare, _MOST_STRETCHES))
    groups = [(decisive, 1 - _ROUTE_SHARE), (route, _ROUTE_SHARE)]
    return _assemble(examples, groups, rejected, channels)


def learn_warning(
    positives: Sequence[Floats],
    negatives: Sequence[Floats] | None = None,
    false_alarms: float = 0.1,
    *,
    channels: Sequence[str] = (),
) -> Formula | None:
    """A small formula that bad walks violate as early as this share of false alarms allows.

    Without negatives, a bad walk is one that takes no branch. None if there is nothing to warn of.
    """
    _check_rate('the share of false alarms', false_alarms, 0, 0.5)
    examples = Examples(positives, negatives)
    rejected = _after_outliers(false_alarms, examples)
    choices = find_choices(examples.good, examples.common_length, 1)
    early = planning.early_plan(examples, choices[0] if choices else None, rejected)
    late = _decisive_plans(examples, choices, rejected * _LATE_SHARE, _LATE_WARNING_PREDICATES)
    if not (early or late):
        return None
    groups = [([early] if early else [], 1 - _LATE_SHARE), (late, _LATE_SHARE)]
    return _assemble(examples, groups, rejected, channels)


def _check_rate(name: str, rate: float, low: float, high: float) -> None:
    if not 0 < rate < 1 or not low <= rate <= high:
        raise InputError(f'{name} is {rate:g}. Give a share between {low:g} and {high:g}.')


def _after_outliers(rejected: float, examples: Examples) -> float:
    """Wild walks will be turned away too, but may use up only half of the allowance."""
    return max(rejected - examples.dropped, rejected / 2)


def _decisive_plans(
    examples: Examples, choices: list[Choice], rejected: float, predicates: int
) -> list[Plan]:
    """The gates that tell good from bad; the others only describe the good."""
    plans = [planning.choice_plan(examples, choice) for choice in choices]
    spare = predicates - sum(plan.size for plan in plans)
    guards = planning.guard_plans(examples, plans, rejected / 2, spare)
    if plans and not guards and spare > 0:
        return [*plans, planning.onward_plan(examples, plans[0])]
    return plans + guards


def _assemble(
    examples: Examples,
    groups: list[tuple[list[Plan], float]],
    rejected: float,
    channels: Sequence[str],
) -> Formula:
    """Fit the plans and size them; each group has a weight in the share that is turned away."""
    gates = [plan.fit(examples.good) for plans, _ in groups for plan in plans]
    shares = np.array([weight / len(plans) for plans, weight in groups for _ in plans])
    limits = joint_thresholds(gates, examples.good, shares / shares.sum(), rejected)
    in_order = sorted(zip(gates, limits, strict=True), key=lambda each: each[0].plan.end)
    return And([write_gate(gate, limit, examples, channels) for gate, limit in in_order])
