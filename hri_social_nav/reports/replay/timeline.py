"""What the page draws, in bounded space however long the recording.

Times count from a scene's start and lengths are centimetres from its first body. A frame is
[t, nearest, [x, y, degrees] of the robot, [[id, group, x, y, degrees], ...]]. Zones are
[t, [[ids, their places, outline, hole, ...], ...]], as x, y, x, y, ... from the first member.
"""

from __future__ import annotations

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from hri_social_nav.errors import InputError
from hri_social_nav.pipeline.mapping import MapState
from hri_social_nav.pipeline.settings import SILENCE
from hri_social_nav.reports.replay.steps import JITTER

FRAME_BYTES, ZONE_BYTES = 10_000_000, 2_000_000

_FRAME_PERIOD, _ZONE_PERIOD = 0.1, 1.0
_OUTLINE_STEP = 3


@dataclass
class _Row:
    t: float
    nearest: float
    text: str


class _Samples:
    """Rows at least a period apart. The period doubles whenever they outgrow their budget."""

    def __init__(self, period: float, budget: int) -> None:
        self.period = period
        self.scenes: list[list[_Row]] = []
        self._budget, self._size = budget, 0

    def is_due(self, t: float) -> bool:
        return self._fits(self.scenes[-1], t)

    def add(self, t: float, nearest: float, *content: Any) -> None:
        text = json.dumps(content, separators=(',', ':'))[1:-1]
        self.scenes[-1].append(_Row(t, nearest, text))
        self._size += len(text)
        if self._size > self._budget:
            self.period *= 2
            self.scenes = [self._thinned(rows) for rows in self.scenes]
            self._size = sum(len(row.text) for rows in self.scenes for row in rows)
            # Every scene keeps a row, so thinning may free little: do not try again at once.
            self._budget = max(self._budget, self._size * 5 // 4)

    def _fits(self, rows: list[_Row], t: float) -> bool:
        return not rows or t - rows[-1].t >= self.period - JITTER

    def _thinned(self, rows: list[_Row]) -> list[_Row]:
        kept: list[_Row] = []
        for row in rows:
            if self._fits(kept, row.t):
                kept.append(row)
            kept[-1].nearest = min(kept[-1].nearest, row.nearest)
        return kept


class Timeline:
    """People, groups and personal zones, sampled from every scene."""

    def __init__(self) -> None:
        self._frames = _Samples(_FRAME_PERIOD, FRAME_BYTES)
        self._zones = _Samples(_ZONE_PERIOD, ZONE_BYTES)
        self._start = 0.0
        self._origin: tuple[float, float] | None = None

    def begin_scene(self) -> None:
        """Call before a scene's first frame."""
        self._frames.scenes.append([])
        self._zones.scenes.append([])
        self._origin = None

    def add(self, state: MapState, nearest: float) -> None:
        """Offer a frame, with its distance from the robot to the nearest person."""
        frame, rows = state.frame, self._frames.scenes[-1]
        if not rows:
            self._start = frame.t
        t = frame.t - self._start
        if not self._frames.is_due(t):
            rows[-1].nearest = min(rows[-1].nearest, nearest)
            return
        group = {name: n for n, members in state.grouping.groups.items() for name in members}
        people = [
            [name, group.get(name), *self._body(*pose)]
            for name, pose in zip(frame.ids, frame.states[:, :3].tolist(), strict=True)
        ]
        self._frames.add(t, nearest, frame.robot and self._body(*frame.robot[:3]), people)
        if self._zones.is_due(t):
            # A crowd too wide for zones is still drawn, without them.
            with suppress(InputError):
                self._zones.add(t, nearest, _personal_zones(state))

    def as_json(self) -> str:
        """A list with an object for each scene."""
        settings = (
            f'"period":{self._frames.period:g},"zone_period":{self._zones.period:g},'
            f'"silence":{max(SILENCE, 2 * self._frames.period):g}'
        )
        scenes = []
        for frames, zones in zip(self._frames.scenes, self._zones.scenes, strict=True):
            people = ','.join(
                f'[{row.t:.3f},{"null" if row.nearest == math.inf else round(100 * row.nearest)},'
                f'{row.text}]'
                for row in frames
            )
            outlines = ','.join(f'[{row.t:.3f},{row.text}]' for row in zones)
            scenes.append(f'{{{settings},"frames":[{people}],"zones":[{outlines}]}}')
        return f'[{",".join(scenes)}]'

    def _body(self, x: float, y: float, yaw: float) -> list[int | None]:
        self._origin = self._origin or (x, y)
        degrees = None if math.isnan(yaw) else round(math.degrees(yaw))
        return [round(100 * (x - self._origin[0])), round(100 * (y - self._origin[1])), degrees]


def _personal_zones(state: MapState) -> list[Any]:
    place = dict(zip(state.frame.ids, state.frame.states[:, :2], strict=True))
    zones = []
    for zone in state.zones:
        if zone.level == 'personal' and zone.members:
            bodies = np.array([place[name] for name in zone.members])
            rings = [ring[:-1:_OUTLINE_STEP] for ring in (zone.outline, *zone.holes)]
            flat = [np.rint(100 * (each - bodies[0])).astype(int) for each in (bodies, *rings)]
            zones.append([zone.members, *(each.ravel().tolist() for each in flat)])
    return zones
