"""`map`: draw the field, zones and groups at one instant, or as an animation."""

from __future__ import annotations

import argparse
import logging
import math
from pathlib import Path
from typing import TYPE_CHECKING

from hri_social_nav.cli.inputs import add_input_arguments, read_input
from hri_social_nav.errors import InputError

if TYPE_CHECKING:
    from hri_social_nav.people.model import Scene

# --at may miss the recording by this much (s): few begin at exactly 0.
_SLACK = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add('-o', '--output', type=Path, required=True, metavar='FILE', help='a .png or .gif to write')
    add('--at', type=float, metavar='T', help='draw the stamp nearest to T; without it, animate')
    add('--start', type=float, default=-math.inf, metavar='T', help='animate from T on')
    add('--end', type=float, default=math.inf, metavar='T', help='animate up to T')
    add('--encounter', metavar='NAME', help='the scene to draw, if the input has several')


def run(arguments: argparse.Namespace) -> int:
    at, start, end = arguments.at, arguments.start, arguments.end
    if at is not None and (start, end) != (-math.inf, math.inf):
        raise InputError(
            '--at draws one instant, --start and --end animate. Give one or the other.'
        )
    scene = _choose(arguments, read_input(arguments))

    from hri_social_nav.reports.animation import write_animation, write_still
    from hri_social_nav.reports.scene_film import film, still

    if at is None:
        write_animation(arguments.output, *film(scene, start, end))
    else:
        write_still(arguments.output, still(scene, at))
    return 0


def _choose(arguments: argparse.Namespace, scenes: list[Scene]) -> Scene:
    """The first scene with the name and the times asked for."""
    named = [scene for scene in scenes if arguments.encounter in (None, scene.name)]
    if not named:
        names = ', '.join(repr(scene.name) for scene in scenes[:5])
        remedy = f'Choose one such as {names}' if scenes[0].name else 'Leave out --encounter'
        raise InputError(f'{arguments.tracks}: has no encounter {arguments.encounter!r}. {remedy}.')
    scene = next((scene for scene in named if _covers(scene, arguments)), None)
    if scene is None:
        first, last = min(s.t[0] for s in named), max(s.t[-1] for s in named)
        raise InputError(
            f'{arguments.tracks}: has no tracks at the time asked for. '
            f'Choose from its stamps, which run from {first:.3f} to {last:.3f} s.'
        )
    if len(named) > 1:
        logging.getLogger(__name__).info(
            'Drawing encounter %r, one of %d. --encounter chooses another.', scene.name, len(named)
        )
    return scene


def _covers(scene: Scene, arguments: argparse.Namespace) -> bool:
    if arguments.at is not None:
        return scene.t[0] - _SLACK <= arguments.at <= scene.t[-1] + _SLACK
    return bool(((arguments.start <= scene.t) & (scene.t <= arguments.end)).any())
