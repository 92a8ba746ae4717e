"""Nav2's loopback simulator drives among walking people, shown in RViz."""

import os
import sys

from ament_index_python.packages import get_package_share_path
from launch.actions import DeclareLaunchArgument, ExecuteProcess, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource

from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    """Other arguments, such as planner and controller, pass through to navigation.launch.py."""
    simulator = next(get_package_share_path('nav2_loopback_sim').rglob('loopback_simulation.*py'))
    stock = get_package_share_path('nav2_bringup') / 'params' / 'nav2_params.yaml'
    navigation = get_package_share_path('hri_social_nav') / 'launch' / 'navigation.launch.py'
    # Before Lyrical the simulator runs on the wall clock, and only echoes that at 10 Hz.
    simulated = str(os.environ.get('ROS_DISTRO', 'jazzy') >= 'lyrical').lower()
    walkers = [sys.executable, '-m', 'hri_social_nav.demo.walkers']
    return LaunchDescription(
        [
            DeclareLaunchArgument('use_rviz', default_value='true', description='Start RViz'),
            DeclareLaunchArgument(
                'params_file', default_value=str(stock), description='Nav2 parameters'
            ),
            ExecuteProcess(
                cmd=[*walkers, '--ros-args', '-p', f'use_sim_time:={simulated}'],
                name='walkers',
                output='screen',
            ),
            IncludeLaunchDescription(PythonLaunchDescriptionSource(str(simulator))),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(str(navigation)),
                launch_arguments={'use_sim_time': simulated}.items(),
            ),
        ]
    )
