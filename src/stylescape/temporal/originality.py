"""How unlike earlier works each one is, and how much more later works resemble it.

These follow the novelty and the resonance of Barron et al. (2018), with distances to the nearest
works in place of divergences, and with each work judged against its contemporaries.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.matrices import row_slices
from stylescape.core.nearest import highest
from stylescape.temporal.moments import Dates

NEAREST = 5
COMPARED = 1000, 8000  # the fewest and the most works among which they are sought
SEARCH_BUDGET = 5e11  # multiplications
ASKED_AT_ONCE = 192
CONTEMPORARIES = 0.1  # of the works
FEWEST_CONTEMPORARIES = 41
RUNNING_SAMPLE = 100_000  # works, from which the level of each time is taken
RECENT = 20  # works, whose distance in time tells how sparse a decade is


@dataclass(frozen=True)
class Originality:
    """A row for each dated work. Scores are in deviations; NaN with too few works on that side."""

    novelty: FloatArray
    influence: FloatArray
    forerunners: IntArray  # (works, NEAREST), nearest first; -1 for none
    followers: IntArray
    compared: int  # among how many works they were sought


def score_originality(
    points: FloatArray,
    dates: Dates,
    works: IntArray,
    known: IntArray,
    originals: IntArray,
    seed: int,
) -> Originality:
    """Compare ``works`` with those of ``known`` that are surely earlier, and surely later."""
    most = np.clip(SEARCH_BUDGET // (len(works) * points.shape[1]), *COMPARED)
    others = np.random.default_rng(seed).permutation(known)[: int(most)]
    rows, own, theirs = points[others], dates[works], dates[others]
    reversed_own, reversed_theirs = (Dates(-one.end, -one.start) for one in (own, theirs))
    sides = (
        _Earlier(rows, others, theirs, own),
        _Earlier(rows, others, reversed_theirs, reversed_own),
    )
    compared = np.full(len(points), -1)
    compared[originals[others]] = others
    listed = np.full((2, len(works), NEAREST), -1, np.int32)
    distances = np.empty((2, len(works)))

    def search(part: slice) -> None:
        block, copied = points[works[part]], compared[originals[works[part]]]
        for side, earlier in enumerate(sides):
            listed[side, part], distances[side, part] = earlier.nearest(part, block, copied)

    parts = row_slices(len(works), max(points.shape[1], 128), 1 << 21)
    in_parts("Seeking forerunners and followers", search, parts)
    floor = 0.01 * np.sqrt(rows.var(axis=0).sum()) + 1e-12
    past, future = np.log(np.where(np.isfinite(distances), distances + floor, np.nan))
    before, after = _supply(own.start, theirs.end), _supply(-own.end, -theirs.start)
    novelty = _among_contemporaries(past, own.middle, before)
    influence = _among_contemporaries(past - future, own.middle, np.hstack([before, after]))
    return Originality(novelty, influence, listed[0], listed[1], len(others))


class _Earlier:
    """Some works in the order of their ends, so that those before any date come first."""

    def __init__(self, rows: FloatArray, works: IntArray, theirs: Dates, asking: Dates) -> None:
        # Complex numbers sort as pairs do, so that no instant is earlier than itself.
        order = np.argsort(ends := theirs.end + 1j * theirs.start, kind="stable")
        self.counts = ends[order].searchsorted(asking.start + 1j * asking.end)
        self.works, self.places = works[order], pd.Index(works[order])
        self.table = np.column_stack([2 * rows, -np.vecdot(rows, rows)])[order]

    def nearest(
        self, part: slice, points: FloatArray, copied: IntArray
    ) -> tuple[IntArray, FloatArray]:
        """Give some askers' nearest earlier works but the one ``copied``, and the mean distance."""
        counts, barred = self.counts[part], self.places.get_indexer(copied)
        found, squares = (
            np.full((len(points), NEAREST), -1),
            np.full((len(points), NEAREST), np.inf),
        )
        order = np.argsort(counts, kind="stable")
        for rows in (order[run] for run in row_slices(len(order), 1, ASKED_AT_ONCE)):
            least, most = counts[rows[0]], max(counts[rows[-1]], 1)
            block = np.column_stack([points[rows], np.ones(len(rows), np.float32)])
            scores = block @ self.table[:most].T
            scores[:, least:][np.arange(least, most) >= counts[rows, None]] = -np.inf
            copies = np.flatnonzero((barred[rows] >= 0) & (barred[rows] < most))
            scores[copies, barred[rows[copies]]] = -np.inf
            best, top = highest(scores, NEAREST)
            found[rows, : best.shape[1]] = np.where(top > -np.inf, self.works[best], -1)
            squares[rows, : best.shape[1]] = np.vecdot(block[:, :-1], block[:, :-1])[:, None] - top
        return found, np.sqrt(squares.clip(0)).mean(axis=1)


def _supply(moments: FloatArray, ends: FloatArray) -> FloatArray:
    """Say how many works had ended by each moment, and how long before it the last few had."""
    ends = np.sort(ends)
    counts, totals = ends.searchsorted(moments, "right").clip(1), np.append(0, ends.cumsum())
    recent = np.minimum(counts, RECENT)
    gaps = moments - (totals[counts] - totals[counts - recent]) / recent
    return np.column_stack([np.log(counts), counts**-0.5, gaps])


def _among_contemporaries(values: FloatArray, times: FloatArray, supply: FloatArray) -> FloatArray:
    """Take out what the supply of other works explains, then the level and scatter of the time."""
    scores, rows = np.full(len(values), np.nan), np.flatnonzero(~np.isnan(values))
    if len(rows) < 2 * supply.shape[1]:
        return scores
    rows = rows[np.argsort(times[rows], kind="stable")]
    design = np.column_stack([np.ones(len(rows)), supply[rows] - supply[rows].mean(axis=0)])
    left = values[rows] - design @ np.linalg.lstsq(design, values[rows])[0]
    step, times = len(rows) // RUNNING_SAMPLE + 1, times[rows]
    some, window = times[::step], max(FEWEST_CONTEMPORARIES, int(CONTEMPORARIES * len(rows)))

    def running(values: FloatArray, width: int) -> FloatArray:
        # Works of one date are put in an order of their values, not of the table's rows.
        series = pd.Series(values[::step])
        mixed = series.groupby(some).rank(method="first") * 0.618034 % 1
        ordered = series.iloc[np.lexsort((mixed, some))]
        medians = ordered.rolling(width // step, center=True, min_periods=1).median()
        by_date = medians.groupby(some).mean()
        return np.interp(times, by_date.index, by_date)

    left -= running(left, window)
    spread = running(np.abs(left), 2 * window).clip(np.abs(left).mean() / 3 + 1e-9) / 0.6745
    scores[rows] = left / spread
    return scores
