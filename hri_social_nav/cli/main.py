"""Pick the subcommand, and turn bad input into a message and exit status 2."""

from __future__ import annotations

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from hri_social_nav import __version__
from hri_social_nav.errors import InputError

COMMANDS = {
    'tracks': 'print the tracks of a table or bag as tidy CSV',
    'map': 'draw the social map, its zones and the groups',
    'groups': 'print who is with whom as CSV',
    'check': 'print a verdict for each encounter as CSV',
    'learn': 'learn a formula from example tracks',
    'show': 'print a formula in words, and draw it',
    'replay': 'run the whole pipeline on a recording and write a report',
    'nav2-params': 'merge the social layer into a Nav2 parameter file',
    'doctor': 'find out why a running system or a bag shows nothing',
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog='hri-social-nav', description='Social costmaps and encounter monitoring for Nav2.'
    )
    parser.add_argument('--version', action='version', version=__version__)
    commands = parser.add_subparsers(required=True, metavar='COMMAND')
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f'hri_social_nav.cli.{name.replace("-", "_")}')
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    # The matrices are small: more BLAS threads only add waiting.
    for library in ('OPENBLAS', 'OMP'):
        os.environ.setdefault(f'{library}_NUM_THREADS', '1')
    arguments = _parser(argv[0] if argv else None).parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding='utf-8')
    logging.basicConfig(format='%(message)s')
    logging.getLogger('hri_social_nav').setLevel(logging.INFO)
    # Unwinding removes unfinished drafts.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (InputError, OSError) as error:
        print(f'hri-social-nav: {error}', file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status
