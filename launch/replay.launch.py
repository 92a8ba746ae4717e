"""Play a bag into both nodes and RViz, on the bag's clock."""

from pathlib import Path

from ament_index_python.packages import get_package_share_path
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    TimerAction,
)
from launch.conditions import IfCondition
from launch.launch_description_sources import PythonLaunchDescriptionSource

from hri_social_nav.errors import InputError
from hri_social_nav.nav2.tree import absolute
from launch import Action, LaunchContext, LaunchDescription

_NODES_START = 3.0
# A bag that was recorded while they ran holds the nodes' own topics, which would mix with the new.
_OUR_TOPICS = (
    *('social_costmap/global', 'social_costmap/global_updates', 'social_costmap/local'),
    *('social_costmap/local_updates', 'social_costmap/markers', 'social_costmap/zones'),
    *('social_costmap/groups', 'encounter_monitor/verdicts', 'encounter_monitor/markers'),
    'speed_limit',
)


def _play(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    bag = Path(given['bag']).expanduser()
    if not bag.exists():
        raise InputError(f'{bag}: no such bag. Give the folder that `ros2 bag record` wrote.')
    command = ['ros2', 'bag', 'play', str(bag), '--clock', '40', '--rate', given['rate']]
    if IfCondition(given['loop']).evaluate(context):
        command.append('--loop')
    topics = [absolute(given['namespace'], topic) for topic in _OUR_TOPICS]
    command += ['--remap', *(f'{topic}:=/recorded{topic}' for topic in topics)]
    return [
        TimerAction(period=_NODES_START, actions=[ExecuteProcess(cmd=command, output='screen')])
    ]


def generate_launch_description() -> LaunchDescription:
    """Other arguments, such as people_topic, pass through to social_nav.launch.py."""
    nodes = get_package_share_path('hri_social_nav') / 'launch' / 'social_nav.launch.py'
    return LaunchDescription(
        [
            DeclareLaunchArgument('bag', description='A ROS 2 bag with tracked people and TF'),
            DeclareLaunchArgument('rate', default_value='1.0', description='Times real time'),
            DeclareLaunchArgument('loop', default_value='false', description='Play it for ever'),
            DeclareLaunchArgument(
                'namespace', default_value='', description="The robot's namespace"
            ),
            DeclareLaunchArgument('use_rviz', default_value='true', description='Start RViz'),
            OpaqueFunction(function=_play),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(str(nodes)),
                launch_arguments={'use_sim_time': 'true'}.items(),
            ),
        ]
    )
