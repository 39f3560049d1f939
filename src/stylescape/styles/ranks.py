"""Rank scaling: each value becomes its place among the training values of its column."""

from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import BoolArray, FloatArray, IntArray

MOST_KNOTS = 512


def first_equal(rows: FloatArray) -> IntArray:
    """Give each row the number of the first row that equals it."""
    seen: dict[int, int] = {}
    # Adding zero turns -0.0 into 0.0.
    firsts = (seen.setdefault(hash((row + 0.0).tobytes()), i) for i, row in enumerate(rows))
    return np.fromiter(firsts, np.intp, len(rows))


def informative_columns(values: FloatArray) -> IntArray:
    """List the columns that vary and do not repeat an earlier one."""
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    return np.flatnonzero(varies & (first_equal(values.T) == np.arange(values.shape[1])))


@dataclass(frozen=True)
class RankScale:
    """Mid-ranks from -1 to 1. An empty cell takes the middle, 0."""

    columns: IntArray  # those that are kept
    knots: FloatArray  # (kept columns, knots): sorted training values, then NaN

    @classmethod
    def fit(cls, values: FloatArray) -> "RankScale":
        """Remember each informative column's values, or evenly spaced quantiles of many."""
        columns = informative_columns(values)
        knots = np.full((len(columns), min(len(values), MOST_KNOTS)), np.nan)
        for row, column in zip(knots, columns, strict=True):
            known = np.sort(values[~np.isnan(values[:, column]), column])
            if len(known) > MOST_KNOTS:
                known = known[np.linspace(0, len(known) - 1, MOST_KNOTS).round().astype(int)]
            row[: len(known)] = known
        return cls(columns, knots)

    def __call__(self, values: FloatArray) -> FloatArray:
        """Scale (works, all columns) to (works, kept columns)."""
        scaled = np.array(values.T[self.columns], np.float64, order="C")
        empty = np.isnan(scaled)
        for row, knots in zip(scaled, self.knots, strict=True):
            row[:] = knots.searchsorted(row, "left") + knots.searchsorted(row, "right")
        scaled /= np.count_nonzero(~np.isnan(self.knots), axis=1)[:, None]
        scaled -= 1
        scaled[empty] = 0
        return scaled.T


class SplitRanks:
    """The same scaling for many training sets of one table, which is sorted only once."""

    def __init__(self, values: FloatArray) -> None:
        columns = np.ascontiguousarray(values.T[informative_columns(values)])
        self.known = ~np.isnan(columns)
        # A value's slot is its place among its column's distinct values; NaN come last.
        self.slots = np.empty(columns.shape, np.intp)
        for number, column in enumerate(columns):
            self.slots[number] = np.unique(column, return_inverse=True)[1] + number * len(column)

    def __call__(self, train: BoolArray) -> FloatArray:
        """Scale every work by the training works alone."""
        counts = np.bincount(self.slots[self.known & train], minlength=self.slots.size)
        counts = counts.reshape(self.slots.shape)
        table = counts.cumsum(axis=1, dtype=np.float64)
        total = table[:, -1:].copy()
        table *= 2
        table -= counts
        table -= total
        table /= np.maximum(total, 1)
        scaled = table.take(self.slots)
        scaled *= self.known
        return scaled.T
