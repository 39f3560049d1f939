"""The nearest rows of one matrix to each row of another."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import row_slices
from stylescape.core.threads import in_threads

BLOCK_CELLS = 1 << 18  # a block of scores stays in the processor's cache
TASK = 30_000_000  # multiplications that are worth handing to a thread
FOLD = 16  # scores that are passed over together, if none of them is high


def nearest(queries: FloatArray, rows: FloatArray, n: int) -> tuple[IntArray, FloatArray]:
    """Find each query's ``n`` nearest rows in Euclidean distance, in bounded memory.

    A query's empty cells are left out of its distances; one with no value at all stands for the
    middle of the rows. Of rows equally near, the first wins.

    Returns
    -------
    indices, distances : (queries, min(n, rows)), nearest first
    """
    return NeighbourIndex(rows).nearest(queries, n)


class NeighbourIndex:
    """Rows made ready for many searches.

    A float32 matrix product ranks them, after a shift and a scaling that keep it accurate.
    Whatever it leaves too close to call is decided in float64.
    """

    def __init__(self, rows: FloatArray) -> None:
        self.rows = rows
        some = np.sort(rows[:: len(rows) // 32 + 1], axis=0)
        self._centre = some[len(some) // 2].astype(np.float64)
        parts = row_slices(len(rows), rows.shape[1], BLOCK_CELLS)
        reach = max(np.abs(rows[part] - self._centre).max() for part in parts)
        self.scale = float(reach or np.abs(self._centre).max() or 1)
        # With a last column of -|row|²/2, and of 1 in the queries, one product gives the scores.
        self._table = np.empty((len(rows), rows.shape[1] + 1), np.float32)
        for part in parts:
            self._table[part, :-1] = self._shifted(rows[part])
        self._table[:, -1] = np.vecdot(self._table[:, :-1], self._table[:, :-1]) / -2
        self._longest = np.sqrt(-2 * self._table[:, -1].min())

    def tasks(self, count: int) -> list[slice]:
        """Cut so many queries into parts for threads: many parts, unless they would be tiny."""
        least = TASK // (len(self.rows) * (self.rows.shape[1] + 16))
        most = min(4096, 16 * BLOCK_CELLS // self.rows.shape[1])
        return row_slices(count, 1, max(min(max(least, count // 16), most), 64))

    def nearest(self, queries: FloatArray, n: int) -> tuple[IntArray, FloatArray]:
        """Do as the function :func:`nearest` does."""
        n = min(n, len(self.rows))
        indices = np.empty((len(queries), n), np.intp)
        distances = np.empty((len(queries), n), np.result_type(self.rows, np.float32))

        def search(part: slice) -> None:
            block = queries[part]
            best = self.rank(block, n)[0][:, :n]
            exact = self.distances(block, best)
            order = np.lexsort((best, exact), axis=1) if n > 1 else np.zeros_like(best)
            indices[part], distances[part] = _taken(best, order), _taken(exact, order)

        in_threads(search, self.tasks(len(queries) if n else 0))
        return indices, distances

    def distances(self, block: FloatArray, chosen: IntArray) -> FloatArray:
        """Measure from each query to its own choice of rows, given as (queries, n)."""
        squares = np.empty(chosen.shape)
        for part in row_slices(len(block), chosen.shape[1] * block.shape[1], BLOCK_CELLS // 4):
            steps = self.rows[chosen[part]].astype(np.float64, copy=False)
            steps -= block[part, None]
            steps *= 1 / self.scale
            squares[part] = np.vecdot(steps, steps)
            if np.isnan(squares[part]).any():
                squares[part] = np.nansum(steps * steps, axis=2)
        return np.sqrt(squares) * self.scale

    def rank(self, block: FloatArray, n: int) -> tuple[IntArray, FloatArray]:
        """Give each query's ``n`` nearest rows and a runner-up, with rough distances.

        Returns
        -------
        indices, distances : (queries, min(n + 1, rows))
        """
        queries = np.ones((len(block), self._table.shape[1]), np.float32)
        with np.errstate(over="ignore", invalid="ignore"):  # what overflows is decided again
            for part in row_slices(len(block), block.shape[1], BLOCK_CELLS // 4):
                queries[part, :-1] = self._shifted(block[part])
            squares, table = np.vecdot(queries[:, :-1], queries[:, :-1]), self._table
            if np.isnan(squares).any():
                queries, table = _with_marks(queries[:, :-1]), self._marked_table
                squares = np.vecdot(queries[:, : block.shape[1]], queries[:, : block.shape[1]])
            best, top = self._leading(queries, table, min(n + 1, len(table)))
            distances = np.sqrt(np.maximum(squares[:, None] - 2 * top, 0), dtype=np.float64)
            if n < len(table):
                length = np.sqrt(squares)
                reach = np.minimum(length + distances[:, n], self._longest)
                doubt = (5e-7 + 1e-7 * block.shape[1] ** 0.5) * reach * (length + reach) + 1e-35
                doubted = np.flatnonzero(~(top[:, n - 1] - top[:, n] > doubt))
                for part in _tiles(len(doubted), table):
                    close = doubted[part]
                    beaten = queries[close] @ table.T < (top[close, n] - doubt[close])[:, None]
                    rivals = np.union1d(np.flatnonzero(~beaten.all(axis=0)), best[close])
                    best[close], distances[close] = self._decide(block[close], rivals, n + 1)
        return best, distances * self.scale

    @cached_property
    def _marked_table(self) -> FloatArray:
        """The table for queries with empty cells: each feature has its own share of -|row|²/2."""
        return np.hstack([self._table[:, :-1], self._table[:, :-1] ** 2 / -2])

    def _leading(
        self, queries: FloatArray, table: FloatArray, n: int
    ) -> tuple[IntArray, FloatArray]:
        """Give each query's ``n`` highest products with the table's rows, and their places."""
        best, top = np.empty((len(queries), n), np.intp), np.empty((len(queries), n), np.float32)
        for part in _tiles(len(queries), table):
            best[part], top[part] = highest(queries[part] @ table.T, n)
        return best, top

    def _decide(
        self, block: FloatArray, rivals: IntArray, n: int, origin: int | None = None
    ) -> tuple[IntArray, FloatArray]:
        """Rank the rivals in float64, measuring from the centre or from the row ``origin``."""
        centre = self._centre if origin is None else self.rows[origin].astype(np.float64)
        queries, rows = ((values - centre) / self.scale for values in (block, self.rows[rivals]))
        scores, squares = _scores(queries, rows)
        top = scores.max(axis=1, keepdims=True)
        # Scores that differ by rounding alone become equal, whatever order the sums were made in.
        grain = 1e-14 * (np.abs(top) + np.sqrt(squares[:, None] * np.abs(top)))
        best = highest(np.ceil((scores - top) / (grain + 1e-300)), n, stable=True)[0]
        squared = np.maximum(squares[:, None] - 2 * _taken(scores, best), 0)
        best, distances = rivals[best], np.sqrt(squared)
        # A tight group very far off, such as a code for "missing" makes, needs a near origin.
        blurred = np.flatnonzero(squared[:, -1] < 1e7 * grain[:, 0] * (origin is None))
        origins = best[blurred, 0]
        for near in np.unique(origins):
            group = blurred[origins == near]
            best[group], distances[group] = self._decide(block[group], rivals, n, near)
        return best, distances

    def _shifted(self, values: FloatArray) -> FloatArray:
        shifted = values - self._centre
        shifted *= 1 / self.scale
        return shifted


def _tiles(count: int, table: FloatArray) -> list[slice]:
    """Cut so many queries into runs whose scores fit the cache, or nearly."""
    enough = min(max(table.shape[1], 64), 256)  # with fewer, the product waits on memory
    return row_slices(count, len(table), min(max(enough * len(table), BLOCK_CELLS), 1 << 23))


def _with_marks(queries: FloatArray) -> FloatArray:
    """Put 0 in empty cells, and add a column for each feature with a 1 where it counts."""
    empty = np.isnan(queries)
    return np.hstack([np.where(empty, 0, queries), ~empty | empty.all(axis=1, keepdims=True)])


def _scores(queries: FloatArray, rows: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Give q·r - |r|²/2, which is highest for the nearest row, and |q|², over filled cells."""
    if not np.isnan(queries).any():
        return queries @ rows.T - np.vecdot(rows, rows) / 2, np.vecdot(queries, queries)
    queries, counted = np.hsplit(_with_marks(queries), 2)
    return queries @ rows.T - counted @ (rows * rows / 2).T, np.vecdot(queries, queries)


def _taken(values: NDArray[Any], places: IntArray) -> NDArray[Any]:
    return values.take(places + np.arange(len(values))[:, None] * values.shape[1])


def highest(scores: FloatArray, n: int, *, stable: bool = False) -> tuple[IntArray, FloatArray]:
    """Give the places and values of each row's ``n`` highest scores, which it may overwrite."""
    count, width = scores.shape
    n = min(n, width)
    if n > 4 and width > 4 * FOLD * n and not stable:  # they lie in the n folds that reach highest
        folds = width // FOLD
        peaks = scores[:, : folds * FOLD].reshape(count, FOLD, folds).max(axis=1)
        places = (highest(peaks, n)[0][:, :, None] + folds * np.arange(FOLD)).reshape(count, -1)
        places = np.hstack([places, np.tile(np.arange(folds * FOLD, width), (count, 1))])
        best, top = highest(_taken(scores, places), n)
        return _taken(places, best), top
    if n <= 24:  # a pass of argmax is many times quicker than a partition
        best, top = np.empty((count, n), np.intp), np.empty((count, n), scores.dtype)
        cells, starts = scores.reshape(-1), np.arange(count) * width
        for place in range(n):
            found = best[:, place] = cells.reshape(count, width).argmax(axis=1)
            found += starts
            top[:, place], cells[found] = cells[found], -np.inf
        return best, top
    if stable:
        best = np.argsort(-scores, axis=1, kind="stable")[:, :n]
    else:
        best = np.argpartition(scores, -n, axis=1)[:, -n:]
        best = _taken(best, np.argsort(-_taken(scores, best), axis=1))
    return best, _taken(scores, best)
