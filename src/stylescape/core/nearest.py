"""The nearest rows of one matrix to each row of another."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray

BLOCK_CELLS = 1 << 20


def nearest(queries: FloatArray, rows: FloatArray, n: int) -> tuple[IntArray, FloatArray]:
    """Find each query's ``n`` nearest rows in Euclidean distance, in bounded memory.

    Returns
    -------
    indices, distances : (queries, min(n, rows)), nearest first
    """
    n = min(n, len(rows))
    half_norms = np.vecdot(rows, rows) / 2
    indices = np.empty((len(queries), n), np.intp)
    distances = np.empty((len(queries), n), rows.dtype)
    step = max(1, BLOCK_CELLS // max(len(rows), n * rows.shape[1]))
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        best = np.argpartition(half_norms - block @ rows.T, n - 1, axis=1)[:, :n]
        exact = np.linalg.norm(rows[best] - block[:, None], axis=2)
        order = np.lexsort((best, exact), axis=1)
        indices[start : start + step] = np.take_along_axis(best, order, 1)
        distances[start : start + step] = np.take_along_axis(exact, order, 1)
    return indices, distances
