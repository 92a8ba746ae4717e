"""Seeded scenes for the social map."""

import numpy as np

from hri_social_nav.people.model import Frame


def crowd(seed, count, side, top_speed=1.4):
    """People on a square: some standing, some with unknown facing, the rest walking forwards."""
    random = np.random.default_rng(seed)
    yaw = random.uniform(-np.pi, np.pi, count)
    speed = random.uniform(0, top_speed, count) * (random.random(count) < 0.6)
    velocity = speed * [np.cos(yaw), np.sin(yaw)]
    yaw[random.random(count) < 0.2] = np.nan
    return np.column_stack([random.uniform(0, side, (count, 2)), yaw, *velocity])


def cell_centres(origin, resolution, shape):
    """(rows, columns, 2) positions."""
    xs, ys = (
        start + (np.arange(n) + 0.5) * resolution
        for start, n in zip(origin, shape[::-1], strict=True)
    )
    return np.stack(np.meshgrid(xs, ys), axis=-1)


def frame_of(people):
    """A frame in which each id is the row number."""
    count = len(people)
    ids = tuple(map(str, range(count)))
    return Frame(
        0.0, ids, np.reshape(people, (count, 5)).astype(float), np.ones(count), np.zeros(count)
    )
