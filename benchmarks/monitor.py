"""The STL monitor beside Reelay and RTAMT, on the paper's Eq. 6 and its walks."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import reelay
import rtamt

from benchmarks.common import cpu_seconds, data_folder, print_table
from benchmarks.kth import read_study
from hri_social_nav.arrays import Floats
from hri_social_nav.encounters import load_formulas
from hri_social_nav.stl.formula import clauses, horizon
from hri_social_nav.stl.monitor import Monitor
from hri_social_nav.stl.semantics import Signals, evaluate

FORMULA = load_formulas('linard2021').choose(None).formula
NAMES = {clause: f'p{number}' for number, clause in enumerate(clauses(FORMULA))}
LAST = horizon(FORMULA)
# For the peers, the predicates are plain floats: the quickest way for one person in Python.
CONSTANTS = [
    (
        name,
        *clause.predicate.mean,
        *np.linalg.inv(clause.predicate.covariance).flat[[0, 1, 3]].tolist(),
        clause.predicate.epsilon,
    )
    for clause, name in NAMES.items()
]
REPEATS = 9


def margins(x: float, y: float) -> dict[str, float]:
    found = {}
    for name, mean_x, mean_y, xx, xy, yy, epsilon in CONSTANTS:
        u, v = x - mean_x, y - mean_y
        found[name] = math.exp(-(xx * u * u + 2 * xy * u * v + yy * v * v) / 2) - epsilon
    return found


def in_past_time(clause_format: str) -> str:
    """Eq. 6 as seen from its horizon, which is what both peers can monitor.

    Each clause stands once: that spares them work, and RTAMT steps a repeated clause twice.
    """
    by_interval: dict[tuple[int, int], list[str]] = {}
    for clause, name in NAMES.items():
        ago = LAST - clause.end, LAST - clause.start
        by_interval.setdefault(ago, []).append(clause_format.format(*ago, name))
    return ' and '.join(f'({" or ".join(options)})' for options in by_interval.values())


def ours(walks: Floats) -> Callable[[], Floats]:
    monitor, keys, frames = Monitor(FORMULA), list(range(len(walks))), walks.swapaxes(0, 1).copy()

    def run() -> Floats:
        for samples in frames:
            status = monitor.step(keys, samples)
            verdict, robustness = status.verdict, status.robustness
        assert verdict.all()
        return robustness

    return run


def by_reelay(walks: Floats) -> Callable[[], Floats]:
    pattern = in_past_time('(once[{}:{}]{{{} >= 0}})')
    peers = [reelay.discrete_timed_monitor(pattern, 'robustness', condense=False) for _ in walks]
    frames = walks.swapaxes(0, 1).tolist()

    def run() -> Floats:
        for samples in frames:
            found = [p.update(margins(*xy))['value'] for p, xy in zip(peers, samples, strict=True)]
        return np.array(found)

    return run


def by_rtamt(walks: Floats) -> Callable[[], Floats]:
    peer = rtamt.StlDiscreteTimeSpecification()
    for name in NAMES.values():
        peer.declare_var(name, 'float')
    peer.spec = in_past_time('(once[{},{}]({} >= 0))')
    peer.parse()
    (walk,) = walks.tolist()

    def run() -> Floats:
        return np.array([peer.update(t, margins(*xy).items()) for t, xy in enumerate(walk)][-1:])

    return run


def microseconds(walks: Floats, *makers: Callable[[Floats], Callable[[], Floats]]) -> list[float]:
    """CPU time for one step of one person, each monitor being fresh and giving the same answer."""
    expected = evaluate(FORMULA, walks).robustness
    for make in makers:
        np.testing.assert_allclose(make(walks)(), expected, atol=1e-5)
    fresh = [[make(walks) for _ in range(REPEATS)] for make in makers]
    seconds = cpu_seconds(*(lambda runs=runs: runs.pop()() for runs in fresh), repeats=REPEATS)
    return [1e6 * each / (LAST + 1) / len(walks) for each in seconds]


def main() -> None:
    study = read_study(data_folder())
    signals = study.avoiding + study.colliding
    walks = Signals(signals).at(np.arange(LAST + 1))
    rows = []
    for people, name, peer, target in [
        (1, 'RTAMT', by_rtamt, 0.5),
        (1, 'Reelay', by_reelay, ''),
        (10, 'Reelay', by_reelay, ''),
        (100, 'Reelay', by_reelay, 0.25),
        (941, 'Reelay', by_reelay, ''),
    ]:
        own, other = microseconds(walks[:people], ours, peer)
        rows.append([people, own, name, other, own / other, target])
    header = ['people', 'ours', 'peer', "peer's", 'ratio', 'target']
    print_table('Microseconds a person and step, with predicates and robustness', header, rows)
    rows = [
        [len(batch), 1e3 * cpu_seconds(partial(evaluate, FORMULA, batch))[0], target]
        for batch, target in [(signals, 20), (signals * 10, '')]
    ]
    print_table('Milliseconds to check loaded walks', ['walks', 'ours', 'target'], rows)


if __name__ == '__main__':
    main()
