"""Nav2 on nav2_bringup's parameters, lean enough for several robots on a small computer."""

from __future__ import annotations

import json
from pathlib import Path

from ament_index_python.packages import get_package_share_path

from benchmarks.closed_loop.world import World
from hri_social_nav.nav2.parameter_file import Tree, as_yaml, read_parameters
from hri_social_nav.nav2.tree import Node

_SERVERS = [
    'controller_server',
    'planner_server',
    'behavior_server',
    'velocity_smoother',
    'collision_monitor',
    'bt_navigator',
]


def stock_parameters(**changes: dict[str, object]) -> Tree:
    """Stock, without zone masks and MPPI's markers. `changes` holds values by node."""
    tree = read_parameters(get_package_share_path('nav2_bringup') / 'params' / 'nav2_params.yaml')
    for name in ('global_costmap', 'local_costmap'):
        tree[name][name]['ros__parameters'].pop('filters', None)
    lean = {
        'controller_server': {'FollowPath.visualize': False},
        # The stock 20 ms fails a goal whenever the computer is busy.
        'bt_navigator': {
            'default_server_timeout': 2000,
            'wait_for_service_timeout': 20000,
            'bt_loop_duration': 50,
        },
    }
    for node, values in [*lean.items(), *changes.items()]:
        for name, value in values.items():
            path = f'{node}/{node}' if node.endswith('al_costmap') and node in tree else node
            Node(tree, path, '', []).set(name, value, '')
    return tree


def write(tree: Tree, folder: Path) -> Path:
    """Save parameters for `start`, which needs no heartbeats."""
    for name in _SERVERS:
        Node(tree, name, '', []).set('bond_heartbeat_period', 0.0, '')
    path = folder / 'nav2_params.yaml'
    path.write_text(as_yaml(tree))
    return path


def activate(world: World) -> None:
    """After autostart:=false, bring up only the servers that drive, and without heartbeats."""
    world.run_node(
        *('nav2_lifecycle_manager', 'lifecycle_manager'),
        *('-r', '__node:=lean_lifecycle_manager_navigation', '-r', f'__ns:={world.namespace}'),
        *('-p', 'autostart:=true', '-p', 'bond_timeout:=0.0'),
        *('-p', f'node_names:={json.dumps(_SERVERS)}'),
    )
    world.wait_for_nav2()


def start(world: World, tree: Tree, folder: Path, **arguments: object) -> None:
    """Run navigation.launch.py on these parameters, and wait until Nav2 takes goals."""
    lean = {'autostart': False, 'people_topic': 'tracked'}
    world.launch('navigation.launch.py', params_file=write(tree, folder), **lean | arguments)
    activate(world)
