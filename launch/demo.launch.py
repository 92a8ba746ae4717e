"""Nav2's loopback simulator drives among walking people, shown in RViz."""

import os
import sys

from ament_index_python.packages import get_package_share_path
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    IncludeLaunchDescription,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource

from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    """Other arguments, such as planner and controller, pass through to navigation.launch.py."""
    share = get_package_share_path('hri_social_nav')
    loopback = next(get_package_share_path('nav2_loopback_sim').rglob('loopback_simulation.*.py'))
    # Before Lyrical the simulator runs on the wall clock, and only echoes that at 10 Hz.
    simulated = str(os.environ.get('ROS_DISTRO', 'jazzy') >= 'lyrical').lower()
    walkers = [sys.executable, '-m', 'hri_social_nav.demo.walkers']
    simulator = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(loopback)),
        launch_arguments={'params_file': str(share / 'config' / 'demo_simulator.yaml')}.items(),
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument('use_rviz', default_value='true', description='Start RViz'),
            ExecuteProcess(
                cmd=[*walkers, '--ros-args', '-p', f'use_sim_time:={simulated}'],
                name='walkers',
                output='screen',
            ),
            GroupAction([simulator]),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(str(share / 'launch' / 'navigation.launch.py')),
                launch_arguments={'use_sim_time': simulated}.items(),
            ),
        ]
    )
