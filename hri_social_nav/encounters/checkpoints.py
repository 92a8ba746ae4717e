"""Learning how much clearance people show by a few distances from the robot.

The formula is a conjunction of checkpoints, each a choice between the two sides. The distances
are set by what the robot needs in order to react; the clearances are learned.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.courses import FULL_CLEARANCE
from hri_social_nav.encounters.finder import Ending
from hri_social_nav.encounters.model import SIDES, NamedFormula, nearest
from hri_social_nav.encounters.recorded import Example
from hri_social_nav.encounters.signals import Approach
from hri_social_nav.errors import InputError
from hri_social_nav.stl.formula import And, Eventually, Formula, Or, Predicate, tail

FEWEST_PASSES = 10

_NEAR = 1.5  # m: people who stay further off have nothing to avoid
_SLACK = 0.75  # other people in other places pass closer than those recorded
_NOISE = 0.05  # m of clearance that a straight collision course can show
_CONTACT = 0.33  # m between centres, at which a body touches even a slim robot


class _Checkpoint(NamedTuple):
    label: str
    far: float  # m
    near: float
    budget: float  # its part of the passes that may be rejected
    floor: float  # m of clearance that it asks for whatever the passes show


class _Kind(NamedTuple):
    name: str
    approach_angle: float
    checkpoints: tuple[_Checkpoint, ...]


_KINDS = (
    _Kind(
        'head_on',
        approach_angle=0.0,
        checkpoints=(
            _Checkpoint('starts to pass', 2.0, 1.8, 0.1, _NOISE),
            _Checkpoint('heads to pass', 1.5, 1.3, 0.1, _NOISE),
            _Checkpoint('is clear to pass', 1.1, 0.9, 0.5, _NOISE),
            _Checkpoint('passes', 0.7, 0.5, 0.3, _CONTACT),
        ),
    ),
    # People who cross often sweep through a collision course, so the intervals are longer. They
    # also come into view later, and over a long interval a young track shows more noise.
    _Kind(
        'crossing',
        approach_angle=90.0,
        checkpoints=(
            _Checkpoint('starts to pass', 2.6, 1.5, 0.1, 0.12),
            _Checkpoint('is clear to pass', 1.9, 0.9, 0.5, _NOISE),
            _Checkpoint('still heads to pass', 1.2, 0.9, 0.1, _NOISE),
            _Checkpoint('passes', 0.7, 0.5, 0.3, _CONTACT),
        ),
    ),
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
        choices, rejected = [], np.zeros(len(good), bool)
        for label, far, near, budget, floor in kind.checkpoints:
            steps = signal.step_at(far), signal.step_at(near)
            shown = _widest(good, *steps)
            most = float(np.quantile(abs(shown), budget * (1 - acceptance)))
            least = max(_SLACK * most, floor)
            if bad and most > least:
                least = _raised(least, most, abs(_widest(bad, *steps)))
            # Those that are caught here need no tighter edge later.
            bad = list(compress(bad, abs(_widest(bad, *steps)) >= least))
            rejected |= abs(shown) < least
            right = 0.5 if either_side else float(np.mean(shown > 0))
            shares = {-1: 1 - right, 1: right}
            taken = {side: s for side, s in shares.items() if s > budget * (1 - acceptance)}
            choices.append(_choice(label, steps, abs(shown), least, taken))
        if rejected.sum() > 2 * (1 - acceptance) * len(good) + 1:
            _log.warning(
                f'{kind.name} rejects {rejected.sum()} of its own {len(good)} passes, which head '
                f'straight for the robot until late or come within {_CONTACT:g} m of its centre. '
                'Leave collisions out, and check that the tracks and the robot share one frame.'
            )
        formulas.append(NamedFormula(kind.name, And(choices), kind.approach_angle))
    return tuple(formulas)


def _of_kind(examples: Sequence[Example], kind: _Kind) -> list[Example]:
    return [each for each in examples if nearest(_KINDS, each.meeting.angle) is kind]


def _widest(examples: Sequence[Example], start: int, end: int) -> Floats:
    """Each example's signed clearance of greatest size in an interval."""
    windows = (each.signal[min(start, len(each.signal) - 1) : end + 1, 0] for each in examples)
    return np.array([max(window, key=abs) for window in windows])


def _raised(least: float, most: float, bad: Floats) -> float:
    """Give up the slack that bad examples hide in: cut halfway from the widest of them."""
    hidden = bad[(least <= bad) & (bad < most)]
    return (float(hidden.max()) + most) / 2 if len(hidden) else least


def _choice(
    label: str, steps: tuple[int, int], shown: Floats, least: float, shares: dict[int, float]
) -> Formula:
    # Centred on full clearance, robustness grows with every centimetre of room.
    variance = round(max(float(np.mean((FULL_CLEARANCE - shown) ** 2)), 0.1), 3)
    epsilon = round(float(tail(1, np.square(FULL_CLEARANCE - least) / variance)), 5)
    branches = [
        Eventually(
            *steps,
            Predicate([side * FULL_CLEARANCE], [[variance]], epsilon),
            f'{label} {"right" if side > 0 else "left"}',
        )
        for side in shares
    ]
    names = [SIDES[side > 0] for side in shares]
    return Or(branches, [round(share, 3) for share in shares.values()], names)
