"""Generated scenes of any length, and bags made from scenes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hri_social_nav.files.bags.definitions import standard_types
from hri_social_nav.files.bags.writer import planar_transform, writing_mcap
from hri_social_nav.people.model import ROBOT_ID, Scene
from hri_social_nav.pipeline.message_parts import Make, header, point

PEOPLE = 'people_msgs/msg/People'


def hall(duration: float, people: int = 10, seed: int = 0) -> Scene:
    """At 10 Hz, a robot patrols a hall in which three people talk and the rest walk through."""
    rng = np.random.default_rng(seed)
    t = np.arange(round(duration * 10)) / 10
    leg, along = np.divmod(0.6 * t, 12)
    back = leg % 2
    tracks = [(ROBOT_ID, t, np.where(back, 6 - along, along - 6) + 0j, np.pi * back)]
    for name, angle in zip('ABC', np.radians([90, 210, 330]), strict=True):
        tracks.append((name, t, -1 + 3.6j + 0.7 * np.exp(1j * angle) + 0 * t, angle + np.pi))
    for lane in range(people - 3):
        own = np.random.default_rng([seed, max(lane, 1)])  # The first two walk together.
        first = 0
        while first < len(t):
            speed, side = own.uniform(0.9, 1.4), own.choice([-1, 1])
            y = own.uniform(-3.5, 1.5) + 0.7 * (lane == 0)
            walk = t[first : first + round(10 * own.uniform(14, 20) / speed)]
            x = side * (speed * (walk - walk[0]) - 9)
            tracks.append((str(len(tracks) - 3), walk, x + 1j * y, np.nan))
            first += len(walk)
    stamps = np.concatenate([track[1] for track in tracks])
    who = np.concatenate([np.full(len(track[1]), n) for n, track in enumerate(tracks)])
    at = np.concatenate([track[2] for track in tracks])
    yaw = np.concatenate([np.broadcast_to(track[3], len(track[1])) for track in tracks])
    states = np.column_stack([at.real, at.imag, yaw, np.full((len(at), 2), np.nan)])
    states[who > 0, :2] += rng.normal(0, 0.01, (np.count_nonzero(who), 2))
    order = np.argsort(stamps, kind='stable')
    ids = tuple(track[0] for track in tracks)
    return Scene('', ids, stamps[order], who[order], states[order].round(3))


def scene_messages(scene: Scene, make: Make, start: float) -> Iterator[tuple[str, float, Any]]:
    """Topic, stamp and message: the robot as odom to base_link on /tf, the rest on /people."""
    stamps, firsts = np.unique(scene.t, return_index=True)
    parts = zip(np.split(scene.who, firsts[1:]), np.split(scene.states, firsts[1:]), strict=True)
    for t, (who, states) in zip((stamps + start).tolist(), parts, strict=True):
        head = header(make, t, 'odom')
        rows = dict(zip((scene.ids[n] for n in who), np.nan_to_num(states).tolist(), strict=True))
        if robot := rows.pop(ROBOT_ID, None):
            yield '/tf', t, planar_transform(make, head, 'base_link', robot[:3])
        people = [
            make(
                'people_msgs/msg/Person',
                name=name,
                position=point(make, x, y),
                velocity=point(make, vx, vy),
                reliability=1.0,
            )
            for name, (x, y, _, vx, vy) in rows.items()
        ]
        yield '/people', t, make(PEOPLE, header=head, people=people)


def write_bag(path: Path, scene: Scene, start: float = 1000.0) -> Path:
    """Write `scene_messages` as one .mcap file, each logged at its stamp."""
    with writing_mcap(path, standard_types(PEOPLE)) as bag:
        for topic, t, message in scene_messages(scene, bag.make, start):
            bag.write(topic, t, message)
    return path
