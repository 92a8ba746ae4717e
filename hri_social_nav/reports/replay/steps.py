"""Run both nodes' stages over the frames of one scene."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hri_social_nav.encounters import Encounter, EncounterMonitor, FormulaSet
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline.mapping import Mapping, MapState
from hri_social_nav.pipeline.settings import SILENCE

JITTER = 0.025
"""A step that comes this much (s) too soon for a periodic output is still taken."""


class Step(NamedTuple):
    """What the nodes hold at `t`. Without a state, the tracker fell silent after `t`."""

    t: float
    state: MapState | None
    encounters: list[Encounter]


def steps(frames: Iterable[Frame], formulas: FormulaSet) -> Iterator[Step]:
    """One step a frame, and one more at each silence and at the end."""
    mapping, monitor = Mapping(), EncounterMonitor(formulas)
    last = None
    for frame in frames:
        if last is not None and frame.t - last > SILENCE:
            yield Step(last, None, monitor.finish())
        last = frame.t
        yield Step(last, mapping.update(frame), monitor.update(frame))
    if last is not None:
        yield Step(last, None, monitor.finish())
