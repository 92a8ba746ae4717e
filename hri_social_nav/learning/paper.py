"""Algorithm 1 of Linard, Torre, Steen, Leite and Tumova (2021), written from the paper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.signal import savgol_filter
from scipy.spatial.distance import squareform
from sklearn.mixture import GaussianMixture

from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.learning.examples import check_examples
from hri_social_nav.learning.paths import all_paths
from hri_social_nav.stl.formula import Eventually, Formula, Predicate
from hri_social_nav.stl.semantics import Signals

_LEAST_WALKS = 5
_MOST_DISTRIBUTIONS = 50
_COUNTING_VARIANCE = 0.05  # without it, walks that keep exactly to a line are clusters of their own
_LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Interval:
    """Steps with the same number of distributions, and the chain that each sample belongs to."""

    start: int
    samples: Floats  # (walks, steps, channels)
    chains: Integers  # (walks, steps), numbered from 0 with none empty


def learn_paper(
    signals: Sequence[Floats],
    *,
    alpha: float = 1.6,
    beta: int = 5,
    theta: float = 27,
    window: int = 9,
    order: int = 1,
    prune: float = 0.25,
) -> Formula:
    """A formula for (steps, channels) signals. All defaults but `prune` are the paper's.

    Args:
        signals: Good walks of any lengths; each holds its last sample.
        alpha: The greatest Jensen-Shannon distance within a cluster of distributions.
        beta: The most distributions at one step.
        theta: The percentile of the samples' probabilities that becomes epsilon.
        window: The length, w, of the Savitzky-Golay filter on the number of distributions.
        order: Its polynomial order, p.
        prune: An edge is cut if less than this share of its first node's walks use it.
    """
    _require(0 <= theta <= 100, f'theta is {theta}. Give a percentile from 0 to 100.')
    _require(0 <= prune <= 1, f'prune is {prune}. Give a share from 0 to 1.')
    return build_formula(find_intervals(signals, alpha, beta, window, order), theta, prune)


def find_intervals(
    signals: Sequence[Floats], alpha: float, beta: int, window: int, order: int
) -> list[Interval]:
    """Lines 1 to 11: count the distributions at each step, smooth the count, and link them."""
    _require(0 < alpha < np.inf, f'alpha is {alpha}. Give a distance above 0.')
    _require(1 <= beta <= _MOST_DISTRIBUTIONS, f'beta is {beta}. Give 1 to {_MOST_DISTRIBUTIONS}.')
    _require(window > 0 and window % 2 == 1, f'window is {window}. Give an odd number of steps.')
    _require(0 <= order < window, f'order is {order}. Give 0 or more, and less than the window.')
    check_examples(signals, _LEAST_WALKS)
    recorded = Signals(signals)
    walks = recorded.at(np.arange(recorded.lengths.max()))
    by_step = walks.swapaxes(0, 1)
    most = np.array([min(beta, len(np.unique(points.round(6), axis=0))) for points in by_step])
    counts = [_count_clusters(*each, alpha) for each in zip(by_step, most, strict=True)]
    _require(window <= max(len(counts), 99), f'window is {window}. Give fewer steps than a walk.')
    smooth = savgol_filter(np.array(counts, float), window, order, mode='nearest')
    intervals, start = [], 0
    for count, steps in groupby(np.clip(smooth.round(), 1, most).astype(int)):
        samples = walks[:, start : start + len(list(steps))]
        intervals.append(Interval(start, samples, _link_chains(samples, count)))
        start += samples.shape[1]
    return intervals


def build_formula(intervals: Sequence[Interval], theta: float, prune: float) -> Formula:
    """Lines 12 to 20: a clause for each chain, and the paths through them that walks use."""
    layers, taken = [], []
    for interval in intervals:
        chains = range(interval.chains.max() + 1)
        end = interval.start + interval.samples.shape[1] - 1
        members = [interval.chains == chain for chain in chains]
        predicates = [_meta_predicate(interval.samples[each], theta) for each in members]
        layers.append([Eventually(interval.start, end, each) for each in predicates])
        taken.append(np.sum(members, axis=2).argmax(0))
    return all_paths(layers, taken, prune)


def jensen_shannon_distances(first: GaussianMixture, second: GaussianMixture) -> Floats:
    """The root of Eq. 4 between all components, M having the averaged mean and covariance."""
    one, other = first.covariances_[:, None], second.covariances_[None]
    middle = (one + other) / 2
    half = (first.means_[:, None] - second.means_[None])[..., None] / 2
    # Averaged over both directions, the trace in Eq. 3 cancels the dimension.
    apart = (half * np.linalg.solve(middle, half)).sum((2, 3))
    of_middle, of_one, of_other = (np.linalg.slogdet(each)[1] for each in (middle, one, other))
    return np.sqrt(np.maximum(apart + of_middle - (of_one + of_other) / 2, 0) / 2)


def _mixture(points: Floats, count: int, variance: float) -> GaussianMixture:
    return GaussianMixture(count, reg_covar=variance, random_state=0, max_iter=500).fit(points)


def _count_clusters(points: Floats, most: int, alpha: float) -> int:
    if most == 1:
        return 1
    mixture = _mixture(points, most, _COUNTING_VARIANCE)
    distances = squareform(jensen_shannon_distances(mixture, mixture), checks=False)
    return int(fcluster(linkage(distances, 'complete'), alpha, 'distance').max())


def _link_chains(samples: Floats, count: int) -> Integers:
    chains = np.zeros(samples.shape[:2], int)
    if count == 1:
        return chains
    mixtures = [_mixture(points, count, _LEAST_VARIANCE) for points in samples.swapaxes(0, 1)]
    chain_of = [np.arange(count)]
    for earlier, later in pairwise(mixtures):
        _, match = linear_sum_assignment(jensen_shannon_distances(later, earlier))
        chain_of.append(chain_of[-1][match])
    for step, mixture in enumerate(mixtures):
        chains[:, step] = chain_of[step][mixture.predict(samples[:, step])]
    return np.unique(chains, return_inverse=True)[1].reshape(chains.shape)


def _meta_predicate(points: Floats, theta: float) -> Predicate:
    covariance = np.atleast_2d(np.cov(points.T, bias=True))
    covariance += np.diag(np.maximum(_LEAST_VARIANCE, 1e-9 * covariance.diagonal()))
    normal = Predicate(points.mean(0), covariance, 0)
    # Just below the percentile, so that identical samples stay inside whatever the rounding.
    epsilon = np.percentile(normal.probability(points), theta) * (1 - 1e-9)
    return Predicate(normal.mean, normal.covariance, epsilon)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)
