"""Merge the tracks of several sources, so that a person seen by two counts once."""

from __future__ import annotations

from itertools import count
from math import inf, isnan, nan
from typing import NamedTuple

from hri_social_nav.people.association import unused_name
from hri_social_nav.people.matching import match
from hri_social_nav.people.tracker import GRACE, Row

# Tracks join within the first distance (m), and part only beyond the second.
JOIN, PART = 0.6, 1.0


class _View(NamedTuple):
    """One source's track of a person, with the id that it last had and since when it is known."""

    key: tuple[str, str]
    row: Row
    person: str
    since: float

    @property
    def position(self) -> complex:
        return complex(self.row[0], self.row[1])


class Fusion:
    """Joins finished tracks, not sightings: an offset between sensors never becomes velocity."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[str, float]] = {}
        self._numbers = count(2)

    def merge(self, t: float, sources: dict[str, dict[str, Row]]) -> dict[str, Row]:
        """One row a person, from each source's rows at `t`. People keep their oldest id."""
        people: list[list[_View]] = []
        for source, rows in sources.items():
            views = [
                _View((source, name), row, *self._known.get((source, name), ('', t)))
                for name, row in rows.items()
            ]
            _join(t, people, views)
        for views in people:
            views.sort(key=lambda view: view.since)
        merged: dict[str, Row] = {}
        self._known = {}
        for views in sorted(people, key=lambda views: views[0].since):
            wish = views[0].person
            if not wish or wish in merged:
                wish = views[0].key[1]
            name = unused_name(wish, merged, self._numbers)
            merged[name] = views[0].row if len(views) == 1 else _combine(t, views)
            self._known.update((view.key, (name, view.since)) for view in views)
        return merged


def _join(t: float, people: list[list[_View]], views: list[_View]) -> None:
    """Add one source's views: to the same person as before, to the nearest, or as someone new."""
    former = {view.person: i for i, known in enumerate(people) for view in known if view.person}
    free = dict(enumerate(people))
    loose = []
    for view in views:
        index = former.get(view.person, -1)
        if index in free and _still_together(t, free[index][0], view):
            free.pop(index).append(view)
        else:
            loose.append(view)
    others = list(free.values())
    pairs = match(
        [view.position for view in loose],
        [known[0].position for known in others],
        [JOIN] * len(others),
    )
    for i, view in enumerate(loose):
        if i in pairs:
            others[pairs[i]].append(view)
        else:
            people.append([view])


def _still_together(t: float, one: _View, other: _View) -> bool:
    # A track that is only predicted may drift off; it is not a second person for that.
    predicted = t - min(one.row[6], other.row[6]) > GRACE
    return abs(one.position - other.position) < (inf if predicted else PART)


def _combine(t: float, views: list[_View]) -> Row:
    """The mean position of the fresh tracks, with the velocity of the oldest of them."""
    last = max(view.row[6] for view in views)
    rows = [view.row for view in views if view.row[6] >= min(t - GRACE, last)]
    return (
        sum(row[0] for row in rows) / len(rows),
        sum(row[1] for row in rows) / len(rows),
        next((row[2] for row in rows if not isnan(row[2])), nan),
        rows[0][3],
        rows[0][4],
        max(row[5] for row in rows),
        last,
    )
