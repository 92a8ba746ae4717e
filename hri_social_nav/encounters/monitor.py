"""Verdicts and alarms for everyone who approaches the robot."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from hri_social_nav.encounters.finder import Ending, Meeting, MeetingFinder, Progress
from hri_social_nav.encounters.model import Encounter, FormulaSet, Geometry, NamedFormula
from hri_social_nav.encounters.words import MET, expectation
from hri_social_nav.people.model import Frame
from hri_social_nav.stl.monitor import Monitor, Status
from hri_social_nav.stl.semantics import PENDING, SATISFIED, VIOLATED

_CUT_SHORT = {
    Ending.LOST: 'the track ended before the verdict was certain',
    Ending.STOPPED: 'the person stopped approaching before the verdict was certain',
}


@dataclass
class _Case:
    """What has been found about one meeting."""

    judge: _Judge
    angle: float | None
    steps: int = 0
    verdict: str = 'pending'
    alarm_t: float | None = None
    violated_t: float | None = None
    reason: str = 'no clause has failed so far'


class EncounterMonitor:
    """Judges each encounter by the formula for its angle of approach.

    The alarm comes with a violation, or a frame sooner if the present course leads to one.
    """

    def __init__(self, formulas: FormulaSet) -> None:
        self.formulas = formulas
        self._finder = MeetingFinder(formulas.signal, formulas.length)
        self._judges = {each.name: _Judge(formulas, each) for each in formulas.formulas}
        self._first_read = min((clause.start for clause in formulas.clauses), default=0)
        self._cases: dict[Meeting, _Case] = {}
        self._t = 0.0

    def update(self, frame: Frame) -> list[Encounter]:
        """Every running encounter, and those that ended with this frame."""
        self._t = frame.t
        return [each for progress in self._finder.update(frame) for each in self._judge(progress)]

    def finish(self) -> list[Encounter]:
        """End every running encounter, for when the input ends or the tracker falls silent."""
        return [each for progress in self._finder.finish() for each in self._judge(progress)]

    def _judge(self, progress: Progress) -> list[Encounter]:
        dockets = defaultdict(list)
        for row, meeting in enumerate(progress.meetings):
            case = self._cases.get(meeting)
            if case is None or (case.angle != meeting.angle and case.steps <= self._first_read):
                case = self._open(meeting)
            dockets[case.judge].append(row)
        found = []
        for judge, rows in dockets.items():
            part = progress if len(dockets) == 1 else progress.take(rows)
            found += judge.follow(part, [self._cases[each] for each in part.meetings], self._t)
        for meeting in progress.meetings:
            if meeting.ending:
                self._cases.pop(meeting).judge.drop(meeting)
        return found

    def _open(self, meeting: Meeting) -> _Case:
        """Choose the formula; again if a parked robot drives off before any clause is due."""
        if meeting in self._cases:
            self._cases[meeting].judge.drop(meeting)
        judge = self._judges[self.formulas.choose(meeting.angle).name]
        self._cases[meeting] = case = _Case(judge, meeting.angle)
        return case


class _Judge:
    """One formula, and its warning, over the meetings that are given to it."""

    def __init__(self, formulas: FormulaSet, named: NamedFormula) -> None:
        self._signal, self._length, self._named = formulas.signal, formulas.length, named
        self._verdicts = Monitor(named.formula)
        self._first_deadline = min((clause.end for clause in self._verdicts.clauses), default=0)
        self._alarms = Monitor(named.warning) if named.warning else self._verdicts

    def drop(self, meeting: Meeting) -> None:
        self._verdicts.drop([meeting])
        self._alarms.drop([meeting])

    def follow(self, progress: Progress, cases: list[_Case], t: float) -> list[Encounter]:
        meetings, samples, steps = progress[:3]
        new_steps = steps - [case.steps for case in cases]
        status = self._verdicts.hold(meetings, samples, new_steps)
        held = self._verdicts.hold(meetings, samples, self._length - steps, keep=False).robustness
        if self._named.warning:
            self._alarms.hold(meetings, samples, new_steps)
        if self._named.warning or ((held < 0) & (progress.due > self._first_deadline)).any():
            self._raise_alarms(progress, cases, t)

        found: list[Encounter] = []
        signal, named = self._signal, self._named
        columns = (steps, status.verdict, held, progress.lateral, progress.origin, progress.turn)
        for meeting, case, length, verdict, robustness, lateral, origin, turn in zip(
            meetings, cases, *(column.tolist() for column in columns), strict=True
        ):
            case.steps, ended, trail = length, meeting.ending is not None, meeting.trail
            if case.verdict == 'pending' and (verdict != PENDING or ended):
                self._decide(case, meeting, status, len(found), t)
            geometry = Geometry(signal, named, trail, len(trail), lateral, origin, turn)
            found.append(
                Encounter(
                    meeting.person, meeting.number, named.name, meeting.start_t, case.verdict,
                    robustness, case.alarm_t, case.violated_t, case.reason, ended, geometry,
                )
            )  # fmt: skip
        return found

    def _raise_alarms(self, progress: Progress, cases: list[_Case], t: float) -> None:
        meetings, samples, steps, due = progress[:4]
        soon = self._alarms.hold(meetings, samples, due - steps, keep=False)
        for row in (soon.verdict == VIOLATED).nonzero()[0].tolist():
            case = cases[row]
            if case.alarm_t is None and meetings[row].ending not in _CUT_SHORT:
                what = 'warned by' if self._named.warning else 'about to fail'
                case.alarm_t = t
                case.reason = f'{what} {expectation(self._signal, soon.failed(row))}'

    def _decide(self, case: _Case, meeting: Meeting, status: Status, row: int, t: float) -> None:
        alarm = '' if case.alarm_t is None else f'; at the alarm: {case.reason}'
        if status.verdict[row] == SATISFIED:
            case.verdict, case.reason = 'satisfied', MET + alarm
        elif meeting.ending in _CUT_SHORT:
            case.verdict, case.reason = 'inconclusive', _CUT_SHORT[meeting.ending] + alarm
        else:
            case.verdict, case.violated_t = 'violated', t
            case.alarm_t = t if case.alarm_t is None else case.alarm_t
            case.reason = f'failed {expectation(self._signal, status.failed(row))}'
