"""Small operations on the rows of a matrix."""

from typing import Any

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.errors import InputError

DOUBLE_CELLS = 1 << 23  # a larger table is studied in single precision, in half the memory


def row_slices(count: int, width: int, cells: int) -> list[slice]:
    """Cut so many rows of this width into runs of about ``cells`` cells."""
    step = max(1, cells // max(width, 1))
    return [slice(start, start + step) for start in range(0, count, step)]


def members_by_label(labels: IntArray) -> list[IntArray]:
    """List the rows that have each label, from 0 to the highest."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def sums_by_label(values: FloatArray, labels: IntArray, count: int) -> FloatArray:
    """Add up the rows that have each of ``count`` labels."""
    sums, width = np.zeros((count, values.shape[1])), values.shape[1]
    for part in row_slices(len(values), width, 1 << 19):
        if count <= 64:
            sums += (labels[part] == np.arange(count)[:, None]).astype(np.float64) @ values[part]
        else:
            cells = labels[part, None].astype(np.intp) * width + np.arange(width)
            np.add.at(sums.ravel(), cells.ravel(), values[part].astype(np.float64).ravel())
    return sums


def mid_ranks(values: FloatArray) -> FloatArray:
    """Rank each column's values from 1. Equal ones share their mean rank, and NaN stays NaN."""
    columns = np.ascontiguousarray(values.T)
    order = columns.argsort()
    rising, ranks = np.take_along_axis(columns, order, -1), np.empty(columns.shape)
    new = np.ones(columns.shape, bool)
    new[..., 1:] = rising[..., 1:] != rising[..., :-1]
    starts = np.flatnonzero(new)
    lengths = np.diff(starts, append=new.size)
    shared = np.repeat(starts % len(values) + (lengths + 1) / 2, lengths)
    np.put_along_axis(ranks, order, shared.reshape(columns.shape), -1)
    ranks[np.isnan(columns)] = np.nan
    return ranks.T


def first_linked(first: IntArray, links: IntArray) -> IntArray:
    """Merge sets of rows along (2, n) links. A row names its set by its first row."""
    if np.array_equal(*first[links]):
        return first
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = np.hstack([links, [np.arange(len(first)), first]])
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (len(first), len(first)))
    sets = connected_components(graph, directed=False)[1]
    return np.unique(sets, return_index=True)[1][sets]


def unit_length(values: FloatArray) -> FloatArray:
    """Scale each row to length 1. A row of zeros stays as it is."""
    largest = np.fmax.reduce(np.abs(values), axis=1, keepdims=True).astype(np.float64)
    values = values / np.where(largest > 0, largest, 1)
    return values / np.maximum(np.sqrt(np.nansum(values**2, axis=1, keepdims=True)), 1)


def refuse_infinity(values: FloatArray, table: Any) -> FloatArray:
    """Give the values back unless one is infinite. ``table`` is where they came from."""
    if np.isinf([np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)]).any():
        row, column = np.unravel_index(np.isinf(values).argmax(), values.shape)
        name = repr(str(table.columns[column])) if hasattr(table, "columns") else column
        raise InputError(
            f"Infinity in row {row}, column {name} (counting from 0). "
            "Give a number there, or NaN for an empty cell."
        )
    return values
