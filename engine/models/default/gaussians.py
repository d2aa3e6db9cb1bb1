"""Very many small Gaussians at once.

The batch is the last axis, so each step of a factorisation is one long vector operation. That is
several times faster than calling LAPACK on a stack of 6 x 6 matrices.
"""

import numpy as np

from engine.core.arrays import Floats


def pack(matrices: Floats) -> Floats:
    """The upper triangles of symmetric matrices: (d, d, n) -> (d (d + 1) / 2, n)."""
    return matrices[np.triu_indices(len(matrices))]


def unpack(triangles: Floats, size: int) -> Floats:
    """The inverse of `pack`, for matrices of `size` x `size`."""
    index = np.zeros((size, size), dtype=np.intp)
    upper = np.triu_indices(size)
    index[upper] = index.T[upper] = np.arange(len(upper[0]))
    return triangles[index]


def invert(matrices: Floats) -> Floats:
    """Invert positive definite matrices, (d, d, n), in place, by Gauss-Jordan elimination."""
    for k in range(len(matrices)):
        pivot = 1 / matrices[k, k]
        matrices[k, k] = 1
        matrices[k] *= pivot
        for row in range(len(matrices)):
            if row != k:
                multiple = matrices[row, k].copy()
                matrices[row, k] = 0
                matrices[row] -= multiple * matrices[k]
    return matrices


def apply(matrices: Floats, vectors: Floats) -> Floats:
    """(d, d, n) times (d, n), matrix by vector."""
    return np.asarray(np.einsum("abn,bn->an", matrices, vectors))


def second_moments(means: Floats, covariances: Floats) -> Floats:
    """E[x x'] = covariance + mean mean', (d, d, n)."""
    return covariances + means[:, None] * means[None, :]
