"""Print a formula in words, and draw it."""

from __future__ import annotations

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        'formula', metavar='FORMULA', help='a file, or default, head_on, crossing or linard2021'
    )
    parser.add_argument('-o', '--output', metavar='PICTURE', type=Path, help='a .png, .svg or .pdf')


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.encounters import load_formulas
    from hri_social_nav.encounters.words import describe

    formulas = load_formulas(arguments.formula)
    if arguments.output:
        from hri_social_nav.reports.formula_picture import save_picture

        save_picture(formulas, arguments.output)
    print(describe(formulas))
    return 0
