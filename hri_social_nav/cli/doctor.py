"""hri-social-nav doctor: exit status 1 means that it found a fault."""

from __future__ import annotations

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from hri_social_nav.cli.inputs import add_bag_arguments, bag_options
from hri_social_nav.errors import InputError

if TYPE_CHECKING:
    from hri_social_nav.pipeline.message_parts import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        'file', nargs='?', type=Path, help='a bag or a Nav2 .yaml file; without it, the live system'
    )
    parser.add_argument('--namespace', default='', help='look only at this robot')
    parser.add_argument('--seconds', type=float, default=4.0, help='how long to listen (4)')
    add_bag_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.pipeline.message_parts import ERROR

    findings = _examine(arguments)
    for row in sorted(findings, key=lambda row: row.level):
        print(f'{("ok", "WARNING", "FAULT")[row.level]:8}{row.name}: {row.message}')
    return int(any(row.level == ERROR for row in findings))


def _examine(arguments: argparse.Namespace) -> list[Status]:
    from hri_social_nav.doctor.recorded import examine_bag, examine_parameters

    path = arguments.file
    if path is None:
        if find_spec('rclpy') is None:
            raise InputError('No ROS 2 is sourced. Source it, or name a bag or a Nav2 .yaml file.')
        from hri_social_nav.doctor.live import examine_graph

        return examine_graph(arguments.namespace, arguments.seconds)
    if path.name == 'metadata.yaml':
        path = path.parent
    if path.suffix.lower() in ('.yaml', '.yml'):
        return examine_parameters(path)
    return examine_bag(path, bag_options(arguments))
