"""Limits on a replay's figures, which make it a test."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from hri_social_nav.errors import InputError


class Threshold(NamedTuple):
    """The figure that an option limits. Its name says whether from below or from above."""

    figure: str
    metavar: str
    help: str


THRESHOLDS = {
    '--min-distance': Threshold(
        'closest_distance', 'METRES', 'between the centres of the robot and any person'
    ),
    '--max-violations': Threshold('violated', 'N', 'encounters that violate the formula'),
    '--max-alarms': Threshold('alarms', 'N', 'encounters with an alarm, recovered or not'),
    '--max-contacts': Threshold('contacts', 'N', 'times that the robot touches someone'),
    '--max-intimate': Threshold(
        'intimate_space_intrusions', 'PERCENT', "time in someone's intimate space"
    ),
    '--max-personal': Threshold(
        'personal_space_intrusions', 'PERCENT', "time in someone's personal space"
    ),
    '--min-encounters': Threshold(
        'encounters', 'N', 'encounters found, so that an empty run cannot pass'
    ),
}


def judge(figures: Mapping[str, Any], limits: Mapping[str, float]) -> list[dict[str, Any]]:
    """Each option with its limit, the value measured, and whether that passes."""
    values = {**figures['summary'], **figures['metrics']}
    if limits and (values['closest_distance'] is None or values['path_length'] is None):
        raise InputError(
            f'never has the robot and a person together, so {", ".join(limits)} cannot be judged. '
            "Give a table rows with the id 'robot', or a bag its TF or odometry."
        )
    results = []
    for option, limit in limits.items():
        figure = THRESHOLDS[option].figure
        value = values[figure]
        passed = value >= limit if option.startswith('--min') else value <= limit
        results.append(
            {'option': option, 'figure': figure, 'limit': limit, 'value': value, 'passed': passed}
        )
    return results
