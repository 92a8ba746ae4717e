"""Recorded scenes, put through the same steps as live frames."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.finder import Meeting, MeetingFinder
from hri_social_nav.encounters.model import Encounter, FormulaSet
from hri_social_nav.encounters.monitor import EncounterMonitor
from hri_social_nav.encounters.signals import Approach, Walk
from hri_social_nav.encounters.words import MET, expectation
from hri_social_nav.errors import InputError
from hri_social_nav.people.model import Frame, Scene
from hri_social_nav.stl.monitor import Monitor
from hri_social_nav.stl.semantics import VERDICT_WORDS, VIOLATED, Signals, evaluate


class Example(NamedTuple):
    """A finished meeting and its (steps, 1) signal."""

    meeting: Meeting
    signal: Floats


class TrackVerdicts(NamedTuple):
    """An entry for each track, scene by scene. A time is NaN if it never came."""

    verdict: list[str]
    robustness: Floats
    alarm_t: Floats
    violated_t: Floats
    start_t: Floats
    signals: list[Floats]


def judge_frames(formulas: FormulaSet, frames: Iterable[Frame]) -> Iterator[Encounter]:
    """Each encounter in its final state, as they end."""
    monitor = EncounterMonitor(formulas)
    for frame in frames:
        yield from (each for each in monitor.update(frame) if each.ended)
    yield from monitor.finish()


def judge_tracks(formulas: FormulaSet, scenes: Sequence[Scene]) -> TrackVerdicts:
    """Judge tracks that are already in the formula's frame, each holding its last sample."""
    signal, named = formulas.signal, formulas.choose(None)
    if not isinstance(signal, Walk):
        raise InputError(
            'has no robot, but the formula is relative to one. Add rows with the id "robot", '
            'or choose a formula for walks, such as linard2021.'
        )
    signals, starts = signal.of_tracks(scenes, formulas.length)
    outcome = evaluate(named.formula, signals)
    warned = evaluate(named.warning, signals) if named.warning else outcome
    warned_t, violated_t = (
        np.where(each.verdict == VIOLATED, starts + each.step * signal.sample_period, np.nan)
        for each in (warned, outcome)
    )
    alarm_t = np.fmin(warned_t, violated_t)
    verdicts = [VERDICT_WORDS[each] for each in outcome.verdict.tolist()]
    return TrackVerdicts(verdicts, outcome.robustness, alarm_t, violated_t, starts, signals)


def explain_track(formulas: FormulaSet, signal: Floats) -> str:
    """Which clause a track's signal failed first, if any."""
    formula = formulas.choose(None).formula
    outcome = evaluate(formula, [signal])
    if outcome.verdict[0] != VIOLATED:
        return MET
    monitor, steps = Monitor(formula), outcome.step + 1
    status = monitor.advance([0], Signals([signal]).at(np.arange(steps[0])), steps)
    return f'failed {expectation(formulas.signal, status.failed(0))}'


def find_examples(signal: Approach, frames: Iterable[Frame]) -> list[Example]:
    """Each encounter's signal, as the alarm sees it: a step takes the last sample before it."""
    finder = MeetingFinder(signal, signal.step_at(0.0))
    recorded: dict[Meeting, list[Floats]] = defaultdict(list)
    for frame in frames:
        for progress in finder.update(frame):
            for meeting, sample, _, due in zip(*progress[:4], strict=True):
                recorded[meeting] += [sample] * (due - len(recorded[meeting]))
    finder.finish()
    return [Example(meeting, np.array(samples)) for meeting, samples in recorded.items()]
