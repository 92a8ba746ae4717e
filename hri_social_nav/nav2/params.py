"""Merge the social layer into a user's Nav2 parameters."""

from __future__ import annotations

from typing import NamedTuple

from hri_social_nav.errors import InputError
from hri_social_nav.nav2 import motion
from hri_social_nav.nav2.audit import hazards
from hri_social_nav.nav2.costmap import (
    DEFAULT_LAYERS,
    SCOPES,
    SOCIAL_LAYER,
    STATIC_LAYER,
    UPDATE_FREQUENCY,
    Costmap,
    costmap_name,
)
from hri_social_nav.nav2.parameter_file import Tree, copied
from hri_social_nav.nav2.tree import Node, absolute, namespaces_of
from hri_social_nav.pipeline.settings import CostSettings, GridSettings

DISTRIBUTIONS = ('humble', 'iron', 'jazzy', 'kilted', 'lyrical', 'rolling')
LOCAL_WINDOW = 6
_LOWEST_USEFUL_COST = 10
_LARGEST_SIDE = 2000  # Cells.


class Merged(NamedTuple):
    """The new tree, with sections for both of our nodes, and a line for each change or advice."""

    parameters: Tree
    log: list[str]


def merge(parameters: Tree, *, namespace: str = '', distribution: str = 'jazzy') -> Merged:
    """Add the social layer to both costmaps, leaving `parameters` as it is.

    Plugins and tuning survive, and rates and windows are only raised. A setting that would lose
    walls is corrected; if it cannot be, that costmap gets no layer or InputError is raised.
    """
    if distribution not in DISTRIBUTIONS:
        raise InputError(f'unknown distribution {distribution!r}. Use {", ".join(DISTRIBUTIONS)}.')
    tree = copied(parameters)
    log: list[str] = []
    namespace = robot_namespace(tree, namespace)
    costmaps = [Costmap(tree, scope, namespace, log) for scope in SCOPES]
    planner, controller, route, grids, monitor = (
        Node(tree, name, namespace, log)
        for name in (
            'planner_server',
            'controller_server',
            'route_server',
            'social_costmap',
            'encounter_monitor',
        )
    )
    if not any(costmap.exists for costmap in costmaps):
        raise InputError(
            f'has no section global_costmap: global_costmap: ros__parameters: in the namespace '
            f'{namespace}, nor one for local_costmap. Give the file that you pass to Nav2.'
        )

    wired = [costmap for costmap in costmaps if _wire(costmap, planner, distribution)]
    for costmap in wired:
        _match_cost(costmap, grids)
    _match_global(costmaps[0], grids, distribution, wired=costmaps[0] in wired)
    _match_local(costmaps[1], grids, monitor, distribution)
    motion.review_planners(planner)
    motion.review_controllers(controller)
    motion.route_speed_limits(controller, route, costmaps, monitor)
    if speed := motion.top_speed(controller):
        for node in (grids, monitor):
            node.suggest('max_speed', speed, "the controller's top speed")
    if distribution >= 'lyrical':
        log.append(
            'bt_navigator: the stock tree stops replanning within 4 m of the goal, and so stops '
            "steering round people. Lower IsGoalNearby's proximity_threshold in a copy of it."
        )
    for costmap in wired:
        for hazard in hazards(costmap):
            raise InputError(f'{costmap.label}: {hazard}')
    return Merged(tree, log)


def robot_namespace(tree: Tree, given: str) -> str:
    """The namespace that is given, or else the one that the tree is written for."""
    if given.strip('/'):
        return absolute(given)
    if '<robot_namespace>' in repr(tree):
        raise InputError('uses <robot_namespace>. Name the namespace.')
    found = {name for scope in SCOPES for name in namespaces_of(tree, costmap_name(scope))} - {'/'}
    if len(found) > 1:
        raise InputError(f'holds several robots: {", ".join(sorted(found))}. Name one namespace.')
    return found.pop() if found else '/'


def _objection(costmap: Costmap, planner: Node) -> str | None:
    """Why this costmap cannot take the layer, if so."""
    if not costmap.exists:
        return 'the file has no section for it'
    if not costmap.rolling and (costmap.scope == 'local' or not costmap.map_layers):
        return 'our grid would resize it and erase its obstacles. Set rolling_window: true'
    if costmap.scope == 'global' and costmap.rolling and costmap.flag('track_unknown_space'):
        shuns_unknown = not all(
            planner.flag(f'{name}.allow_unknown', default=True) for name in motion.planners(planner)
        )
        if shuns_unknown or costmap.map_layers:
            return (
                'a rolling costmap cannot keep both its unknown space and a second static layer. '
                'Set track_unknown_space: false if the planner may cross unknown space'
            )
    return None


def _wire(costmap: Costmap, planner: Node, distribution: str) -> bool:
    """Add the layer and what it needs, and say whether that was possible."""
    ours = costmap.social_layers
    others = [name for name in costmap.plugins if name not in ours]
    if objection := _objection(costmap, planner):
        costmap.note(f'gets NO social layer, because {objection}.')
        if ours:
            costmap.set('plugins', others, 'no social layer')
        return False

    layer = next((name for name in ours if name in costmap.plugins), SOCIAL_LAYER)
    for name in others:
        if name in DEFAULT_LAYERS:
            costmap.suggest(
                f'{name}.plugin', DEFAULT_LAYERS[name], 'implied only by the stock list'
            )
    if layer in costmap.plugins or not ours:
        costmap.set('plugins', [*others, layer], 'the social layer comes last')
    else:
        layer = ours[0]
    topic = f'social_costmap/{costmap.scope}'
    if distribution < 'kilted':
        topic = absolute(costmap.namespace, topic)
    for name, value in {
        'plugin': STATIC_LAYER,
        'map_topic': topic,
        'map_subscribe_transient_local': True,
        'subscribe_to_updates': True,
    }.items():
        costmap.set(f'{layer}.{name}', value, 'the social layer')

    costmap.set('use_maximum', True, 'or the layer erases the walls')
    costmap.set('trinary_costmap', False, 'or graded cost is rounded to zero')
    if costmap.rolling and costmap.flag('track_unknown_space'):
        costmap.set('track_unknown_space', False, 'or a rolling costmap loses its walls')
    frequency = UPDATE_FREQUENCY[costmap.scope]
    if costmap.number('update_frequency', 5) < frequency:
        costmap.set('update_frequency', frequency, 'people move')
    for side in ('width', 'height'):
        if costmap.scope == 'local' and costmap.number(side, 5) < LOCAL_WINDOW:
            costmap.set(side, LOCAL_WINDOW, 'to see people in time')
    return True


def _match_cost(costmap: Costmap, grids: Node) -> None:
    """Keep the peak below what this costmap reads as an obstacle."""
    highest = costmap.highest_cost
    if highest < _LOWEST_USEFUL_COST:
        raise InputError(
            f'{costmap.label}: grid values above {highest} count as obstacles, which leaves no '
            'room for graded cost. Raise lethal_cost_threshold.'
        )
    if grids.number('peak_cost', CostSettings.peak_cost) > highest:
        peak = max(min(CostSettings.peak_cost * (highest + 2) // 100, highest), 1)
        grids.set('peak_cost', peak, f'{costmap.label} reads more than {highest} as an obstacle')


def _cover_window(costmap: Costmap, grids: Node) -> None:
    """A rolling grid covers a window of half its side."""
    name = f'{costmap.scope}_size'
    side = 2 * max(costmap.number('width', 5), costmap.number('height', 5)) + 2
    if grids.number(name, getattr(GridSettings, name)) < side:
        grids.set(name, side, f'to cover {costmap.label}')
    name = f'{costmap.scope}_resolution'
    if grids.number(name, getattr(GridSettings, name)) < side / _LARGEST_SIDE:
        grids.set(name, side / _LARGEST_SIDE, 'a finer grid would be slow to send')


def _match_global(costmap: Costmap, grids: Node, distribution: str, *, wired: bool) -> None:
    why = f'to match {costmap.label}'
    grids.set('global_mode', ('rolling' if costmap.rolling else 'map') if wired else 'off', why)
    if wired and costmap.rolling:
        grids.set('global_frame', str(costmap.get('global_frame', 'map')), why)
        _cover_window(costmap, grids)
    elif wired:
        layer = costmap.map_layers[0]
        topic = costmap.topic(layer) or str(costmap.get('map_topic', ''))
        if '<robot_namespace>' in topic:
            topic = absolute(topic.replace('<robot_namespace>', costmap.namespace))
        elif topic and not topic.startswith(('/', '$')) and distribution < 'kilted':
            topic = absolute(costmap.namespace, costmap.label, topic)
        grids.set('map_topic', topic or 'map', why)
        if not costmap.flag(f'{layer}.map_subscribe_transient_local', default=True):
            grids.set('map_transient_local', False, why)


def _match_local(costmap: Costmap, grids: Node, monitor: Node, distribution: str) -> None:
    if not costmap.exists:
        return
    why = f'to match {costmap.label}'
    for node in (grids, monitor):
        node.suggest('fixed_frame', str(costmap.get('global_frame', 'map')), why)
        node.suggest('robot_frame', str(costmap.get('robot_base_frame', 'base_link')), why)
    if costmap.rolling:
        _cover_window(costmap, grids)
    if distribution >= 'lyrical':
        grids.set('local_patches', True, 'each whole grid would make the controller wait')
