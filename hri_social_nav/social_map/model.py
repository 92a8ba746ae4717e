"""The social map's public face."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.social_map import checks
from hri_social_nav.social_map.field import SmoothField
from hri_social_nav.social_map.paper import PaperField, paper_samples
from hri_social_nav.social_map.raster import Bounds, Patch
from hri_social_nav.social_map.samples import training_set
from hri_social_nav.social_map.settings import PaperSettings, Settings

_DEFAULT_SETTINGS = Settings()
_NO_SAMPLES = np.empty((3, 0))


class SocialMap:
    """How much a robot would intrude at each place, from 0 to 1. Empty until fitted.

    Attributes:
        settings: `Settings` for driving, or `PaperSettings` for the paper's exact estimator.
        samples: The training set, as (3, n) rows of x, y and weight.
        field: What was learned from it; None while there is nobody.
    """

    def __init__(self, settings: Settings | PaperSettings = _DEFAULT_SETTINGS) -> None:
        self.settings = settings
        self.samples: Floats = _NO_SAMPLES
        self.field: SmoothField | PaperField | None = None

    def fit(
        self, people: ArrayLike, certainty: ArrayLike | None = None, bonds: ArrayLike | None = None
    ) -> SocialMap:
        """Replace the map by that of one instant, and return it.

        Args:
            people: (n, 5) rows of x, y, yaw, vx, vy. A NaN yaw means facing unknown.
            certainty: (n,) from 0 to 1, which scales each person's field. By default 1.
            bonds: (m, 3) rows of i, j, strength: rows i and j of `people` share space, by 0 to 1.
                By default, those who stand facing each other do.
        """
        states = checks.checked_people(people)
        sure = None if certainty is None else checks.checked_certainty(certainty, len(states))
        pairs = None if bonds is None else checks.checked_bonds(bonds, len(states))
        if isinstance(self.settings, Settings):
            self.samples = training_set(states, sure, pairs, self.settings)
            self.field = (
                SmoothField(self.samples, self.settings.gamma) if self.samples.size else None
            )
        elif pairs is None:
            self.samples = paper_samples(states, sure, self.settings)
            self.field = PaperField(self.samples, self.settings) if self.samples.size else None
        else:
            raise InputError("bonds: the paper's map has no shared space. Leave them out.")
        return self

    @property
    def bounds(self) -> Bounds | None:
        """(xmin, ymin, xmax, ymax) outside which the field is 0, or None if it is 0 everywhere."""
        return self.field.bounds if self.field else None

    def sociality(self, points: ArrayLike) -> Floats:
        """The field at points with x, y along the last axis, in the shape of the other axes."""
        places = checks.checked_points(points)
        if not self.field:
            return np.zeros(places.shape[:-1])
        return self.field.at(places.reshape(-1, 2)).reshape(places.shape[:-1])

    def rasterize(self, origin: Sequence[float], resolution: float, shape: Sequence[int]) -> Floats:
        """The field at cell centres as float32, within 0.02 of `sociality`.

        Args:
            origin: The outer corner (x, y) of cell (0, 0).
            resolution: Metres a cell.
            shape: (rows, columns). Rows run along y.
        """
        patches = self.patches(origin, resolution, shape)
        raster = np.zeros(shape, np.float32)
        for row, column, block in patches:
            raster[row : row + block.shape[0], column : column + block.shape[1]] = block
        return raster

    def patches(
        self, origin: Sequence[float], resolution: float, shape: Sequence[int]
    ) -> Iterator[Patch]:
        """(row, column, block) pieces of that raster, disjoint, covering its non-zero cells."""
        grid = checks.checked_grid(origin, resolution, shape)
        return self.field.patches(grid) if self.field else iter(())
