"""Scripted people for group tests. An actor maps time to (position, yaw), or to None."""

import numpy as np

from hri_social_nav.people.model import Scene


def stands(position, yaw):
    return lambda t: (position, yaw)


def walks(start, velocity, stop=np.inf):
    return lambda t: (start + velocity * min(t, stop), np.angle(velocity))


def during(start, end, actor):
    return lambda t: actor(t) if start <= t < end else None


def talkers(distance):
    return {'a': stands(-distance / 2, 0.0), 'b': stands(distance / 2, np.pi)}


def record(actors, seconds, rate=10.0, noise=0.0, yaw=True, velocity=False):
    """Noise is in metres; yaw and velocity get five times as much, in their own units."""
    rng = np.random.default_rng(1)
    rows = []
    for t in np.arange(0, seconds, 1 / rate):
        for who, actor in enumerate(actors.values()):
            if now := actor(t):
                v = ((actor(t + 1e-6) or now)[0] - now[0]) / 1e-6
                rows.append([t, who, now[0].real, now[0].imag, now[1], v.real, v.imag])
    table = np.array(rows)
    states = table[:, 2:] + noise * rng.normal(size=(len(rows), 5)) * (1, 1, 5, 5, 5)
    states[:, [False, False, not yaw, not velocity, not velocity]] = np.nan
    return Scene('', tuple(actors), table[:, 0], table[:, 1].astype(int), states)
