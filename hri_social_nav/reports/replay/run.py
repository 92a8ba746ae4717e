"""Replay a recording into a folder of reports."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from hri_social_nav.encounters import FormulaSet, load_formulas
from hri_social_nav.errors import InputError, naming
from hri_social_nav.files.source import Recording, require_rosbags
from hri_social_nav.output import replacing
from hri_social_nav.people.model import Frame
from hri_social_nav.reports.metrics import PERSON_RADIUS, ROBOT_RADIUS, Proxemics
from hri_social_nav.reports.replay import page
from hri_social_nav.reports.replay.figures import SceneLog, all_figures
from hri_social_nav.reports.replay.steps import steps
from hri_social_nav.reports.replay.thresholds import judge
from hri_social_nav.reports.replay.timeline import Timeline

if TYPE_CHECKING:
    from hri_social_nav.reports.replay.topics import TopicWriter

PAGE, FIGURES, BAG = 'report.html', 'report.json', 'replay.mcap'


@dataclass(frozen=True)
class ReplaySettings:
    """`limits` maps options of THRESHOLDS to their values."""

    formula: str = 'default'
    robot_radius: float = ROBOT_RADIUS
    person_radius: float = PERSON_RADIUS
    limits: Mapping[str, float] = field(default_factory=dict)
    write_bag: bool = False
    progress: bool = False


def replay(recording: Recording, folder: Path, settings: ReplaySettings) -> dict[str, Any]:
    """Write the reports and return their figures. No file changes until all are complete."""
    formulas = load_formulas(settings.formula)
    if folder.is_file():
        raise InputError(f'{folder}: is a file. Give a folder for the reports.')
    if recording.path.resolve() in [(folder / name).resolve() for name in (PAGE, FIGURES, BAG)]:
        raise InputError(f'{recording.path}: would be overwritten. Give another folder with -o.')
    with ExitStack() as drafts:
        html, plain = (drafts.enter_context(replacing(folder / name)) for name in (PAGE, FIGURES))
        with ExitStack() as bag:
            topics = None
            if settings.write_bag:
                topics = _topic_writer(recording, folder / BAG, drafts, bag)
            logs, timeline = _play(recording, formulas, settings, topics)
        measured = all_figures(logs)
        with naming(recording.path):
            thresholds = judge(measured, settings.limits)
        figures = {
            'version': 1,
            'input': recording.path.resolve().name,
            'formula': Path(settings.formula).name,
            'robot_radius': settings.robot_radius,
            'person_radius': settings.person_radius,
            'passed': all(each['passed'] for each in thresholds),
            'thresholds': thresholds,
            **measured,
        }
        plain.write_text(json.dumps(figures, indent=1) + '\n', 'utf-8')
        html.write_text(page.render(figures, timeline.as_json()), 'utf-8', 'replace')
    return figures


def _topic_writer(
    recording: Recording, path: Path, drafts: ExitStack, bag: ExitStack
) -> TopicWriter:
    require_rosbags()
    from hri_social_nav.files.bags.writer import writing_mcap
    from hri_social_nav.reports.replay.topics import TopicWriter

    writer = bag.enter_context(writing_mcap(drafts.enter_context(replacing(path))))
    return TopicWriter(writer, recording.fixed_frame, recording.robot_frame)


def _play(
    recording: Recording, formulas: FormulaSet, settings: ReplaySettings, topics: TopicWriter | None
) -> tuple[list[SceneLog], Timeline]:
    logs, timeline = [], Timeline()
    for name, frames in groupby(_with_progress(recording, settings.progress), itemgetter(0)):
        log = SceneLog(name, Proxemics(settings.robot_radius, settings.person_radius))
        logs.append(log)
        timeline.begin_scene()
        if topics:
            topics.begin_scene()
        for step in steps(map(itemgetter(1), frames), formulas):
            nearest = log.add(step)
            if step.state:
                timeline.add(step.state, nearest)
            if topics:
                topics.add(step)
    return logs, timeline


def _with_progress(recording: Recording, shown: bool) -> Iterator[tuple[str, Frame]]:
    layout = '{percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s [{elapsed}<{remaining}]'
    total = max(recording.duration, 1.0)
    with tqdm(total=total, bar_format=layout, disable=not shown, leave=False) as bar:
        for item in recording.frames:
            yield item
            bar.update(min(recording.done(), 1.0) * total - bar.n)
