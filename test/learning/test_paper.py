import itertools
import logging
from types import SimpleNamespace

import numpy as np
import pytest
from support.formulas import ball
from support.walks import walks_past

from benchmarks.kth import accepted
from hri_social_nav.errors import InputError
from hri_social_nav.learning.outliers import usual_walks
from hri_social_nav.learning.paper import jensen_shannon_distances, learn_paper
from hri_social_nav.learning.paths import all_paths
from hri_social_nav.stl.codec import encode
from hri_social_nav.stl.formula import clauses, parts
from hri_social_nav.stl.semantics import SATISFIED, evaluate


def test_the_distance_is_equations_3_and_4():
    random = np.random.default_rng(0)
    means, roots = random.normal(size=(3, 4)), random.normal(size=(3, 4, 4))
    covariances = roots @ roots.swapaxes(1, 2)

    def divergence(mean_0, covariance_0, mean_1, covariance_1):
        inverse, offset = np.linalg.inv(covariance_1), mean_1 - mean_0
        ratio = np.linalg.det(covariance_1) / np.linalg.det(covariance_0)
        return (
            np.trace(inverse @ covariance_0) + offset @ inverse @ offset - 4 + np.log(ratio)
        ) / 2

    mixture = SimpleNamespace(means_=means, covariances_=covariances)
    found = jensen_shannon_distances(mixture, mixture)
    for pair in map(list, itertools.product(range(3), repeat=2)):
        middle = means[pair].mean(0), covariances[pair].mean(0)
        expected = np.mean([divergence(means[each], covariances[each], *middle) for each in pair])
        assert found[tuple(pair)] ** 2 == pytest.approx(expected, abs=1e-9)


def test_splits_where_walks_part_and_joins_where_they_meet():
    walks = [walk[::3] for walk in walks_past(80, (-2, 2))]
    formula = learn_paper(walks, window=3, theta=5)
    first, left, right, last = sorted(clauses(formula), key=lambda c: (c.start, c.predicate.mean))
    assert first.start == 0
    assert first.end + 1 == left.start == right.start < 13 < left.end == last.start - 1
    assert left.predicate.mean[0] < -1 < 1 < right.predicate.mean[0]
    assert accepted(formula, walks) > 0.95
    assert accepted(formula, [walk[::3] for walk in walks_past(20, (0,))]) < 0.2
    assert encode(learn_paper(walks, window=3, theta=5)) == encode(formula)


@pytest.mark.parametrize('theta', [10, 27, 80])
def test_epsilon_is_the_percentile_theta(theta):
    walks = np.random.default_rng(0).normal(size=(200, 5, 2))
    (clause,) = clauses(learn_paper(list(walks), beta=1, theta=theta))
    outside = clause.predicate.probability(walks) < clause.predicate.epsilon
    assert outside.mean() == pytest.approx(theta / 100, abs=0.002)


@pytest.mark.filterwarnings('error')
def test_one_channel_with_identical_samples():
    ramps = np.clip(np.outer(np.linspace(-3, 3, 30), np.arange(14.0) ** 2), -1, 1)
    formula = learn_paper(list(ramps[..., None]))
    assert accepted(formula, list(ramps[..., None])) > 0.9
    assert accepted(formula, [np.zeros((14, 1))]) == 0


@pytest.mark.parametrize('seed', range(20))
def test_the_formula_is_the_disjunction_of_the_pruned_graphs_paths(seed):
    random = np.random.default_rng(seed)
    sizes, prune = random.integers(1, 4, 5), random.choice([0, 0.3, 0.45])
    layers = [
        [ball(step, step, (5.0 * n,)) for n in range(size)] for step, size in enumerate(sizes)
    ]
    taken = [random.integers(0, size, 9) for size in sizes]

    def kept(layer, source, target):
        onward = taken[layer][taken[layer - 1] == source] if layer else taken[0]
        if target not in onward or not layer:
            return target in onward
        return (onward == target).sum() >= min(prune * len(onward), np.bincount(onward).max())

    paths = list(itertools.product(*map(range, sizes)))
    expected = [all(kept(n, path[n - 1], path[n]) for n in range(5)) for path in paths]
    outcome = evaluate(all_paths(layers, taken, prune), 5.0 * np.array(paths)[..., None])
    assert (outcome.verdict == SATISFIED).tolist() == expected


def test_paths_are_not_multiplied_out():
    turns = np.random.default_rng(0).integers(0, 2, (60, 500))
    layers = [[ball(step, step, (5.0 * n,)) for n in range(3)] for step in range(60)]
    assert len(parts(all_paths(layers, turns.cumsum(0) % 3, 0.1))) < 600


def test_outliers_are_the_wide_and_the_slow(caplog):
    walks = walks_past(60)
    walks[3], walks[7] = walks[3] * [4, 1], np.repeat(walks[7], 2, axis=0)
    with caplog.at_level(logging.INFO):
        assert np.flatnonzero(~usual_walks(walks)).tolist() == [3, 7]
    assert 'Dropped 2 of 60 walks as outliers: 1 too far to one side, 1 too slow' in caplog.text
    assert usual_walks([walks[0]] * 7).all()


@pytest.mark.parametrize(
    'option',
    [{'alpha': 0}, {'beta': 0}, {'theta': 101}, {'window': 4}, {'order': 9}, {'prune': 25}],
    ids=str,
)
def test_bad_parameters_are_named(option):
    ((name, value),) = option.items()
    with pytest.raises(InputError, match=rf'{name} is {value}\. Give'):
        learn_paper(walks_past(10), **option)


def test_too_few_walks():
    with pytest.raises(InputError, match='too few encounters'):
        learn_paper(walks_past(2))
