"""Verdicts and alarms for everyone who approaches the robot."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hri_social_nav.encounters.finder import Ending, Meeting, MeetingFinder, Progress
from hri_social_nav.encounters.model import Encounter, FormulaSet, Geometry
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

    angle: float | None
    choice: int  # among the formulas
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
        every = formulas.formulas
        # All formulas follow everyone, so the choice among them can still change.
        self._monitor = Monitor(
            *(each.formula for each in every), *(each.warning or each.formula for each in every)
        )
        self._length = formulas.length
        self._first_deadline = min((clause.end for clause in formulas.clauses), default=0)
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
        meetings, samples, steps = progress[:3]
        cases = [self._case(meeting) for meeting in meetings]
        chosen = np.array([case.choice for case in cases])
        new_steps = steps - np.array([case.steps for case in cases])
        status, outlook = self._monitor.hold(meetings, samples, new_steps, chosen)
        held = outlook(self._length - steps, chosen).robustness

        found: list[Encounter] = []
        signal, soon = self.formulas.signal, None
        columns = (steps, progress.due, status.verdict, held, *progress[4:])
        for meeting, case, length, due, verdict, robustness, lateral, origin, turn in zip(
            meetings, cases, *(column.tolist() for column in columns), strict=True
        ):
            case.steps, ended, trail = length, meeting.ending is not None, meeting.trail
            named = self.formulas.formulas[case.choice]
            at_risk = due > self._first_deadline and (robustness < 0 or named.warning)
            if at_risk and case.alarm_t is None and meeting.ending not in _CUT_SHORT:
                soon = soon or outlook(progress.due - steps, chosen + len(self.formulas.formulas))
                self._raise_alarm(case, soon, len(found))
            if case.verdict == 'pending' and (verdict != PENDING or ended):
                self._decide(case, meeting, status, len(found))
            if ended:
                del self._cases[meeting]
                self._monitor.drop([meeting])
            geometry = Geometry(signal, named, trail, len(trail), lateral, origin, turn)
            found.append(
                Encounter(
                    meeting.person, meeting.number, named.name, meeting.start_t, case.verdict,
                    robustness, case.alarm_t, case.violated_t, case.reason, ended, geometry,
                )
            )  # fmt: skip
        return found

    def _case(self, meeting: Meeting) -> _Case:
        """Choose the formula; again if a parked robot drives off before anything is decided."""
        case = self._cases.get(meeting)
        if case is None:
            case = self._cases[meeting] = _Case(meeting.angle, self._choice(meeting))
        elif case.angle != meeting.angle and case.verdict == 'pending' and case.alarm_t is None:
            case.angle, case.choice = meeting.angle, self._choice(meeting)
        return case

    def _choice(self, meeting: Meeting) -> int:
        return self.formulas.formulas.index(self.formulas.choose(meeting.angle))

    def _raise_alarm(self, case: _Case, soon: Status, row: int) -> None:
        if soon.verdict[row] == VIOLATED:
            what = 'warned by' if self.formulas.formulas[case.choice].warning else 'about to fail'
            case.alarm_t = self._t
            case.reason = f'{what} {expectation(self.formulas.signal, soon.failed(row))}'

    def _decide(self, case: _Case, meeting: Meeting, status: Status, row: int) -> None:
        alarm = '' if case.alarm_t is None else f'; at the alarm: {case.reason}'
        if status.verdict[row] == SATISFIED:
            case.verdict, case.reason = 'satisfied', MET + alarm
        elif meeting.ending in _CUT_SHORT:
            case.verdict, case.reason = 'inconclusive', _CUT_SHORT[meeting.ending] + alarm
        else:
            case.verdict, case.violated_t = 'violated', self._t
            case.alarm_t = self._t if case.alarm_t is None else case.alarm_t
            case.reason = f'failed {expectation(self.formulas.signal, status.failed(row))}'
