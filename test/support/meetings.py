"""Scenes of one person and a robot that drives along the x axis."""

import numpy as np

from benchmarks.encounter_scenes import retracked, scene_of
from hri_social_nav.files.csv_output import write_scenes


def meeting(aside=0.0, *, start=7.0, speed=1.2, robot=0.5, turn_at=3.5, seconds=9.0, name=''):
    """Head-on. From `turn_at` metres apart the person moves `aside` to their own right."""
    t = np.arange(int(seconds * 10)) / 10
    gap = start - (speed + robot) * t
    y = aside * np.clip((turn_at - gap) / 1.5, 0, 1)
    return scene_of({'ann': (t, start - speed * t + 1j * y), 'robot': (t, robot * t)}, name)


def passes(count, low=0.6, high=0.9, *, sides=(1,), seed=0):
    random = np.random.default_rng(seed)
    return [
        retracked(
            meeting(
                random.uniform(low, high) * sides[number % len(sides)],
                start=5.5,
                speed=random.uniform(0.9, 1.4),
                seconds=5,
                name=str(number),
            ),
            random,
            noise=0.01,
        )
        for number in range(count)
    ]


def save(scenes, path):
    with path.open('w') as stream:
        write_scenes(scenes, stream)
    return path
