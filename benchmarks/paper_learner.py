"""The evaluation of Linard et al. for Algorithm 1: rates, cross-validation and two pictures."""

from __future__ import annotations

import argparse
import time
from itertools import compress
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.common import data_folder, print_table
from benchmarks.kth import Study, folds, rates, read_study
from hri_social_nav.arrays import Floats
from hri_social_nav.encounters import load_formulas
from hri_social_nav.encounters.signals import Walk
from hri_social_nav.learning.default import learn
from hri_social_nav.learning.outliers import usual_walks
from hri_social_nav.learning.paper import build_formula, find_intervals, learn_paper
from hri_social_nav.output import replacing
from hri_social_nav.reports.formula_picture import draw_formula
from hri_social_nav.stl.formula import Formula

PUBLISHED = load_formulas('linard2021').choose(None).formula
SETTINGS = {'alpha': 1.6, 'beta': 5, 'window': 9, 'order': 1}
THETA, PRUNES = 27, (0.25, 0.1)


def cross_validate(study: Study) -> list[list[object]]:
    scores = []
    for train, test in folds(study):
        intervals = find_intervals(train.avoiding, **SETTINGS)
        scores.append([rates(build_formula(intervals, THETA, prune), test) for prune in PRUNES])
    return [
        [f'10-fold, prune {prune}', *(f'{m:.3f} ± {s:.3f}' for m, s in zip(mean, sd, strict=True))]
        for prune, mean, sd in zip(PRUNES, np.mean(scores, 0), np.std(scores, 0), strict=True)
    ]


def draw(study: Study, learned: Formula, sweep: Floats, default: Floats, path: Path) -> None:
    figure = Figure((13, 6), constrained_layout=True)
    pareto, *panels = figure.subplots(1, 3)
    beaten = ((sweep[:, None] <= sweep).all(2) & (sweep[:, None] < sweep).any(2)).any(1)
    pareto.plot(*sweep.T, '.', color='0.6', label='Algorithm 1, θ from 1 to 99')
    pareto.plot(*sweep[~beaten].T, 'r.-', label='its Pareto front')
    pareto.plot(*rates(PUBLISHED, study), 'k*', markersize=12, label='Eq. 6')
    pareto.plot(*default.T, 'bs-', label='default learner, positives alone')
    pareto.set(xlabel='TPR', ylabel='TNR', title='On the walks learned from')
    pareto.legend(loc='center left')
    for axes, formula, title in zip(
        panels, (PUBLISHED, learned), ('Eq. 6', f'Algorithm 1, θ = {THETA}'), strict=True
    ):
        draw_formula(axes, Walk(), formula, study.avoiding[::4])
        axes.set_title(title)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=75)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('-o', '--output', type=Path, help='where to draw the pictures')
    output = parser.parse_args().output
    study = read_study(data_folder())
    start = time.process_time()
    intervals = find_intervals(study.avoiding, **SETTINGS)
    seconds = time.process_time() - start
    learned = [build_formula(intervals, THETA, prune) for prune in PRUNES]
    filtered_again = list(compress(study.avoiding, usual_walks(study.avoiding)))
    rows = [
        ['Eq. 6 (paper: 0.607, 0.843)', *rates(PUBLISHED, study)],
        *(
            [f'all walks, prune {p}', *rates(f, study)]
            for p, f in zip(PRUNES, learned, strict=True)
        ),
        *cross_validate(study),
        ['10-fold, in the paper', 0.563, 0.815],
        [f'filtered again, to {len(filtered_again)}', *rates(learn_paper(filtered_again), study)],
    ]
    print_table(f'Algorithm 1, which takes {seconds:.1f} s of CPU', ['', 'TPR', 'TNR'], rows)
    if output:
        sweep = [rates(build_formula(intervals, t, PRUNES[0]), study) for t in range(1, 100)]
        moving = read_study(data_folder(), ('x', 'y', 'vx', 'vy'))
        default = [rates(learn(moving.avoiding, None, a), moving) for a in (0.6, 0.8, 0.9, 0.95)]
        draw(study, learned[0], np.array(sweep), np.array(default), output)


if __name__ == '__main__':
    main()
