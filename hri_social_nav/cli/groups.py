"""`groups`: print who is with whom at each stamp."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hri_social_nav.cli.inputs import add_input_arguments, read_input

if TYPE_CHECKING:
    from hri_social_nav.people.model import Scene


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.files.csv_output import write_csv

    scenes = read_input(arguments)
    if len(scenes) > 1:
        rows = ((scene.name, *row) for scene in scenes for row in _memberships(scene))
        write_csv(['encounter', 't', 'group', 'id'], rows)
    else:
        write_csv(['t', 'group', 'id'], (row for scene in scenes for row in _memberships(scene)))
    return 0


def _memberships(scene: Scene) -> Iterator[tuple[float, int, str]]:
    from hri_social_nav.groups.recording import recorded_groups

    for t, groups in recorded_groups(scene):
        for number, names in groups.items():
            for name in names:
                yield t, number, name
