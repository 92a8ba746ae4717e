"""How well sociality predicts SocNav1's ratings. With --calibrate, fit the default shape anew.

The shape and the isotonic link are fitted on odd-numbered scenes. Even-numbered ones are unseen.
"""

from __future__ import annotations

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.isotonic import IsotonicRegression

from benchmarks.common import data_folder, print_table
from hri_social_nav import SocialMap
from hri_social_nav.arrays import Floats
from hri_social_nav.social_map import Settings

TARGET = 0.021
# Heavier or farther front samples would put a bump in the slope ahead of a runner.
CALIBRATED = {
    'facing_length': (0.8, 1.25),
    'middle_weight': (0.18, 0.26),
    'front_weight': (0.03, 0.07),
    'shared_weight': (0.05, 0.6),
    'talking_distance': (2.0, 4.0),
    'talking_angle': (0.5, 1.0),
}
Scenes = dict[int, Floats]


def load() -> tuple[Scenes, pd.DataFrame]:
    folder = data_folder() / 'socnav1'
    people, ratings = pd.read_csv(folder / 'people.csv'), pd.read_csv(folder / 'ratings.csv')
    states = people.assign(vx=0.0, vy=0.0)[['x', 'y', 'yaw', 'vx', 'vy']].to_numpy()
    rows = people.groupby('scene').indices
    return {scene: states[rows.get(scene, [])] for scene in ratings.scene.unique()}, ratings


def sociality(scenes: Scenes, settings: Settings, **options: Floats) -> dict[int, float]:
    return {
        scene: float(SocialMap(settings).fit(people, **options).sociality([0, 0]))
        for scene, people in scenes.items()
    }


def error(feature: dict[int, float], train: pd.DataFrame, test: pd.DataFrame) -> float:
    """The mean squared error over single ratings, through a link fitted on `train`."""
    link = IsotonicRegression(increasing=False, out_of_bounds='clip')
    link.fit(train.scene.map(feature), train.score)
    return float(np.mean((link.predict(test.scene.map(feature)) - test.score) ** 2))


def calibrate(scenes: Scenes, train: pd.DataFrame) -> Settings:
    seen = {scene: scenes[scene] for scene in train.scene}
    low, high = np.array(list(CALIBRATED.values())).T

    def settings(shares: Floats) -> Settings:
        values = (low + shares * (high - low)).round(3).tolist()
        return replace(Settings(), **dict(zip(CALIBRATED, values, strict=True)))

    simplex = 0.4 + 0.35 * np.eye(len(low) + 1, len(low), -1)
    best = minimize(
        lambda shares: error(sociality(seen, settings(shares)), train, train),
        simplex[0],
        method='Nelder-Mead',
        bounds=[(0, 1)] * len(low),
        options={'initial_simplex': simplex, 'maxfev': 100},
    )
    return settings(best.x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--calibrate', action='store_true', help='takes about a minute')
    recalibrate = parser.parse_args().calibrate
    scenes, ratings = load()
    odd, even = ratings[ratings.scene % 2 == 1], ratings[ratings.scene % 2 == 0]
    settings = calibrate(scenes, odd) if recalibrate else Settings()
    print(settings)

    nearness = {
        scene: -np.hypot(*people[:, :2].T).min(initial=10) for scene, people in scenes.items()
    }
    features = {
        'social map': sociality(scenes, settings),
        'social map without shared space': sociality(scenes, settings, bonds=np.empty((0, 3))),
        'distance, or a Gaussian layer': nearness,
    }
    dev = ratings[ratings.split == 'dev']
    rest = ratings[~ratings.scene.isin(dev.scene)]
    print_table(
        f'Mean squared error on SocNav1 (target: {TARGET} or less)',
        ['predictor', f'unseen scenes ({len(even)} ratings)', f"the set's dev split ({len(dev)})"],
        (
            [name, error(feature, odd, even), error(feature, rest, dev)]
            for name, feature in features.items()
        ),
    )


if __name__ == '__main__':
    main()
