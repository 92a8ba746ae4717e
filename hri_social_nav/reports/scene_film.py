"""Pictures of a recording's social map: which instants to show, and from where."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image
from tqdm import tqdm

from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames
from hri_social_nav.pipeline.mapping import Mapping, MapState
from hri_social_nav.reports.canvas import Bounds, Canvas, Label
from hri_social_nav.reports.scene_picture import LEGEND, bounds_around, sketch_map

MOST_PICTURES = 200
_MOST_LABELS = 25
_SHORTEST_STEP, _LONGEST_PAUSE = 0.1, 0.4
# Groups remember next to nothing from longer ago (s).
_WARM_UP = 60.0
# A recording that covers more ground (m) than this is followed by a moving view.
_WIDE = 50.0

_log = logging.getLogger(__name__)


def still(scene: Scene, t: float) -> Image.Image:
    """The picture at the stamp nearest to `t`."""
    stamps = scene.t[[np.abs(scene.t - t).argmin()]]
    (state,) = _states(scene, stamps)
    bounds = bounds_around(np.vstack([_places(state), *(z.outline for z in state.zones)]), 0.6)
    sketch = sketch_map(state, bounds, _title(scene, state))
    if len(state.frame.ids) <= _MOST_LABELS:
        named = zip(state.frame.states, state.frame.ids, strict=True)
        sketch = replace(sketch, labels=[Label(x, y, name) for (x, y, *_), name in named])
    return Canvas(LEGEND, side=900).draw(sketch)


def film(scene: Scene, start: float, end: float) -> tuple[Iterator[Image.Image], float]:
    """Pictures of the stamps from `start` to `end`, and for how long to show each."""
    stamps = np.unique(scene.between(start, end).t)
    ticks = np.floor((stamps - stamps[0]) / _SHORTEST_STEP + 0.01)
    stamps = stamps[np.unique(ticks, return_index=True)[1]]
    stride = math.ceil(len(stamps) / MOST_PICTURES)
    stamps = stamps[::stride]
    step = float(np.median(np.diff(stamps))) if len(stamps) > 1 else _LONGEST_PAUSE
    if stride > 1:
        _log.info('Drawing one picture every %.2g s. --start and --end give a closer look.', step)
    pause = min(step, _LONGEST_PAUSE if stride == 1 else _LONGEST_PAUSE / 2)
    return _pictures(scene, stamps), pause


def _pictures(scene: Scene, stamps: Floats) -> Iterator[Image.Image]:
    states = list(tqdm(_states(scene, stamps), 'Grouping', len(stamps), leave=False, delay=1))
    views = _views([_places(state) for state in states])
    canvas = Canvas(LEGEND, side=560)
    for state, view in zip(tqdm(states, 'Drawing', unit='picture'), views, strict=True):
        # A copy, so that each map is freed once it is drawn.
        yield canvas.draw(sketch_map(replace(state), view, _title(scene, state)))


def _states(scene: Scene, stamps: Floats) -> Iterator[MapState]:
    mapping, wanted = Mapping(), set(stamps.tolist())
    for frame in frames(scene.between(stamps[0] - _WARM_UP, stamps[-1])):
        state = mapping.update(frame)
        if frame.t in wanted:
            yield state


def _places(state: MapState) -> Floats:
    people, robot = state.frame.states[:, :2], state.frame.robot
    return people if robot is None else np.vstack([people, robot[:2]])


def _views(places: list[Floats]) -> list[Bounds]:
    """One view of everything or, if that is much wider than any instant, views that step along."""
    everything = np.vstack(places)
    side = max(_WIDE / 2, 2 * max(np.ptp(points, axis=0).max() for points in places))
    if np.ptp(everything, axis=0).max() <= max(_WIDE, side):
        return [bounds_around(everything, margin=2.5)] * len(places)
    centres = np.array([points.min(axis=0) + points.max(axis=0) for points in places]) / 2
    centres = np.round(centres / (side / 3)) * (side / 3)
    return [bounds_around(centre[None], margin=side / 2) for centre in centres]


def _title(scene: Scene, state: MapState) -> str:
    people, groups = len(state.frame.ids), len(state.grouping.groups)
    parts = [
        scene.name and f'encounter {scene.name}',
        f't = {state.frame.t:.2f} s',
        '1 person' if people == 1 else f'{people} people',
        '1 group' if groups == 1 else f'{groups} groups',
    ]
    return '  ·  '.join(filter(None, parts))
