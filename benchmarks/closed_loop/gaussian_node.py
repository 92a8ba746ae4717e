"""social_costmap with the usual Gaussian model in place of the social map.

The first argument is its variance in m². The tracker and the grids are the same. Run it with
anticipate:=false.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks import gaussian_layer as model
from hri_social_nav.arrays import Floats
from hri_social_nav.pipeline import mapping
from hri_social_nav.ros import social_costmap


class GaussianMap:
    """The part of SocialMap that the grids use."""

    def fit(self, people: Floats, *_: object) -> GaussianMap:
        """The model knows neither certainty nor groups."""
        self._people = people
        self.bounds = (-1e3, -1e3, 1e3, 1e3) if len(people) else None
        return self

    def patches(self, origin: Sequence[float], resolution: float, shape: Any) -> Iterator[Any]:
        """One block, scaled to a peak of 1."""
        yield 0, 0, model.gaussian_layer(self._people, origin, resolution, shape) / model.PEAK


if __name__ == '__main__':
    model.VARIANCE = float(sys.argv[1])
    mapping.SocialMap = GaussianMap
    social_costmap.main()
