"""Learn a formula from example tracks."""

from __future__ import annotations

import argparse
import logging
from dataclasses import replace
from pathlib import Path

from hri_social_nav.cli.inputs import add_input_arguments, read_input
from hri_social_nav.errors import InputError

PAPER_PARAMETERS = {
    'alpha': (float, 'greatest distance between distributions of one cluster (default: 1.6)'),
    'beta': (int, 'most distributions at one step (default: 5)'),
    'theta': (float, 'tightness, a percentile (default: 27)'),
    'window': (int, "w, the smoothing filter's length in steps (default: 9)"),
    'order': (int, "p, the smoothing filter's polynomial order (default: 1)"),
    'prune': (float, "share of a node's walks below which an edge is cut (default: 0.1)"),
}

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument('more', metavar='MORE', type=Path, nargs='*', help='further recordings')
    parser.add_argument('-o', '--output', metavar='FILE', type=Path, required=True)
    parser.add_argument('--description', help='a line to keep in the file')
    parser.add_argument(
        '--algorithm',
        choices=('default', 'paper'),
        help="paper is Algorithm 1; any of the paper's parameters selects it too",
    )
    default = parser.add_argument_group('default learner')
    default.add_argument('--negatives', metavar='TRACKS', type=Path, help='bad examples')
    default.add_argument(
        '--acceptance', type=float, help='share of good encounters to accept (default: 0.95)'
    )
    default.add_argument(
        '--keep-sides',
        action='store_true',
        default=None,
        help='with a robot: accept only the sides that people took, and keep their shares',
    )
    paper = parser.add_argument_group('Algorithm 1 of Linard et al.')
    for name, (kind, summary) in PAPER_PARAMETERS.items():
        short = {'window': ['-w'], 'order': ['-p']}.get(name, [])
        paper.add_argument(*short, f'--{name}', type=kind, help=summary)


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.encounters import save_formulas
    from hri_social_nav.encounters.training import learn_as_published, learn_formulas

    given = {name: value for name, value in vars(arguments).items() if value is not None}
    parameters = {name: given[name] for name in PAPER_PARAMETERS if name in given}
    as_published = bool(parameters) or arguments.algorithm == 'paper'
    ours = given.keys() & {'negatives', 'acceptance', 'keep_sides'}
    if as_published and (ours or arguments.algorithm == 'default'):
        option = min(ours, default='algorithm default').replace('_', '-')
        raise InputError(f'--{option} does not go with Algorithm 1. Leave one of the two out.')
    paths = [arguments.tracks, *arguments.more]
    if arguments.output.resolve() in [
        path.resolve() for path in (*paths, arguments.negatives) if path
    ]:
        raise InputError(f'{arguments.output}: is one of the inputs. Choose another output.')

    scenes = [scene for path in paths for scene in read_input(arguments, path)]
    negatives = read_input(arguments, arguments.negatives) if arguments.negatives else []
    try:
        if as_published:
            formulas = learn_as_published(scenes, **parameters)
        else:
            acceptance = given.get('acceptance', 0.95)
            formulas = learn_formulas(
                scenes, negatives, acceptance, either_side=not arguments.keep_sides
            )
    except InputError as error:
        raise InputError(f'{", ".join(map(str, paths))}: {error}') from None
    if arguments.description:
        formulas = replace(formulas, description=arguments.description)
    save_formulas(formulas, arguments.output)
    _log.info(f'Wrote {arguments.output}. To read it: hri-social-nav show {arguments.output}')
    return 0
