"""Print the tracks of a table or bag as tidy CSV."""

from __future__ import annotations

import argparse

from hri_social_nav.cli.inputs import add_input_arguments, read_input


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, metavar='INPUT')


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.files.csv_output import write_scenes

    write_scenes(read_input(arguments))
    return 0
