"""Print a verdict for each encounter as CSV."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hri_social_nav.cli.inputs import add_input_arguments, read_input
from hri_social_nav.errors import InputError

if TYPE_CHECKING:
    from hri_social_nav.encounters import FormulaSet
    from hri_social_nav.people.model import Scene

COLUMNS = ('encounter', 'id', 'verdict', 'robustness', 'alarm_t')
DETAILS = ('violated_t', 'start_t', 'formula', 'reason')

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        '--formula',
        metavar='NAME|FILE',
        default='default',
        help='a formula file, head_on, crossing or linard2021 (default: the first two, by angle)',
    )
    parser.add_argument('--reasons', action='store_true', help=f'add {", ".join(DETAILS)}')


def run(arguments: argparse.Namespace) -> int:
    from hri_social_nav.encounters import load_formulas
    from hri_social_nav.files.csv_output import write_csv
    from hri_social_nav.people.model import ROBOT_ID

    formulas = load_formulas(arguments.formula)
    scenes = read_input(arguments)
    without_robot = sum(ROBOT_ID not in scene.ids for scene in scenes)
    try:
        if without_robot == len(scenes):
            rows = list(_track_rows(formulas, scenes, arguments.reasons))
        else:
            if without_robot:
                _log.warning(f'Skipped {without_robot} of {len(scenes)} scenes: no robot.')
            rows = list(_encounter_rows(formulas, scenes))
    except InputError as error:
        raise InputError(f'{arguments.tracks}: {error}') from None
    if not rows:
        _log.info(f'Nobody walks towards the robot within {formulas.signal.start_distance:g} m.')
    header = COLUMNS + DETAILS * arguments.reasons
    write_csv(header, (row[: len(header)] for row in rows))
    return 0


def _encounter_rows(formulas: FormulaSet, scenes: list[Scene]) -> Iterator[tuple[object, ...]]:
    from hri_social_nav.encounters.recorded import judge_frames
    from hri_social_nav.people.playback import frames

    for scene in scenes:
        for each in sorted(judge_frames(formulas, frames(scene)), key=lambda each: each.number):
            yield (
                *(scene.name, each.person, each.verdict, _rounded(each.robustness), each.alarm_t),
                *(each.violated_t, each.start_t, each.formula, each.reason),
            )


def _track_rows(
    formulas: FormulaSet, scenes: list[Scene], explain: bool
) -> Iterator[tuple[object, ...]]:
    from hri_social_nav.encounters.recorded import explain_track, judge_tracks

    tracks = ((scene.name, person) for scene in scenes for person in scene.ids)
    name = formulas.choose(None).name
    for track, (verdict, robustness, *times, signal) in zip(
        tracks, zip(*judge_tracks(formulas, scenes), strict=True), strict=True
    ):
        reason = explain_track(formulas, signal) if explain else ''
        yield (
            *track,
            verdict,
            _rounded(robustness),
            *(round(float(t), 6) for t in times),
            name,
            reason,
        )


def _rounded(robustness: float) -> float:
    """To significant digits, so that the sign survives."""
    return float(f'{robustness:.6g}')
