"""The content of report.json, gathered step by step."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from hri_social_nav.encounters import Encounter
from hri_social_nav.reports.metrics import Proxemics, combined
from hri_social_nav.reports.replay.steps import Step

VERDICTS = ('satisfied', 'violated', 'inconclusive')


class SceneLog:
    """One scene's encounters, groups and intrusions."""

    def __init__(self, name: str, proxemics: Proxemics) -> None:
        self.name, self.proxemics = name, proxemics
        self._start = self._end = 0.0
        self._frames = 0
        self._people: set[str] = set()
        self._closest: dict[int, tuple[float, float]] = {}
        self._encounters: list[dict[str, Any]] = []
        self._groups: dict[int, dict[str, Any]] = {}

    def add(self, step: Step) -> float:
        """Take a step in. Returns the distance to the nearest person, or inf."""
        t, state, encounters = step
        nearest = math.inf
        if state:
            if not self._frames:
                self._start = t
            self._end, self._frames = t, self._frames + 1
            self._people.update(state.frame.ids)
            nearest = self.proxemics.add(state.frame, state.grouping.groups.values())
            for number, members in state.grouping.groups.items():
                group = self._groups.setdefault(number, {'start_t': t, 'members': {}})
                group['end_t'] = t
                group['members'] |= dict.fromkeys(members)
        for each in encounters:
            now = self.proxemics.sighted.get(each.person, math.inf), t
            self._closest[each.number] = min(self._closest.get(each.number, now), now)
            if each.ended:
                self._encounters.append(_entry(each, t, *self._closest.pop(each.number)))
        return nearest

    def figures(self) -> dict[str, Any]:
        """Plain data."""
        return {
            'name': self.name,
            'start_t': self._start,
            'end_t': self._end,
            'frames': self._frames,
            'people': len(self._people),
            'metrics': self.proxemics.figures(),
            'encounters': sorted(self._encounters, key=lambda each: each['number']),
            'intrusions': [asdict(each) for each in self.proxemics.intrusions],
            'groups': [
                {'number': number, **group, 'members': list(group['members'])}
                for number, group in self._groups.items()
            ],
        }


def all_figures(logs: Sequence[SceneLog]) -> dict[str, Any]:
    """The summary and the metrics of the whole input, and then each scene."""
    scenes = [log.figures() for log in logs]
    encounters = [each for scene in scenes for each in scene['encounters']]
    verdicts = Counter(each['verdict'] for each in encounters)
    summary = {
        'duration': sum(scene['end_t'] - scene['start_t'] for scene in scenes),
        'frames': sum(scene['frames'] for scene in scenes),
        'people': sum(scene['people'] for scene in scenes),
        'groups': sum(len(scene['groups']) for scene in scenes),
        'encounters': len(encounters),
        **{verdict: verdicts[verdict] for verdict in VERDICTS},
        'alarms': sum(each['alarm_t'] is not None for each in encounters),
    }
    metrics = combined([log.proxemics for log in logs])
    return _rounded({'summary': summary, 'metrics': metrics, 'scenes': scenes})


def _entry(encounter: Encounter, end_t: float, closest: float, closest_t: float) -> dict[str, Any]:
    return {
        'number': encounter.number,
        'id': encounter.person,
        'formula': encounter.formula,
        'verdict': encounter.verdict,
        'reason': encounter.reason,
        'robustness': encounter.robustness,
        'start_t': encounter.start_t,
        'end_t': end_t,
        'alarm_t': encounter.alarm_t,
        'closest_t': closest_t,
        'closest_distance': closest,
        'branches': encounter.branches,
    }


def _rounded(value: Any) -> Any:
    """Six decimals, so that reports can be compared; JSON has no infinity."""
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    if isinstance(value, float):
        return round(float(value), 6) if math.isfinite(value) else None
    return value
