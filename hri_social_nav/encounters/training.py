"""From recorded scenes to a formula file's content, by whichever learner suits them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.checkpoints import learn_checkpoints, near_passes
from hri_social_nav.encounters.model import FormulaSet, NamedFormula
from hri_social_nav.encounters.recorded import Example, find_examples
from hri_social_nav.encounters.signals import Approach, Signal, Walk
from hri_social_nav.errors import InputError
from hri_social_nav.learning.default import learn, learn_warning
from hri_social_nav.learning.outliers import usual_walks
from hri_social_nav.people.model import ROBOT_ID, Scene
from hri_social_nav.people.playback import frames

_NAME = 'learned'


def learn_formulas(
    scenes: Sequence[Scene],
    negatives: Sequence[Scene] = (),
    acceptance: float = 0.95,
    *,
    either_side: bool = True,
) -> FormulaSet:
    """Formulas that accept about this share of unseen encounters like those in `scenes`."""
    if negatives and _have_robot(negatives) != _have_robot(scenes):
        raise InputError(
            'only one of the good and the bad examples has a robot. Record both alike.'
        )
    if _have_robot(scenes):
        signal = Approach()
        passes, bad = near_passes(_examples(signal, scenes)), _examples(signal, negatives)
        if negatives and not bad:
            raise InputError('nobody approaches the robot in the bad examples. Check that file.')
        formulas = learn_checkpoints(signal, passes, bad, acceptance, either_side=either_side)
        return FormulaSet(signal, formulas, f'Learned from {len(passes)} passes.')
    walk = _walk_for(scenes, ('x', 'y', 'vx', 'vy'))
    good = walk.of_tracks(scenes)[0]
    colliding = walk.of_tracks(negatives)[0] if negatives else None
    formula = learn(good, colliding, acceptance, channels=walk.channels)
    warning = learn_warning(good, colliding, channels=walk.channels)
    named = NamedFormula(_NAME, formula, warning=warning)
    return FormulaSet(walk, (named,), f'Learned from {len(good)} walks.')


def learn_as_published(scenes: Sequence[Scene], **parameters: Any) -> FormulaSet:
    """Algorithm 1 of Linard et al., after their outlier filter."""
    # Only this learner needs scikit-learn, which takes a second to import.
    from hri_social_nav.learning.paper import learn_paper

    signal: Signal
    if _have_robot(scenes):
        signal = Approach()
        walks = [each.signal for each in near_passes(_examples(signal, scenes))]
    else:
        signal = _walk_for(scenes, ('x', 'y'))
        walks = signal.of_tracks(scenes)[0]
        walks = list(compress(walks, usual_walks(walks)))
    named = NamedFormula(_NAME, learn_paper(walks, **parameters))
    return FormulaSet(signal, (named,), f'Learned from {len(walks)} walks by Algorithm 1.')


def _have_robot(scenes: Sequence[Scene]) -> bool:
    return any(ROBOT_ID in scene.ids for scene in scenes)


def _examples(signal: Approach, scenes: Sequence[Scene]) -> list[Example]:
    return [each for scene in scenes for each in find_examples(signal, frames(scene))]


def _walk_for(scenes: Sequence[Scene], channels: tuple[str, ...]) -> Walk:
    """Sampled at 10 Hz or the tracks' own slower rate, from as far off as the walks are long."""
    gaps: list[Floats] = []
    for scene in scenes:
        order = np.argsort(scene.who, kind='stable')
        gaps.append(np.diff(scene.t[order])[np.diff(scene.who[order]) == 0])
    every = np.concatenate(gaps)
    if not len(every):
        raise InputError('too few samples: every track has one row. Give whole walks.')
    reach = np.quantile(np.concatenate([scene.states[:, 1] for scene in scenes]), 0.99)
    period = round(max(float(np.median(every)), Walk.sample_period), 3)
    return Walk(period, float(np.clip(np.ceil(reach), Approach.start_distance, 100)), channels)
