"""Seeded encounters on one map, a hall and a corridor. Nobody reacts to the robot."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.common import data_folder
from hri_social_nav.arrays import Floats, Integers
from hri_social_nav.files import read_scenes

RESOLUTION = 0.05
ORIGIN = (-7.0, -5.0)
CORRIDOR_Y, CORRIDOR_WIDTH = 7.0, 3.0
HALF_ROUTE = 5.0
ROBOT_SPEED = 0.5
ROBOT_RADIUS = 0.22
NAN = math.nan

People = Callable[[float], Floats]
"""Rows of x, y, yaw, vx, vy at some seconds after the robot got its goal."""


@dataclass(frozen=True)
class Scenario:
    """The robot drives from (-HALF_ROUTE, y) to (HALF_ROUTE, y)."""

    people: People
    y: float = 0.0
    talking: bool = False


def floor_plan() -> Integers:
    """Occupancy of a 14 × 10 m hall, and of the corridor beside it."""
    y = ORIGIN[1] + (np.arange(280) + 0.5) * RESOLUTION
    cells = np.full((len(y), 280), 100, np.int8)
    cells[(abs(y) < 4.9) | (abs(y - CORRIDOR_Y) < CORRIDOR_WIDTH / 2), 2:-2] = 0
    return cells


def steady(*rows: tuple[float, float, float, float, float], at: float = 0.0) -> People:
    """People of constant velocity, who are in these states at the time `at`."""
    states = np.array(rows, float).reshape(-1, 5)
    return lambda t: states + (t - at) * np.pad(states[:, 3:], ((0, 0), (0, 3)))


def _walker(x: float, y: float, course: float, speed: float) -> People:
    """Someone who reaches (x, y) just as an unhindered robot reaches x."""
    row = (x, y, course, speed * math.cos(course), speed * math.sin(course))
    return steady(row, at=(x + HALF_ROUTE) / ROBOT_SPEED + 0.3)


def standing(random: np.random.Generator) -> Scenario:
    x, y, yaw = random.uniform((-1, -0.3, -math.pi), (1, 0.3, math.pi))
    return Scenario(steady((x, y, yaw, 0, 0)))


def conversation(random: np.random.Generator) -> Scenario:
    x, y, turn, half = random.uniform((-1, -0.2, -0.3, 0.7), (1, 0.2, 0.3, 1.2))
    sides = (math.pi / 2 + turn, -math.pi / 2 + turn)
    rows = [(x + half * math.cos(a), y + half * math.sin(a), a + math.pi, 0, 0) for a in sides]
    return Scenario(steady(*rows), talking=True)


def corridor(random: np.random.Generator) -> Scenario:
    x, y, speed = random.uniform((-1, -0.4, 0.7), (1, 0.4, 1.3))
    return Scenario(_walker(x, CORRIDOR_Y + y, math.pi, speed), y=CORRIDOR_Y)


def crossing(random: np.random.Generator) -> Scenario:
    x, y, turn, speed = random.uniform((-1, -0.3, -0.4, 0.5), (1, 0.3, 0.4, 1.3))
    return Scenario(_walker(x, y, random.choice((-1, 1)) * math.pi / 2 + turn, speed))


def overtaking(random: np.random.Generator) -> Scenario:
    """The robot catches up with someone who ambles."""
    x, y, speed = random.uniform((-0.5, -0.3, 0.15), (0.5, 0.3, 0.25))
    return Scenario(_walker(x, y, 0.0, speed))


@cache
def _tracks(name: str) -> list[Floats]:
    scene = read_scenes(data_folder() / 'eth-ucy' / f'{name}_tracks.csv')[0]
    rows = np.column_stack([scene.t, scene.states])
    return [rows[scene.who == who] for who in range(len(scene.ids))]


def replayed(name: str, start: float, centre: tuple[float, float], direction: float) -> People:
    """Recorded walkers, turned so that the robot drives along their `direction`."""
    turn = np.exp(-1j * direction)
    tracks = [
        (track[:, 0] - start, (track[:, 1] + 1j * track[:, 2] - complex(*centre)) * turn, velocity)
        for track in _tracks(name)
        for velocity in [(track[:, 4] + 1j * track[:, 5]) * turn]
    ]

    def people(t: float) -> Floats:
        now = [
            (np.interp(t, times, places), np.interp(t, times, velocities))
            for times, places, velocities in tracks
            if times[0] <= t <= times[-1]
        ]
        return np.array([(p.real, p.imag, NAN, v.real, v.imag) for p, v in now]).reshape(-1, 5)

    return people


def crowd(random: np.random.Generator) -> Scenario:
    """Along the pavement of UCY's zara01, from a moment when nobody is about to hit the start."""
    while True:
        people = replayed('zara01', random.uniform(5, 150), (-1.9, 12.6), math.pi / 2)
        early = np.vstack([people(t) for t in (0, 1, 2)])
        if (np.hypot(early[:, 0] + HALF_ROUTE, early[:, 1]) > 2).all() and len(people(10)) >= 3:
            return Scenario(people)


SCENARIOS = {
    each.__name__: each for each in (standing, conversation, corridor, crossing, overtaking, crowd)
}


def scenario(name: str, seed: int) -> Scenario:
    """The same people for every layer."""
    return SCENARIOS[name](np.random.default_rng([list(SCENARIOS).index(name), seed]))
