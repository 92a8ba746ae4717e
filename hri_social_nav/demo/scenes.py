"""What the demo plays: a generated scene, or an excerpt of real tracks."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import ROBOT_ID, Frame, Robot, Scene
from hri_social_nav.people.playback import frames

EXCERPT = 30.0
_CLEARANCE = 0.5


def generated() -> list[Frame]:
    """A conversation, a walking pair, one who steps aside for the robot and one who does not."""
    t = np.arange(0, 131) / 10
    aside = 0.9 * (1 + np.tanh((t - 2.6) / 0.5)) / 2
    paths = {
        ROBOT_ID: 0.4 * t + 0j,
        'talker 1': 0 * t + (2.0 + 3.2j),
        'talker 2': 0 * t + (4.0 + 3.2j),
        'pair 1': -0.5 + 0.9 * t - 2.9j,
        'pair 2': -0.5 + 0.9 * t - 3.6j,
        'steps aside': 7.5 - 1.1 * t + 1j * aside,
        'walks straight on': 16.5 - 1.1 * t + 0j,
    }
    facing = {'talker 2': math.pi}
    rows = []
    for who, (name, path) in enumerate(paths.items()):
        velocity = np.gradient(path, t)
        yaw = np.where(abs(velocity) > 0.1, np.angle(velocity), facing.get(name, 0.0))
        columns = [t, 0 * t + who, path.real, path.imag, yaw, velocity.real, velocity.imag]
        rows.append(np.column_stack(columns)[(path.real > -1.5) & (path.real < 11)])
    table = np.vstack(rows)
    table = table[np.argsort(table[:, 0], kind='stable')]
    return list(frames(Scene('', tuple(paths), table[:, 0], table[:, 1].astype(int), table[:, 2:])))


def excerpt(scene: Scene) -> list[Frame]:
    """The busiest 30 s, with a parked robot if none was recorded."""
    ends = np.searchsorted(scene.t, scene.t + EXCERPT, side='right')
    start = int(np.argmax(ends - np.arange(len(ends))))
    scene = scene.between(scene.t[start], scene.t[start] + EXCERPT)
    if ROBOT_ID in {scene.ids[who] for who in set(scene.who.tolist())}:
        return list(frames(scene))
    robot = Robot(*_parking_place(scene.states[:, :2]), 0.0, 0.0, 0.0)
    return [replace(frame, robot=robot) for frame in frames(scene)]


def _parking_place(positions: Floats) -> tuple[float, float]:
    """Where most people come by, yet nobody walks through."""
    low, high = positions.min(axis=0) - 1, positions.max(axis=0) + 1
    places = np.mgrid[low[0] : high[0] : 60j, low[1] : high[1] : 60j].reshape(2, -1).T
    tree = cKDTree(positions)
    traffic = tree.query_ball_point(places, 2.0, return_length=True)
    x, y = places[np.argmax(traffic * (tree.query(places)[0] > _CLEARANCE))].tolist()
    return x, y
