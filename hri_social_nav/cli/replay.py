"""Run the whole pipeline on a recording and write a report."""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

from hri_social_nav.cli.inputs import add_input_arguments, bag_options
from hri_social_nav.reports.replay.thresholds import THRESHOLDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, metavar='INPUT')
    add = parser.add_argument
    add('-o', '--output', metavar='DIR', type=Path, required=True, help='folder for the reports')
    add('--formula', metavar='NAME|FILE', default='default', help='what encounters must satisfy')
    add('--bag', action='store_true', help='also write the grids and markers as DIR/replay.mcap')
    add('--robot-radius', metavar='METRES', type=amount, help='for the metrics (default 0.3)')
    add('--person-radius', metavar='METRES', type=amount, help='for the metrics (default 0.25)')
    add('--progress', action='store_true', help='show the progress bar without a terminal too')
    group = parser.add_argument_group('thresholds', 'Exit with status 1 if one is not met.')
    for option, each in THRESHOLDS.items():
        group.add_argument(option, dest=option, metavar=each.metavar, type=amount, help=each.help)


def amount(text: str) -> float:
    number = float(text)
    if not 0 <= number < math.inf:
        raise argparse.ArgumentTypeError(f'{text} is not a number from 0 up')
    return number


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.files import open_recording
    from hri_social_nav.reports.replay.run import PAGE, ReplaySettings, replay

    given = {name: value for name, value in vars(arguments).items() if value is not None}
    settings = ReplaySettings(
        formula=arguments.formula,
        limits={option: given[option] for option in THRESHOLDS if option in given},
        write_bag=arguments.bag,
        progress=arguments.progress or sys.stderr.isatty(),
        **{name: given[name] for name in ('robot_radius', 'person_radius') if name in given},
    )
    with open_recording(arguments.tracks, fps=arguments.fps, bag=bag_options(arguments)) as source:
        figures = replay(source, arguments.output, settings)
    print(
        '{duration:.1f} s, {people} people, {groups} groups, {encounters} encounters: {satisfied} '
        'satisfied, {violated} violated, {inconclusive} inconclusive'.format_map(figures['summary'])
    )
    closest = figures['metrics']['closest_distance']
    if closest is None:
        print('The input never has the robot and a person together.')
    else:
        print(f'Closest distance {closest:.2f} m')
    for each in figures['thresholds']:
        outcome = 'passed' if each['passed'] else 'FAILED'
        print(outcome, '{option} {limit:g}: {figure} is {value:g}'.format_map(each))
    print(f'Report: {arguments.output / PAGE}')
    return 0 if figures['passed'] else 1
