import json
from pathlib import Path

import pytest
import yaml

pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from rosbags.highlevel import AnyReader
from support.bags import passes, write_bag
from support.rig import BOTH

from hri_social_nav.encounters import load_formulas, save_formulas
from hri_social_nav.people.playback import frames

NODE = 'encounter_monitor'
ROWS = 'diagnostic_msgs/msg/DiagnosticArray'


def last_verdicts(arrays):
    return {
        row.name: {'verdict': row.message, **{pair.key: pair.value for pair in row.values}}
        for array in arrays
        for row in array.status
    }


def play(rig, scene_frames):
    for t, _ in rig.player.play(scene_frames, speed=2.0):
        rig.t = t


def test_verdicts_and_markers(rig):
    arrays = rig.collect(ROWS, f'{NODE}/verdicts')
    markers = rig.collect('visualization_msgs/msg/MarkerArray', f'{NODE}/markers')
    rig.start(NODE)
    play(rig, frames(passes()))
    rig.stage.spin(0.5)
    verdicts = last_verdicts(arrays)
    assert (verdicts['wide']['verdict'], verdicts['wide']['alarm_t']) == ('satisfied', '')
    assert verdicts['close']['verdict'] == 'violated'
    assert float(verdicts['close']['alarm_t']) < 1000 + (9 - 1.0) / 1.5, 'a metre apart'
    assert verdicts['close']['reason']
    pending = next(row for array in arrays for row in array.status if row.message == 'pending')
    chances = [float(pair.value) for pair in pending.values if pair.key.startswith('P(')]
    assert sum(chances) == pytest.approx(1, abs=0.01)
    shown = {marker.ns for array in markers for marker in array.markers}
    assert {'trails', 'predicates', 'verdicts'} <= shown
    rig.assert_unharmed()


def test_a_tracker_that_dies_midway_leaves_the_verdict_inconclusive(rig):
    arrays = rig.collect(ROWS, f'{NODE}/verdicts')
    rig.start(NODE)
    play(rig, (frame for frame in frames(passes()) if frame.t < 2.0))
    rig.until(lambda: last_verdicts(arrays).get('wide', {}).get('ended') == 'true', 'the end')
    assert last_verdicts(arrays)['wide']['verdict'] == 'inconclusive'


def test_a_formula_is_loaded_by_parameter_and_a_bad_one_changes_nothing(rig, tmp_path):
    arrays = rig.collect(ROWS, f'{NODE}/verdicts')
    rig.start(NODE)
    own, bad = tmp_path / 'own.yaml', tmp_path / 'bad.yaml'
    save_formulas(load_formulas('crossing'), own)
    bad.write_text('formula: [')
    assert rig.set(NODE, 'formula', str(own)).successful
    refusal = rig.set(NODE, 'formula', str(bad))
    assert not refusal.successful
    assert 'bad.yaml' in refusal.reason
    play(rig, frames(passes(seconds=3)))
    rig.stage.wait(lambda: arrays, 'a verdict')
    assert last_verdicts(arrays)['wide']['formula'] == 'crossing'


def test_live_nodes_and_replay_agree_on_a_bag(rig, cli, tmp_path):
    bag = tmp_path / 'passes.mcap'
    write_bag(bag, passes())
    cli('replay', bag, '-o', tmp_path / 'report')
    (scene,) = json.loads((tmp_path / 'report' / 'report.json').read_text())['scenes']

    arrays = rig.collect(ROWS, f'{NODE}/verdicts')
    rig.start(NODE)
    publishers = {'/tf': rig.player.tf, '/people': rig.player.people}
    with AnyReader([bag]) as reader:
        for connection, nanoseconds, serialized in reader.messages():
            rig.t = nanoseconds / 1e9
            rig.player.send_clock(rig.t)
            publishers[connection.topic].publish(bytes(serialized))
            rig.stage.spin(0.025)
    live = lambda: last_verdicts(arrays)  # noqa: E731
    rig.until(lambda: all(row['ended'] == 'true' for row in live().values()), 'the end')

    assert len(scene['encounters']) == len(live()) == 2
    for replayed in scene['encounters']:
        row = live()[replayed['id']]
        assert row['verdict'] == replayed['verdict']
        assert float(row['robustness']) == pytest.approx(replayed['robustness'], abs=1e-3)
        assert float(row['alarm_t'] or 0) == pytest.approx(replayed['alarm_t'] or 0, abs=1e-3)


def test_the_rviz_config_fits_what_the_nodes_offer(rig):
    config = yaml.safe_load((Path(__file__).parents[2] / 'config/social_nav.rviz').read_text())
    types = {
        ('Map', 'Topic'): 'nav_msgs/msg/OccupancyGrid',
        ('Map', 'Update Topic'): 'map_msgs/msg/OccupancyGridUpdate',
        ('MarkerArray', 'Topic'): 'visualization_msgs/msg/MarkerArray',
    }
    wanted = [
        (display[key], type_name)
        for display in config['Visualization Manager']['Displays']
        for (kind, key), type_name in types.items()
        if display['Class'].endswith(f'/{kind}') and key in display
        if display[key]['Value'].startswith(BOTH)
    ]
    assert len(wanted) == 7
    rig.start(*BOTH)
    for topic, type_name in wanted:
        (offer,) = rig.stage.node.get_publishers_info_by_topic(f'/{topic["Value"]}')
        assert offer.topic_type == type_name
        for policy, values in (
            ('Durability', DurabilityPolicy),
            ('Reliability', ReliabilityPolicy),
        ):
            asked = values[topic[f'{policy} Policy'].upper().replace(' ', '_')]
            assert getattr(offer.qos_profile, policy.lower()) == asked
