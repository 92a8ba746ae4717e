"""The paper's map: random samples of Eq. 1 and 2, and one centred KPCA over all of them."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.errors import InputError
from hri_social_nav.limits import MAX_PAPER_SAMPLES
from hri_social_nav.social_map.kpca import KernelPca
from hri_social_nav.social_map.raster import Bounds, Grid, Patch
from hri_social_nav.social_map.settings import PaperSettings

# Unbounded, the exponent reaches 0 walking backwards and gives a runner tens of metres.
_EXPONENTS = (0.5, 3.5)
_REACH = 4.0  # kernel units
_PATCH_ROWS = 64


def personal_space(points: Floats, sigma: float, exponent: float) -> Floats:
    """Eq. 1 and 2, back in metres about the person, for points within 3σ. Ahead is +y."""
    ahead = 3 * sigma * ((points[:, 1] / (3 * sigma) + 1) ** exponent - 1)
    return np.column_stack([points[:, 0], ahead])


def paper_samples(states: Floats, certainty: Floats | None, settings: PaperSettings) -> Floats:
    """(3, n) rows of x, y and a weight of 1. Certainty sets how many a person gets."""
    counts = np.rint(settings.samples * (np.ones(len(states)) if certainty is None else certainty))
    if counts.sum() > MAX_PAPER_SAMPLES:
        raise InputError(
            f"people: {counts.sum():,.0f} samples are past the paper estimator's limit of "
            f'{MAX_PAPER_SAMPLES:,}. Use the default settings, or fewer samples a person.'
        )
    clouds = [np.empty(0, complex)]
    for (x, y, yaw, vx, vy), count in zip(states, counts.astype(int), strict=True):
        points = _gaussian_within_three_sigma(count) * settings.sigma
        if math.isnan(yaw) and not (vx or vy):
            yaw, exponent = 0.0, 1.0
        else:
            yaw = math.atan2(vy, vx) if math.isnan(yaw) else yaw
            speed = vx * math.cos(yaw) + vy * math.sin(yaw)
            exponent = float(np.clip(settings.k + speed, *_EXPONENTS))
        right, ahead = personal_space(points, settings.sigma, exponent).T
        clouds.append(x + 1j * y + (ahead - 1j * right) * np.exp(1j * yaw))
    cloud = np.concatenate(clouds)
    return np.array([cloud.real, cloud.imag, np.ones(len(cloud))])


def _gaussian_within_three_sigma(count: int) -> Floats:
    # The same draw every time: fresh ones make an unchanged scene flicker.
    share, turn = np.random.default_rng(0).random((count, 2)).T
    radius = np.sqrt(-2 * np.log1p(share * math.expm1(-4.5)))
    return radius[:, None] * np.column_stack([np.cos(math.tau * turn), np.sin(math.tau * turn)])


class PaperField:
    """Sociality as 1 - D / D(far), for (3, n) samples with n above 0."""

    def __init__(self, samples: Floats, settings: PaperSettings) -> None:
        self._kpca = KernelPca(samples[:2].T, settings.gamma, max_error=settings.max_error)
        reach = _REACH / math.sqrt(settings.gamma)
        self._low, self._high = samples[:2].min(axis=1) - reach, samples[:2].max(axis=1) + reach
        self.bounds: Bounds = (*self._low.tolist(), *self._high.tolist())

    def at(self, points: Floats) -> Floats:
        """The field at (n, 2) points."""
        values = np.zeros(len(points))
        inside = ((points >= self._low) & (points <= self._high)).all(axis=1)
        values[inside] = self._kpca.error_drop(points[inside]) / self._kpca.far_error
        return values.clip(0, 1)

    def patches(self, grid: Grid) -> Iterator[Patch]:
        """The exact field in the cells of `grid` that lie within the bounds."""
        cells = (np.array([self._low, self._high]) - (grid.x, grid.y)) / grid.resolution
        (left, bottom), (right, top) = np.ceil(cells).clip(0, (grid.columns, grid.rows)).astype(int)
        xs = grid.x + np.arange(left, right) * grid.resolution
        for row in range(bottom, top if len(xs) else bottom, _PATCH_ROWS):
            ys = grid.y + np.arange(row, min(top, row + _PATCH_ROWS)) * grid.resolution
            values = self.at(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
            yield row, int(left), values.reshape(len(ys), -1).astype(np.float32)
