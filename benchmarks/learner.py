"""The default learner on kth-encounters: accuracy, early warning, acceptance and speed."""

from __future__ import annotations

import logging
from functools import partial

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from benchmarks.common import cpu_seconds, data_folder, print_table
from benchmarks.kth import Study, accepted, folds, rates, read_study
from hri_social_nav.arrays import Floats
from hri_social_nav.learning.default import learn, learn_warning
from hri_social_nav.stl.formula import Formula, Or, clauses, parts
from hri_social_nav.stl.semantics import VIOLATED, Signals, evaluate

CHANNELS = ('x', 'y', 'vx', 'vy')
LEAD_STEPS = 5
SEEDS = range(3)


def finds_sides(formula: Formula) -> bool:
    sides = ('passes left', 'passes right')
    return any(isinstance(part, Or) and part.names == sides for part in parts(formula))


def first_violation(walks: list[Floats], *formulas: Formula) -> Floats:
    outcomes = [evaluate(formula, walks) for formula in formulas]
    return np.min([np.where(each.verdict == VIOLATED, each.step, np.inf) for each in outcomes], 0)


def flagged(alarm_steps: Floats, study: Study) -> float:
    known = ~np.isnan(study.contact)
    return float((alarm_steps <= study.contact - LEAD_STEPS)[known].mean())


def cross_validate(study: Study, with_negatives: bool) -> list[float]:
    rows = []
    for train, test in (pair for seed in SEEDS for pair in folds(study, seed=seed)):
        negatives = train.colliding if with_negatives else None
        formula = learn(train.avoiding, negatives, channels=CHANNELS)
        warning = learn_warning(train.avoiding, negatives, channels=CHANNELS)
        assert warning
        warned = first_violation(test.colliding, warning)
        alarmed = first_violation(test.colliding, warning, formula)
        # The same good walks, but straight through the robot: no stall gives these away.
        straight = [walk * [0, 1, 0, 1] for walk in test.avoiding]
        rows.append(
            [
                *rates(formula, test),
                np.mean(rates(formula, test)),
                1 - accepted(formula, straight),
                finds_sides(formula),
                len(clauses(formula)),
                len(clauses(warning)),
                1 - accepted(warning, test.avoiding),
                flagged(warned, test),
                np.isfinite(first_violation(test.avoiding, warning, formula)).mean(),
                flagged(alarmed, test),
                np.isfinite(alarmed).mean(),
            ]
        )
    return np.mean(rows, axis=0).tolist()


def boosted_warning(study: Study) -> float:
    """The most collisions flagged 0.5 s ahead by a classifier asked at any one step.

    Its step and its 10% threshold are chosen on the test walks, so it is flattered.
    """
    best = 0.0
    for step in range(44, 50):

        def features(walks: list[Floats], step: int = step) -> Floats:
            x, y, vx, vy = Signals(walks).at(np.array([step]))[:, 0].T
            return np.column_stack([abs(x), y, vx * np.sign(x), abs(vx), vy])

        good, bad, contact = [], [], []
        for train, test in folds(study):
            labels = np.repeat([0, 1], [len(train.avoiding), len(train.colliding)])
            model = GradientBoostingClassifier(n_estimators=40, max_depth=2, random_state=0)
            model.fit(features(train.avoiding + train.colliding), labels)
            good += model.decision_function(features(test.avoiding)).tolist()
            bad += model.decision_function(features(test.colliding)).tolist()
            contact += test.contact.tolist()
        alarms = np.where(np.array(bad) > np.quantile(good, 0.9), step, np.inf)
        best = max(best, flagged(alarms, study._replace(contact=np.array(contact))))
    return best


def accuracy(study: Study) -> None:
    figures = [
        ('TPR', '0.93 with negatives'),
        ('TNR', '0.93 with negatives'),
        ('balanced accuracy', '0.85 from positives; paper 0.69'),
        ('straight walks through the robot rejected', ''),
        ('folds that find left and right', 'all'),
        ('predicates', 'about 12'),
        ('predicates in the warning', ''),
        ('warning: false alarms', '0.10'),
        ('warning: flagged 0.5 s ahead', f'0.70; boosted trees {boosted_warning(study):.2f}'),
        ('warning or violation, as alarm_t: false alarms', ''),
        ('warning or violation: flagged 0.5 s ahead', ''),
        ('warning or violation: flagged at all', ''),
    ]
    columns = zip(figures, cross_validate(study, False), cross_validate(study, True), strict=True)
    print_table(
        f'{len(SEEDS)} rounds of 10-fold cross-validation',
        ['', 'positives alone', 'with negatives', 'target'],
        [(name, alone, both, target) for (name, target), alone, both in columns],
    )


def acceptance(study: Study) -> None:
    rows, random = [], np.random.default_rng(0)
    for count, target in (30, 0.95), (100, 0.95), (400, 0.8), (400, 0.9), (400, 0.95), (400, 0.99):
        draws = []
        for _ in range(30):
            walks = [study.avoiding[row] for row in random.permutation(len(study.avoiding))]
            formula = learn(walks[:count], acceptance=target, channels=CHANNELS)
            unseen = study._replace(avoiding=walks[count:])
            draws.append([*rates(formula, unseen), finds_sides(formula)])
        mean, spread = np.mean(draws, axis=0).tolist(), np.std(draws, axis=0)
        rows.append([count, target, f'{mean[0]:.3f} ± {spread[0]:.3f}', *mean[1:]])
    header = ['walks', 'asked for', 'unseen walks accepted', 'TNR', 'finds left and right']
    print_table('From positives alone, 30 random draws each', header, rows)


def speed(study: Study) -> None:
    def both(good: list[Floats], bad: list[Floats] | None) -> None:
        learn(good, bad)
        learn_warning(good, bad)

    rows, random = [], np.random.default_rng(0)
    for copies in 1, 10:
        good, bad = (
            [walk + random.normal(0, 1e-3, 4) for walk in walks * copies] for walks in study[:2]
        )
        times = cpu_seconds(partial(both, good, None), partial(both, good, bad), repeats=3)
        rows.append([len(good), *times, 1.3 * copies])
    header = ['walks', 'positives alone', 'with negatives', 'target']
    print_table('CPU seconds for formula and warning', header, rows)


if __name__ == '__main__':
    logging.disable()  # every draw of 30 walks would say that they are few
    kth = read_study(data_folder(), CHANNELS)
    for report in accuracy, acceptance, speed:
        report(kth)
