"""Learning how much clearance people show by a few distances from the robot.

The formula is a conjunction of checkpoints, each a choice between the two sides. The distances
are set by what the robot needs in order to react; the clearances are learned.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.courses import FULL_CLEARANCE
from hri_social_nav.encounters.finder import Ending
from hri_social_nav.encounters.model import SIDES, NamedFormula, nearest
from hri_social_nav.encounters.recorded import Example
from hri_social_nav.encounters.signals import Approach
from hri_social_nav.errors import InputError
from hri_social_nav.stl.formula import And, Eventually, Formula, Or, Predicate

FEWEST_PASSES = 10

_NEAR = 1.5  # m: people who stay further off have nothing to avoid
_STAGES = ('starts to pass', 'is clear to pass', 'passes')
_BUDGETS = (0.6, 0.2, 0.2)  # of the passes that may be rejected
_FORESIGHT = 0.2  # m that an alarm typically comes before its checkpoint
_LEAST_CLEARANCE = 0.06  # m: noise alone shows less on a collision course
_SLACK = 0.8  # other people in other places pass closer than those recorded
_WORTHWHILE = 0.1  # gain in the share of bad less the share of good examples rejected


class _Kind(NamedTuple):
    name: str
    approach_angle: float
    windows: tuple[tuple[float, float], ...]  # m: from, to


_KINDS = (
    _Kind('head_on', 0.0, ((2.1, 1.8), (1.4, 1.1), (0.8, 0.4))),
    _Kind('crossing', 90.0, ((2.0, 1.5), (1.3, 0.9), (0.8, 0.4))),
)

_log = logging.getLogger(__name__)


def near_passes(examples: Sequence[Example]) -> list[Example]:
    """Those worth learning from; says how many the others are."""
    kept = [
        each
        for each in examples
        if each.meeting.ending is not Ending.LOST and each.meeting.closest < _NEAR
    ]
    _log.info(
        f'Dropped {len(examples) - len(kept)} of {len(examples)} encounters as outliers: '
        f'cut short, or never within {_NEAR:g} m.'
    )
    if len(kept) < FEWEST_PASSES:
        raise InputError(
            f'too few encounters: {len(kept)} complete passes within {_NEAR:g} m of the robot. '
            f'Record at least {FEWEST_PASSES}, and better 30.'
        )
    return kept


def learn_checkpoints(
    signal: Approach,
    passes: Sequence[Example],
    negatives: Sequence[Example] = (),
    acceptance: float = 0.95,
    *,
    either_side: bool = True,
) -> tuple[NamedFormula, ...]:
    """A head-on and a crossing formula, or one for all if the other has too few passes."""
    if not 0.5 <= acceptance < 1:
        raise InputError(f'acceptance is {acceptance:g}. Give a share between 0.5 and 1.')
    groups = {kind: (_of_kind(passes, kind), _of_kind(negatives, kind)) for kind in _KINDS}
    if any(len(good) < FEWEST_PASSES for good, _ in groups.values()):
        commonest = max(groups, key=lambda kind: len(groups[kind][0]))
        groups = {commonest: (list(passes), list(negatives))}
    formulas = []
    for kind, (good, bad) in groups.items():
        _log.info(f'Learning {kind.name} from {len(good)} passes and {len(bad)} bad examples.')
        checkpoints = []
        for stage, budget, window in zip(_STAGES, _BUDGETS, kind.windows, strict=True):
            start, end = map(signal.step_at, window)
            shown = _widest(good, start, max(start, signal.step_at(window[1] + _FORESIGHT)))
            least = _least_clearance(
                abs(shown), abs(_widest(bad, start, end)), budget * (1 - acceptance)
            )
            right = 0.5 if either_side else round(float(np.mean(shown > 0)), 3)
            shares = {
                side: share
                for side, share in enumerate([1 - right, right])
                if share > (1 - acceptance) / 2
            }
            checkpoints.append(_checkpoint(stage, start, end, abs(shown), least, shares))
        formulas.append(NamedFormula(kind.name, And(checkpoints), kind.approach_angle))
    return tuple(formulas)


def _of_kind(examples: Sequence[Example], kind: _Kind) -> list[Example]:
    return [each for each in examples if nearest(_KINDS, each.meeting.angle) is kind]


def _widest(examples: Sequence[Example], start: int, end: int) -> Floats:
    """Each example's signed clearance of greatest size in an interval."""
    windows = (each.signal[min(start, len(each.signal) - 1) : end + 1, 0] for each in examples)
    return np.array([max(window, key=abs) for window in windows])


def _least_clearance(good: Floats, bad: Floats, rejected: float) -> float:
    """The cut that rejects a share of the good, raised as far as that pays in bad ones caught."""
    least = max(_SLACK * float(np.quantile(good, rejected)), _LEAST_CLEARANCE)
    if len(bad):
        cuts = np.arange(least, FULL_CLEARANCE, 0.01)
        gain = np.mean(bad[:, None] < cuts, 0) - np.mean(good[:, None] < cuts, 0)
        if gain.max() > gain[0] + _WORTHWHILE:
            least = float(np.median(cuts[gain == gain.max()]))
    return least


def _checkpoint(
    stage: str, start: int, end: int, shown: Floats, least: float, shares: dict[int, float]
) -> Formula:
    # Centred on full clearance, robustness grows with every centimetre of room.
    variance = round(max(float(np.mean((FULL_CLEARANCE - shown) ** 2)), 0.1), 3)
    epsilon = round(float(chdtrc(1, (FULL_CLEARANCE - least) ** 2 / variance)), 5)
    branches = [
        Eventually(
            start,
            end,
            Predicate([(2 * side - 1) * FULL_CLEARANCE], [[variance]], epsilon),
            f'{stage} {("left", "right")[side]}',
        )
        for side in shares
    ]
    return Or(
        branches, [round(each, 3) for each in shares.values()], [SIDES[side] for side in shares]
    )
