"""Fit the group model: score a fixed spread of candidates, and average the best.

The score is F1 itself, which has no gradient. Every candidate is tallied once at every stamp,
so a fit to any part of the data costs nothing more.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from math import inf

import numpy as np
from scipy.stats import qmc
from tqdm import tqdm

from benchmarks.common import data_folder
from benchmarks.group_labels import STANDING_SETS, WALKING_SETS, LabelledSet, f1, load
from hri_social_nav.arrays import Booleans, Integers
from hri_social_nav.groups.history import PairHistory
from hri_social_nav.groups.model import GroupModel
from hri_social_nav.groups.tracker import Membership
from hri_social_nav.people.playback import frames

CANDIDATES, BEST = 256, 4
# Each parameter's range, and the sets that can tell about it.
RANGES = {
    'company_distance': (1.2, 1.8, WALKING_SETS),
    # Any less, and someone who overtakes slowly joins a group; the labels hardly show that.
    'drift_cost': (1.2, 2.0, WALKING_SETS),
    'company_slope': (2.5, 6.0, WALKING_SETS),
    'company_chaining': (0.3, 1.0, WALKING_SETS),
    'crowd_caution': (0.0, 0.9, WALKING_SETS),
    'focus_gap': (0.5, 0.9, STANDING_SETS),
    'focus_slope': (3.0, 8.0, STANDING_SETS),
    'focus_chaining': (0.0, 0.6, STANDING_SETS),
}


class Trial:
    """One labelled set with its pairs worked out, which no fitted parameter affects."""

    def __init__(self, labelled: LabelledSet) -> None:
        self._labelled = labelled
        history, last = PairHistory(), -inf
        self._steps = []
        for frame in frames(labelled.scene):
            pairs = history.update(frame, frame.t - last, keep=np.empty(0, int))
            seen = [(row, frame.ids[row]) for row in np.flatnonzero(frame.seen == frame.t).tolist()]
            self._steps.append((len(frame.ids), pairs, seen))
            last = frame.t

    def tally(self, model: GroupModel) -> Integers:
        """The counts behind F1 at each stamp."""
        membership, found = Membership(model), []
        for count, pairs, seen in self._steps:
            labels, groups = membership.update(count, pairs)[0].tolist(), defaultdict(list)
            for row, name in seen:
                groups[labels[row]].append(name)
            found.append(groups.values())
        return self._labelled.tally(found)


class Search:
    """All candidates, tallied on all sets."""

    def __init__(self, sets: Mapping[str, LabelledSet]) -> None:
        low, high, _ = zip(*RANGES.values(), strict=True)
        spread = qmc.Sobol(len(RANGES), scramble=False).random(CANDIDATES)
        self._values = qmc.scale(spread, low, high)
        trials = {name: Trial(labelled) for name, labelled in sets.items()}
        tallies = defaultdict(list)
        for values in tqdm(self._values, 'Fitting the group model', disable=None, leave=False):
            model = GroupModel(**dict(zip(RANGES, values, strict=True)))
            for name, trial in trials.items():
                tallies[name].append(trial.tally(model))
        self._tallies = {name: np.array(tally) for name, tally in tallies.items()}

    def fit(self, stamps: Mapping[str, Booleans | slice]) -> GroupModel:
        """The model for these stamps of these sets."""
        scores = {name: f1(self._tallies[name][:, used])[:, 0] for name, used in stamps.items()}
        fitted = {}
        for column, (parameter, (_, _, names)) in enumerate(RANGES.items()):
            best = np.argsort(-sum(scores[name] for name in names if name in scores))[:BEST]
            fitted[parameter] = round(float(self._values[best, column].mean()), 2)
        return GroupModel(**fitted)


def main() -> None:
    data = data_folder()
    sets = {name: load(data, name) for name in WALKING_SETS + STANDING_SETS}
    print('Defaults for hri_social_nav/groups/model.py:')
    for parameter, value in asdict(Search(sets).fit(dict.fromkeys(sets, slice(None)))).items():
        print(f'    {parameter}: float = {value}')


if __name__ == '__main__':
    main()
