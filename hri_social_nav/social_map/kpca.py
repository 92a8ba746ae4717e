"""Kernel PCA with a Gaussian kernel, and its reconstruction error (the paper's Eq. 3 to 5)."""

from __future__ import annotations

import numpy as np
from scipy.linalg import eigh, lapack
from scipy.spatial.distance import cdist

from hri_social_nav.arrays import Floats

_BATCH_ENTRIES = 250_000
# Keeps products of kernel values clear of subnormal numbers, which are slow.
_LOWEST_EXPONENT = -150.0


class KernelPca:
    """The principal subspace of (n, 2) samples in the kernel's feature space.

    Give `max_error` for the paper's estimator: centred features, and the fewest components that
    leave out at most that share of the spectrum. Give `weights` for the smooth one: uncentred
    features, sample i counted w / (1 - w) times, and component l kept by λ / (λ + 1).
    """

    def __init__(
        self,
        samples: Floats,
        gamma: float,
        *,
        weights: Floats | None = None,
        max_error: float = 0.0,
    ) -> None:
        self._samples, self._gamma = samples, gamma
        gram = self._kernel(samples)
        if weights is None:
            self._mean = np.full(len(samples), 1 / len(samples))
            self._components = _leading_components(gram, max_error)
        else:
            self._mean = np.zeros(len(samples))
            self._components = _filtered_components(gram, weights)
        mean_kernel = gram @ self._mean
        self._mean_scores = self._components @ mean_kernel
        self.far_error = float(1 + self._mean @ mean_kernel - self._mean_scores @ self._mean_scores)

    def error_drop(self, points: Floats) -> Floats:
        """`far_error` minus the reconstruction error, without the rounding of that subtraction."""
        drop = np.empty(len(points))
        batch = max(1, _BATCH_ENTRIES // len(self._samples))
        for start in range(0, len(points), batch):
            kernel = self._kernel(points[start : start + batch])
            scores = kernel @ self._components.T
            drop[start : start + batch] = np.einsum('ij,ij->i', scores, scores) + 2 * (
                kernel @ self._mean - scores @ self._mean_scores
            )
        return drop

    def _kernel(self, points: Floats) -> Floats:
        exponent = cdist(points, self._samples, 'sqeuclidean')
        exponent *= -self._gamma
        return np.exp(np.maximum(exponent, _LOWEST_EXPONENT, out=exponent), out=exponent)


def _leading_components(gram: Floats, max_error: float) -> Floats:
    means = gram.mean(axis=0)
    values, vectors = eigh(gram - means - means[:, None] + means.mean())
    kept = (np.cumsum(values) > max_error * values.sum()) & (values > 1e-9)
    return (vectors[:, kept] / np.sqrt(values[kept])).T


def _filtered_components(gram: Floats, weights: Floats) -> Floats:
    # The filtered sum over eigenvectors equals kᵀ(K + diag(1/w - 1))⁻¹k, so a Cholesky factor
    # spans the same subspace at a tenth of the cost.
    noisy = gram.copy()
    np.fill_diagonal(noisy, 1 / weights)
    factor, _ = lapack.dpotrf(noisy.T, lower=True, overwrite_a=True)
    return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
