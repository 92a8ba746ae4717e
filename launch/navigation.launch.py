"""Start Nav2 on your own parameters with the social layer merged in, and both nodes."""

import os
import shutil
import tempfile
from pathlib import Path

from ament_index_python.packages import get_package_share_path
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    RegisterEventHandler,
)
from launch.conditions import IfCondition
from launch.event_handlers import OnShutdown
from launch.frontend.parse_substitution import parse_substitution
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.logging import get_logger
from launch.utilities import perform_substitutions
from launch_ros.actions import Node, PushRosNamespace
from launch_ros.descriptions import ParameterFile
from nav2_common.launch import RewrittenYaml

from hri_social_nav.nav2.bringup import bringup_parameters
from hri_social_nav.nav2.parameter_file import as_yaml
from launch import Action, LaunchContext, LaunchDescription

SHARE = get_package_share_path('hri_social_nav')


def _include(path: Path, **arguments: str) -> Action:
    source = PythonLaunchDescriptionSource(str(path))
    return GroupAction([IncludeLaunchDescription(source, launch_arguments=arguments.items())])


def _nav2(context: LaunchContext, params_file: str, distribution: str) -> Action:
    given = context.launch_configurations
    namespace = given['namespace'].strip('/')
    # Nav2 evaluates these as Python, where `true` is an error.
    flags = {
        name: str(IfCondition(given[name]).evaluate(context))
        for name in ('slam', 'use_composition', 'use_sim_time', 'use_respawn', 'autostart')
    }
    arguments = {'params_file': params_file, 'namespace': namespace, **flags}
    bringup = get_package_share_path('nav2_bringup') / 'launch'
    if given['map'] or flags['slam'] == 'True':
        return _include(
            bringup / 'bringup_launch.py', use_namespace=str(bool(namespace)), **arguments
        )

    rooted = RewrittenYaml(source_file=params_file, root_key=namespace, param_rewrites={})
    container = Node(
        condition=IfCondition(flags['use_composition']),
        package='rclcpp_components',
        executable='component_container_isolated',
        name='nav2_container',
        namespace=f'/{namespace}',
        parameters=[ParameterFile(rooted, allow_substs=True)],
        remappings=[('/tf', 'tf'), ('/tf_static', 'tf_static')],
        arguments=['--ros-args', '--log-level', given['log_level']],
        output='screen',
    )
    # From Lyrical on, navigation_launch.py enters the namespace by itself.
    enter = [PushRosNamespace(namespace)] if namespace and distribution < 'lyrical' else []
    return GroupAction([container, *enter, _include(bringup / 'navigation_launch.py', **arguments)])


def _start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    distribution = os.environ.get('ROS_DISTRO') or 'jazzy'
    stock = get_package_share_path('nav2_bringup') / 'params' / 'nav2_params.yaml'
    source = Path(given['params_file'] or stock).expanduser()
    plugins = [given[kind] for kind in ('planner', 'controller') if given[kind]]
    merged = bringup_parameters(
        source,
        [SHARE / 'config' / f'nav2_{name}.yaml' for name in plugins],
        substitute=lambda text: perform_substitutions(context, parse_substitution(text)),
        namespace=given['namespace'],
        distribution=distribution,
    )
    folder = Path(tempfile.mkdtemp(prefix='hri_social_nav-'))
    params_file = folder / 'nav2_params.yaml'
    params_file.write_text(as_yaml(merged.parameters), encoding='utf-8')
    logger = get_logger('hri_social_nav')
    for line in merged.log:
        (logger.info if ' -> ' in line else logger.warning)(line)
    logger.info(f'Nav2 runs on {params_file}')
    return [
        RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: shutil.rmtree(folder, True))),
        _include(SHARE / 'launch' / 'social_nav.launch.py', params_file=str(params_file)),
        _nav2(context, str(params_file), distribution),
    ]


def generate_launch_description() -> LaunchDescription:
    """Other arguments pass through to nav2_bringup and to social_nav.launch.py."""
    arguments = [
        ('params_file', '', "Your Nav2 parameters (default: nav2_bringup's)"),
        ('people_topic', '', 'Topics of tracked people, with commas between (default: people)'),
        ('map', '', 'A map file: also start map_server and AMCL'),
        ('slam', 'false', 'Also start slam_toolbox'),
        ('namespace', '', "The robot's namespace"),
        ('use_sim_time', 'false', 'Follow /clock'),
        ('autostart', 'true', "Activate Nav2's servers"),
        ('use_composition', 'false', "Run Nav2's servers in one process"),
        ('use_respawn', 'false', "Restart Nav2's servers if they crash. Our nodes always restart"),
        ('use_rviz', 'false', 'Start RViz'),
        ('log_level', 'info', 'The least severe level that is logged'),
    ]
    plugins = [('planner', ['navfn', 'smac']), ('controller', ['mppi', 'rpp'])]
    return LaunchDescription(
        [
            *(DeclareLaunchArgument(n, default_value=v, description=d) for n, v, d in arguments),
            *(
                DeclareLaunchArgument(
                    kind,
                    default_value='',
                    choices=['', *names],
                    description=f'Replace your {kind} by one with our settings.',
                )
                for kind, names in plugins
            ),
            OpaqueFunction(function=_start),
        ]
    )
