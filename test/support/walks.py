"""Generated walks past obstacles, at 10 Hz, as (steps, 2) positions."""

import numpy as np


def walks_past(count, sides=(-1, 1), *, shares=None, second=None, pace=0.03, noise=0.02, seed=0):
    """Walks 10 m up the y axis that swerve to one of `sides` at y = 5.

    With `second`, they swerve at y = 3 and then, independently, to one of those sides at y = 7.
    `pace` is how much their speeds differ from 1.3 m/s, as a share.
    """
    random = np.random.default_rng(seed)
    walks = []
    for _ in range(count):
        y = np.arange(0, 10, 0.13 * random.uniform(1 - pace, 1 + pace))
        swerves = [(5, 2, sides)] if second is None else [(3, 1.2, sides), (7, 1.2, second)]
        x = random.normal(0, 0.05)
        for place, width, options in swerves:
            offset = random.choice(options, p=shares) + random.normal(0, 0.12)
            x = x + offset * np.exp(-(((y - place) / width) ** 2))
        walks.append(np.column_stack([x, y]) + random.normal(0, noise, (len(y), 2)))
    return walks
