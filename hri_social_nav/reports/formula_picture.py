"""Where each predicate of a formula holds, seen from above."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from hri_social_nav.arrays import Floats
from hri_social_nav.encounters.model import FormulaSet
from hri_social_nav.encounters.signals import Approach, Signal
from hri_social_nav.errors import InputError
from hri_social_nav.output import replacing
from hri_social_nav.stl.formula import Formula, clauses

_FORMATS = ('.png', '.svg', '.pdf')
_MOST_LABELS = 16


def save_picture(formulas: FormulaSet, path: Path) -> None:
    """Draw a panel for each formula and each warning."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f'{path}: unknown picture format. End the name in {", ".join(_FORMATS)}.')
    panels = [(each.name, each.formula) for each in formulas.formulas]
    panels += [
        (f'{each.name}: warning', each.warning) for each in formulas.formulas if each.warning
    ]
    figure = Figure((6 * len(panels), 6.5), constrained_layout=True)
    for axes, (title, formula) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
    ):
        draw_formula(axes, formulas.signal, formula)
        axes.set_title(_plain(title))
    with replacing(path) as draft:
        figure.savefig(draft, dpi=100, bbox_inches='tight')


def draw_formula(
    axes: Axes, signal: Signal, formula: Formula, walks: Sequence[Floats] = ()
) -> None:
    """Draw the predicates, over any (steps, 2 or more) walks."""
    for walk in walks:
        axes.plot(walk[:, 0], walk[:, 1], color='0.6', linewidth=0.3, alpha=0.5, zorder=0)
    every = sorted(clauses(formula), key=lambda clause: clause.start)
    intervals = list(dict.fromkeys((clause.start, clause.end) for clause in every))
    for number, clause in enumerate(every):
        outline = signal.outline(clause)
        colour = f'C{intervals.index((clause.start, clause.end)) % 10}'
        label = f'{clause.label or f"clause {number + 1}"}, {signal.window(clause)}'
        axes.fill(
            outline.real, outline.imag, fc=to_rgba(colour, 0.2), ec=colour, label=_plain(label)
        )
    if isinstance(signal, Approach):
        axes.plot(0, 0, 'ks', markersize=12)
        axes.annotate('robot', (0, 0), (0, 10), textcoords='offset points', ha='center')
        axes.axvline(0, ymax=0.85, color='0.4', linestyle=':')
        axes.set(aspect='equal', ylabel='metres; the person walks upwards')
        axes.margins(y=0.15)
    else:
        axes.set_ylabel('y: metres towards the robot')
    axes.set_xlabel("x: metres to the person's right")
    if 0 < len(every) <= _MOST_LABELS:
        axes.legend(loc='upper center', bbox_to_anchor=(0.5, -0.15), fontsize=8, frameon=False)


def _plain(text: str) -> str:
    """Keep a user's words short, and from being read as mathematics."""
    return text[:100].replace('$', r'\$')
