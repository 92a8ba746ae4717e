"""Start social_costmap and encounter_monitor, and RViz if asked."""

import shutil
import tempfile
from pathlib import Path

from ament_index_python.packages import get_package_share_path
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler
from launch.conditions import IfCondition
from launch.event_handlers import OnShutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from hri_social_nav.nav2 import tree
from hri_social_nav.nav2.parameter_file import read_parameters
from launch import Action, LaunchContext, LaunchDescription

TF = [('/tf', 'tf'), ('/tf_static', 'tf_static')]


def _nodes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    namespace = given['namespace']
    parameters = read_parameters(Path(given['params_file'])) if given['params_file'] else {}
    clock = {'use_sim_time': IfCondition(given['use_sim_time']).evaluate(context)}

    def node(name: str, **arguments: object) -> Node:
        values = tree.Node(parameters, name, namespace, []).values() | clock
        arguments['people_topics'] = given['people_topic'].replace(',', ' ').split()
        return Node(
            package='hri_social_nav',
            executable=name,
            name=name,
            namespace=namespace,
            parameters=[values | {key: value for key, value in arguments.items() if value}],
            remappings=TF,
            arguments=['--ros-args', '--log-level', given['log_level']],
            # Nav2 keeps a dead node's last cost and limit until its successor withdraws them.
            respawn=True,
            respawn_delay=0.1,
            output='screen',
        )

    rviz = Node(
        condition=IfCondition(LaunchConfiguration('use_rviz')),
        package='rviz2',
        executable='rviz2',
        namespace=namespace,
        arguments=['-d', given['rviz_config_file']],
        parameters=[clock],
        remappings=TF,
    )
    folder = tempfile.mkdtemp(prefix='hri_social_nav-')
    memory = str(Path(folder, 'speed_limits.json'))
    return [
        RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: shutil.rmtree(folder, True))),
        node('social_costmap'),
        node('encounter_monitor', formula=given['formula'], speed_limit_memory=memory),
        rviz,
    ]


def generate_launch_description() -> LaunchDescription:
    """The arguments bear Nav2's names."""
    rviz_config = get_package_share_path('hri_social_nav') / 'config' / 'social_nav.rviz'
    arguments = [
        ('people_topic', '', 'Topics of tracked people, with commas between (default: people)'),
        ('formula', '', "A bundled formula's name, or a formula file"),
        ('params_file', '', 'A file with sections social_costmap and encounter_monitor'),
        ('namespace', '', "The robot's namespace"),
        ('use_sim_time', 'false', 'Follow /clock'),
        ('use_rviz', 'false', 'Start RViz'),
        ('rviz_config_file', str(rviz_config), "RViz's configuration"),
        ('log_level', 'info', 'The least severe level that is logged'),
    ]
    return LaunchDescription(
        [
            *(DeclareLaunchArgument(n, default_value=v, description=d) for n, v, d in arguments),
            OpaqueFunction(function=_nodes),
        ]
    )
