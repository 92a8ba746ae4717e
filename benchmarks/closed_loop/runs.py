"""Drive the scenarios on one Nav2, and save each run as a file of its own."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ament_index_python.packages import get_package_share_path

from benchmarks import gaussian_layer
from benchmarks.closed_loop import stack
from benchmarks.closed_loop.results import Run
from benchmarks.closed_loop.scenarios import HALF_ROUTE, floor_plan, scenario
from benchmarks.closed_loop.world import NOBODY, World
from hri_social_nav.nav2.bringup import bringup_parameters
from hri_social_nav.nav2.costmap import SCOPES, Costmap
from hri_social_nav.output import replacing

_LEAD = 2.0  # Seconds for which people are tracked before the robot gets its goal.


class Setup(NamedTuple):
    """`layer` is none, ours, or gaussian-VARIANCE."""

    layer: str
    planner: str
    controller: str


def _start(world: World, setup: Setup, folder: Path) -> None:
    tree = stack.stock_parameters()
    if setup.layer == 'ours':
        plugins = {'planner': setup.planner, 'controller': setup.controller}
        stack.start(world, tree, folder, use_composition=True, **plugins)
        return
    # The other layers get the same tuning, update rates and window, on Nav2's own launch file.
    config = get_package_share_path('hri_social_nav') / 'config'
    plugins = [config / f'nav2_{name}.yaml' for name in setup[1:]]
    tree = bringup_parameters(stack.write(tree, folder), plugins).parameters
    if setup.layer == 'none':
        for scope in SCOPES:
            costmap = Costmap(tree, scope, '', [])
            costmap.set('plugins', costmap.plugins[:-1], '')
    else:
        variance = setup.layer.removeprefix('gaussian-')
        world.run(
            *(sys.executable, '-m', f'{__package__}.gaussian_node', variance, '--ros-args'),
            *('-p', 'people_topics:=[tracked]', '-p', f'peak_cost:={gaussian_layer.PEAK:.0f}'),
            *('-p', 'anticipate:=false'),
        )
    path = stack.write(tree, folder)
    world.run_node(
        *('rclcpp_components', 'component_container_isolated'),
        *('-r', 'ComponentManager:__node:=nav2_container', '--params-file', str(path)),
    )
    arguments = {'params_file': path, 'use_composition': True, 'autostart': False}
    world.launch('navigation_launch.py', 'nav2_bringup', **arguments)
    stack.activate(world)


def _claimed(runs: list[Run]) -> Iterator[Run]:
    """The runs that no other robot has taken."""
    for run in runs:
        try:
            run.path.with_suffix('.taken').touch(exist_ok=False)
        except FileExistsError:
            continue
        yield run


def drive_all(setup: Setup, runs: list[Run], domain: int) -> None:
    """Share these runs with the other robots that were given them."""
    with World(domain) as world, tempfile.TemporaryDirectory() as folder:
        world.show_map(floor_plan())
        _start(world, setup, Path(folder))
        world.spin(3)
        for run in _claimed(runs):
            scene = scenario(run.scenario, run.seed)
            world.show(NOBODY, 0.3)
            world.place(-HALF_ROUTE, scene.y)
            world.spin(1.5)
            world.random = np.random.default_rng(run.seed)
            world.show(scene.people, _LEAD)
            world.longest_step = 0.0
            drive = world.drive(HALF_ROUTE, scene.y)
            record = {
                'reached': drive.reached,
                'longest_step': world.longest_step,
                'track': drive.track.round(3).tolist(),
            }
            with replacing(run.path) as draft:
                draft.write_text(json.dumps(record))
            print(
                setup.layer, run.scenario, run.seed, f'{drive.track[-1, 0]:.1f} s', file=sys.stderr
            )
