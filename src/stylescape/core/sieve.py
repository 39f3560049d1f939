"""The same nearest rows, sooner, where wide rows lie near a few axes, as a map's units do."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import members_by_label, row_slices
from stylescape.core.nearest import NeighbourIndex, highest
from stylescape.core.pca import randomized_loadings

AXES = 48
ANCHORS = 61  # rows, each of which gathers the queries nearest to it
TASK_ROWS = 8192


def worth_sieving(queries: int, rows: FloatArray) -> bool:
    """Say whether the sieve would save more than it costs."""
    return queries >= TASK_ROWS and len(rows) >= 1000 and 4 * AXES <= rows.shape[1] <= 2000


class SievedIndex(NeighbourIndex):
    """Bounds each score on the rows' principal axes, and works out only those that could win.

    What the axes leave of a query and of a row adds at most the product of their lengths. Queries
    that lie together are searched together, among the rows that pass for any of them.
    """

    def __init__(self, rows: FloatArray) -> None:
        super().__init__(rows)
        shifted = self._table[:, :-1].astype(np.float64)
        loadings = randomized_loadings(shifted, AXES, np.random.default_rng(0))
        self._axes = np.linalg.qr(loadings.T)[0].astype(np.float32)
        self._bounds = self._brief(self._table)

    def tasks(self, count: int) -> list[slice]:
        """Cut so many queries into parts in which many lie together."""
        return row_slices(count, 1, TASK_ROWS)

    def _brief(self, points: FloatArray) -> FloatArray:
        """Replace the features by places on the axes, and a little more than the length left."""
        along, squares = points[:, :-1] @ self._axes, np.vecdot(points[:, :-1], points[:, :-1])
        left = np.sqrt(1.0001 * squares - np.vecdot(along, along))
        return np.column_stack([along, left, points[:, -1]])

    def _leading(
        self, queries: FloatArray, table: FloatArray, n: int
    ) -> tuple[IntArray, FloatArray]:
        if table is not self._table:  # empty cells
            return super()._leading(queries, table, n)
        best, top = np.empty((len(queries), n), np.intp), np.empty((len(queries), n), np.float32)
        brief = self._brief(queries)
        anchors = self._bounds[:: len(table) // ANCHORS]
        for group in members_by_label((brief @ anchors.T).argmax(axis=1)):
            for part in (group[run] for run in row_slices(len(group), 1, 256)):
                some, upper = queries[part], brief[part] @ self._bounds.T
                likely = highest(upper, n)[0]
                floor = np.vecdot(table[likely], some[:, None]).min(axis=1, keepdims=True)
                rivals = np.union1d(np.flatnonzero(~(upper < floor).all(axis=0)), likely)
                found, top[part] = highest(some @ table[rivals].T, n)
                best[part] = rivals[found]
        return best, top
