"""Where a formula's gates go."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import expit

from hri_social_nav.arrays import Booleans, Floats
from hri_social_nav.learning.calibration import threshold
from hri_social_nav.learning.choices import Choice
from hri_social_nav.learning.examples import Examples
from hri_social_nav.learning.gates import Plan

# Lengths of time are shares of a common walk's length.
_CHOICE_SEARCH = np.linspace(-0.1, 0.1, 15)
_CHOICE_REACHES = (0.05, 0.15, 0.4)
_GUARD_REACH = 0.2
_JUST_AFTER = 0.04
_HANDICAP = 0.02
_SEARCH_STEPS, _SEARCH_INTERVALS = 24, 8
_FINALISTS = 4
_UNDECIDED_PER_REJECTED = 1.75
_FOLDS = 4
_LEAST_GAIN, _LEAST_CAUGHT = 0.03, 2
_EARLY_SHARE_OF_BAD, _EARLY_SHARE_OF_UNDECIDED = 0.6, 0.8


def choice_plan(examples: Examples, choice: Choice) -> Plan:
    """The gate that best tells taking a branch from taking none, and from the bad walks."""
    good, length = examples.good, examples.common_length
    choosing = Plan(0, 0, 'choice', choice, examples.bad, against_undecided=True)
    bad = choosing.to_keep_out(good)
    intervals = {_around(choice.step + shift * length, 0, examples) for shift in _CHOICE_SEARCH}
    intervals |= {_around(choice.step, reach * length, examples) for reach in _CHOICE_REACHES}

    def confusion(plan: Plan) -> float:
        gate = plan.fit(good)
        errors = expit(gate.score(good)).mean() + expit(-gate.score(bad)).mean()
        # Other things being equal, a single step reads best and an early one warns soonest.
        return errors + _HANDICAP * ((plan.end > plan.start) + plan.end / length)

    plans = [replace(choosing, start=start, end=end) for start, end in sorted(intervals)]
    return min(plans, key=confusion)


def onward_plan(examples: Examples, choice: Plan) -> Plan:
    """One step just after a choice, where a walk that has run into trouble shows it."""
    step = choice.end + _JUST_AFTER * examples.common_length
    return Plan(*_around(step, 0, examples), 'onward')


def route_plans(examples: Examples, count: int) -> list[Plan]:
    """Stretches that follow each other to the end, with one ellipsoid each."""
    edges = np.unique(np.linspace(0, examples.common_length, count + 1).round().astype(int))
    edges[-1] = examples.good.shape[1]
    return [Plan(start, stop - 1, 'route') for start, stop in pairwise(edges.tolist())]


def guard_plans(
    examples: Examples, known: list[Plan], rejected: float, predicates: int
) -> list[Plan]:
    """Gates for the bad walks that the known gates let through, the most useful first."""
    good, missed = examples.good, examples.bad
    enough = max(_LEAST_CAUGHT, _LEAST_GAIN * len(missed))
    for plan in known:
        missed = missed[~_caught(plan, good, missed, rejected)]
    plans: list[Plan] = []
    while len(missed) >= enough and predicates > 0:
        options = [
            Plan(*interval, 'guard', choice, missed)
            for choice in [None, *(plan.choice for plan in known[:1])]
            if choice is None or choice.count <= predicates
            for interval in _guard_intervals(examples)
        ]
        options.sort(key=lambda plan: plan.size - _caught(plan, good, missed, rejected).sum())
        gains = [_caught_unseen(plan, good, rejected) - plan.size for plan in options[:_FINALISTS]]
        best = options[int(np.argmax(gains))]
        if max(gains) + best.size < max(enough, 4 * rejected * len(missed) + _LEAST_CAUGHT):
            break
        plans.append(best)
        predicates -= best.size
        missed = missed[~_caught(best, good, missed, rejected)]
    return plans


def early_plan(examples: Examples, choice: Choice | None, rejected: float) -> Plan | None:
    """The first step at which a gate turns away most bad walks, or else most undecided ones."""
    good, length = examples.good, examples.common_length
    imagined = len(examples.bad) < _FOLDS
    early = Plan(0, 0, 'early', choice, examples.bad, against_undecided=imagined)
    bad = early.to_keep_out(good)
    if len(bad) < _FOLDS:
        return None
    share = _EARLY_SHARE_OF_UNDECIDED if imagined else _EARLY_SHARE_OF_BAD
    # A few bad walks are caught by luck at some step, so nearly all of those must be.
    needed = min(max(share * len(bad), len(bad) / 2 + 3), len(bad))
    # Imagined walks keep to a line, so a notch catches them even where no branches have parted.
    parted = np.ones(length, bool)
    if choice and imagined:
        parted = choice.committed(good) >= 1 - _UNDECIDED_PER_REJECTED * rejected

    def first_good_enough(steps: range) -> Plan | None:
        for step in (each for each in steps if parted[each]):
            plan = replace(early, start=step, end=step)
            promising = _caught(plan, good, bad, rejected).sum() >= needed
            if promising and (imagined or _caught_unseen(plan, good, rejected) >= 0.9 * needed):
                return plan
        return None

    stride = max(1, length // _SEARCH_STEPS)
    rough = first_good_enough(range((length - 1) % stride, length, stride))
    if rough is None:
        return None
    before = range(max(rough.start - stride + 1, 0), rough.start, max(1, stride // _SEARCH_STEPS))
    return first_good_enough(before) or rough


def _caught(plan: Plan, good: Floats, bad: Floats, rejected: float) -> Booleans:
    """Which bad walks the gate turns away when it turns away this share of the good."""
    if not len(bad):
        return np.zeros(0, bool)
    gate = plan.fit(good)
    return gate.score(bad) > threshold(gate.score(good), rejected)


def _caught_unseen(plan: Plan, good: Floats, rejected: float) -> int:
    """How many of its own bad walks a plan catches when fitted without them."""
    assert plan.bad is not None
    folds = np.arange(len(plan.bad)) % _FOLDS
    return sum(
        _caught(replace(plan, bad=plan.bad[~unseen]), good, plan.bad[unseen], rejected).sum()
        for unseen in folds == np.arange(_FOLDS)[:, None]
    )


def _guard_intervals(examples: Examples) -> Iterator[tuple[int, int]]:
    last = examples.common_length - 1
    for count, reach in (_SEARCH_STEPS, 0), (_SEARCH_INTERVALS, _GUARD_REACH * last):
        yield from sorted({_around(step, reach, examples) for step in np.linspace(0, last, count)})


def _around(step: float, reach: float, examples: Examples) -> tuple[int, int]:
    last = examples.good.shape[1] - 1
    start, end = np.clip(np.round([step - reach, step + reach]), 0, last)
    return int(start), int(end)
