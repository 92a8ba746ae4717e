"""hri-social-nav nav2-params: the merge, for people with their own bringup."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from pathlib import Path

from hri_social_nav.errors import InputError
from hri_social_nav.output import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('file', type=Path, metavar='FILE', help='your Nav2 parameter file')
    parser.add_argument('-o', '--output', type=Path, help='write here, not to standard output')
    parser.add_argument('--namespace', default='', help="the robot's namespace")
    parser.add_argument(
        '--distribution',
        default=os.environ.get('ROS_DISTRO') or 'jazzy',
        help='the ROS 2 distribution (default: %(default)s)',
    )


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.errors import naming
    from hri_social_nav.nav2.parameter_file import as_yaml, read_parameters
    from hri_social_nav.nav2.params import merge

    output = arguments.output
    if output and output.exists() and output.samefile(arguments.file):
        raise InputError(
            f'{output}: is the input, whose comments would be lost. Name another file.'
        )
    tree = read_parameters(arguments.file)
    with naming(arguments.file):
        merged = merge(tree, namespace=arguments.namespace, distribution=arguments.distribution)
    for line in merged.log:
        logging.getLogger(__name__).info('%s', line)
    if output:
        with replacing(output) as draft:
            draft.write_text(as_yaml(merged.parameters), encoding='utf-8')
    else:
        sys.stdout.write(as_yaml(merged.parameters))
    return 0
