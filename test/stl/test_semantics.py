import numpy as np
import pytest
from support.formulas import ball, ladder, margin, naive_robustness, random_formula

from hri_social_nav.errors import InputError
from hri_social_nav.stl.formula import TRUE, And, Eventually, Or, clauses
from hri_social_nav.stl.monitor import Monitor
from hri_social_nav.stl.semantics import SATISFIED, VIOLATED, evaluate

STEPS = 12


@pytest.mark.parametrize('seed', range(60))
def test_offline_and_online_equal_the_definition(seed):
    random = np.random.default_rng(seed)
    channels = 1 + seed % 4
    formula = random_formula(random, channels, STEPS)
    signals = [random.normal(size=(random.integers(1, 15), channels)) for _ in range(4)]
    outcome = evaluate(formula, signals)
    for row, signal in enumerate(signals):
        held = signal[np.minimum(np.arange(STEPS), len(signal) - 1)]
        margins = {each: [margin(each.predicate, s) for s in held] for each in clauses(formula)}
        monitor, verdicts = Monitor(formula), []
        for step, sample in enumerate(held):
            lower, upper = (naive_robustness(formula, margins, step + 1, p) for p in (0, 1))
            verdicts.append(int(lower >= 0) - int(upper < 0))
            status = monitor.step(['someone'], sample[None])
            assert status.verdict[0] == verdicts[-1]
            assert status.bounds(formula)[0] == pytest.approx([lower, upper])
        assert outcome.robustness[row] == pytest.approx(naive_robustness(formula, margins))
        assert status.robustness[0] == pytest.approx(outcome.robustness[row])
        assert outcome.verdict[row] == verdicts[-1]
        assert outcome.step[row] == np.flatnonzero(verdicts)[0]


@pytest.mark.filterwarnings('ignore::DeprecationWarning')
@pytest.mark.parametrize('seed', range(25))
def test_robustness_equals_rtamt(seed):
    rtamt = pytest.importorskip('rtamt')
    random = np.random.default_rng(seed)
    formula = random_formula(random, 2, STEPS, constants=False)
    names = {clause: f'p{number}' for number, clause in enumerate(clauses(formula))}

    def written(part):
        if isinstance(part, Eventually):
            return f'(eventually[{part.start},{part.end}]({names[part]} >= 0))'
        word = ' and ' if isinstance(part, And) else ' or '
        return f'({word.join(map(written, part.children))})'

    peer = rtamt.StlDiscreteTimeSpecification()
    for name in names.values():
        peer.declare_var(name, 'float')
    peer.spec = written(formula)
    peer.parse()
    signal = random.normal(size=(STEPS, 2))
    values = {name: [margin(c.predicate, s) for s in signal] for c, name in names.items()}
    expected = peer.evaluate({'time': list(range(STEPS)), **values})[0][1]
    online = Monitor(formula).advance([0], signal[None], np.array([STEPS]))
    assert evaluate(formula, [signal]).robustness[0] == pytest.approx(expected)
    assert online.robustness[0] == pytest.approx(expected)


def test_published_formula_gives_the_published_counts(data):
    from benchmarks.kth import read_study
    from hri_social_nav.encounters import load_formulas

    formula, study = load_formulas('linard2021').choose(None).formula, read_study(data)
    assert (evaluate(formula, study.avoiding).verdict == SATISFIED).sum() == 494
    assert (evaluate(formula, study.colliding).verdict == VIOLATED).sum() == 107


def test_a_graph_with_more_paths_than_could_be_listed():
    zigzag = np.resize([-2.0, 2.0, 2.0], (90, 1))
    broken = zigzag.copy()
    broken[70] = 0
    outcome = evaluate(ladder(90), [zigzag, broken])
    assert outcome.verdict.tolist() == [SATISFIED, VIOLATED]
    assert outcome.step.tolist() == [89, 70]


@pytest.mark.filterwarnings('error')
@pytest.mark.parametrize('value', [np.nan, np.inf, -np.inf, 1e300])
def test_a_broken_sample_fits_nothing_and_spoils_nothing(value):
    formula = ball(0, 1, (0.0, 0.0))
    signals = np.array([[[value, 0], [0, 0]], [[value, 0], [value, value]]])
    monitor = Monitor(formula)
    statuses = [monitor.step('ab', signals[:, step]) for step in range(2)]
    for result in evaluate(formula, signals), statuses[-1]:
        assert result.verdict.tolist() == [SATISFIED, VIOLATED]
        assert result.robustness == pytest.approx([0.7, -0.3])


def test_true_and_no_signals():
    assert evaluate(Or([TRUE]), [np.zeros((2, 3))]).verdict.tolist() == [SATISFIED]
    assert not len(evaluate(ball(0, 1), []).verdict)


@pytest.mark.parametrize(
    ('signals', 'message'),
    [
        ([np.zeros((0, 1))], 'has no samples'),
        ([np.zeros((3, 2))], 'needs rows of 1 channels'),
        ([np.zeros(3)], 'needs rows of 1 channels'),
        ([np.zeros((3, 1)), np.zeros((3, 2))], 'same channels'),
    ],
)
def test_misshapen_signals_are_refused(signals, message):
    with pytest.raises(InputError, match=message):
        evaluate(ball(0, 1), signals)
