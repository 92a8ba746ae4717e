"""A whole frame through EncounterMonitor, beside Reelay's bare step for as many people."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.common import cpu_seconds, print_table
from benchmarks.monitor import LAST, by_reelay
from hri_social_nav.arrays import Floats
from hri_social_nav.encounters import EncounterMonitor, load_formulas
from hri_social_nav.people.model import Frame, Robot

FORMULAS = load_formulas('default')
FRAMES, REPEATS = 40, 7
AREA_EACH = 4.0  # m²


def walking(starts: Floats, velocities: Floats) -> list[Frame]:
    ids, ones = tuple(map(str, range(len(starts)))), np.ones(len(starts))
    found = []
    for t in (np.arange(FRAMES) / 10).tolist():
        points = starts + velocities * t
        states = np.c_[points.real, points.imag, 0 * ones, velocities.real, velocities.imag]
        found.append(Frame(t, ids, states, ones, t * ones, Robot(0.3 * t, 0, 0, 0.3, 0)))
    return found


def play(frames: list[Frame]) -> float:
    monitor = EncounterMonitor(FORMULAS)
    return sum(len(monitor.update(frame)) for frame in frames) / len(frames)


def main() -> None:
    random, rows = np.random.default_rng(0), []
    for people in (1, 100, 2000):
        ways = np.exp(2j * np.pi * random.random(people))
        spread = (random.random((people, 2)) - 0.5) @ [1, 1j] * np.sqrt(AREA_EACH * people)
        ring = ways * (-4.2 + 1j * random.uniform(-1, 1, people))
        for name, starts in [('a crowd', spread), ('all converge on the robot', ring)]:
            frames = walking(starts, ways)
            peer = by_reelay(random.normal(size=(20, LAST + 1, 2)))
            own, other = cpu_seconds(partial(play, frames), peer, repeats=REPEATS)
            own, other = own / FRAMES, other / 20 / (LAST + 1) * people
            rows.append([people, name, round(play(frames)), 1e3 * own, 1e3 * other, own / other])
    header = ['people', 'scene', 'encounters', 'ours', 'Reelay', 'ratio']
    print_table('Milliseconds a frame; ours also fits courses and finds encounters', header, rows)


if __name__ == '__main__':
    main()
