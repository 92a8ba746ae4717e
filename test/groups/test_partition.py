import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from hri_social_nav.groups.partition import partition


def same(labels):
    return labels[:, None] == labels


@pytest.mark.parametrize('seed', range(20))
def test_without_chaining_it_is_scipys_average_linkage(seed):
    rng = np.random.default_rng(seed)
    people = np.transpose(np.triu_indices(15, 1))
    probability = 0.03 + 0.97 * rng.random(len(people)) ** 2
    expected = fcluster(linkage(1 - probability, 'average'), 0.5, 'distance')
    labels = partition(15, people, probability, np.zeros(len(people)))
    np.testing.assert_array_equal(same(labels), same(expected))


@pytest.mark.parametrize(('chaining', 'groups'), [(0.0, 3), (1.0, 1)])
def test_chaining_holds_a_row_together(chaining, groups):
    people = np.array([(k, k + 1) for k in range(5)])
    labels = partition(6, people, np.full(5, 0.9), np.full(5, chaining))
    assert len(set(labels)) == groups
