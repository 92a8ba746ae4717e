import logging
import subprocess
import sys

import numpy as np
import pytest
from support.walks import walks_past

from benchmarks.kth import accepted
from hri_social_nav.errors import InputError
from hri_social_nav.learning.calibration import threshold
from hri_social_nav.learning.default import learn, learn_warning
from hri_social_nav.stl.codec import encode
from hri_social_nav.stl.formula import Or, clauses, parts
from hri_social_nav.stl.semantics import VIOLATED, evaluate


def choices(formula):
    return [part for part in parts(formula) if isinstance(part, Or) and part.names]


def test_finds_left_and_right_with_their_shares_and_keeps_the_middle_out():
    walks = walks_past(200, shares=(0.25, 0.75), pace=0.3)
    formula = learn(walks, channels=('x', 'y'))
    (choice,) = choices(formula)
    left = np.mean([walk[:, 0].mean() < 0 for walk in walks])
    assert choice.names == ('passes left', 'passes right')
    assert choice.shares == pytest.approx((left, 1 - left), abs=0.01)
    assert len(clauses(formula)) <= 12
    assert accepted(formula, walks_past(100, (0,), pace=0.3)) < 0.05
    assert accepted(formula, walks_past(100, (-4, 4), pace=0.3)) == 0
    assert accepted(formula, [walk[:45] for walk in walks[:50] if len(walk) > 70]) == 0
    assert encode(learn(walks, channels=('x', 'y'))) == encode(formula)


@pytest.mark.parametrize(
    ('good', 'bad', 'branches'),
    [
        ({'sides': (1,)}, {'sides': (0,)}, []),
        ({'sides': (-2, 0, 2)}, {'sides': (-1, 1)}, [3]),
        ({'second': (-1, 1)}, {'second': (0,)}, [2, 2]),
    ],
)
def test_finds_as_many_choices_as_there_are(good, bad, branches):
    formula = learn(walks_past(200, **good))
    assert [len(choice.children) for choice in choices(formula)] == branches
    assert len(clauses(formula)) <= 12
    assert accepted(formula, walks_past(300, **good, seed=1)) > 0.88
    assert accepted(formula, walks_past(100, **bad, seed=2)) < 0.05


@pytest.mark.parametrize(
    'change',
    [
        lambda walk: walk @ np.array([[1, 1], [-1, 1]]) + [5e5, 6e6],
        lambda walk: walk * [1000, 0.01],
        lambda walk: walk[:, :1],
        lambda walk: walk[::12],
        lambda walk: np.column_stack([walk, np.ones(len(walk)), walk[:, 0]]),
        lambda walk: np.column_stack([walk, np.sin(np.outer(walk[:, 1], np.arange(14) / 20))]),
    ],
    ids=['turned, far away', 'other units', 'one channel', 'coarse', 'redundant', '16 channels'],
)
def test_any_frame_unit_and_dimension(change):
    formula = learn([*map(change, walks_past(120))])
    assert choices(formula)
    assert accepted(formula, [*map(change, walks_past(300, seed=1))]) > 0.88
    assert accepted(formula, [*map(change, walks_past(100, (0,), seed=2))]) < 0.05


@pytest.mark.parametrize(('count', 'acceptance'), [(30, 0.9), (150, 0.7), (150, 0.95)])
def test_the_acceptance_holds_on_unseen_walks(count, acceptance):
    unseen = walks_past(400, pace=0.2, seed=99)
    formulas = [learn(walks_past(count, pace=0.2, seed=s), None, acceptance) for s in range(8)]
    mean = np.mean([accepted(formula, unseen) for formula in formulas])
    assert mean == pytest.approx(acceptance, abs=0.05 if acceptance < 0.95 else 0.025)


@pytest.mark.parametrize('rejected', [0.02, 0.05, 0.3])
def test_a_threshold_from_30_scores_is_exceeded_as_often_as_asked(rejected):
    scores = np.random.default_rng(0).exponential(size=(1500, 30))
    exceeded = np.mean([np.exp(-threshold(row, rejected)) for row in scores])
    assert exceeded == pytest.approx(rejected, rel=0.25)


def test_negatives_add_what_the_positives_do_not_show():
    def stumbling(count, seed):
        walks = walks_past(count, seed=seed)
        for walk in walks:
            walk[60:68, 0] += 0.6
        return walks

    good = walks_past(150)
    assert accepted(learn(good), stumbling(100, 2)) > 0.7
    formula = learn(good, stumbling(25, 1))
    assert accepted(formula, stumbling(100, 2)) < 0.1
    assert accepted(formula, walks_past(300, seed=3)) > 0.9


@pytest.mark.parametrize('negatives', [None, walks_past(30, (0,), seed=1)])
def test_the_warning_comes_before_the_obstacle(negatives):
    warning = learn_warning(walks_past(200), negatives)
    straight = walks_past(100, (0,), seed=2)
    outcome = evaluate(warning, straight)
    assert (outcome.verdict == VIOLATED).all()
    warned_at = [walk[step, 1] for walk, step in zip(straight, outcome.step, strict=True)]
    assert np.median(warned_at) < (4 if negatives else 5)
    assert accepted(warning, walks_past(400, seed=3)) > 0.84


def test_no_warning_without_a_choice_or_negatives():
    assert learn_warning(walks_past(100, (1,))) is None


def test_wild_walks_are_dropped_and_counted(caplog):
    walks = walks_past(100)
    wild = [walks[0] + [300, 0], np.repeat(walks[1], 50, axis=0)]
    with caplog.at_level(logging.INFO):
        formula = learn(walks + wild)
    assert 'Dropped 2 of 102 walks' in caplog.text
    assert accepted(formula, wild) == 0
    assert accepted(formula, walks_past(50, (0,))) == 0


@pytest.mark.parametrize('walk', [np.zeros((1, 2)), np.ones((9, 1)), walks_past(1)[0]])
def test_identical_walks_are_accepted(walk):
    for negatives in None, [walk + 5] * 5, [walk] * 5:
        formula = learn([walk] * 25, negatives)
        assert (accepted(formula, [walk]), accepted(formula, [walk + 5])) == (1, 0)


def test_says_when_walks_are_few(caplog):
    learn(walks_past(30))
    assert '30 walks are few for accepting 95%' in caplog.text
    with pytest.raises(InputError, match=r'too few encounters to learn from: 19\. Record at least'):
        learn(walks_past(19))


@pytest.mark.parametrize(
    ('options', 'message'),
    [
        ({'acceptance': 95}, 'acceptance is 95'),
        ({'acceptance': 1}, 'acceptance is 1'),
        ({'acceptance': float('nan')}, 'acceptance is nan'),
        ({'negatives': [np.zeros((5, 3))]}, 'same channels'),
        ({'negatives': [np.full((5, 2), np.nan)]}, 'missing or enormous'),
        ({'channels': ('x',)}, '1 names for 2 channels'),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        learn(walks_past(30), **options)


def test_scikit_learn_is_not_loaded():
    code = 'import sys, hri_social_nav.learning.default; print("sklearn" in sys.modules)'
    assert subprocess.check_output([sys.executable, '-c', code], text=True).strip() == 'False'


@pytest.mark.parametrize('with_negatives', [False, True])
def test_cross_validated_on_the_study(data, with_negatives):
    from benchmarks.kth import folds, rates, read_study

    channels, scores = ('x', 'y', 'vx', 'vy'), []
    for train, test in folds(read_study(data, channels), 4, seed=7):
        negatives = train.colliding if with_negatives else None
        formula = learn(train.avoiding, negatives, channels=channels)
        warning = learn_warning(train.avoiding, negatives)
        assert [choice.names for choice in choices(formula)] == [('passes left', 'passes right')]
        warned = evaluate(warning, test.colliding)
        in_time = (warned.verdict == VIOLATED) & (warned.step <= test.contact - 5)
        scores.append([*rates(formula, test), accepted(warning, test.avoiding), in_time.mean()])
    true_positive, true_negative, quiet, early = np.mean(scores, axis=0)
    assert true_positive >= 0.93
    assert true_negative >= (0.93 if with_negatives else 0.85)
    assert quiet >= 0.88
    assert early >= 0.5
