"""From a user's parameter file to the tree that navigation.launch.py hands to nav2_bringup."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import yaml

from hri_social_nav.errors import InputError, naming
from hri_social_nav.nav2.motion import controllers, planners, top_speed
from hri_social_nav.nav2.parameter_file import Tree, read_parameters
from hri_social_nav.nav2.params import Merged, merge, robot_namespace
from hri_social_nav.nav2.tree import Node, absolute, without_namespace


def bringup_parameters(
    path: Path,
    plugin_files: Sequence[Path] = (),
    *,
    substitute: Callable[[str], str] = str,
    namespace: str = '',
    distribution: str = 'jazzy',
) -> Merged:
    """Merge, after putting in the plugins of `plugin_files` and resolving `$(...)` in values."""
    tree = read_parameters(path)
    log: list[str] = []
    with naming(path):
        tree = _resolved(tree, substitute, namespace)
        if (found := robot_namespace(tree, namespace)) != absolute(namespace):
            raise InputError(f'is written for the namespace {found}. Add namespace:={found[1:]}.')
        tree = without_namespace(tree, namespace)
        for plugin_file in plugin_files:
            _replace_plugin(tree, plugin_file, distribution, log)
        merged = merge(tree, namespace=namespace, distribution=distribution)
    return Merged(merged.parameters, log + merged.log)


def _resolved(value: Any, substitute: Callable[[str], str], namespace: str) -> Any:
    if isinstance(value, dict):
        return {
            _resolved(key, substitute, namespace): _resolved(each, substitute, namespace)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_resolved(each, substitute, namespace) for each in value]
    if not isinstance(value, str):
        return value
    value = value.replace('<robot_namespace>', absolute(namespace).rstrip('/'))
    return yaml.safe_load(substitute(value)) if '$(' in value else value


def _replace_plugin(tree: Tree, path: Path, distribution: str, log: list[str]) -> None:
    """The file's one plugin takes the place of the user's first, under the user's name for it."""
    ours = read_parameters(path)
    [name] = ours
    server = Node(tree, name, '', log)
    values = {
        key.partition('.')[2]: each for key, each in Node(ours, name, '', []).values().items()
    }
    is_planner = name == 'planner_server'
    if is_planner and distribution < 'jazzy':
        values['plugin'] = values['plugin'].replace('::', '/')
    if speed := top_speed(server):
        rpp = 'desired_linear_vel' if distribution < 'lyrical' else 'max_linear_vel'
        values['vx_max' if 'MPPI' in values['plugin'] else rpp] = speed
    for block in (planners if is_planner else controllers)(server)[:1]:
        if server.get(f'{block}.plugin') != values['plugin']:
            server.remove(block)
            server.note(f'dropped your {block} settings, for those of {path.name}.')
        for key, value in values.items():
            server.set(f'{block}.{key}', value, path.name)
