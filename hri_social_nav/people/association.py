"""Decide who is who when a source's ids are missing, repeated, changed or shuffled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator
from itertools import count
from math import inf
from statistics import median

import numpy as np

from hri_social_nav.limits import MAX_PEOPLE
from hri_social_nav.people.matching import match, nearest
from hri_social_nav.people.tracker import Sighting, Track, Tracker

# Added to a track's own spread (m). A new id is some evidence of a new person.
SLACK, SLACK_FOR_NEW_ID = 0.4, 0.2
WIDEST_GATE = 2.0
# A track seen only once is dropped if it is still missing after this long (s).
CONFIRM_WITHIN = 0.25
# A source that gave one person's id to another is not believed for this long (s).
DOUBT = 2.0


def unused_name(wish: str, taken: Container[str], numbers: Iterator[int]) -> str:
    """The wish itself if it is free; otherwise numbered."""
    name = wish
    while not name or name in taken:
        name = f'{wish}#{next(numbers)}' if wish else str(next(numbers))
    return name


class Associator:
    """Feeds one source's sightings to a tracker, under ids that last.

    The source's id is believed while the position agrees with it. Everyone else goes to
    the nearest free track, or starts one under the source's id, or under a number.
    """

    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self._names: dict[str, str] = {}
        self._numbers = count(1)
        self._doubted_until = -inf

    def update(self, t: float, sightings: list[Sighting]) -> list[str]:
        """Track everyone seen at `t`, and return each sighting's lasting id."""
        tracks = self.tracker.tracks
        self.tracker.expire(t)
        labels = [sighting[0] for sighting in sightings]
        if len(set(labels)) < len(labels):
            uses = Counter(labels)
            labels = [label if uses[label] == 1 else '' for label in labels]
        claims = {
            i: name for i, label in enumerate(labels) if (name := self._names.get(label)) in tracks
        }
        trusted = t > self._doubted_until
        believed = self._believed(t, sightings, claims) if trusted else {}
        ordered = self._place(t, sightings, labels, claims, believed)
        if any(ordered[i] != name for i, name in claims.items()):
            self._doubted_until = t + DOUBT
            if believed:
                ordered = self._place(t, sightings, labels, claims, {})
        self.tracker.update(
            t, [(name, *sighting[1:]) for name, sighting in zip(ordered, sightings, strict=True)]
        )
        self._drop_unlikely(t, len(sightings))
        seen = set(ordered)
        self._names = {
            k: name for k, name in self._names.items() if name not in seen and name in tracks
        }
        self._names.update(pair for pair in zip(labels, ordered, strict=True) if pair[0])
        return ordered

    def realign(self, t: float, sightings: list[Sighting], turn: complex, shift: complex) -> None:
        """Move all tracks by a correction of the robot's pose, if the sightings moved with it.

        Those of a sensor on the robot do; those of a camera on the wall do not.
        """
        tracks = self.tracker.tracks.values()
        before = [track.predict(t) for track in tracks]
        after = [turn * point + shift for point in before]
        if not sightings or all(abs(a - b) < 0.01 for a, b in zip(after, before, strict=True)):
            return
        points = [sighting[1] for sighting in sightings]
        stay, follow = (np.minimum(nearest(points, p, 1)[0], 1.0).sum() for p in (before, after))
        if follow < stay:
            for track in tracks:
                track.move(turn, shift)

    def _believed(
        self, t: float, sightings: list[Sighting], claims: dict[int, str]
    ) -> dict[int, str]:
        tracks = self.tracker.tracks
        misses = {i: sightings[i][1] - tracks[name].predict(t) for i, name in claims.items()}
        far = [i for i, miss in misses.items() if abs(miss) > SLACK]
        # When everyone is off by the same step, the frame has jumped and the ids are right.
        common = 0j
        if len(far) > 1:
            steps = misses.values()
            common = complex(median(m.real for m in steps), median(m.imag for m in steps))
        doubted = {
            i
            for i in far
            if min(abs(misses[i]), abs(misses[i] - common)) > _gate(tracks[claims[i]], t, SLACK)
        }
        return {i: name for i, name in claims.items() if i not in doubted}

    def _place(
        self,
        t: float,
        sightings: list[Sighting],
        labels: list[str],
        claims: dict[int, str],
        believed: dict[int, str],
    ) -> list[str]:
        """Name the rest: by the nearest free track, else by their own id, else anew."""
        tracks, names = self.tracker.tracks, dict(believed)
        rest = [i for i in range(len(sightings)) if i not in names]
        if not rest:
            return list(names.values())
        used = set(names.values())
        free = [(name, track) for name, track in tracks.items() if name not in used]
        slack = SLACK_FOR_NEW_ID if all(labels[i] for i in rest) else SLACK
        pairs = match(
            [sightings[i][1] for i in rest],
            [track.predict(t) for _, track in free],
            [_gate(track, t, slack) for _, track in free],
            [(t - track.seen) / self.tracker.timeout for _, track in free],
        )
        names.update((rest[row], free[column][0]) for row, column in pairs.items())
        used, taken = set(names.values()), set(tracks)
        for i in rest:
            if i in names:
                continue
            if i in claims and claims[i] not in used:
                names[i] = claims[i]
            else:
                names[i] = unused_name(labels[i], taken, self._numbers)
                taken.add(names[i])
        return [names[i] for i in range(len(sightings))]

    def _drop_unlikely(self, t: float, seen: int) -> None:
        """Keep flicker and ever-new ids from filling the scene with predictions."""
        tracks = self.tracker.tracks
        if len(tracks) == seen:
            return
        unseen = sorted(
            (
                (track.born < track.seen, track.seen, name)
                for name, track in tracks.items()
                if track.seen < t
            ),
            reverse=True,
        )
        room = min(200 + seen, MAX_PEOPLE - seen)
        for rank, (confirmed, last, name) in enumerate(unseen):
            if rank >= room or (not confirmed and t - last > CONFIRM_WITHIN):
                del tracks[name]


def _gate(track: Track, t: float, slack: float) -> float:
    return min(slack + 3.0 * track.motion.spread(t), WIDEST_GATE)
