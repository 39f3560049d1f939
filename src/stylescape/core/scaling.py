"""Putting columns on one scale."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import row_slices

SAMPLE = 20_000  # rows


def centre_and_spread(
    values: FloatArray, rows: IntArray | None = None, *, ddof: int = 1
) -> tuple[FloatArray, FloatArray]:
    """Give each column's mean and deviation over all or some rows, empty cells aside.

    A column that does not vary gets an infinite deviation, so it standardises to zero.
    """
    runs = row_slices(len(values if rows is None else rows), values.shape[1], 1 << 18)
    parts = [run if rows is None else rows[run] for run in runs]
    counts, sums, squares = np.zeros((3, values.shape[1]))
    for block in (values[part].astype(np.float64) for part in parts):
        block[empty := np.isnan(block)] = 0
        count = len(block) - empty.sum(axis=0) if empty.any() else len(block)
        total = block.sum(axis=0)
        block -= (mean := total / np.maximum(count, 1))
        block[empty] = 0
        # Chan's update: the squares within the block, and those between it and the earlier ones.
        gap = mean - sums / np.maximum(counts, 1)
        squares += np.einsum("ij,ij->j", block, block)
        squares += gap * (counts * count / np.maximum(counts + count, 1)) * gap
        counts += count
        sums += total
    centre = sums / np.maximum(counts, 1)
    spread = np.sqrt(squares / np.maximum(counts - ddof, 1))
    return centre, np.where(spread > 1e-12 * np.abs(centre), spread, np.inf)


def sampled_scale(values: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Do as `centre_and_spread` does, on a sample of a long table."""
    return centre_and_spread(values[:: len(values) // SAMPLE + 1])
