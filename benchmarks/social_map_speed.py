"""Time and memory of `fit` plus `rasterize`, beside the NumPy Gaussian layer."""

from __future__ import annotations

import math
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.common import cpu_seconds, print_table
from benchmarks.gaussian_layer import gaussian_layer
from hri_social_nav import SocialMap
from hri_social_nav.arrays import Floats

RESOLUTION = 0.05
SCENES = 5
# Name, people, side of their square in metres, top speed, target.
CASES = [
    ('walking', 10, 10, 1.4, 'ratio at most 1'),
    ('walking', 50, 20, 1.4, 'ratio at most 1'),
    ('walking', 200, 40, 1.4, 'ratio at most 1'),
    ('walking', 1000, 40 * math.sqrt(5), 1.4, 'linear'),
    ('standing', 50, 20, 0, ''),
    ('packed, walking', 100, 10, 1.4, 'under 20 ms'),
    ('packed, standing', 100, 10, 0, 'under 20 ms'),
    ('packed, walking', 2000, 45, 1.4, ''),
    ('on one spot', 2000, 0.01, 1.4, ''),
]


def best_seconds(*jobs: Callable[[], object], repeats: int) -> Floats:
    """The least CPU time of each job: at under a millisecond, a busy neighbour moves a median."""
    return np.min([cpu_seconds(*jobs, repeats=1) for _ in range(repeats)], axis=0)


def crowd(seed: int, count: int, side: float, top_speed: float) -> Floats:
    random = np.random.default_rng(seed)
    yaw, speed = random.uniform(-np.pi, np.pi, count), random.uniform(0, top_speed, count)
    positions = random.uniform(0, side, (count, 2))
    return np.column_stack([positions, yaw, speed * np.cos(yaw), speed * np.sin(yaw)])


def ours(people: Floats, shape: tuple[int, int]) -> Floats:
    return SocialMap().fit(people).rasterize((0, 0), RESOLUTION, shape)


def worst_error(people: Floats, shape: tuple[int, int]) -> float:
    """Of the raster, at random cells of its first 20 m."""
    cells = np.random.default_rng(0).integers(0, min(*shape, 400), (20_000, 2))
    exact = SocialMap().fit(people).sociality((cells + 0.5) * RESOLUTION)
    return float(np.abs(ours(people, shape)[cells[:, 1], cells[:, 0]] - exact).max())


def peak_megabytes(people: Floats, shape: tuple[int, int]) -> float:
    tracemalloc.start()
    ours(people, shape)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(name: str, count: int, side: float, top_speed: float, target: str) -> list[object]:
    shape = (round(max(side, 10) / RESOLUTION),) * 2
    scenes = [crowd(seed, count, side, top_speed) for seed in range(SCENES)]
    times = [
        best_seconds(
            partial(ours, people, shape),
            partial(gaussian_layer, people, (0, 0), RESOLUTION, shape),
            repeats=max(3, 3000 // count),
        )
        for people in scenes
    ]
    our_ms, baseline_ms = 1e3 * np.mean(times, axis=0)
    return [
        f'{count} {name}, {side:.0f} m',
        our_ms,
        baseline_ms,
        our_ms / baseline_ms,
        target,
        1e3 * our_ms / count,
        peak_megabytes(scenes[0], shape),
        worst_error(scenes[0], shape),
    ]


def main() -> None:
    print_table(
        'Social map: fit and rasterize at 5 cm',
        ['people', 'ms', 'Gaussian ms', 'ratio', 'target', 'µs a person', 'MB', 'error (≤ 0.02)'],
        (measure(*case) for case in CASES),
    )
    people, sides = crowd(0, 50, 20, 1.4) + np.array([3, 3, 0, 0, 0]), (520, 2000, 10_000)

    def patches(side: int) -> None:
        list(SocialMap().fit(people).patches((0, 0), RESOLUTION, (side, side)))

    seconds = best_seconds(*(partial(patches, side) for side in sides), repeats=50)
    print_table(
        'The same 50 people as patches of ever emptier maps (target: no growth)',
        ['cells a side', 'ms'],
        ((side, 1e3 * taken) for side, taken in zip(sides, seconds, strict=True)),
    )


if __name__ == '__main__':
    main()
