import csv
import io
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hri_social_nav.errors import InputError
from hri_social_nav.files import read_scenes
from hri_social_nav.files.csv_output import write_csv, write_scenes

HEADER = 't,id,x,y,yaw\n'
ROWS = '0.0,7,1.5,-2.25,\n0.0,robot,0.0,0.5,1.5\n0.1,7,1.625,-2.5,\n0.1,robot,0.125,0.5,-3.0\n'
CLEAN = HEADER + ROWS


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / 'tracks.csv'
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_scenes(path, **options)

    return read


def tidy(scenes):
    stream = io.StringIO()
    write_scenes(scenes, stream)
    return stream.getvalue()


def test_a_clean_table(read):
    (scene,) = read(CLEAN)
    assert (scene.name, scene.ids) == ('', ('7', 'robot'))
    assert (scene.t.tolist(), scene.who.tolist()) == ([0, 0, 0.1, 0.1], [0, 1, 0, 1])
    np.testing.assert_array_equal(scene.states[2], [1.625, -2.5, np.nan, np.nan, np.nan])
    assert tidy([scene]) == CLEAN


SAVED = {
    'byte-order mark': '\ufeff' + CLEAN,
    'windows': CLEAN.replace('\n', '\r\n'),
    'old mac': CLEAN.replace('\n', '\r'),
    'semicolons and decimal commas': CLEAN.replace(',', ';').replace('.', ','),
    'tabs': CLEAN.replace(',', '\t'),
    'quoted decimal commas': '\n'.join(
        '"' + line.replace(',', '","').replace('.', ',') + '"' for line in CLEAN.split()
    ),
    'aligned': CLEAN.replace(',\n', ',nan\n').replace(',', '   '),
    'padded': CLEAN.replace(',', ' , '),
    'upper case': CLEAN.upper(),
    'title rows': 'sep=,\nTrial 3, "hall\n\n' + CLEAN,
    'comments': '# ' + HEADER + '# second run\n' + ROWS,
    'units in titles': 'Time (s),Person ID,X [m],y_m,yaw (rad)\n' + ROWS,
    'units row': HEADER + 's,,m,m,rad\n' + ROWS,
    'empty rows': HEADER + '\n  \n,,,,\n' * 400 + ROWS + ',,,,\n',
    'trailing separators': CLEAN.replace('\n', ',\n'),
    'no empty last cells': CLEAN.replace(',\n', '\n'),
    'unsorted': HEADER + '\n'.join(reversed(ROWS.split())),
    'rows twice': CLEAN + ROWS,
    'index column': ',' + HEADER + ''.join(f'{n},{row}\n' for n, row in enumerate(ROWS.split())),
    'typographic minus': CLEAN.replace('-', '−'),
    'n/a': CLEAN.replace(',\n', ',#N/A\n'),
    'ids exported as floats': CLEAN.replace(',7,', ',7.0,'),
    'a missed sighting': CLEAN + '0.2,7,,,\n',
}


@pytest.mark.parametrize('name', SAVED)
def test_a_table_as_people_save_it(read, name):
    assert tidy(read(SAVED[name])) == CLEAN


@pytest.mark.parametrize(
    ('title', 'stamps', 'seconds'),
    [
        ('t', ['1714566600100000000', '1714566600200000000'], [1714566600.1, 1714566600.2]),
        ('t', ['1714566600100000', '1714566606100000'], [1714566600.1, 1714566606.1]),
        ('t', ['1714566600100', '1714566600200'], [1714566600.1, 1714566600.2]),
        ('t', ['1714566600.1', '1714566600.2'], [1714566600.1, 1714566600.2]),
        ('t', ['0', '100000000'], [0, 0.1]),
        ('t', ['928800000000', '928900000000'], [928.8, 928.9]),
        ('t_ms', ['0', '100'], [0, 0.1]),
        ('t (µs)', ['0', '100'], [0, 1e-4]),
        (
            'timestamp',
            ['2024-05-01 12:30:00.1', '2024-05-01T14:30:00.200000001+02:00', '2024-05-01T12:31Z'],
            [1714566600.1, 1714566600.2, 1714566660],
        ),
    ],
)
def test_stamps(read, title, stamps, seconds):
    (scene,) = read(f'{title},id,x,y\n' + ''.join(f'{stamp},a,0,0\n' for stamp in stamps))
    np.testing.assert_allclose(scene.t, seconds, rtol=0, atol=1e-6)


def test_units_are_converted(read):
    (scene,) = read('frame,id,x_mm,y (cm),yaw (°),vx [km/h],vy\n50,a,1500,25,180,3.6,2\n', fps=25)
    assert scene.t.tolist() == [2]
    np.testing.assert_allclose(scene.states, [[1.5, 0.25, math.pi, 1, 2]])


def test_each_encounter_is_a_scene(read):
    scenes = read('encounter,t,id,x,y\n10,0,a,1,1\n2,5,b,2,2\n02,0,a,3,3\n2,0,a,4,4\n')
    assert [(scene.name, scene.ids, scene.states[:, 0].tolist()) for scene in scenes] == [
        ('2', ('a', 'b'), [4, 2]),
        ('02', ('a',), [3]),
        ('10', ('a',), [1]),
    ]


def test_ids_stay_text_there_and_back(read):
    ids = ['007', '7', '7.0', '1e3', 'NA', 'nan', '-1', '=1+1', "'=2", '@a', '+b', 'a,"b"\nc', 'é']
    stream = io.StringIO()
    write_csv(['t', 'id', 'x', 'y'], [(0, name, -1.5, 0) for name in ids], stream)
    cells = [row[1] for row in csv.reader(io.StringIO(stream.getvalue()))]
    assert [cell for cell in cells if cell[0] in '=+-@'] == ['-1']
    scenes = read(stream.getvalue())
    assert set(scenes[0].ids) == set(ids)
    assert read(tidy(scenes))[0].ids == scenes[0].ids


def test_output_keeps_digits_and_leaves_unknowns_empty():
    stream = io.StringIO()
    write_csv('abcd', [(np.float64(1714566600.123456), None, math.nan, -2)], stream)
    assert stream.getvalue() == 'a,b,c,d\n1714566600.123456,,,-2\n'


REFUSED = [
    ('', 'is empty'),
    (HEADER, 'no rows'),
    ('t,x,y\n0,1,2\n', "no column 'id'"),
    ('hello\n', 'no header with the columns t, id, x and y'),
    ('t,id,x,X,y\n', "two columns 'x'"),
    ('t,id,x,y,vx\n', 'only one of the columns vx and vy'),
    ('t,id,x (px),y (px)\n', 'unknown unit'),
    ('frame,id,x,y\n', '--fps'),
    ('780.0\t1.0\t8.46\t3.59\n', 'ETH/UCY.*--fps'),
    (CLEAN.encode('utf-16'), 'not UTF-8'),
    (CLEAN + '\n0.2,7,abc,1,\n', "row 7, column 'x': 'abc' is not a number"),
    (CLEAN + '0.2,7,1_0,1,\n', "'1_0' is not a number"),
    (CLEAN + '0.2,7,inf,1,\n', "row 6, column 'x' is beyond"),
    (CLEAN + '0.2,7,1\n', "row 6, column 'y' has no value"),
    (CLEAN + ',7,1,1,\n', "row 6, column 't' has no value"),
    (CLEAN + '0.2, ,1,1,\n', "row 6, column 'id' has no value"),
    (CLEAN + '0,2,7,1,5,2,5,\n', 'row 6 has 8 cells for 5 columns'),
    (CLEAN + '0.2,7,"1,234",1,\n', 'both points and commas'),
    (CLEAN + '0.1,7,9,9,\n', "'7' has two different rows at t = 0.1"),
    (CLEAN + '0.2,7,1,1,270\n', r"does not look like radians.*'yaw \(deg\)'"),
    (HEADER + ''.join(f'{n}00,a,0,0,\n' for n in range(20)), 'does not look like seconds'),
    (HEADER + '01/02/2024 12:30,a,0,0,\n', 'ISO 8601'),
    (HEADER + '2024-05-01T12:30:00,a,0,0,\nnow,a,0,0,\n', "row 3, column 't': 'now'"),
    ('t\tid\tx\ty\n0\ta\t1,500\t2\n', 'decimals or thousands'),
    ('t id x y yaw\n0 a 1 2\n', 'row 2 has 4 cells'),
    ('encounter,t,id,x,y\na,0,1,0,0\n,1,1,0,0\n', "row 3, column 'encounter' has no value"),
    (HEADER + '0,"a,0,0,\n' + ROWS * 5000, 'stray quote'),
    (HEADER + ''.join(f'0,{n},0,0,\n' for n in range(5001)), '5,001 people at t = 0.0'),
]


@pytest.mark.parametrize(('content', 'message'), REFUSED, ids=[case[1] for case in REFUSED])
def test_refusals_name_the_file_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f'tracks.csv: .*{message}'):
        read(content)


@pytest.mark.parametrize(
    ('content', 'fps', 'message'),
    [(CLEAN, 25, 'holds times'), ('1 1 0 0', 0, 'positive'), ('1 0.5 0 0', 25, 'is not an id')],
)
def test_fps_where_it_cannot_apply(read, content, fps, message):
    with pytest.raises(InputError, match=message):
        read(content, fps=fps)


def test_obsmat_equals_the_published_tracks(data):
    (raw,) = read_scenes(data / 'eth-ucy/raw/zara01_obsmat.txt', fps=25)
    (published,) = read_scenes(data / 'eth-ucy/zara01_tracks.csv')
    assert raw.ids == published.ids
    np.testing.assert_allclose(raw.t, published.t)
    np.testing.assert_allclose(raw.states, published.states, atol=6e-4)


def test_four_columns_equal_numpy(data):
    path = data / 'eth-ucy/raw/biwi_eth_10fps.txt'
    (scene,) = read_scenes(path, fps=25)
    people = np.array(scene.ids, float)[scene.who]
    ours = np.column_stack([scene.t * 25, people, scene.states[:, :2]])
    np.testing.assert_allclose(ours, np.unique(np.loadtxt(path), axis=0))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(st.characters(exclude_categories=['Cs'])), min_size=1, max_size=4))
def test_tidy_output_is_a_fixed_point(tmp_path_factory, ids):
    path = tmp_path_factory.getbasetemp() / 'ids.csv'
    with path.open('w', encoding='utf-8', newline='') as stream:
        write_csv(
            ['t', 'id', 'x', 'y'], [(n, f'{name}.', 0, 0) for n, name in enumerate(ids)], stream
        )
    once = tidy(read_scenes(path))
    path.write_bytes(once.encode())
    assert tidy(read_scenes(path)) == once


PIECES = [
    *',;\t |"\'\n\r\0#.-e(_',
    *[
        'nan',
        'inf',
        '1e308',
        '1e19',
        '-1e19',
        '9' * 400,
        '²',
        '\x85',
        '\u2028',
        'frame',
        'vx',
        'vy',
    ],
    *['2024-13-45T99:00', '2024-05-01T12:30:00.' + '1' * 30, 'encounter,', '(ms)', 'm,m'],
]


def damaged(rng):
    text = rng.choice([*SAVED.values(), '1 2 3 4\n2 2 3 4\n', HEADER + '2024-05-01T12:30Z,a,0,0'])
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(['', *PIECES]) + text[at + rng.choice([0, 0, 1, 3, 20]) :]
    return text


@pytest.mark.filterwarnings('error')
def test_damaged_tables_are_read_or_refused(read):
    rng = random.Random(0)
    accepted = 0
    for _ in range(1500):
        try:
            scenes = read(damaged(rng), fps=rng.choice([None, None, None, 25]))
        except InputError:
            continue
        accepted += 1
        for scene in scenes:
            assert np.isfinite(scene.states[:, :2]).all()
            assert np.isfinite(scene.t).all()
            assert (np.diff(scene.t) >= 0).all()
            assert all(scene.ids)
    assert accepted > 100
