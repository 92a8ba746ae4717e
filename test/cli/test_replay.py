import csv
import io
import json
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip('rosbags')

from rosbags.highlevel import AnyReader
from support.bags import passes, write_bag

from benchmarks.recordings import hall
from hri_social_nav.errors import InputError
from hri_social_nav.files import open_recording
from hri_social_nav.files.csv_output import write_scenes
from hri_social_nav.reports.replay import timeline
from hri_social_nav.reports.replay.run import ReplaySettings, replay


def table(path, *scenes):
    with path.open('w') as stream:
        write_scenes(scenes, stream)
    return path


def run(path, folder, **settings):
    with open_recording(path) as recording:
        return replay(recording, folder, ReplaySettings(**settings))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def verdicts(figures):
    return {each['id']: each['verdict'] for s in figures['scenes'] for each in s['encounters']}


@pytest.fixture(scope='module')
def bag(tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp('input') / 'passes.mcap', passes())


def test_thresholds_set_the_status_and_runs_are_identical(cli, bag, tmp_path, monkeypatch):
    options = ['--bag', '--min-distance', 0.5, '--max-violations', 1, '--progress']
    for seed in '12':
        monkeypatch.setenv('PYTHONHASHSEED', seed)
        done = cli('replay', bag, '-o', tmp_path / seed, *options, status=1)
    assert 'FAILED --min-distance 0.5: closest_distance is 0.1\n' in done.stdout
    assert 'passed --max-violations 1' in done.stdout
    assert '%|' in done.stderr
    assert contents(tmp_path / '1') == contents(tmp_path / '2')
    figures = json.loads((tmp_path / '1/report.json').read_text())
    assert verdicts(figures) == {'wide': 'satisfied', 'close': 'violated'}
    assert [each['passed'] for each in figures['thresholds']] == [False, True]


def test_verdicts_and_alarms_are_those_of_check(cli, tmp_path):
    path = table(tmp_path / 'hall.csv', hall(20))
    rows = csv.DictReader(io.StringIO(cli('check', path).stdout))
    checked = [(row['id'], row['verdict'], row['alarm_t']) for row in rows]
    found = run(path, tmp_path, limits={'--min-encounters': 5})
    assert found['passed']
    assert sorted(checked) == sorted(
        (each['id'], each['verdict'], str(each['alarm_t'] or ''))
        for each in found['scenes'][0]['encounters']
    )
    assert ['A', 'B', 'C'] in [sorted(each['members']) for each in found['scenes'][0]['groups']]


def test_a_silence_ends_the_running_encounters(tmp_path):
    scene = passes()
    path = table(tmp_path / 'gap.csv', replace(scene, t=scene.t + 10 * (scene.t > 2.45)))
    first = run(path, tmp_path)['scenes'][0]['encounters'][0]
    assert (first['id'], first['verdict'], first['end_t']) == ('wide', 'inconclusive', 2.4)


def test_the_bag_has_cost_where_people_are_and_latched_grids(tmp_path):
    scenes = [replace(passes(seconds=2), name=name) for name in 'ab']
    run(table(tmp_path / 'two.csv', *scenes), tmp_path, write_bag=True)
    with AnyReader([tmp_path / 'replay.mcap']) as reader:
        qos = {c.topic: c.ext.offered_qos_profiles[0].durability.name for c in reader.connections}
        messages = [
            (c.topic, reader.deserialize(raw, c.msgtype)) for c, _, raw in reader.messages()
        ]
    assert qos['/social_costmap/local'] == qos['/social_costmap/global'] == 'TRANSIENT_LOCAL'
    assert qos['/tf'] == qos['/social_costmap/zones'] == 'VOLATILE'
    grids = [message for topic, message in messages if topic == '/social_costmap/local']
    assert len(grids) == 2 * 11
    info = grids[0].info
    corner = np.array([info.origin.position.y, info.origin.position.x])
    cells = grids[0].data.reshape(info.height, info.width)
    person, robot = ((np.array([[1.2, 6], [0, 0]]) - corner) / info.resolution).astype(int)
    assert cells[tuple(person)] > 80
    assert cells[tuple(robot)] == grids[-1].data.max() == -1
    markers = [m for topic, array in messages if topic.endswith('markers') for m in array.markers]
    assert {'wide', 'close'} <= {marker.text for marker in markers}


def test_the_reference_mcap_library_decodes_every_message(bag, tmp_path):
    decoder = pytest.importorskip('mcap_ros2.decoder')
    from mcap.reader import make_reader

    run(bag, tmp_path, write_bag=True)
    with (tmp_path / 'replay.mcap').open('rb') as stream:
        reader = make_reader(stream, decoder_factories=[decoder.DecoderFactory()])
        last = {channel.topic: message for _, channel, _, message in reader.iter_decoded_messages()}
    assert len(last) == 8
    assert last['/tf'].transforms[0].transform.translation.x == 3.95
    assert last['/encounter_monitor/verdicts'].status[0].message == 'violated'


def test_a_threshold_cannot_pass_for_want_of_a_robot(tmp_path):
    path = table(tmp_path / 'people.csv', replace(passes(), ids=('x', 'y', 'z')))
    folder = tmp_path / 'out'
    assert run(path, folder, write_bag=True)['metrics']['closest_distance'] is None
    good = contents(folder)
    with pytest.raises(InputError, match=r'people\.csv: never has the robot.*--max-violations'):
        run(path, folder, write_bag=True, limits={'--max-violations': 0})
    assert contents(folder) == good


def test_the_input_is_never_overwritten(tmp_path):
    path = write_bag(tmp_path / 'replay.mcap', passes(seconds=1))
    with pytest.raises(InputError, match='would be overwritten'):
        run(path, tmp_path, write_bag=True)
    path = table(tmp_path / 'report.json', passes(seconds=1))
    with pytest.raises(InputError, match='would be overwritten'):
        run(path, tmp_path)


def test_an_interrupted_run_leaves_the_last_report(bag, tmp_path):
    folder = tmp_path / 'out'
    run(bag, folder)
    good = contents(folder)
    long = table(tmp_path / 'long.csv', hall(300))
    command = ['-m', 'hri_social_nav', 'replay', long, '-o', folder, '--bag', '--progress']
    with subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE) as process:
        shown = b''
        while shown.count(b'%|') < 2 and process.poll() is None:
            shown += process.stderr.read1()
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert process.returncode == 130
    assert contents(folder) == good


def test_a_long_timeline_is_thinned_but_keeps_its_closest_moment(tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, 'FRAME_BYTES', 10_000)
    figures = run(table(tmp_path / 'hall.csv', hall(30)), tmp_path)
    text = (tmp_path / 'report.html').read_text('utf-8').partition('id="timeline">')[2]
    (track,) = json.loads(text.partition('</script>')[0])
    assert len(json.dumps(track['frames'], separators=',:')) < 12_000
    assert np.diff([0, *(row[0] for row in track['frames']), 30]).max() <= 2 * track['period']
    closest = min(row[1] for row in track['frames']) / 100
    assert closest == pytest.approx(figures['metrics']['closest_distance'], abs=0.01)


def test_bag_options_reach_the_feed(cli, bag):
    near = cli('tracks', bag, '--topic', 'people', '--param', 'max_range=1').stdout
    assert {row['id'] for row in csv.DictReader(io.StringIO(near))} == {'close', 'robot'}
    assert 'max_range' in cli('tracks', bag, '--param', 'range=1', status=2).stderr
