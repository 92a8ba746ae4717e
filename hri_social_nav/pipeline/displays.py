"""What the nodes show of their work: RViz markers, and rows for groups and verdicts."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.message_parts import ERROR, OK, STALE, WARN, Make, Status

if TYPE_CHECKING:
    from hri_social_nav.encounters import Encounter
    from hri_social_nav.pipeline.mapping import MapState

Colour = tuple[float, float, float, float]

LINE_STRIP, LINE_LIST, SPHERE_LIST, TEXT = 4, 5, 7, 9
TEXT_OFFSET = 0.4
_DELETE_ALL = 3
_LIFETIME = 3  # Seconds; a killed node leaves nothing behind.
_MOST_LABELS = 200
_OUTLINE_POINTS = 250

_PERSON: Colour = (0.15, 0.35, 0.8, 1.0)
GROUP_COLOUR: Colour = (0.55, 0.2, 0.75, 1.0)
_LABEL: Colour = (0.1, 0.1, 0.1, 1.0)
ZONE_COLOURS: dict[str, Colour] = {
    'intimate': (0.1, 0.15, 0.4, 1.0),
    'personal': (0.2, 0.45, 0.75, 1.0),
    'social': (0.6, 0.7, 0.8, 1.0),
}
LEVEL_COLOURS: dict[int, Colour] = {
    OK: (0.1, 0.65, 0.25, 1.0),
    WARN: (0.95, 0.55, 0.1, 1.0),
    ERROR: (0.85, 0.1, 0.1, 1.0),
    STALE: (0.5, 0.5, 0.5, 1.0),
}


class _Markers:
    """A MarkerArray that replaces all of the previous one."""

    def __init__(self, make: Make, head: Any) -> None:
        self._make = make
        self._head = head
        self._lifetime = make('builtin_interfaces/msg/Duration', sec=_LIFETIME)
        self._markers = [make('visualization_msgs/msg/Marker', header=head, action=_DELETE_ALL)]

    def shape(self, name: str, kind: int, points: Floats, size: float, colour: Colour) -> None:
        if len(points) >= (1 if kind == SPHERE_LIST else 2):
            corners = [message_parts.point(self._make, x, y, 0.05) for x, y in points.tolist()]
            scale = (size, size, size) if kind == SPHERE_LIST else (size, 0.0, 0.0)
            self._add(name, kind, (0.0, 0.0, 0.0), scale, colour, points=corners)

    def text(self, name: str, at: Floats, words: str, colour: Colour = _LABEL) -> None:
        self._add(
            name, TEXT, (at[0], at[1] + TEXT_OFFSET, 0.6), (0.0, 0.0, 0.25), colour, text=words
        )

    def message(self) -> Any:
        return self._make('visualization_msgs/msg/MarkerArray', markers=self._markers)

    def _add(
        self,
        name: str,
        kind: int,
        at: tuple[float, float, float],
        scale: tuple[float, float, float],
        colour: Colour,
        **fields: Any,
    ) -> None:
        make = self._make
        marker = make(
            'visualization_msgs/msg/Marker',
            header=self._head,
            ns=name,
            id=len(self._markers),
            type=kind,
            pose=message_parts.pose(make, *at),
            scale=make('geometry_msgs/msg/Vector3', **dict(zip('xyz', scale, strict=True))),
            color=make('std_msgs/msg/ColorRGBA', **dict(zip('rgba', colour, strict=True))),
            lifetime=self._lifetime,
            **fields,
        )
        self._markers.append(marker)


def _segments(starts: Floats, ends: Floats) -> Floats:
    return np.hstack([starts, ends]).reshape(-1, 2)


def people_markers(make: Make, head: Any, state: MapState | None) -> Any:
    """People with their ids, facing and velocity, and a link from each to their group's centre."""
    markers = _Markers(make, head)
    if state is None:
        return markers.message()
    states = state.frame.states
    at = states[:, :2]
    known = states[np.isfinite(states[:, 2])]
    nose = known[:, :2] + 0.45 * np.column_stack([np.cos(known[:, 2]), np.sin(known[:, 2])])
    markers.shape('people', SPHERE_LIST, at, 0.4, _PERSON)
    markers.shape('facing', LINE_LIST, _segments(known[:, :2], nose), 0.08, _PERSON)
    markers.shape('velocity', LINE_LIST, _segments(at, at + states[:, 3:]), 0.03, _PERSON)
    place = dict(zip(state.frame.ids, at, strict=True))
    for person in state.frame.ids[:_MOST_LABELS]:
        markers.text('ids', place[person], person)
    for members in state.grouping.groups.values():
        ends = np.array([place[member] for member in members])
        centre = np.broadcast_to(ends.mean(axis=0), ends.shape)
        markers.shape('groups', LINE_LIST, _segments(centre, ends), 0.06, GROUP_COLOUR)
    return markers.message()


def zone_markers(make: Make, head: Any, state: MapState | None) -> Any:
    """Each zone's outlines, wider for more people, and a label on every shared personal zone."""
    markers = _Markers(make, head)
    for zone in state.zones if state else ():
        width = 0.01 * (1 + min(len(zone.members), 10))
        for line in (zone.outline, *zone.holes):
            thinned = np.vstack([line[:: math.ceil(len(line) / _OUTLINE_POINTS)], line[:1]])
            markers.shape(zone.level, LINE_STRIP, thinned, width, ZONE_COLOURS[zone.level])
        if zone.level == 'personal' and len(zone.members) > 1:
            words = f'{len(zone.members)} {"moving" if zone.moving else "stationary"}'
            markers.text('interactions', zone.outline[zone.outline[:, 1].argmax()], words)
    return markers.message()


def group_rows(state: MapState | None) -> list[Status]:
    """One row a group: its number, and each member's id under 'member 1', 'member 2' and on."""
    return [
        Status(
            str(number),
            OK,
            ', '.join(members),
            {f'member {place}': member for place, member in enumerate(members, 1)},
        )
        for number, members in (state.grouping.groups.items() if state else ())
    ]


def _level(encounter: Encounter) -> int:
    if encounter.verdict == 'violated':
        return ERROR
    if encounter.alarm_t is not None:
        return WARN
    return STALE if encounter.verdict == 'inconclusive' else OK


def verdict_row(encounter: Encounter) -> Status:
    """An encounter under the person's id, with the verdict as its message."""
    values = {
        'encounter': encounter.number,
        'formula': encounter.formula,
        'robustness': encounter.robustness,
        'start_t': encounter.start_t,
        'alarm_t': '' if encounter.alarm_t is None else encounter.alarm_t,
        'violated_t': '' if encounter.violated_t is None else encounter.violated_t,
        'reason': encounter.reason,
        'ended': str(encounter.ended).lower(),
        **{f'P({name})': f'{share:.3f}' for name, share in encounter.branches.items()},
    }
    return Status(encounter.person, _level(encounter), encounter.verdict, values)


def encounter_markers(make: Make, head: Any, encounters: Iterable[Encounter]) -> Any:
    """Each encounter's trail, predicate ellipses and verdict, coloured by how it is going."""
    markers = _Markers(make, head)
    for encounter in encounters:
        level = _level(encounter)
        colour = LEVEL_COLOURS[level]
        trail = encounter.trail()
        markers.shape('trails', LINE_STRIP, trail, 0.06, colour)
        for outline in encounter.ellipses():
            markers.shape('predicates', LINE_STRIP, outline, 0.02, (*colour[:3], 0.5))
        if len(trail):
            markers.text(
                'verdicts', trail[-1], 'alarm' if level == WARN else encounter.verdict, colour
            )
    return markers.message()
