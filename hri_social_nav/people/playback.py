"""Recorded tracks as the frames that a live node would have seen."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import itemgetter

from hri_social_nav.people.model import ROBOT_ID, Frame, Scene
from hri_social_nav.people.tracker import GRACE, Sighting, Tracker, make_frame

ROWS_AT_ONCE = 4096
# Recordings with people this far apart in time (s) are still one continuous scene.
SLOWEST_PERIOD = 6.0


def frames(scene: Scene) -> Iterator[Frame]:
    """One frame for each distinct stamp, made from that stamp's rows and earlier ones only.

    Ids, positions, yaws and velocities stay as recorded; a missing velocity is estimated.
    Whoever has no row at a stamp, the robot included, is predicted for a short while.
    """
    people, robots = _Recording(), _Recording()
    for t, rows in groupby(_sightings(scene), itemgetter(0)):
        sightings = {sighting[0]: sighting for _, sighting in rows}
        if ROBOT_ID in sightings:
            robots.add(t, {ROBOT_ID: sightings.pop(ROBOT_ID)})
        if sightings:
            people.add(t, sightings)
        track = robots.tracks.get(ROBOT_ID)
        robot = track.as_robot(t) if track and robots.age(track, t) <= robots.timeout else None
        yield make_frame(t, people.present(t), robot)


class _Recording(Tracker):
    """A tracker that learns how often rows come, so that nobody fades between two of theirs."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[str, float] = {}
        self._last = -inf

    def add(self, t: float, sightings: dict[str, Sighting]) -> None:
        # Once someone has come round again, all whose turn was before theirs have been missed.
        turn = max([self._seen.get(name, -inf) for name in sightings])
        if turn > -inf:
            self.awaited = turn, (t - turn if GRACE < t - turn <= SLOWEST_PERIOD else 0.0)
        elif t - self._last > GRACE:
            self.awaited = self._last, self.awaited[1]
        self._seen.update(dict.fromkeys(sightings, t))
        self._last = t
        self.update(t, sightings.values())


def _sightings(scene: Scene) -> Iterator[tuple[float, Sighting]]:
    for start in range(0, len(scene.t), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        rows = zip(
            scene.t[part].tolist(),
            scene.who[part].tolist(),
            scene.states[part].tolist(),
            strict=True,
        )
        for t, who, (x, y, yaw, vx, vy) in rows:
            yield t, (scene.ids[who], complex(x, y), yaw, complex(vx, vy), 1.0)
