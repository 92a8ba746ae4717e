"""Generated encounters, and recorded ones as other trackers would have seen them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.signal import lfilter

from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import ROBOT_ID, Scene

Track = tuple[Floats, Floats]  # stamps, and positions as x + iy


def scene_of(tracks: dict[str, Track], name: str = '') -> Scene:
    t = np.concatenate([stamps for stamps, _ in tracks.values()])
    points = np.concatenate([points for _, points in tracks.values()]).astype(complex)
    who = np.repeat(np.arange(len(tracks)), [len(stamps) for stamps, _ in tracks.values()])
    states = np.column_stack([points.real, points.imag, np.full((len(t), 3), np.nan)])
    order = np.argsort(t, kind='stable')
    return Scene(name, tuple(tracks), t[order], who[order], states[order])


def tracks_of(scene: Scene) -> dict[str, Track]:
    points = scene.states[:, 0] + 1j * scene.states[:, 1]
    return {
        name: (scene.t[scene.who == who], points[scene.who == who])
        for who, name in enumerate(scene.ids)
    }


def offsets(scene: Scene) -> dict[str, Track]:
    """Each person's track relative to the robot."""
    tracks = tracks_of(scene)
    robot = tracks.pop(ROBOT_ID)
    return {name: (t, points - np.interp(t, *robot)) for name, (t, points) in tracks.items()}


def collision_courses(
    random: np.random.Generator,
    first_sights: Floats,
    angles: Floats,
    robot_speed: float,
    off_centre: float = 0.0,
    turning: bool = False,
) -> Scene:
    """People who each walk straight into the robot, from these distances and angles (degrees).

    If `turning`, they get onto that course by a turn of 15 to 90 degrees, 2 to 4 m from the robot.
    """
    heading = np.exp(2j * np.pi * random.random())
    tracks = {}
    for number, (distance, angle) in enumerate(zip(first_sights, angles, strict=True)):
        velocity = -random.uniform(0.7, 1.7) * np.exp(1j * np.radians(angle))
        relative = velocity - robot_speed
        contact = distance / abs(relative)
        aside = 1j * relative / abs(relative) * off_centre * random.choice([-1, 1])
        t = np.arange(int(10 * contact) + 5) / 10
        if turning:
            turn = np.exp(1j * np.radians(random.uniform(15, 90)) * random.choice([-1, 1]))
            before = np.minimum(t - contact + random.uniform(2, 4) / abs(relative), 0)
            aside = aside + velocity * (turn - 1) * before
        tracks[str(number)] = t, heading * (aside + robot_speed * t + relative * (t - contact))
    t = max((t for t, _ in tracks.values()), key=len)
    return scene_of(tracks | {ROBOT_ID: (t, heading * robot_speed * t)})


def made_to_collide(scene: Scene) -> Scene:
    """The same real walks, each shifted so that its closest approach is a direct hit."""
    tracks = tracks_of(scene)
    for name, (t, offset) in offsets(scene).items():
        tracks[name] = t, tracks[name][1] - min(offset, key=abs)
    return scene_of(tracks, scene.name)


def mirrored(scene: Scene) -> Scene:
    return replace(scene, states=scene.states * [1, -1, -1, 1, -1])


def retracked(
    scene: Scene,
    random: np.random.Generator,
    rate: float = 10.0,
    noise: float = 0.0,
    robot_noise: float = 0.0,
    dropouts: bool = False,
    drift: float = 0.0,
) -> Scene:
    """Resampled, with noise, of which each sample keeps the share `drift` of the one before.

    Dropouts hide each person for 0.4 s in every 2 s.
    """
    tracks = {}
    delay = 0.0 if rate == 10 else random.random() / rate
    for name, (stamps, points) in tracks_of(scene).items():
        t = np.arange(np.ceil(stamps[0] * rate), (stamps[-1] - delay) * rate + 1e-6) / rate + delay
        if dropouts and name != ROBOT_ID:
            t = t[(t + random.uniform(0, 2)) % 2 >= 0.4]
        scale = robot_noise if name == ROBOT_ID else noise
        white = random.normal(0, scale * np.sqrt(1 - drift**2), (len(t), 2)) @ [1, 1j]
        tracks[name] = t, np.interp(t, stamps, points) + lfilter([1], [1, -drift], white)
    return scene_of(tracks, scene.name)
