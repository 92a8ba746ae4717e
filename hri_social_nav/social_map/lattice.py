"""The smooth KPCA field on a regular lattice, tile by tile.

Lengths are in kernel units, in which the kernel is exp(-d²). Lattice point (row, column) lies at
(column × step, row × step). Samples are (3, n) rows of x, y and weight.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg import lapack

from hri_social_nav.arrays import Floats

TILE_SIDE = 16.0
_SMALLEST_SIDE = 4.0
_TILE_SAMPLES = 300
# A pair of samples left out changes the result by less than this share of it.
_WEAKEST_COUPLING = 0.002
# Products of four factors stay clear of subnormal numbers, which are slow.
_LOWEST_EXPONENT = {np.float32: -19.0, np.float64: -150.0}


def tiles(
    samples: Floats, rows: range, columns: range, step: float, halo: float, side: int
) -> Iterator[tuple[range, range, Floats]]:
    """Disjoint windows of at most `side` points a side, each with the samples within `halo`.

    Windows without samples are never visited, and crowded ones are split.
    """
    for strip_rows, strip in _spans(samples, 1, rows, step, halo, side):
        for tile_columns, tile in _spans(strip, 0, columns, step, halo, side):
            if tile.shape[1] > _TILE_SAMPLES and side > 1 and side * step > 1.5 * _SMALLEST_SIDE:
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


def reconstructed_share(
    samples: Floats, rows: range, columns: range, step: float, dtype: Any
) -> Floats:
    """`KernelPca.error_drop` at the lattice points of one window, to about 1% of its value.

    That is a sum over pairs of samples of a coefficient times both kernels. Few pairs are coupled,
    and each kernel is a function of x times one of y, so the sum is one small matrix product.
    """
    count, lowest = samples.shape[1], _LOWEST_EXPONENT[dtype]
    places = (samples[:2] - ((columns.start * step,), (rows.start * step,))).astype(dtype)
    scale = np.sqrt(samples[2], dtype=dtype)

    # Scaled to a unit diagonal, the Gram matrix is well conditioned however light a sample is.
    gram = places.T @ (2 * places)
    own = np.log(scale) - gram.diagonal() / 2
    gram += own
    gram += own[:, None]
    np.exp(np.maximum(gram, lowest / 2, out=gram), out=gram)
    gram.ravel()[:: count + 1] = 1
    factorize, invert = _CHOLESKY[dtype]
    inverse = invert(factorize(gram.T, 1, 1, 1)[0], 1, 1)[0].T.ravel()

    # One triangle stands for both, so the diagonal counts half.
    inverse[:: count + 1] *= 0.5
    (pairs,) = (np.abs(inverse) > _WEAKEST_COUPLING).nonzero()
    first, second = np.divmod(pairs, count)

    kernels = places[:, :, None] - np.arange(max(len(rows), len(columns)), dtype=dtype) * step
    np.square(kernels, out=kernels)
    np.exp(np.negative(np.minimum(kernels, -lowest, out=kernels), out=kernels), out=kernels)
    products = kernels.take(first, axis=1)
    products *= kernels.take(second, axis=1)
    along_x, along_y = products
    along_y *= (2 * inverse[pairs] * scale[first] * scale[second])[:, None]
    return along_y[:, : len(rows)].T @ along_x[:, : len(columns)]


_CHOLESKY = {
    np.float32: (lapack.spotrf, lapack.spotri),
    np.float64: (lapack.dpotrf, lapack.dpotri),
}
