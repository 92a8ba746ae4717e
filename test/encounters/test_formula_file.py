import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.meetings import meeting

from benchmarks.encounter_scenes import scene_of
from hri_social_nav import limits
from hri_social_nav.encounters import load_formulas, save_formulas
from hri_social_nav.encounters.formula_file import BUNDLED
from hri_social_nav.encounters.recorded import judge_frames, judge_tracks
from hri_social_nav.encounters.words import describe
from hri_social_nav.errors import InputError
from hri_social_nav.people.playback import frames

WALK = Path(__file__).with_name('version1.yaml')
APPROACH = Path(__file__).with_name('version1_approach.yaml')
TEXT = WALK.read_text()
FRAMES = list(frames(meeting(0.7, seconds=5)))[::2]


def test_version_1_walk_keeps_its_meaning():
    t = np.arange(9) / 2
    veer = np.minimum(t / 2, 1)
    tracks = {'right': veer + 1j * t, 'left': -veer + 1j * t, 'straight': 1j * t, 'slow': 0.2j * t}
    tracks['back'] = np.interp(t, [0, 1, 2], [0, 0.5, 0]) + 1j * t
    scene = scene_of({name: (t + 100, points) for name, points in tracks.items()})
    found = judge_tracks(load_formulas(WALK), [scene])
    assert found.verdict == ['satisfied', 'satisfied', 'violated', 'violated', 'violated']
    np.testing.assert_array_equal(found.violated_t, [np.nan, np.nan, 103, 101, 103])
    np.testing.assert_array_equal(found.alarm_t, [np.nan, 101, 101, 101, 103])


@pytest.mark.parametrize(
    ('aside', 'verdict'), [(0.8, 'satisfied'), (0.2, 'violated'), (-0.8, 'violated')]
)
def test_version_1_approach_keeps_its_meaning(aside, verdict):
    (found,) = judge_frames(load_formulas(APPROACH), frames(meeting(aside, turn_at=6)))
    assert (found.formula, found.verdict) == ('keep right', verdict)


@pytest.mark.parametrize('name', [*BUNDLED, WALK, APPROACH])
def test_saving_loses_nothing(name, tmp_path):
    first, second = tmp_path / 'a.yaml', tmp_path / 'b.yaml'
    save_formulas(load_formulas(name), first)
    save_formulas(load_formulas(first), second)
    assert first.read_text() == second.read_text()
    assert describe(load_formulas(second)) == describe(load_formulas(name))


@pytest.mark.parametrize(
    'content',
    [
        TEXT.encode('utf-8-sig'),
        TEXT.encode('utf-16'),
        TEXT.replace('\n', '\r\n').encode(),
        f'---\n\n{TEXT}\n\n...\n'.encode(),
        TEXT.replace('version: 1', 'version: "1.0"').encode(),
        yaml.safe_dump(yaml.safe_load(TEXT), default_flow_style=True).encode(),
    ],
    ids=['bom', 'utf-16', 'windows', 'markers', 'quoted', 'reordered'],
)
def test_files_as_editors_save_them(content, tmp_path):
    path = tmp_path / 'saved.yaml'
    path.write_bytes(content)
    assert describe(load_formulas(path)) == describe(load_formulas(WALK))


def test_what_would_not_load_is_not_saved(tmp_path):
    with pytest.raises(InputError, match='would not load again'):
        save_formulas(replace(load_formulas(WALK), description='x' * 9000), tmp_path / 'a.yaml')
    assert not list(tmp_path.iterdir())


FAULTS = [
    ('', '"version" is missing'),
    ('t,id,x,y\n0,1,2,3\n', 'is not a formula file'),
    (TEXT.replace('version: 1', 'version: 2'), 'version 2.*Update'),
    (TEXT.replace('kind: walk', 'kind: run'), 'signal: "kind" is .run.'),
    (TEXT.replace('period: 0.5', 'period: 0'), '"sample_period" is 0'),
    (TEXT.replace('period: 0.5', 'period: .nan'), '"sample_period" is nan'),
    (TEXT.replace('period: 0.5', 'period: 0,5'), 'needs a number such as 0.5'),
    (TEXT.replace(', vx, vy]', ']'), r'means have 4 numbers, but the signal is \(x, y\)'),
    (TEXT.replace('vx, vy]', 'z]'), '"channels" must be'),
    (TEXT.replace('angle: 10', 'angle: 200'), 'Give 0 to 180'),
    (TEXT.replace('    left:', '    moving:'), "line .*'moving' is given twice"),
    (TEXT + '- {name: corridor, require: true, approach_angle: 90}', 'same "name"'),
    (TEXT + '- {name: other, require: true, approach_angle: 10}', 'same "approach_angle"'),
    (TEXT.replace('corridor', '"\\e[2J"'), 'control characters'),
    (TEXT.replace('corridor', 'c' * 600), 'at most 500'),
    (TEXT.replace('  kind', '\tkind'), 'not valid YAML.*line 5'),
    (TEXT.replace('Every key of version 1.', '2021-13-45'), 'not valid YAML'),
    ('version: !!python/name:os.getcwd ""', 'tags .* not allowed'),
    ('a: &a {b: 1}\nc: {<<: *a}', 'plain word'),
    ('? [a]\n: 1', 'plain word'),
    ('[' * 200 + ']' * 200, 'nested more than'),
    ('[' * 100_000, 'nest'),
    ('[' + '1,' * 300_000 + ']', 'more than 200,000 items'),
    ('version: ' + '1:' * 50_000 + '1', 'characters'),
    ('#' * (limits.MAX_FORMULA_BYTES + 1), 'is over 2,000,000 bytes'),
]


@pytest.mark.parametrize(('text', 'message'), FAULTS, ids=[message for _, message in FAULTS])
def test_faults_name_file_and_cause(text, message, tmp_path):
    path = tmp_path / 'bad.yaml'
    path.write_text(text)
    with pytest.raises(InputError, match=f'^{re.escape(str(path))}: .*{message}'):
        load_formulas(str(path))


@pytest.mark.parametrize('name', ['', '.', 'headon', 'a\0b', 'x' * 5000], ids=range(5))
def test_what_is_no_file(name):
    with pytest.raises(InputError, match=r'no such file.*head_on|cannot be read'):
        load_formulas(name)


TOKENS = re.split(r'([\s,:\[\]{}])', TEXT)
WORDS = [index for index, token in enumerate(TOKENS) if re.search(r'\w', token)]
ODD = ['', '0', '-1', '1', '.inf', '.nan', '1e29', '1e-29', '99999', '~', '[]', '{}', '[[]]', '=']
ODD += ['true', 'no', '*spread', '&spread', 'left', 'any', 'all', '0x_', '1:30', '2020-01-01', '"']


@settings(
    max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.dictionaries(st.sampled_from(WORDS), st.sampled_from(ODD), min_size=1, max_size=2))
def test_a_damaged_file_is_refused_or_works(tmp_path, changes):
    path = tmp_path / 'damaged.yaml'
    path.write_text(''.join(changes.get(index, token) for index, token in enumerate(TOKENS)))
    try:
        formulas = load_formulas(path)
    except InputError:
        return
    assert 'Signal' in describe(formulas)
    for found in judge_frames(formulas, FRAMES):
        assert found.verdict != 'pending'
        assert not found.branches or sum(found.branches.values()) == pytest.approx(1)
        assert all(np.isfinite(outline).all() for outline in found.ellipses())
