"""Formulas and their failures in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from hri_social_nav.encounters.model import FormulaSet
from hri_social_nav.encounters.signals import Approach, Signal
from hri_social_nav.stl.formula import And, Eventually, Formula, parts

MET = 'the formula is met'

_MOST_BLAMED = 4


def expectation(signal: Signal, failed: Sequence[Eventually]) -> str:
    """Name the clauses that fell due last, given the failed ones with the latest first."""
    last = [clause for clause in failed if clause.end == failed[0].end][:_MOST_BLAMED]
    names = dict.fromkeys(f"'{clause.label or signal.region(clause)}'" for clause in last)
    return f'{" and ".join(names)} {signal.window(last[0])}'


def describe(formulas: FormulaSet) -> str:
    """The signal, then each formula as an indented list."""
    signal = formulas.signal
    lines = [formulas.description.strip(), ''] if formulas.description else []
    if isinstance(signal, Approach):
        lines += [
            'Signal: the clearance that the person is heading for (- passes left, + passes right),',
            f'every {signal.sample_period:g} m of approach from {signal.start_distance:g} m.',
        ]
    else:
        lines += [
            "Signal: the person's position (x to their right, y towards the robot),",
            f'every {signal.sample_period:g} s from where they set off.',
        ]
    lines += ['A clause holds if it is true at some point of its interval.']
    for each in formulas.formulas:
        angle = f', for approaches nearest to {each.approach_angle:g} degrees from head-on'
        lines += ['', f'{each.name}{angle if len(formulas.formulas) > 1 else ""}:']
        lines += _Outline(signal, each.formula).lines(each.formula, 1, '')
        if each.warning:
            lines += ['', 'An early alarm is raised by failing:']
            lines += _Outline(signal, each.warning).lines(each.warning, 1, '')
    return '\n'.join(lines)


class _Outline:
    """Spells out a shared part once, so that the text grows no faster than the formula."""

    def __init__(self, signal: Signal, formula: Formula) -> None:
        gates = [part for part in parts(formula) if not isinstance(part, Eventually)]
        self._uses = Counter(child for gate in gates for child in gate.children)
        self._signal = signal
        self._numbers: dict[Formula, int] = {}

    def lines(self, part: Formula, depth: int, lead: str) -> Iterator[str]:
        lead = '  ' * depth + lead
        if isinstance(part, Eventually):
            label = f'{part.label}: ' if part.label else ''
            yield f'{lead}{label}{self._signal.window(part)}, {self._signal.region(part)}'
        elif not part.children:
            yield f'{lead}anything'
        elif part in self._numbers:
            yield f'{lead}part {self._numbers[part]}, as above'
        else:
            if self._uses[part] > 1:
                lead += f'part {self._numbers.setdefault(part, len(self._numbers) + 1)}, '
            yield lead + ('all of' if isinstance(part, And) else 'one of')
            for index, child in enumerate(part.children):
                notes = []
                if not isinstance(part, And):
                    name = part.names[index] if part.names else ''
                    notes += [name] if name not in ('', getattr(child, 'label', '')) else []
                    notes += [f'{part.shares[index]:.0%}'] if part.shares else []
                yield from self.lines(child, depth + 1, f'({", ".join(notes)}) ' if notes else '')
