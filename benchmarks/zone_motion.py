"""The ROC of telling moving interactions from stationary ones (the paper's Fig. 9).

The paper's 55 sequences are not available, so the data differ: standing conversations are the
negatives, and walkers and dancers the positives, whatever each one does at that instant.
An interaction is a personal zone with two or more members.
"""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from benchmarks.common import data_folder, print_table
from hri_social_nav import SocialMap
from hri_social_nav.arrays import Floats
from hri_social_nav.files import read_scenes
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames
from hri_social_nav.social_map.zones import MOVING_SPEED, find_zones

# The conversations are recorded this far apart, in seconds.
PERIOD = 3.0
STATIONARY = 'standing-groups/*_tracks.csv'
MOVING = {'eth-ucy': 'eth-ucy/*_tracks.csv', 'cmu-dance': 'cmu-dance/tracks.csv'}


def sparse(scene: Scene) -> Scene:
    """The scene as the conversations were recorded: few frames and no velocity."""
    stamps = np.unique(scene.t)
    _, firsts = np.unique((stamps - stamps[0]) // PERIOD, return_index=True)
    kept = np.isin(scene.t, stamps[firsts])
    states = scene.states[kept] * (1, 1, 1, np.nan, np.nan)
    return replace(scene, t=scene.t[kept], who=scene.who[kept], states=states)


def interaction_speeds(scenes: list[Scene]) -> Floats:
    """At most one frame a period, and only zones whose members have all been seen before."""
    speeds: list[float] = []
    for scene in scenes:
        known: set[str] = set()
        last = -math.inf
        for frame in frames(scene):
            if known and frame.t - last > 0.9 * PERIOD:
                last = frame.t
                speeds += [
                    zone.speed
                    for zone in find_zones(SocialMap().fit(frame.states, frame.certainty), frame)
                    if zone.level == 'personal'
                    and len(zone.members) > 1
                    and known.issuperset(zone.members)
                ]
            known.update(frame.ids)
    return np.array(speeds)


def read(folder: Path, pattern: str) -> list[Scene]:
    return [scene for path in sorted(folder.glob(pattern)) for scene in read_scenes(path)]


def roc_row(name: str, moving: Floats, stationary: Floats) -> list[object]:
    truth = np.repeat([1, 0], [len(moving), len(stationary)])
    speeds = np.concatenate([moving, stationary])
    false_rate, true_rate, _ = roc_curve(truth, speeds, drop_intermediate=False)
    return [
        name,
        f'{len(moving)} / {len(stationary)}',
        roc_auc_score(truth, speeds),
        *(true_rate[false_rate <= allowed].max() for allowed in (0, 0.05)),
        f'{np.mean(moving > MOVING_SPEED):.2f} / {np.mean(stationary > MOVING_SPEED):.2f}',
    ]


def main() -> None:
    folder = data_folder()
    stationary = interaction_speeds(read(folder, STATIONARY))
    rows = []
    for name, pattern in MOVING.items():
        scenes = read(folder, pattern)
        rows.append(roc_row(name, interaction_speeds(scenes), stationary))
        slowed = interaction_speeds([sparse(scene) for scene in scenes])
        rows.append(roc_row(f'{name}, frames {PERIOD:.0f} s apart', slowed, stationary))
    print_table(
        'Moving against standing-groups (the paper, on other data: TPR 0.82 at FPR 0)',
        ['moving', 'zones', 'AUC', 'TPR at FPR 0', 'at 0.05', f'TPR / FPR at {MOVING_SPEED} m/s'],
        rows,
    )


if __name__ == '__main__':
    main()
