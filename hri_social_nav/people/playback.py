"""Recorded tracks as the frames that a live node would have seen."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import itemgetter

from hri_social_nav.people.model import ROBOT_ID, Frame, Scene
from hri_social_nav.people.tracker import GRACE, Sighting, Tracker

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
            robots.add(t, [sightings.pop(ROBOT_ID)])
        if sightings:
            people.add(t, list(sightings.values()))
        track = robots.tracks.get(ROBOT_ID)
        known = track is not None and t - track.seen <= robots.timeout + robots.patience(t)
        yield people.frame(t, track.as_robot(t) if track and known else None, people.patience(t))


class _Recording(Tracker):
    """A tracker that knows how often its rows come, so that nobody fades between them."""

    _last = -inf
    _period = inf

    def add(self, t: float, sightings: list[Sighting]) -> None:
        self._last, self._period = t, t - self._last
        self.update(t, sightings)

    def patience(self, t: float) -> float:
        if t == self._last or not GRACE < self._period <= SLOWEST_PERIOD:
            return 0.0
        return self._period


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
