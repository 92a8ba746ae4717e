"""Random formulas, and the logic written out slowly as an oracle."""

import math

import numpy as np
from scipy.stats import chi2

from hri_social_nav.stl.formula import TRUE, And, Eventually, Or, Predicate


def ball(start, end, mean=(0.0,), epsilon=0.3, label=''):
    return Eventually(start, end, Predicate(mean, np.eye(len(mean)), epsilon), label)


def random_formula(random, channels, steps=12, constants=True):
    """A graph whose gates draw on all earlier parts, so that many parts are shared."""
    made = [TRUE] if constants else []
    for _ in range(random.integers(1, 6)):
        root = random.normal(size=(channels, channels))
        epsilon = random.choice([0, 1]) if random.random() < 0.1 * constants else random.random()
        predicate = Predicate(
            random.normal(size=channels), root @ root.T + 0.3 * np.eye(channels), epsilon
        )
        start, end = sorted(random.integers(0, steps, 2).tolist())
        made.append(Eventually(start, end, predicate, f'clause {len(made)}'))
    for _ in range(random.integers(0, 6)):
        children = [made[row] for row in random.integers(0, len(made), random.integers(1, 4))]
        made.append(random.choice([And, Or])(children))
    return made[-1]


def margin(predicate, sample):
    offset = np.subtract(sample, predicate.mean)
    squared = offset @ np.linalg.solve(predicate.covariance, offset)
    return chi2.sf(squared, len(offset)) - predicate.epsilon


def naive_robustness(formula, margins, seen=math.inf, unseen_probability=0):
    """With `margins[clause][step]` known for the first `seen` steps, and the rest as given."""
    if isinstance(formula, Eventually):
        return max(
            margins[formula][step]
            if step < seen
            else unseen_probability - formula.predicate.epsilon
            for step in range(formula.start, formula.end + 1)
        )
    values = [
        naive_robustness(each, margins, seen, unseen_probability) for each in formula.children
    ]
    return min(values, default=math.inf) if isinstance(formula, And) else max(values)


def ladder(rungs):
    """A graph with 2 ** rungs paths."""
    low = high = TRUE
    for step in reversed(range(rungs)):
        onward = [low, high]
        low, high = (And([ball(step, step, (side,)), Or(onward)]) for side in (-2.0, 2.0))
    return Or([low, high])
