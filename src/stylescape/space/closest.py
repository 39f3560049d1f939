"""The nearest rows to a few queries that lie together, in single precision throughout."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray

POOLED = 16  # rows


def closest(queries: FloatArray, rows: FloatArray, n: int) -> tuple[IntArray, FloatArray]:
    """Do as `core.nearest` does, several times sooner, but settle no close call.

    Of two rows whose distances differ by under a ten-thousandth, either may be the last one found.
    """
    centre, each = queries.mean(axis=0), np.arange(len(queries))[:, None]
    left, right = _with_squares(rows, centre), _with_squares(queries, centre)
    right[:, :-2] *= -2
    right[:, -2:] = right[:, :-3:-1]
    # A query's n nearest rows lie in its n nearest pools, whose nearest are quickly found.
    pools = max(-(-len(rows) // POOLED), n)
    squares = np.empty((POOLED * pools, len(queries)), np.float32)
    np.matmul(left, right.T, out=squares[: len(rows)])
    squares[len(rows) :] = np.inf
    best = _least(squares.reshape(POOLED, pools, -1).min(axis=0).T, n)
    best = (best[:, None] + pools * np.arange(POOLED)[:, None]).reshape(len(queries), -1)
    best = best[each, _least(squares.take(best * len(queries) + each), n)]
    steps = rows[best]
    steps -= queries[:, None]
    distances = np.sqrt(np.vecdot(steps, steps))
    order = np.lexsort((best, distances), axis=1)
    return best[each, order], distances[each, order]


def _with_squares(rows: FloatArray, centre: FloatArray) -> FloatArray:
    """Centre rows, so that their products lose no digits, and add the columns |row|² and 1."""
    wider = np.empty((len(rows), rows.shape[1] + 2), np.float32)
    centred = np.subtract(rows, centre, out=wider[:, :-2])
    wider[:, -2], wider[:, -1] = np.einsum("ij,ij->i", centred, centred), 1
    return wider


def _least(squares: FloatArray, n: int) -> IntArray:
    """Give the places of each row's n least, which ride through a partition in the last bits."""
    places = np.arange(squares.shape[1], dtype=np.int32)
    last_bits = (1 << len(places).bit_length()) - 1
    keys = np.bitwise_and(squares.view(np.int32), ~last_bits, order="C")
    keys |= places
    keys.partition(n - 1)
    return keys[:, :n] & last_bits
