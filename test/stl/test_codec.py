import copy
import datetime
import random

import numpy as np
import pytest
import yaml
from support.formulas import ball, ladder, random_formula

from hri_social_nav import limits
from hri_social_nav.errors import InputError
from hri_social_nav.stl.codec import decode, encode
from hri_social_nav.stl.formula import And, Or, clauses, dimension, parts
from hri_social_nav.stl.monitor import Monitor
from hri_social_nav.stl.semantics import evaluate

CLAUSE = {'steps': [1, 3], 'mean': [0, 1], 'covariance': [[1, 0], [0, 1]], 'epsilon': 0.5}
WRITTEN = """
require:
  all:
  - start
  - true
  - any:
    - {name: passes left, share: 0.25, require: {all: [start, side]}}
    - {name: passes right, share: 0.75, require: side}
where:
  side: {steps: [2, 4.0], mean: [1, 1], covariance: [[2, 1e-1], [1e-1, 2]], epsilon: 1e-3}
  start: {label: sets off, steps: [0, 1], mean: [0, 0], covariance: [[1, 0], [0, 1]], epsilon: .5}
"""


def test_a_formula_as_a_person_writes_it():
    formula = decode(yaml.safe_load(WRITTEN))
    start, _, choice = formula.children
    assert start == ball(0, 1, (0, 0), 0.5, 'sets off')
    assert (choice.names, choice.shares) == (('passes left', 'passes right'), (0.25, 0.75))
    assert choice.children[0].children[0] is start
    assert choice.children[1].predicate.epsilon == 0.001
    assert decode(encode(formula)).children[2].shares == choice.shares


@pytest.mark.parametrize('label', [None, 'à\u00a0gauche', '\U0001f9d1\u200d\U0001f9bd'])
def test_labels_as_people_type_them(label):
    assert decode({'require': CLAUSE | {'label': label}}).label == (label or '')


@pytest.mark.parametrize('seed', range(30))
def test_round_trip_through_yaml_is_exact(seed):
    generator = np.random.default_rng(seed)
    formula, signals = random_formula(generator, 3), generator.normal(size=(20, 12, 3))
    back = decode(yaml.safe_load(yaml.safe_dump(encode(formula))))
    assert clauses(back) == clauses(formula)
    assert encode(back) == encode(formula)
    assert (evaluate(back, signals).robustness == evaluate(formula, signals).robustness).all()


def test_a_graph_is_written_in_its_own_size():
    text = yaml.safe_dump(encode(ladder(90)))
    assert len(text) < 40_000
    assert len(parts(decode(yaml.safe_load(text)))) == len(parts(ladder(90)))
    assert len(repr(ladder(90))) < 100


@pytest.mark.parametrize(
    ('change', 'message'),
    [
        ({'steps': [3, 1]}, 'steps must be in order'),
        ({'steps': [-1, 1]}, 'steps must be in order'),
        ({'steps': [0, 10**9]}, 'from 0 to 100,000'),
        ({'steps': [0, 1.5]}, 'two whole numbers'),
        ({'steps': [0, float('inf')]}, 'two whole numbers'),
        ({'steps': 3}, '"steps" needs a list'),
        ({'mean': []}, 'mean has 0 numbers'),
        ({'mean': [0] * 17}, 'at most 16'),
        ({'mean': [0, float('nan')]}, 'must be finite'),
        ({'mean': [0, 10**400]}, 'not a huge number'),
        ({'mean': [0, '1,5']}, "not '1,5'"),
        ({'covariance': [[1, 0], [0]]}, '2 rows of 2'),
        ({'covariance': [[1, 0.5], [0, 1]]}, 'symmetric'),
        ({'covariance': [[1, 1], [1, 1]]}, 'not positive definite'),
        ({'covariance': [[-1, 0], [0, 1]]}, 'not positive definite'),
        ({'covariance': [[0, 0], [0, 0]]}, 'not positive definite'),
        ({'epsilon': 46}, 'probability from 0 to 1'),
        ({'epsilon': True}, 'needs a number'),
        ({'label': 7}, 'Put it in quotes'),
        ({'label': 'red\x1b[31m'}, 'one line'),
        ({'epsilom': 1}, "unknown key 'epsilom'"),
    ],
)
def test_a_bad_clause_is_named(change, message):
    with pytest.raises(InputError, match=rf'^where\.c1: .*{message}'):
        decode({'require': {'all': ['c1']}, 'where': {'c1': CLAUSE | change}})


@pytest.mark.parametrize(
    ('require', 'message'),
    [
        (None, 'expected a mapping'),
        ({'all': ['nobody']}, r"require\.all\[1\]: 'nobody' is not defined"),
        ('loop', 'contains itself'),
        ({'any': []}, 'at least one branch'),
        ({'all': 'c'}, 'must be a list'),
        ({'all': [], 'any': []}, "unknown key 'any'"),
        ({'any': [{'require': True, 'share': 1}, True]}, 'to every branch or to none'),
        ({'any': [{'require': True, 'share': 40}]}, 'share must be from 0 to 1'),
        ({'all': [CLAUSE, CLAUSE | {'mean': [0], 'covariance': [[1]]}]}, 'the same length'),
        ({'all': [True] * (limits.MAX_FORMULA_OPERANDS + 1)}, 'more than 5,000 operands'),
    ],
)
def test_a_bad_structure_is_named(require, message):
    with pytest.raises(InputError, match=message):
        decode({'require': require, 'where': {'loop': {'all': [{'any': ['loop']}]}}})


def test_the_deepest_formula_works_and_a_deeper_one_is_refused():
    formula = ball(0, 0)
    for depth in range(limits.MAX_FORMULA_DEPTH):
        formula = (And, Or)[depth % 2]([formula])
    data = yaml.safe_load(yaml.safe_dump(encode(formula)))
    assert Monitor(decode(data)).step([0], [[0.0]]).verdict[0] == 1
    for _ in range(5000):
        data['require'] = {'all': [data['require']]}
    with pytest.raises(InputError, match='nested more than 200 deep'):
        decode(data)


def aliases(first, template):
    lines = [f'  a{n}: &a{n} ' + template % ', '.join([f'*a{n - 1}'] * 9) for n in range(1, 40)]
    return '\n'.join(['where:', f'  a0: &a0 {first}', *lines, ''])


def test_aliases_are_read_once():
    data = yaml.safe_load(aliases(CLAUSE, '{all: [%s]}') + 'require: *a39')
    assert len(parts(decode(data))) == 40


@pytest.mark.parametrize('key', ['steps', 'mean', 'covariance', 'epsilon', 'label'])
def test_an_alias_bomb_as_a_value_is_never_unfolded(key):
    data = yaml.safe_load(aliases('[1]', '[%s]'))
    with pytest.raises(InputError, match=f'"{key}" .* not a list'):
        decode(data | {'require': CLAUSE | {key: data['where']['a39']}})


def test_an_alias_of_itself_is_refused():
    with pytest.raises(InputError, match='contains itself'):
        decode(yaml.safe_load('require: &me {all: [*me]}'))


MUTATIONS = 3000
ODD = [
    *(None, True, False, 0, -1, 2, 10**400, 1e-320, 1e-40, 1e29, 1e308, float('nan'), -np.inf),
    *('', 'start', 'side', 'nan', '1_0', '\x00', '\ud800', 'x' * 9999, b'1', {1}, [], {}, [[]]),
    *(datetime.date(2021, 1, 1), {'all': []}, {'require': 'side'}, {None: 1}, [('a', 1)], CLAUSE),
]


def places(data):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places(data[key])


@pytest.mark.filterwarnings('error')
def test_mutations_give_a_working_formula_or_a_short_input_error():
    chance, original, messages = random.Random(0), yaml.safe_load(WRITTEN), []
    for _ in range(MUTATIONS):
        data = copy.deepcopy(original)
        spots = list(places(data))
        for holder, key in chance.sample(spots, chance.randint(1, 3)):
            elsewhere, other = chance.choice(spots)
            holder[key] = chance.choice([copy.deepcopy(chance.choice(ODD)), elsewhere[other]])
        try:
            formula = decode(data)
        except InputError as error:
            messages.append(str(error))
        else:
            signal = np.ones((3, dimension(formula)))
            assert not np.isnan(evaluate(formula, [signal]).robustness).any()
            assert Monitor(formula).step([0], signal[:1]).verdict[0] in (-1, 0, 1)
            assert clauses(decode(encode(formula))) == clauses(formula)
    assert all(len(message) < 400 and message.isprintable() for message in messages)
    assert 0.5 < len(messages) / MUTATIONS < 0.98
