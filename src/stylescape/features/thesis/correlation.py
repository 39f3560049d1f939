"""Haralick's fourteenth measure, by Lanczos's iteration."""

import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.kernels import kernel

STEPS = 16  # between tests of convergence
RESIDUAL = 1e-6  # bounds the error, which is in practice nearer its square
EXHAUSTED = 1e-10  # a new direction this short is rounding error: there are no more

# The vector sought is usually near a ramp; the scatter gives every other a part as well.
_START = np.linspace(-1, 1, 256) + np.sin(np.arange(256) ** 2) / 10


def maximal_correlation(pairs: FloatArray) -> float:
    """Find the second largest |eigenvalue| of p(i,j) / √(pₓ(i) pₓ(j)); 0 for a single level.

    The largest is 1, with the eigenvector √pₓ. Searching at right angles to that finds the
    next in a few dozen products, far sooner than a whole decomposition would.

    Parameters
    ----------
    pairs : (levels, levels), symmetric shares with no empty row
    """
    size = len(pairs)
    if size < 2:
        return 0.0
    root = np.sqrt(pairs.sum(axis=0))
    start = root * _START[np.linspace(0, 255, size).astype(int)]
    start -= (start @ root) * root
    basis = np.empty((size + 1, size))
    basis[:2] = root, start / np.linalg.norm(start)
    diagonal, beside, scaled = np.zeros((3, size))
    done = 1
    while True:
        stop = min(done + STEPS, size)
        done = _extend(pairs, 1 / root, basis, diagonal, beside, scaled, done, stop)
        lower_half = np.diag(diagonal[1:done]) + np.diag(beside[1 : done - 1], -1)
        values, vectors = np.linalg.eigh(lower_half)
        largest = np.abs(values).argmax()
        if done == size or abs(beside[done - 1] * vectors[-1, largest]) < RESIDUAL:
            return min(abs(float(values[largest])), 1.0)


@kernel(fastmath=True)
def _extend(
    pairs: FloatArray,
    scale: FloatArray,
    basis: FloatArray,
    diagonal: FloatArray,
    beside: FloatArray,
    scaled: FloatArray,
    start: int,
    stop: int,
) -> int:
    """Add orthonormal rows to the basis, in which the matrix is tridiagonal; say how far it got."""
    size = len(scale)
    for step in range(start, stop):
        for i in range(size):
            scaled[i] = scale[i] * basis[step, i]
        for i in range(size):
            total = 0.0
            for j in range(size):
                total += pairs[i, j] * scaled[j]
            basis[step + 1, i] = total * scale[i]
        for row in range(step, -1, -1):
            overlap = 0.0
            for i in range(size):
                overlap += basis[row, i] * basis[step + 1, i]
            for i in range(size):
                basis[step + 1, i] -= overlap * basis[row, i]
            if row == step:
                diagonal[step] = overlap
        squared = 0.0
        for i in range(size):
            squared += basis[step + 1, i] * basis[step + 1, i]
        beside[step] = np.sqrt(squared)
        if beside[step] < EXHAUSTED:
            return step + 1
        for i in range(size):
            basis[step + 1, i] /= beside[step]
    return stop
