"""The smooth KPCA field on a regular lattice, tile by tile.

Lengths are in kernel units, in which the kernel is exp(-d²). Lattice point (row, column) lies at
(column × step, row × step). Samples are (3, n) rows of x, y and weight.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.linalg import blas, lapack

from hri_social_nav.arrays import Floats, Integers

TILE_SIDE = 20.5
# Splitting a tile repeats work in the halos, so the smaller it is, the more samples it keeps.
_TILE_LOAD = 300 * TILE_SIDE**2
_PAIR_BATCH = 2048
# Weaker pairs of samples are left out; fewer where samples overlap and their errors add up.
_WEAKEST_COUPLING = 0.04
# Products of four factors and this gain stay clear of subnormal numbers, which are slow.
_LOG_GAIN = 60.0
_LOWEST_EXPONENT = {np.float32: -24.0, np.float64: -150.0}
_CHOLESKY = {
    np.float32: (lapack.spotrf, blas.strsm, lapack.slauum),
    np.float64: (lapack.dpotrf, blas.dtrsm, lapack.dlauum),
}


def tiles(
    samples: Floats, rows: range, columns: range, step: float, halo: float, side: int
) -> Iterator[tuple[range, range, Floats]]:
    """Disjoint windows of at most `side` points a side, each with the samples within `halo`.

    Windows without samples are never visited, and crowded ones are split.
    """
    for strip_rows, strip in _spans(samples, 1, rows, step, halo, side):
        for tile_columns, tile in _spans(strip, 0, columns, step, halo, side):
            if side > 1 and tile.shape[1] * (side * step) ** 2 > _TILE_LOAD:
                yield from tiles(tile, strip_rows, tile_columns, step, halo, (side + 1) // 2)
            else:
                yield strip_rows, tile_columns, tile


def _spans(
    samples: Floats, axis: int, indices: range, step: float, halo: float, side: int
) -> Iterator[tuple[range, Floats]]:
    samples = samples.take(samples[axis].argsort(), axis=1)
    places = samples[axis].tolist()
    start = indices.start
    end = min(indices.stop, math.floor((places[-1] + halo) / step) + 1)
    while start < end and (low := bisect_left(places, start * step - halo)) < len(places):
        needed = math.ceil((places[low] - halo) / step)
        if needed > start:
            start = needed
            continue
        length = math.ceil((end - start) / math.ceil((end - start) / side))
        high = max(low + 1, bisect_right(places, (start + length - 1) * step + halo))
        stop = max(start + 1, min(start + length, math.floor((places[high - 1] + halo) / step) + 1))
        yield range(start, stop), samples[:, low:high]
        start = stop


def log_share(samples: Floats, rows: range, columns: range, step: float, dtype: Any) -> Floats:
    """The logarithm of `KernelPca.error_drop` at the lattice points of one window.

    That is a sum over pairs of samples of a coefficient times both kernels. Few pairs are coupled,
    and each kernel is a function of x times one of y, so the sum is a small matrix product.
    """
    places = samples.astype(dtype)
    places[0] = samples[0] - columns.start * step
    places[1] = samples[1] - rows.start * step
    first, second, coefficients = _coupled_pairs(places[:2], np.sqrt(places[2]), dtype)

    # -(place - tick)², expanded into a matrix product, which is faster than broadcasting.
    powers = np.ones((3, places[:2].size), dtype)
    powers[1] = places[:2].ravel()
    np.square(powers[1], out=powers[2])
    kernels = powers.T @ _tick_terms(max(len(rows), len(columns)), step, dtype)
    np.exp(np.maximum(kernels, _LOWEST_EXPONENT[dtype], out=kernels), out=kernels)
    kernels = kernels.reshape(2, samples.shape[1], -1)

    share = np.zeros((len(rows), len(columns)), dtype)
    for start in range(0, len(first), _PAIR_BATCH):
        batch = slice(start, start + _PAIR_BATCH)
        products = kernels.take(first[batch], axis=1)
        products *= kernels.take(second[batch], axis=1)
        along_x, along_y = products
        along_y *= coefficients[batch, None]
        share += along_y[:, : len(rows)].T @ along_x[:, : len(columns)]
    # Rounding can turn a vanishing sum negative.
    np.log(np.abs(share, out=share), out=share)
    share -= _LOG_GAIN
    return share


@lru_cache
def _tick_terms(count: int, step: float, dtype: Any) -> Floats:
    ticks = np.arange(count) * step
    return np.array([-(ticks**2), 2 * ticks, -np.ones(count)], dtype)


def _coupled_pairs(places: Floats, scale: Floats, dtype: Any) -> tuple[Integers, Integers, Floats]:
    """The entries of (K + diag(1/w - 1))⁻¹ that matter, times the gain. `scale` is √w."""
    count = len(scale)
    # Scaled to a unit diagonal, the matrix is well conditioned however light a sample is.
    gram = places.T @ (2 * places)
    own = np.log(scale) - gram.diagonal() / 2
    gram += own
    gram += own[:, None]
    np.exp(np.maximum(gram, _LOWEST_EXPONENT[dtype] / 2, out=gram), out=gram)
    gram.ravel()[:: count + 1] = 1
    overlap = max((gram @ np.ones(count, dtype)).tolist())

    # The steps of `potri`, which is half again as slow at these sizes.
    factorize, solve, square = _CHOLESKY[dtype]
    factor, _ = factorize(gram.T, lower=True, overwrite_a=True)
    inverse = solve(1, factor, np.eye(count, dtype=dtype).T, lower=True, overwrite_b=True)
    triangle = square(inverse, lower=True, overwrite_c=True)[0].T.ravel()
    # One triangle stands for both, so the diagonal counts half.
    triangle[:: count + 1] *= 0.5
    (pairs,) = (np.abs(triangle) > _WEAKEST_COUPLING / overlap**2).nonzero()
    first, second = np.divmod(pairs, count)
    return first, second, 2 * math.exp(_LOG_GAIN) * triangle[pairs] * scale[first] * scale[second]
