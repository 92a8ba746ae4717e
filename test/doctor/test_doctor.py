import subprocess
import sys

import pytest
import yaml
from support.bags import messages_of, passes, write_bag, write_messages

ERASES_WALLS = {
    'plugins': ['static_layer', 'social'],
    'static_layer.plugin': 'nav2_costmap_2d::StaticLayer',
    'social.plugin': 'nav2_costmap_2d::StaticLayer',
    'social.map_topic': '/social_costmap/global',
    'use_maximum': False,
}


def test_a_good_bag(cli, tmp_path):
    write_bag(tmp_path / 'good.mcap', passes())
    said = cli('doctor', tmp_path / 'good.mcap').stdout
    assert '/people' in said
    assert 'FAULT' not in said
    assert 'WARNING' not in said


def test_a_bag_without_people_or_without_the_robot(cli, tmp_path):
    for topic, status, words in (('/tf', 1, 'FAULT   people'), ('/people', 0, 'Record /tf')):
        kept = [message for message in messages_of(passes()) if message[0] == topic]
        bag = write_messages(tmp_path / topic.strip('/'), kept)
        assert words in cli('doctor', bag, status=status).stdout


def test_a_parameter_file(cli, tmp_path):
    file = tmp_path / 'nav2.yaml'
    costmap = {'global_costmap': {'global_costmap': {'ros__parameters': ERASES_WALLS}}}
    file.write_text(yaml.safe_dump(costmap))
    assert 'Set use_maximum: true' in cli('doctor', file, status=1).stdout
    file.write_text('amcl: {ros__parameters: {alpha1: 0.2}}')
    assert 'sets up no costmap' in cli('doctor', file, status=1).stdout


def test_a_running_system(stage):
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from support.rig import standing

    from hri_social_nav.demo.player import Player, people_message

    # Only a holder of parameters: test_nav2 runs the doctor on real costmaps.
    context = stage.node.context
    holder = rclpy.create_node('global_costmap', namespace='global_costmap', context=context)
    holder.declare_parameters('', list(ERASES_WALLS.items()))
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(holder)
    stage.start('social_costmap')
    player = Player(stage)
    player.wait_for_nodes(1)
    command = [sys.executable, '-m', 'hri_social_nav', 'doctor']
    doctor = subprocess.Popen(command, env=stage.environment, stdout=subprocess.PIPE, text=True)
    while doctor.poll() is None:
        player.people.publish(people_message(0.0, ['a'], standing((1, 1)), 'camera'))
        executor.spin_once(timeout_sec=0.05)
    said = doctor.communicate()[0]
    assert doctor.returncode == 1
    for words in (
        'encounter_monitor: Not running',
        'camera',
        'No map on /map',
        'Set use_maximum: true',
        '/people (people_msgs/msg/People)',
    ):
        assert words in said


@pytest.mark.parametrize('name', ['absent.mcap', 'absent.yaml'])
def test_a_missing_file(cli, name):
    assert name in cli('doctor', name, status=2).stderr
