"""The features in which each item stands out most, by its percentile among all the items."""

from collections.abc import Sequence

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.matrices import row_slices
from stylescape.core.progress import stage
from stylescape.core.threads import in_threads
from stylescape.space.traits import worded_ends

UNUSUAL = 16  # more than the page lists, as it drops those that repeat a phrase
WORDED_BONUS = 8  # percentiles: a feature in plain words is worth more to the reader
QUANTILES = 20_000  # stand for a longer column
BARS = np.append(WORDED_BONUS + 50 - np.geomspace(0.25, WORDED_BONUS + 50, 31), -np.inf)  # merits
BLOCK_CELLS, CACHED_CELLS = 1 << 22, 1 << 17


def unusual_features(
    features: FloatArray, columns: Sequence[Column]
) -> tuple[IntArray, FloatArray]:
    """Give each item's features that lie furthest from the median in rank, with percentiles.

    Returns
    -------
    columns, percentiles : (items, up to UNUSUAL); NaN percentiles where an item has too few cells
    """
    count, width = features.shape
    large = count * width > BLOCK_CELLS / 4
    parts = row_slices(width, count, BLOCK_CELLS // 2)
    found = in_threads(lambda part: [*map(_quantiles, features[:, part].T)], parts, large)
    quantiles = [column for some in found for column in some]
    bonus = WORDED_BONUS * worded_ends(columns).astype(np.float32)
    low, high = np.stack([*map(_limits, quantiles, bonus)], axis=2)
    best = np.zeros((count, min(UNUSUAL, width)), np.min_scalar_type(width))
    percentiles = np.full(best.shape, np.nan, np.float32)

    def choose(block: slice) -> None:
        values = features[block]
        parts = row_slices(len(values), width, CACHED_CELLS)
        cells = np.concatenate([_rivals(values[part], low, high) for part in parts])
        rows, numbers = np.divmod(np.flatnonzero(cells), width)
        shares = _by_column(quantiles, values[rows, numbers], numbers.astype(best.dtype))
        merits = np.abs(shares - 50) + bonus[numbers, (shares > 50) * 1]
        order = np.argsort(rows * 64.0 - merits, kind="stable")
        counts = np.bincount(rows)
        places = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
        kept = places < UNUSUAL
        at, order = (rows[kept], places[kept]), order[kept]
        best[block][at], percentiles[block][at] = numbers[order], shares[order]
        choosing.advance(len(values))

    with stage("Finding what is unusual in each", count) as choosing:
        in_threads(choose, row_slices(count, max(width, 256), BLOCK_CELLS), large)
    return best, percentiles


def _quantiles(column: FloatArray) -> FloatArray:
    known = np.sort(column)
    count = int(known.searchsorted(known.dtype.type(np.nan)))
    return known[np.linspace(0, count - 1, min(count, QUANTILES)).round().astype(int)]


def _percentiles(quantiles: FloatArray, values: FloatArray) -> FloatArray:
    """Give the share that lies below, counting half of what is equal."""
    ranks = quantiles.searchsorted(values) + quantiles.searchsorted(values, "right")
    return (ranks / 2 / len(quantiles) * 100).astype(np.float32)


def _limits(quantiles: FloatArray, bonus: FloatArray) -> FloatArray:
    """Give the values up to which, and from which, a column's cells reach each of BARS."""
    shares = _percentiles(quantiles, quantiles)
    merits = np.abs(shares - 50) + bonus[(shares > 50) * 1]
    middle = shares.searchsorted(50, "right")
    lows = np.searchsorted(-merits[:middle], -BARS, "right")
    highs = middle + np.searchsorted(merits[middle:], BARS)
    none = np.array([np.nan], quantiles.dtype)
    limits = np.stack([np.append(none, quantiles)[lows], np.append(quantiles, none)[highs]])
    limits[0, -1] = np.inf  # the last bar lets every filled cell pass
    return limits


def _rivals(values: FloatArray, low: FloatArray, high: FloatArray) -> np.ndarray:
    """Mark the cells that reach the highest bar which UNUSUAL of their row's cells reach."""

    def reaching(bars: IntArray) -> np.ndarray:
        return (values <= low.take(bars, 0)) | (values >= high.take(bars, 0))

    bars, step = np.zeros(len(values), int), len(BARS)
    while step := step // 2:
        counts = np.bitwise_count(np.packbits(reaching(bars + step - 1), axis=1)).sum(axis=1)
        bars += step * (counts < UNUSUAL)
    return reaching(bars)


def _by_column(
    quantiles: Sequence[FloatArray], values: FloatArray, numbers: IntArray
) -> FloatArray:
    """Give the percentiles of cells, whose columns have these numbers."""
    shares = np.empty(len(values), np.float32)
    members = np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum()[:-1])
    for column, cells in zip(quantiles, members, strict=False):
        cells = cells[np.argsort(values[cells])]  # a search in order is far quicker
        shares[cells] = _percentiles(column, values[cells])
    return shares
