"""Each launch file, and the other kinds of Nav2 set-up."""

import math
import subprocess

import pytest

from benchmarks.closed_loop import stack
from benchmarks.closed_loop.launcher import Launcher
from benchmarks.closed_loop.scenarios import floor_plan, steady
from benchmarks.closed_loop.stack import stock_parameters
from hri_social_nav.demo import walkers
from hri_social_nav.demo.grid_reader import GridReader
from hri_social_nav.demo.player import transform
from hri_social_nav.nav2.parameter_file import as_yaml
from hri_social_nav.pipeline import message_parts
from hri_social_nav.ros.interfaces import make
from test_nav2.rig import DOMAINS, Rig, standing

MAPLESS = {'plugins': ['obstacle_layer', 'inflation_layer'], 'width': 12, 'height': 12}


def test_smac_and_mppi_respect_people_in_a_namespace(tmp_path):
    with Rig('robot1') as rig:
        rig.start(tmp_path, namespace='robot1', planner='smac', controller='mppi')
        assert 'SmacPlanner2D' in rig.log
        assert 'local_costmap: width: 3 -> 6' in rig.log
        assert rig.meet(standing((0, 0.1)), (3, 0)).proxemics.closest > 1.0
        rig.reset()
        crossing = steady((0, 0, math.pi / 2, 0, 0.5), at=6.5)
        assert rig.meet(crossing, (3, 0)).proxemics.closest > 0.8


def test_a_rolling_global_costmap_needs_no_map(tmp_path):
    tree = stock_parameters(global_costmap=MAPLESS | {'rolling_window': True})
    with Rig() as rig:
        rig.start(tmp_path, tree, mapped=False, controller='rpp')
        assert rig.meet(standing((-0.3, 0.1)), (2.5, 0)).proxemics.closest > 1.2


def test_a_fixed_costmap_without_a_map_gets_a_message_and_is_not_left_waiting(tmp_path):
    tree = stock_parameters(global_costmap=MAPLESS | {'origin_x': -6.0, 'origin_y': -6.0})
    with Rig() as rig:
        rig.start(tmp_path, tree, mapped=False, controller='rpp')
        assert 'global_costmap: gets NO social layer' in rig.log
        assert rig.drive(-1, 0).reached


def test_the_doctor_names_the_missing_layer_in_stock_nav2(tmp_path):
    with Rig() as rig:
        rig.show_map(floor_plan())
        path = stack.write(stock_parameters(), tmp_path)
        rig.launch('navigation_launch.py', 'nav2_bringup', params_file=path, autostart=False)
        rig.launch('social_nav.launch.py', people_topic='tracked')
        stack.activate(rig)
        status, report = rig.doctor()
    assert status
    assert 'has no social layer' in ' '.join(report.split())


def test_the_demo_drives_round_its_conversation():
    with Launcher(next(DOMAINS)) as graph:
        odometry = []
        graph.listen('nav_msgs/msg/Odometry', 'odom', odometry.append)
        graph.launch('demo.launch.py', use_rviz=False, controller='rpp')
        graph.wait(lambda: 'Crossed the hall' in graph.log, 'the robot to cross the hall', 180)
        places = [each.pose.pose.position for each in odometry]
        nearest = min(
            math.dist((place.x + walkers.ENDS[0], place.y), talker[:2])
            for place in places
            for talker in walkers.TALKERS
        )
        assert nearest > 1.2


def test_the_nodes_start_alone_with_their_parameters_and_on_simulated_time(tmp_path):
    path = tmp_path / 'ours.yaml'
    path.write_text(as_yaml({'social_costmap': {'ros__parameters': {'peak_cost': 50}}}))
    with Launcher(next(DOMAINS)) as graph:
        grid = GridReader(graph, '/r2/social_costmap/local')
        clock = graph.publisher('rosgraph_msgs/msg/Clock', '/clock')
        tf = graph.publisher('tf2_msgs/msg/TFMessage', '/r2/tf')
        people = graph.publisher('geometry_msgs/msg/PoseArray', '/r2/legs')
        graph.launch(
            'social_nav.launch.py',
            namespace='r2',
            use_sim_time=True,
            people_topic='faces,legs',
            params_file=path,
        )
        stamps = (100 + step / 20 for step in range(10**6))

        def shows_someone():
            head = message_parts.header(make, t := next(stamps), 'odom')
            clock.publish(make('rosgraph_msgs/msg/Clock', clock=head.stamp))
            tf.publish(transform(t, 'odom', 'base_link', (0, 0, 0)))
            poses = [message_parts.pose(make, 2, 1)]
            people.publish(make('geometry_msgs/msg/PoseArray', header=head, poses=poses))
            return (grid.at(2, 1) or 0) > 45

        graph.wait(shows_someone, 'cost')
        assert grid.cells.max() <= 50
        assert grid.latest.header.stamp.sec < 1000


def test_replay_starts_the_nodes_on_the_clock_of_the_bag(tmp_path):
    with Launcher(next(DOMAINS)) as graph:
        graph.launch('replay.launch.py', bag=tmp_path, use_rviz=False)
        graph.wait(lambda: graph.node.count_subscribers('/clock') == 2, 'both nodes')
        graph.wait(lambda: '[ros2-3]' in graph.log, 'the player to start')


@pytest.mark.parametrize(
    ('file', 'argument', 'message'),
    [
        ('navigation.launch.py', 'params_file', 'Remove unknown_cost_value'),
        ('replay.launch.py', 'bag', 'no such bag'),
    ],
)
def test_bad_input_stops_the_launch_before_anything_starts(tmp_path, file, argument, message):
    tree = stock_parameters(global_costmap={'unknown_cost_value': 0})
    (tmp_path / 'params_file').write_text(as_yaml(tree))
    with Launcher(next(DOMAINS)) as graph:
        command = ['ros2', 'launch', 'hri_social_nav', file, f'{argument}:={tmp_path / argument}']
        done = subprocess.run(
            command, env=graph.environment, capture_output=True, text=True, timeout=60
        )
    assert done.returncode
    assert message in done.stdout + done.stderr
    assert 'process started' not in done.stdout
