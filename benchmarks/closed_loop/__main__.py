"""Drive real Nav2 through seeded encounters with no layer, a Gaussian layer and ours.

Needs a sourced ROS 2 with Nav2 and this package. Runs take real time; finished ones are kept.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
from pathlib import Path

from benchmarks.closed_loop.picture import draw
from benchmarks.closed_loop.results import Run, load, report
from benchmarks.closed_loop.scenarios import SCENARIOS
from benchmarks.common import data_folder

LAYERS = ['none', 'gaussian-1.0', 'ours']


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog='python -m benchmarks.closed_loop', description=__doc__)
    parser.add_argument('--output', type=Path, default=Path('out/closed_loop'))
    parser.add_argument('--layers', nargs='+', default=LAYERS, help='gaussian-V has variance V m²')
    parser.add_argument('--scenarios', nargs='+', default=list(SCENARIOS), choices=SCENARIOS)
    parser.add_argument('--seeds', type=int, default=10)
    parser.add_argument('--first-seed', type=int, default=0)
    parser.add_argument('--planner', default='navfn', choices=('navfn', 'smac'))
    parser.add_argument('--controller', default='rpp', choices=('rpp', 'mppi'))
    parser.add_argument('--robots', type=int, default=4, help='at once; each takes 0.3 of a core')
    parser.add_argument('--first-domain', type=int, default=60)
    parser.add_argument('--picture', type=Path, help='draw the paths into this file')
    return parser.parse_args()


def _drive(layer: str, runs: list[Run], arguments: argparse.Namespace) -> None:
    from benchmarks.closed_loop.runs import Setup, drive_all

    for run in runs:
        run.folder.mkdir(parents=True, exist_ok=True)
        run.path.with_suffix('.taken').unlink(missing_ok=True)
    setup = Setup(layer, arguments.planner, arguments.controller)
    robots = [
        multiprocessing.get_context('spawn').Process(
            target=drive_all, args=(setup, runs, arguments.first_domain + number)
        )
        for number in range(min(arguments.robots, len(runs)))
    ]
    for robot in robots:
        robot.start()
    for robot in robots:
        robot.join()


def main() -> None:
    arguments = _arguments()
    os.environ.setdefault('OPENBLAS_NUM_THREADS', '1')
    if 'crowd' in arguments.scenarios:
        data_folder()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    results = {}
    for layer in arguments.layers:
        folder = arguments.output / f'{arguments.planner}-{arguments.controller}' / layer
        runs = {name: [Run(folder, name, seed) for seed in seeds] for name in arguments.scenarios}
        if missing := [run for each in runs.values() for run in each if not run.path.exists()]:
            _drive(layer, missing, arguments)
        results[layer] = {name: [load(run) for run in each] for name, each in runs.items()}
    report(results)
    if arguments.picture:
        draw(results, seeds, arguments.picture)


if __name__ == '__main__':
    main()
