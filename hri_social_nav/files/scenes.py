"""Sort loose sightings into scenes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hri_social_nav.arrays import Booleans, Floats, Integers
from hri_social_nav.errors import InputError
from hri_social_nav.files.labels import in_order
from hri_social_nav.limits import MAX_PEOPLE
from hri_social_nav.people.model import ROBOT_ID, Scene


@dataclass(frozen=True)
class Sightings:
    """Rows in any order. `who` indexes `ids`, and `scene` indexes `names`."""

    t: Floats
    states: Floats
    ids: list[str]
    who: Integers
    names: list[str]
    scene: Integers


def into_scenes(rows: Sightings) -> list[Scene]:
    """One scene a name. A row given twice counts once; a person in two places is refused."""
    ids, who = in_order(rows.ids, rows.who)
    names, scene = in_order(rows.names, rows.scene)
    order = np.lexsort((who, rows.t, scene))
    t, who, scene = rows.t[order], who[order], scene[order]
    same_instant = (t[1:] == t[:-1]) & (scene[1:] == scene[:-1])
    repeats = np.flatnonzero(same_instant & (who[1:] == who[:-1]))
    first, second = rows.states[order[repeats]], rows.states[order[repeats + 1]]
    differs = ((first != second) & ~(np.isnan(first) & np.isnan(second))).any(axis=1)
    if differs.any():
        row = repeats[differs.argmax()]
        raise InputError(
            f'id {ids[who[row]]!r} has two different rows at t = {t[row]}. Give each person an id '
            'of their own and the stamps all their digits, and tell recordings apart by a column '
            "'encounter'."
        )
    kept = np.ones(len(t), bool)
    kept[repeats + 1] = False
    _check_crowd(t, same_instant, kept & (who != (ids.index(ROBOT_ID) if ROBOT_ID in ids else -1)))
    t, who, scene, states = t[kept], who[kept], scene[kept], rows.states.take(order[kept], axis=0)
    starts = [0, *(np.flatnonzero(np.diff(scene)) + 1).tolist()]
    scenes = []
    for start, end in zip(starts, [*starts[1:], len(t)], strict=True):
        present, local = np.unique(who[start:end], return_inverse=True)
        members = tuple(ids[index] for index in present.tolist())
        scenes.append(Scene(names[scene[start]], members, t[start:end], local, states[start:end]))
    return scenes


def _check_crowd(t: Floats, same_instant: Booleans, is_person: Booleans) -> None:
    starts = np.flatnonzero(np.append(True, ~same_instant))
    people = np.add.reduceat(is_person.astype(np.int32), starts)
    if people.max() > MAX_PEOPLE:
        raise InputError(
            f'has {people.max():,} people at t = {t[starts[people.argmax()]]}; the limit is '
            f'{MAX_PEOPLE:,} at once. Check the columns t and id, or split the area.'
        )
