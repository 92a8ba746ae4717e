"""Where walks part ways: a valley in their spread, such as the robot between left and right."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hri_social_nav.arrays import Floats, Integers

_PLACES = 16
_SMOOTHING = (0.05, 0.25)  # half-widths, as shares of the length; a flicker is no choice
_VALLEY_PLACES = np.linspace(-2.5, 2.5, 101)
_VALLEY_HALF_WIDTHS = np.array([0.1, 0.15, 0.22, 0.33, 0.5, 0.75])[
    :, None
]  # in standard deviations
_RIVAL = 0.75
_CLEARLY = 0.5  # in grains
_DEPTH = 0.4
_STRONG = 3.2
_APART = 3.2
_LEAST_SHARE, _LEAST_WALKS = 0.05, 4
_MOST_BRANCHES = 4
_UNDECIDED_WALKS = 200


@dataclass(frozen=True, eq=False)
class Choice:
    """Which branch each walk takes, numbered along `direction`, and where that is plainest."""

    step: int
    direction: Floats
    branches: Integers
    valleys: Floats  # (branches - 1, steps), midway between the inner edges of two neighbours

    @property
    def count(self) -> int:
        """The number of branches."""
        return len(self.valleys) + 1

    def committed(self, walks: Floats) -> Floats:
        """At each step, the share of the walks that are clearly on their own branch's side."""
        edges = np.pad(self.valleys, ((1, 1), (0, 0)), constant_values=(-np.inf, np.inf))
        along = walks @ self.direction
        room = np.minimum(along - edges[self.branches], edges[self.branches + 1] - along)
        return (room > _CLEARLY).mean(0)

    def undecided(self, walks: Floats, steps: slice = slice(None)) -> Floats:
        """Copies of walks over some steps, moved into the valleys and otherwise the same."""
        chosen = walks[:: 1 + len(walks) // _UNDECIDED_WALKS]
        moves = self.valleys[:, None, steps] - chosen @ self.direction
        return np.concatenate(chosen + moves[..., None] * self.direction)


def find_choices(walks: Floats, length: int, most: int) -> list[Choice]:
    """The plainest choices in the first steps of walks, none implied by an earlier one."""
    least = min(_STRONG, 0.9 * len(walks) ** 0.25)  # a few walks cannot show a strong valley
    candidates = []
    for step in np.unique(np.linspace(0, length - 1, _PLACES).round().astype(int)):
        for reach in sorted({int(share * length) for share in _SMOOTHING}):
            smooth = walks[:, max(step - reach, 0) : min(step + reach + 1, length)].mean(1)
            for direction, handicap in _directions(smooth):
                along = smooth @ direction
                strength, _ = _valley(along, len(walks))
                if strength >= least:
                    # Where the valley is empty for long, prefer where it is widest.
                    merit = strength * handicap * along.std() ** 0.1
                    candidates.append((merit, strength, int(step), direction, along))
    choices: list[Choice] = []
    candidates.sort(key=lambda each: -each[0])
    for merit, strength, step, direction, along in candidates:
        rivals_first = strength >= _STRONG and merit >= _RIVAL * candidates[0][0]
        if not choices or (len(choices) < most and rivals_first):
            choice = _choice(walks, step, direction, np.searchsorted(_cuts(along), along))
            if all(_independent(choice, earlier) for earlier in choices):
                choices.append(choice)
    return choices


def _choice(walks: Floats, step: int, direction: Floats, branches: Integers) -> Choice:
    along = walks @ direction
    edges = [
        np.quantile(along[branches == each], [0.1, 0.9], axis=0) for each in np.unique(branches)
    ]
    lows, highs = np.swapaxes(edges, 0, 1)
    return Choice(step, direction, branches, (highs[:-1] + lows[1:]) / 2)


def _directions(samples: Floats) -> list[tuple[Floats, float]]:
    """Each channel, and the principal axes, which read less well and so must do clearly better."""
    channels = samples.shape[1]
    axes = [(axis, 1.0) for axis in np.eye(channels)]
    if channels > 1:
        principal = np.linalg.eigh(np.cov(samples.T))[1].T
        axes += [(axis * np.sign(axis[abs(axis).argmax()]), 0.8) for axis in principal]
    return axes


def _valley(values: Floats, walks: int) -> tuple[float, float]:
    """The deepest gap between two fuller stretches: its depth in standard errors, and its place."""
    mean, spread = values.mean(), values.std()
    if spread < 1:
        return 0.0, mean
    ordered = np.sort(values)
    places = mean + spread * _VALLEY_PLACES
    edges = places + spread * np.multiply.outer([-3, -1, 1, 3], _VALLEY_HALF_WIDTHS)
    below, inside, above = np.diff(np.searchsorted(ordered, edges), axis=0)
    sides = np.minimum(below, above)
    deep = (inside <= _DEPTH * sides) & (sides >= max(_LEAST_WALKS, _LEAST_SHARE * walks))
    strength = np.where(deep, (sides - inside) / np.sqrt(np.maximum(sides + inside, 1)), 0)
    cut = places[strength.max(0).argmax()]
    if not strength.any() or _separation(values[values <= cut], values[values > cut]) < _APART:
        return 0.0, mean
    return float(strength.max()), cut


def _separation(low: Floats, high: Floats) -> float:
    """The distance between two branches over their width, which is at least a grain."""
    variances = np.array([low.var(), high.var()]) + 1
    pooled = np.average(variances, weights=[len(low), len(high)])
    return (high.mean() - low.mean()) / max(np.sqrt(pooled), np.sqrt(variances).mean())


def _cuts(values: Floats) -> list[float]:
    cuts: list[float] = []
    while len(cuts) < _MOST_BRANCHES - 1:
        branches = np.searchsorted(cuts, values)
        strength, cut = max(
            _valley(values[branches == branch], len(values)) for branch in range(len(cuts) + 1)
        )
        if cuts and strength < _STRONG:
            break
        cuts = sorted([*cuts, cut])
    return cuts


def _independent(new: Choice, known: Choice) -> bool:
    """Whether guessing the new branch from the known fails nearly as often as guessing blind."""
    table = np.zeros((known.count, new.count))
    np.add.at(table, (known.branches, new.branches), 1)
    return table.sum() - table.max(1).sum() > 0.75 * (table.sum() - table.sum(0).max())
