"""Rank scaling: each value becomes the normal score of its place among the training values.

Skew and outliers vanish, while a column that is normal already stays nearly as it is.
"""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import DTypeLike

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.matrices import DOUBLE_CELLS, mid_ranks, row_slices

MOST_KNOTS = 512
CACHED_CELLS = 65_535  # as many as stay in the processor's cache, and 16 bits can number
# Over the middle 95% of the normal curve, so that no single extreme work has much leverage.
SCORES = np.array([NormalDist().inv_cdf(share) for share in np.linspace(0.025, 0.975, 4097)])


def _scores(doubled_ranks: IntArray, totals: IntArray) -> FloatArray:
    """Score values from the count of training values below them plus the count not above."""
    places = doubled_ranks * (len(SCORES) // 2 / np.maximum(totals, 1))
    places += 0.5
    return SCORES.take(places.astype(np.intp))


def precision_for(values: FloatArray) -> DTypeLike:
    """Choose the type of scaled rows: that of a large table, and otherwise double precision."""
    return np.result_type(values.dtype, np.float32 if values.size > DOUBLE_CELLS else np.float64)


def first_equal(rows: FloatArray) -> IntArray:
    """Give each row the number of the first row that equals it."""
    firsts, sums = np.arange(len(rows)), np.empty(len(rows), np.uint64)
    for part in row_slices(len(rows), rows.shape[1], 1 << 20):
        block = np.add(rows[part], 0.0, order="C")  # adding zero turns -0.0 into 0.0
        sums[part] = block.view(f"u{block.itemsize}").sum(axis=1)
    # Only rows whose bits have the same sum as another's can be equal.
    _, same, counts = np.unique(sums, return_inverse=True, return_counts=True)
    suspects, seen = np.flatnonzero(counts[same] > 1), dict[int, int]()
    for part in row_slices(len(suspects), rows.shape[1], 1 << 20):
        for at, row in zip(suspects[part].tolist(), rows[suspects[part]] + 0.0, strict=True):
            firsts[at] = seen.setdefault(hash(row.tobytes()), at)
    return firsts


def informative_columns(values: FloatArray) -> IntArray:
    """List the columns that vary and do not repeat an earlier one."""
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    return np.flatnonzero(varies & (first_equal(values.T) == np.arange(values.shape[1])))


@dataclass(frozen=True)
class RankScale:
    """Normal scores of mid-ranks. An empty cell takes the median's score, 0."""

    columns: IntArray  # those that are kept
    knots: FloatArray  # (kept columns, knots): sorted training values, then NaN

    @classmethod
    def fit(cls, values: FloatArray) -> "RankScale":
        """Remember each informative column's values, or evenly spaced quantiles of many."""
        columns = informative_columns(values)
        rising = np.ascontiguousarray(values.T[columns])
        rising.sort()
        counts = np.count_nonzero(~np.isnan(rising), axis=1)
        places = np.linspace(0, counts.clip(MOST_KNOTS) - 1, MOST_KNOTS, axis=1).round()
        knots = np.take_along_axis(rising, places[:, : len(values)].astype(int), 1)
        return cls(columns, knots.astype(np.float64))

    @cached_property
    def ends(self) -> FloatArray:
        """The least and the greatest training values, (2, kept columns)."""
        return np.array([self.knots[:, 0], np.fmax.reduce(self.knots, axis=1)])

    @cached_property
    def _tables(self) -> tuple[FloatArray, FloatArray]:
        """Give the knots, padded to a power of two, and the scores below and at each of them."""
        count, width = len(self.knots), 1 << (self.knots.shape[1] - 1).bit_length()
        knots = np.full((count, width), np.nan)
        knots[:, : self.knots.shape[1]] = self.knots
        totals = np.count_nonzero(~np.isnan(knots), axis=1)[:, None]
        doubled = np.tile(np.arange(2 * width + 1), (count, 1))
        doubled[:, 1::2] = np.fmax(2 * mid_ranks(knots.T).T - 1, 0)
        return knots, _scores(np.minimum(doubled, 2 * totals), totals)

    def __call__(self, values: FloatArray, dtype: DTypeLike = np.float64) -> FloatArray:
        """Scale (works, all columns) to (works, kept columns)."""
        (knots, scores), scaled = self._tables, np.empty((len(values), len(self.columns)), dtype)
        width = knots.shape[1]
        steps = (width >> np.arange(1, width.bit_length())).astype(np.uint16)
        for part in row_slices(len(knots), max(len(values), scores.shape[1]), CACHED_CELLS):
            cells = np.ascontiguousarray(values.T[self.columns[part]], np.float64)
            flat, each = knots[part].ravel(), np.arange(len(cells), dtype=np.uint16)[:, None]
            # Many binary searches in step take a quarter of the time of `searchsorted`.
            below = np.repeat(each * np.uint16(width), len(values), axis=1)
            for step in steps:
                below += (flat[step - 1 :].take(below, mode="wrap") < cells) * step
            knot = flat.take(below, mode="wrap")
            found = scores[part].take(2 * below + each + (knot < cells) + (knot <= cells))
            found[np.isnan(cells)] = 0
            scaled[:, part] = found.T
        return scaled


class SplitRanks:
    """The same scaling for many training sets of one table, which is sorted only once."""

    def __init__(self, values: FloatArray) -> None:
        kept = informative_columns(values)
        self.shape, self.parts = (len(values), len(kept)), []
        for part in row_slices(len(kept), 2 * len(values), CACHED_CELLS):
            # Each column has a slot for each rank, and a first one for its empty cells.
            slots = np.nan_to_num(mid_ranks(values[:, kept[part]])).astype(np.int32, order="C")
            slots += (len(values) + 1) * np.arange(slots.shape[1], dtype=np.int32)
            self.parts.append((part, slots))

    def __call__(self, train: BoolArray, dtype: DTypeLike = np.float64) -> FloatArray:
        """Scale every work by the training works alone."""
        scaled, rows = np.empty(self.shape, dtype), np.flatnonzero(train)
        for part, slots in self.parts:
            counts = np.bincount(slots.take(rows, 0).ravel(), minlength=slots.size + slots.shape[1])
            counts = counts.reshape(slots.shape[1], -1)
            counts[:, 0] = 0
            reached = counts.cumsum(axis=1)
            table = _scores(2 * reached - counts, reached[:, -1:])
            table[:, 0] = 0
            scaled[:, part] = table.take(slots)
        return scaled
