"""Velocity, identity, speed and memory on the way from messages to frames."""

from __future__ import annotations

import resource
import sys
from collections.abc import Callable, Iterator
from itertools import count, pairwise
from types import SimpleNamespace as Fields

import numpy as np

from benchmarks.common import cpu_seconds, data_folder, print_table
from hri_social_nav.arrays import Floats
from hri_social_nav.files import read_scenes
from hri_social_nav.messages.feed import FeedSettings, PeopleFeed
from hri_social_nav.people.association import Associator
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames
from hri_social_nav.people.tracker import UNKNOWN, Tracker

PEOPLE = 'people_msgs/msg/People'
NOISE = 0.03


def walk(t: Floats, points: Floats) -> Scene:
    states = np.full((len(t), 5), np.nan)
    states[:, 0], states[:, 1] = points.real, points.imag
    return Scene('', ('a',), t, np.zeros(len(t), int), states)


def ours(t: Floats, points: Floats) -> Floats:
    return np.array([complex(*frame.states[0, 3:]) for frame in frames(walk(t, points))])


def kalman(density: float) -> Callable[[Floats, Floats], Floats]:
    """The usual constant-velocity filter, told the true noise."""

    def run(t: Floats, points: Floats) -> Floats:
        state, covariance, result = np.array([points[0], 0]), np.diag([NOISE**2, 1.0]), [0j]
        for dt, point in zip(np.diff(t), points[1:], strict=True):
            step = np.array([[1, dt], [0, 1]])
            kick = density * np.array([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]])
            state, covariance = step @ state, step @ covariance @ step.T + kick
            gain = covariance[0] / (covariance[0, 0] + NOISE**2)
            state = state + gain * (point - state[0])
            covariance = covariance - np.outer(gain, covariance[0])
            result.append(state[1])
        return np.array(result)

    return run


def velocity_rows() -> Iterator[list[object]]:
    methods = {'ours': ours, 'Kalman, q = 0.005': kalman(0.005), 'Kalman, q = 0.6': kalman(0.6)}
    for rate in (2.5, 10, 30):
        t = np.arange(0, 7, 1 / rate)
        noise = np.random.default_rng(7).normal(0, NOISE, (100, len(t), 2)) @ [1, 1j]
        path = 1.2 * t + 0.7j * np.maximum(t - 5, 0)
        for name, method in methods.items():
            walking = np.array([method(t, path + each) for each in noise])
            standing = np.array([method(t, each) for each in noise])
            yield [
                f'{rate} Hz, {name}',
                float(np.degrees(np.angle(walking[:, (t > 2) & (t < 5)]).std())),
                float(np.mean([t[(t > 5) & (run.imag > 0.35)][0] - 5 for run in walking])),
                float(np.percentile(abs(standing[:, t > 2]), 99)),
            ]


def identity_row(name: str) -> list[object]:
    """Real walkers with their ids removed, noise added, and one detection in ten missed."""
    [scene] = read_scenes(data_folder() / 'eth-ucy' / f'{name}_tracks.csv')
    rng = np.random.default_rng(7)
    points = (scene.states[:, :2] + rng.normal(0, NOISE, (len(scene.t), 2))) @ [1, 1j]
    kept = np.flatnonzero(rng.random(len(points)) > 0.1)
    associator, given, nearest, before = Associator(Tracker()), {}, [], kept[:0]
    for rows in np.split(kept, np.flatnonzero(np.diff(scene.t[kept])) + 1):
        sightings = [('', point, np.nan, UNKNOWN, 1.0) for point in points[rows].tolist()]
        names = associator.update(float(scene.t[rows[0]]), sightings)
        for row, found in zip(rows, names, strict=True):
            if scene.who[row] in given:
                closest = before[abs(points[before] - points[row]).argmin()]
                nearest.append(scene.who[closest] == scene.who[row])
            given.setdefault(scene.who[row], []).append(found)
        before = rows
    same = [a == b for names in given.values() for a, b in pairwise(names)]
    return [name, float(np.mean(same)), float(np.mean(nearest))]


def people_message(t: float, names: list[str], points: Floats) -> Fields:
    stamp, still = Fields(sec=int(t), nanosec=round(t % 1 * 1e9)), Fields(x=0.0, y=0.0, z=0.0)
    people = [
        Fields(
            name=name,
            position=Fields(x=x, y=y, z=0.0),
            velocity=still,
            reliability=1.0,
            tagnames=[],
        )
        for name, (x, y) in zip(names, points.tolist(), strict=True)
    ]
    return Fields(header=Fields(stamp=stamp, frame_id='laser'), people=people)


def new_feed() -> PeopleFeed:
    feed = PeopleFeed(FeedSettings())
    feed.transforms.add('base_link', 'laser', 0, (0.2, 0, 0), (0, 0, 0, 1), static=True)
    return feed


def deliver(feed: PeopleFeed, t: float, message: Fields) -> None:
    feed.transforms.add('odom', 'base_link', t, (t % 100 / 10, 0, 0), (0, 0, 0, 1))
    feed.add_message('people', PEOPLE, message, t)
    feed.frames(t)


def speed_row(size: int, named: bool) -> list[object]:
    rng, feed = np.random.default_rng(7), new_feed()
    start = rng.uniform(1, 1 + 1.5 * size**0.5, (size, 2))
    velocity, names = rng.normal(0, 0.7, (size, 2)), [str(i) * named for i in range(size)]
    times = 1 + np.arange(31) / 10
    paths = start + velocity * times[:, None, None] + rng.normal(0, NOISE, (31, size, 2))
    messages = iter(
        [(t, people_message(t, names, p)) for t, p in zip(times.tolist(), paths, strict=True)]
    )
    one, peer = paths[:, 0] @ [1, 1j], kalman(0.6)
    taken, steps = cpu_seconds(
        lambda: deliver(feed, *next(messages)), lambda: peer(times, one), repeats=31
    )
    return [size, 'yes' if named else 'no', 1e3 * taken, taken / (size * steps / 30)]


def playback_microseconds() -> float:
    scenes = read_scenes(data_folder() / 'navwareset' / 'frontal_approach.csv')
    [taken] = cpu_seconds(lambda: [list(frames(scene)) for scene in scenes], repeats=5)
    return 1e6 * taken / sum(len(np.unique(scene.t)) for scene in scenes)


def soak_rows(total: int) -> Iterator[list[object]]:
    rng, feed, names = np.random.default_rng(7), new_feed(), map(str, count())
    for step in range(1, total + 1):
        t = step / 10
        deliver(feed, t, people_message(t, [next(names)], rng.uniform(1, 20, (1, 2))))
        if step in (total // 10, total):
            yield [step, f'{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.1f}']


def main() -> None:
    if sys.argv[1:] == ['soak']:
        print_table('Ever-new ids (target: flat)', ['messages', 'peak MB'], soak_rows(1_000_000))
        return
    print_table(
        'Velocity under 3 cm of noise',
        ['', 'heading error (deg)', 'side-step shows after (s)', 'standing speed, p99 (m/s)'],
        velocity_rows(),
    )
    print_table(
        'Message to frame (target: about 1 ms for 50 people)',
        ['people', 'ids', 'ms', 'ratio to one NumPy Kalman step a person'],
        (speed_row(size, named) for size in (2, 50, 2000) for named in (True, False)),
    )
    print_table(
        'Share of sightings that keep their id, at 2.5 Hz without ids',
        ['set', 'ours', 'nearest in the last frame'],
        map(identity_row, ('eth', 'zara01', 'students03')),
    )
    print(f'\nA recorded frame of a robot and a person: {playback_microseconds():.0f} µs')


if __name__ == '__main__':
    main()
