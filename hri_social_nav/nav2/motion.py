"""The planners' and controllers' part of the merge."""

from __future__ import annotations

from hri_social_nav.nav2.costmap import Costmap
from hri_social_nav.nav2.tree import Node, absolute

SPEED_LIMIT = 'speed_limit'
SPEED_LIMIT_INPUT = 'speed_limit/input'
SMAC_MULTIPLIER = 3.0

_TOP_SPEEDS = ('vx_max', 'desired_linear_vel', 'max_linear_vel', 'max_vel_x', 'v_linear_max')
_STALLING_COST_WEIGHT = 10.0
_AGILE_TURNING = 0.6
_STOCK_OPERATIONS = {'AdjustSpeedLimit': 'nav2_route::AdjustSpeedLimit'}


def planners(server: Node) -> list[str]:
    """The names of the planner plugins."""
    return server.names('planner_plugins', ('GridBased',))


def controllers(server: Node) -> list[str]:
    """The names of the controller plugins."""
    return server.names('controller_plugins', ('FollowPath',))


def review_planners(server: Node) -> None:
    """Smac 2D as it comes drives straight through graded cost."""
    for name in planners(server):
        if 'SmacPlanner2D' in str(server.get(f'{name}.plugin')):
            key = f'{name}.cost_travel_multiplier'
            server.suggest(key, SMAC_MULTIPLIER, 'with less, paths cut through people')
            if server.number(key, SMAC_MULTIPLIER) < SMAC_MULTIPLIER:
                server.note(f'kept {key}, but below {SMAC_MULTIPLIER:g} paths cut close to people.')


def review_controllers(server: Node) -> None:
    """MPPI must follow a plan that shifts, and must not be stopped by graded cost."""
    for name in controllers(server):
        key = f'{name}.CostCritic.cost_weight'
        if server.number(key, 0) > _STALLING_COST_WEIGHT:
            server.note(f'kept {key}, but above {_STALLING_COST_WEIGHT:g} MPPI may stall.')
        is_mppi = 'MPPI' in str(server.get(f'{name}.plugin'))
        if is_mppi and server.number(f'{name}.wz_std', 0.4) < _AGILE_TURNING:
            server.note(
                f'kept the tuning of {name}, but in a crowd it turns too slowly to follow the '
                'plan. Launch with controller:=mppi, or copy from config/nav2_mppi.yaml.'
            )


def top_speed(server: Node) -> float | None:
    """The forward speed of the first controller, if it is one that names it."""
    for name in controllers(server)[:1]:
        for block in (name, f'{name}.primary_controller'):
            for key in _TOP_SPEEDS:
                value = server.get(f'{block}.{key}')
                if isinstance(value, int | float) and value > 0:
                    return float(value)
    return None


def route_speed_limits(
    controller: Node, route: Node, costmaps: list[Costmap], monitor: Node
) -> None:
    """Send the other writers of speed limits through the monitor: Nav2 obeys the last one."""
    inputs = monitor.names('speed_limit_inputs', (SPEED_LIMIT_INPUT,))
    obeyed = str(controller.get('speed_limit_topic', SPEED_LIMIT))
    why = 'encounter_monitor publishes the lowest of all limits'
    if _same_topic(obeyed, SPEED_LIMIT, monitor.namespace):
        obeyed = SPEED_LIMIT
    else:
        controller.set('speed_limit_topic', SPEED_LIMIT, why)
        inputs.append(obeyed)

    writers: list[tuple[Node, str]] = [
        (costmap, name)
        for costmap in costmaps
        for name in costmap.layers
        if costmap.kind(name).endswith('SpeedFilter')
    ]
    if route.exists:
        writers += [
            (route, name)
            for name in route.names('operations', tuple(_STOCK_OPERATIONS))
            if str(route.get(f'{name}.plugin', _STOCK_OPERATIONS.get(name))).endswith('SpeedLimit')
        ]
    for node, name in writers:
        key = f'{name}.speed_limit_topic'
        written = str(node.get(key, SPEED_LIMIT))
        if any(_same_topic(written, each, monitor.namespace) for each in (obeyed, SPEED_LIMIT)):
            topic = f'{SPEED_LIMIT}/{node.label}_{name.replace(".", "_")}'
            node.set(key, absolute(monitor.namespace, topic) if node is not route else topic, why)
            inputs.append(topic)
    monitor.set('speed_limit_inputs', list(dict.fromkeys(inputs)), why)


def _same_topic(written: str, topic: str, namespace: str) -> bool:
    written = written.replace('<robot_namespace>', namespace)
    return absolute(written) in (absolute(topic), absolute(namespace, topic))
