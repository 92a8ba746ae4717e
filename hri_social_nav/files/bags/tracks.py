"""The sightings behind a bag's frames, as scenes."""

from __future__ import annotations

from array import array
from collections.abc import Iterable

import numpy as np

from hri_social_nav.files.labels import Labels
from hri_social_nav.files.scenes import Sightings, into_scenes
from hri_social_nav.people.model import ROBOT_ID, Frame, Scene


def scenes_of(frames: Iterable[tuple[str, Frame]]) -> list[Scene]:
    """One row for each sighting, at its own stamp, and none for a prediction."""
    ids, names = Labels(), Labels()
    rows, who, scene = array('d'), array('i'), array('i')
    last_seen: dict[tuple[str, str], float] = {}
    for name, frame in frames:
        sighted = []
        columns = frame.ids, frame.seen.tolist(), frame.states.tolist()
        for person, seen, (x, y, yaw, vx, vy) in zip(*columns, strict=True):
            if seen > last_seen.get((name, person), -np.inf):
                last_seen[name, person] = seen
                ahead = frame.t - seen
                rows.extend((seen, x - vx * ahead, y - vy * ahead, yaw, vx, vy))
                sighted.append(person)
        if frame.robot:
            rows.extend((frame.t, *frame.robot))
            sighted.append(ROBOT_ID)
        who.extend(ids(sighted).tolist())
        scene.extend(names([name]).tolist() * len(sighted))
    table = np.frombuffer(rows).reshape(-1, 6)
    # Micrometres are below any sensor's noise, and adding zero turns -0.0 into 0.0.
    states = table[:, 1:].round(6) + 0.0
    titles = names.texts if len(names.texts) > 1 else ['']
    return into_scenes(
        Sightings(table[:, 0], states, ids.texts, np.array(who), titles, np.array(scene))
    )
