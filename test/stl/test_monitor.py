import itertools
import tracemalloc

import numpy as np
import pytest
from support.formulas import ball, random_formula

from hri_social_nav.errors import InputError
from hri_social_nav.stl.formula import And, Or, parts
from hri_social_nav.stl.monitor import Monitor
from hri_social_nav.stl.semantics import PENDING, SATISFIED, VIOLATED, evaluate


@pytest.mark.parametrize('seed', range(10))
def test_people_who_come_pause_and_go_are_judged_as_if_alone(seed):
    random = np.random.default_rng(seed)
    formula, signals = random_formula(random, 2), random.normal(size=(40, 12, 2))
    expected = evaluate(formula, signals)
    monitor, steps = Monitor(formula), np.zeros(40, int)
    for frame in range(200):
        present = (np.arange(40) <= frame) & (steps < 12) & (random.random(40) < 0.6)
        keys = random.permutation(np.flatnonzero(present))
        status = monitor.step(keys.tolist(), signals[keys, steps[keys]])
        certain = steps[keys] >= expected.step[keys]
        assert (status.verdict == np.where(certain, expected.verdict[keys], PENDING)).all()
        steps[keys] += 1
        done = steps[keys] == 12
        assert status.robustness[done] == pytest.approx(expected.robustness[keys[done]])
        monitor.drop(keys[done].tolist())
    assert (steps == 12).all()
    assert not len(monitor)


@pytest.mark.parametrize('seed', range(20))
@pytest.mark.parametrize('method', ['advance', 'hold'])
def test_many_steps_at_once_equal_single_steps_and_can_be_tried_out(seed, method):
    random = np.random.default_rng(seed)
    formula, keys = random_formula(random, 2), list('abcde')
    quick, slow = Monitor(formula), Monitor(formula)
    for _ in range(6):
        counts = random.integers(0, 5, 5)
        samples = random.normal(size=(5, 4 if method == 'advance' else 1, 2))
        if method == 'advance':
            found = [quick.advance(keys, samples, counts)]
        else:
            _, outlook = quick.hold(keys, samples[:, 0], counts // 2)
            outlook(counts + 1, None)
            rest = counts - counts // 2
            found = [outlook(rest, None), quick.hold(keys, samples[:, 0], rest)[0]]
        for key, count, run in zip(keys, counts, np.broadcast_to(samples, (5, 4, 2)), strict=True):
            for sample in run[:count]:
                slow.step([key], sample[None])
        expected, _ = slow.hold(keys, np.zeros((5, 2)), np.zeros(5, int))
        for status, part in itertools.product(found, parts(formula)):
            np.testing.assert_allclose(status.bounds(part), expected.bounds(part), atol=1e-12)


@pytest.mark.parametrize('seed', range(10))
def test_formulas_followed_together_give_what_each_gives_alone(seed):
    random = np.random.default_rng(seed)
    formulas = [random_formula(random, 2) for _ in range(3)]
    together, alone, keys = Monitor(*formulas), [Monitor(each) for each in formulas], 'abcde'
    for samples in random.normal(size=(12, 5, 2)):
        chosen = random.integers(0, 3, 5)
        status, _ = together.hold(keys, samples, np.ones(5, int), chosen)
        expected = [monitor.step(keys, samples) for monitor in alone]
        for row, choice in enumerate(chosen):
            assert status.verdict[row] == expected[choice].verdict[row]
            assert status.robustness[row] == pytest.approx(expected[choice].robustness[row])
            assert set(status.failed(row)) == set(expected[choice].failed(row))


def test_blame_falls_only_on_clauses_that_sank_the_formula():
    left, right = ball(0, 0, (-3.0,), label='left'), ball(0, 0, (3.0,), label='right')
    goal = ball(1, 2, label='goal')
    monitor = Monitor(And([Or([left, right]), goal]))
    status = monitor.step('abc', [[0], [3], [3]])
    assert [status.failed(person) for person in range(3)] == [[left, right], [], []]
    assert status.bounds(right)[1] == pytest.approx([0.7, 0.7])
    assert status.bounds(goal)[1] == pytest.approx([-0.3, 0.7])
    status, _ = monitor.hold('bc', [[9], [0]], np.array([2, 2]))
    assert [status.failed(person) for person in range(2)] == [[goal], []]


def test_a_dropped_key_starts_afresh():
    monitor = Monitor(ball(0, 0))
    assert monitor.step(['a'], [[9.0]]).verdict[0] == VIOLATED
    monitor.drop(['a', 'never seen'])
    assert 'a' not in monitor
    assert monitor.step(['a'], [[0.0]]).verdict[0] == SATISFIED


def test_memory_is_flat_with_ever_new_people():
    monitor, samples, used = Monitor(ball(0, 5)), np.zeros((20, 1)), []
    tracemalloc.start()
    for frame in range(3000):
        monitor.step(['stays', *range(frame, frame + 19)], samples)
        monitor.drop([frame])
        if frame in (500, 2999):
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 5000


@pytest.mark.parametrize(
    ('keys', 'samples', 'message'),
    [
        ('aa', [[0], [0]], 'each key once'),
        ('ab', [[0]], 'for each key'),
        ('a', [[0, 0]], 'rows of 1 channels'),
    ],
)
def test_misshapen_steps_are_refused(keys, samples, message):
    with pytest.raises(InputError, match=message):
        Monitor(ball(0, 1)).step(keys, samples)
