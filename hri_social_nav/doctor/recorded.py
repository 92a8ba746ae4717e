"""Findings about files: bags and Nav2 parameters."""

from __future__ import annotations

from pathlib import Path

from hri_social_nav.errors import naming
from hri_social_nav.files import BagOptions, survey_bag
from hri_social_nav.files.bags.findings import choices, losses
from hri_social_nav.nav2.audit import audit
from hri_social_nav.nav2.parameter_file import Tree, read_parameters
from hri_social_nav.pipeline.message_parts import ERROR, OK, WARN, Status


def nav2_findings(parameters: Tree) -> list[Status]:
    """What is wrong with the costmaps' settings."""
    faults = [Status('Nav2', ERROR, fault) for fault in audit(parameters)]
    return faults or [Status('Nav2', OK, 'The social layer is wired in, and walls are safe.')]


def examine_parameters(path: Path) -> list[Status]:
    """Audit a Nav2 parameter file."""
    parameters = read_parameters(path)
    if '_costmap' not in repr(parameters):
        return [Status('Nav2', ERROR, f'{path} sets up no costmap. Give the file that Nav2 reads.')]
    with naming(path):
        return nav2_findings(parameters)


def examine_bag(path: Path, options: BagOptions) -> list[Status]:
    """Play a bag through the nodes' own input stage."""
    survey = survey_bag(path, options)
    rows = [Status('bag', OK, f'{len(survey.topics)} topics over {survey.duration:.1f} s.')]
    player = survey.player
    if survey.problem or player is None:
        return [*rows, Status('people', ERROR, survey.problem)]
    rows.append(Status('input', OK, choices(player)))
    rows.append(Status('people', OK, f'In {player.with_people} of {player.frame_count} frames.'))
    rows += [Status('losses', WARN, loss) for loss in losses(player)]
    if not player.with_robot:
        words = 'Unknown, so no encounter is monitored. Record /tf, or give --robot-frame.'
        rows.append(Status('robot pose', WARN, words))
    return rows
