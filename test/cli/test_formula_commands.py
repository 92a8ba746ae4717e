import csv
import io

import matplotlib.image
import numpy as np
import pytest
from support.bags import messages_of, write_messages
from support.meetings import meeting, passes, save

from benchmarks.encounter_scenes import scene_of

COLUMNS = ['encounter', 'id', 'verdict', 'robustness', 'alarm_t']


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.fixture
def two(tmp_path):
    return save([meeting(0.7, name='polite'), meeting(name='rude')], tmp_path / 'two.csv')


@pytest.fixture
def walks(tmp_path):
    random, t = np.random.default_rng(0), np.arange(40) / 10
    tracks = {
        str(n): (t, (-1) ** n * random.normal(1.5, 0.1) * np.sin(t / 4 * np.pi) + 2j * t)
        for n in range(60)
    }
    noisy = {n: (t, z + random.normal(0, 0.03, (40, 2)) @ [1, 1j]) for n, (t, z) in tracks.items()}
    return save([scene_of(noisy)], tmp_path / 'walks.csv')


def test_check_prints_five_columns_and_reasons_on_request(cli, two):
    polite, rude = table(cli('check', two))
    assert list(polite) == COLUMNS
    assert [polite[key] for key in ('encounter', 'id', 'verdict', 'alarm_t')] == [
        'polite',
        'ann',
        'satisfied',
        '',
    ]
    assert (rude['verdict'], rude['alarm_t']) == ('violated', '3.0')
    assert float(rude['robustness']) < 0 < float(polite['robustness'])
    _, rude = table(cli('check', two, '--reasons'))
    assert (rude['violated_t'], rude['formula']) == ('3.1', 'head_on')
    assert 'starts to pass left' in rude['reason']


def test_check_without_a_robot(cli, walks):
    refused = cli('check', walks, status=2)
    assert 'walks.csv: has no robot' in refused.stderr
    assert not refused.stdout
    rows = table(cli('check', walks, '--formula', 'linard2021', '--reasons'))
    assert len(rows) == 60
    assert (rows[0]['alarm_t'], rows[0]['reason']) == (
        '1.0',
        "failed 'sets off' between 0.1 and 1 s after the start",
    )


@pytest.mark.parametrize(
    ('robot', 'options'),
    [(False, ()), (True, ()), (False, ('--theta', 5)), (True, ('--algorithm', 'paper'))],
)
def test_what_is_learned_checks_its_own_examples(cli, walks, tmp_path, options, robot):
    tracks = save(passes(30), tmp_path / 'passes.csv') if robot else walks
    formula = tmp_path / 'mine.yaml'
    done = cli('learn', tracks, '-o', formula, *options)
    assert 'as outliers' in done.stderr
    assert not done.stdout
    assert ('Algorithm 1' in formula.read_text()) == bool(options)
    verdicts = [row['verdict'] for row in table(cli('check', tracks, '--formula', formula))]
    assert verdicts.count('satisfied') / len(verdicts) >= (0.4 if 'paper' in options else 0.8)


def test_learn_refusals_leave_files_alone(cli, two, tmp_path):
    old = tmp_path / 'old.yaml'
    old.write_text('old')
    assert 'two.csv: too few encounters' in cli('learn', two, '-o', old, status=2).stderr
    clash = cli('learn', two, '-o', old, '--theta', 9, '--negatives', two, status=2)
    assert '--negatives does not go with Algorithm 1' in clash.stderr
    assert 'is one of the inputs' in cli('learn', two, '-o', two, status=2).stderr
    assert old.read_text() == 'old'


@pytest.mark.parametrize(
    ('name', 'words'),
    [
        ('default', 'between 2 and 1.8 m apart, clearance of'),
        ('linard2021', 'between 5.1 and 5.5 s'),
    ],
)
def test_show(cli, tmp_path, name, words):
    picture = tmp_path / 'picture.png'
    assert words in cli('show', name, '-o', picture).stdout
    assert np.ptp(matplotlib.image.imread(picture)[..., :3], axis=2).mean() > 0.01


def test_show_refuses_an_unknown_picture_format(cli, tmp_path):
    assert (
        'End the name in .png' in cli('show', 'default', '-o', tmp_path / 'a.doc', status=2).stderr
    )


def test_learning_from_a_bag(cli, tmp_path):
    t = np.arange(50) / 10
    tracks = {f'p{n}': (t + 5 * n, 4.5 - 1.2 * t + (0.7 + n / 50) * 1j) for n in range(12)}
    always = np.unique([stamps for stamps, _ in tracks.values()])
    scene = scene_of(tracks | {'robot': (always, 0 * always)})
    scene.states[scene.who == 12, 2] = 0
    bag = write_messages(tmp_path / 'corridor', messages_of(scene))
    assert 'from 12 passes' in cli('learn', bag, '-o', tmp_path / 'corridor.yaml').stderr
    rows = table(cli('check', bag, '--formula', tmp_path / 'corridor.yaml'))
    assert [row['verdict'] for row in rows] == ['satisfied'] * 12
