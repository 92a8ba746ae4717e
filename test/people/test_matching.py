import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from hri_social_nav.people.matching import UNPAIRED, match


@pytest.mark.parametrize('size', [1, 5, 40, 400])
@pytest.mark.parametrize('seed', range(5))
def test_pairs_cost_what_the_dense_optimum_costs(size, seed):
    rng = np.random.default_rng(seed)
    points, others = (rng.uniform(0, size**0.5, (n, 2)) @ [1, 1j] for n in (size, size + 2))
    gates = rng.uniform(0.3, 0.7, len(others))
    costs = (abs(points[:, None] - others) / gates) ** 2
    costs[costs > 1] = UNPAIRED
    pairs = match(points.tolist(), others.tolist(), gates.tolist())
    assert len(set(pairs.values())) == len(pairs)
    total = sum(costs[pair] for pair in pairs.items()) + UNPAIRED * (size - len(pairs))
    assert total == pytest.approx(costs[linear_sum_assignment(costs)].sum(), abs=0.01)
