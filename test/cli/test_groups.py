import csv
import io

import numpy as np
import pytest

from benchmarks.group_labels import LabelledSet, f1, load


def table(text):
    return list(csv.reader(io.StringIO(text)))


def test_only_people_with_a_row_are_printed_with_their_own_stamps_and_ids(cli, tmp_path):
    path = tmp_path / 'tracks.csv'
    rows = ['t,id,x,y,yaw']
    for t in ['1700000000.123456', '1700000000.223456', '1700000005.5']:
        rows += [f'{t},007,0,0,0', f'{t},"Ann, B",1.2,0,3.14', f'{t},robot,0.6,-0.7,1.57']
        rows += [f'{t},gone,0.6,0.7,-1.57'] * t.endswith('.123456')
    path.write_text('\n'.join(rows))
    header, *printed = table(cli('groups', path).stdout)
    assert header == ['t', 'group', 'id']
    assert sorted(printed) == [
        ['1700000000.123456', '1', '007'],
        ['1700000000.123456', '1', 'Ann, B'],
        ['1700000000.123456', '1', 'gone'],
        ['1700000000.223456', '1', '007'],
        ['1700000000.223456', '1', 'Ann, B'],
        ['1700000005.5', '1', '007'],
        ['1700000005.5', '1', 'Ann, B'],
    ]


def test_each_scene_is_judged_alone(cli, tmp_path):
    path = tmp_path / 'tracks.csv'
    path.write_text('encounter,t,id,x,y\nnear,0,a,0,0\nnear,0,b,1,0\nfar,0,a,0,0\nfar,0,b,3,0\n')
    assert table(cli('groups', path).stdout) == [
        ['encounter', 't', 'group', 'id'],
        ['near', '0.0', '1', 'a'],
        ['near', '0.0', '1', 'b'],
    ]


def test_later_rows_do_not_change_earlier_groups(cli, data, tmp_path):
    whole, start = data / 'eth-ucy/zara01_tracks.csv', tmp_path / 'start.csv'
    header, *lines = whole.read_text().splitlines(keepends=True)
    start.write_text(header + ''.join(line for line in lines if float(line.split(',')[0]) < 100))
    early = cli('groups', start).stdout
    assert len(early) > 1000
    assert cli('groups', whole).stdout.startswith(early)


def test_the_score_on_a_worked_example():
    truth = [[set('abc'), set('de'), set('fg')]]
    tally = LabelledSet(None, truth).tally([['ab', 'de', 'fxy', 'gz', 'c']])
    np.testing.assert_allclose(f1(tally), [4 / 7, 2 / 7])


@pytest.mark.parametrize(
    ('name', 'least'),
    [('eth', 0.85), ('zara01', 0.94), ('students03', 0.89), ('cocktail', 0.86), ('poster', 0.86)],
)
def test_the_defaults_keep_their_scores(cli, data, name, least):
    labelled = load(data, name)
    found = {t: {} for t in np.unique(labelled.scene.t)}
    (path,) = data.glob(f'*/{name}_tracks.csv')
    for t, group, person in table(cli('groups', path).stdout)[1:]:
        found[float(t)].setdefault(group, []).append(person)
    assert f1(labelled.tally(groups.values() for groups in found.values()))[0] >= least
