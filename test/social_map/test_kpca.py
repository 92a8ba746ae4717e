"""Both estimators against oracles that share no code with them."""

import numpy as np
import pytest
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel
from support.crowds import cell_centres, crowd

from hri_social_nav import InputError, SocialMap
from hri_social_nav.social_map import PaperSettings, Settings
from hri_social_nav.social_map.kpca import KernelPca
from hri_social_nav.social_map.paper import personal_space

POINTS = cell_centres((-3, -3), 0.4, (30, 30)).reshape(-1, 2)


def sklearn_error(samples, points, gamma, max_error):
    """Eq. 5 from scikit-learn's projections."""
    model = KernelPCA(kernel='rbf', gamma=gamma, eigen_solver='dense')
    spectrum = (model.fit_transform(samples) ** 2).sum(axis=0)
    count = np.searchsorted(np.cumsum(spectrum) / spectrum.sum(), 1 - max_error) + 1
    to_mean = rbf_kernel(points, samples, gamma=gamma).mean(axis=1)
    centred_norm = 1 - 2 * to_mean + rbf_kernel(samples, gamma=gamma).mean()
    return centred_norm - (model.transform(points)[:, :count] ** 2).sum(axis=1)


@pytest.mark.parametrize('seed', range(3))
@pytest.mark.parametrize(('gamma', 'max_error'), [(0.03, 0.05), (1, 0.05), (4, 0.2)])
def test_the_papers_estimator_equals_scikit_learn(seed, gamma, max_error):
    settings = PaperSettings(gamma=gamma, max_error=max_error)
    social_map = SocialMap(settings).fit(crowd(seed, 3, 5))
    samples = social_map.samples[:2].T
    errors = sklearn_error(samples, np.vstack([POINTS, [1e3, 1e3]]), gamma, max_error)
    kpca = KernelPca(samples, gamma, max_error=max_error)
    assert kpca.far_error - kpca.error_drop(POINTS) == pytest.approx(errors[:-1], abs=1e-8)
    expected = np.clip(1 - errors[:-1] / errors[-1], 0, 1)
    assert social_map.sociality(POINTS) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize('seed', range(5))
def test_the_default_is_a_filtered_eigendecomposition_of_the_whole_gram_matrix(seed):
    certainty = np.random.default_rng(seed).uniform(0.2, 1, 40)
    social_map = SocialMap().fit(crowd(seed, 40, 14), certainty)
    samples, weights = social_map.samples[:2].T, social_map.samples[2]
    scale, gamma = np.sqrt(weights / (1 - weights)), Settings().gamma
    values, vectors = np.linalg.eigh(rbf_kernel(samples, gamma=gamma) * np.outer(scale, scale))
    values, vectors = values[values > 1e-12], vectors[:, values > 1e-12]
    scores = rbf_kernel(POINTS, samples, gamma=gamma) * scale @ vectors / np.sqrt(values)
    share = scores**2 @ (values / (values + 1))
    assert social_map.sociality(POINTS) == pytest.approx(share**0.2, abs=1e-4)


def test_personal_space_follows_equations_1_and_2():
    points = np.array([[0.3, -1.5], [0, 0], [-0.2, 0.75], [0, 1.5]])
    static = [[0.3, -1.5], [0, 0], [-0.2, 1.875], [0, 4.5]]
    assert personal_space(points, 0.5, 2) == pytest.approx(np.array(static))
    assert personal_space(points, 0.5, 3)[:, 1] == pytest.approx([-1.5, 0, 3.5625, 10.5])


def test_the_papers_samples_stretch_ahead_with_signed_speed():
    def cloud(yaw, vy):
        return SocialMap(PaperSettings()).fit([[5, 0, yaw, 0, vy]]).samples

    clouds = [cloud(np.pi / 2, vy) for vy in (-9, -1, 0, 1, 9)]
    assert np.all(np.diff([y.max() for _, y, _ in clouds]) > 0)
    for x, y, _ in clouds:
        assert np.abs(x - 5).max() < 1.2
        assert -1.2 < y.min() < y.max() < 12.4
    assert cloud(np.nan, 1) == pytest.approx(cloud(np.pi / 2, 1))
    assert np.hypot(cloud(np.nan, 0)[0] - 5, cloud(np.nan, 0)[1]).max() < 1.2


def test_the_papers_certainty_is_a_sample_count():
    people = [[0, 0, 0, 0, 0], [0, 4, 0, 0, 0]]
    maps = [SocialMap(PaperSettings()).fit(people, [1, level]) for level in (0, 0.03, 1)]
    assert [social_map.samples.shape[1] for social_map in maps] == [111, 114, 222]
    assert np.all(np.diff([social_map.sociality([0, 4]) for social_map in maps]) > 0)


@pytest.mark.parametrize('origin', [(-9, -9), (1, 2), (100, 0)])
def test_the_papers_raster_is_its_field(origin):
    social_map, window = SocialMap(PaperSettings()).fit(crowd(0, 2, 3)), (origin, 0.15, (130, 110))
    exact = social_map.sociality(cell_centres(*window))
    assert np.abs(social_map.rasterize(*window) - exact).max() < 1e-6


def test_the_papers_estimator_refuses_what_it_cannot_do():
    with pytest.raises(InputError, match=r'limit of 4,000. Use the default'):
        SocialMap(PaperSettings()).fit(crowd(0, 50, 20))
    with pytest.raises(InputError, match='no shared space'):
        SocialMap(PaperSettings()).fit(crowd(0, 2, 2), bonds=[[0, 1, 1]])
