"""Search by example: the nearest images, and what they have in common."""

from collections.abc import Sequence

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.nearest import nearest
from stylescape.space.model import SpaceModel
from stylescape.space.traits import UNSHARED, notable_only, shared_strength, worded_ends

SPARE = 32  # extra candidates, so that rounding in the product cannot lose a neighbour


class ExampleSearch:
    """Rows of a feature space, ready for queries that cost one matrix-vector product each."""

    def __init__(self, rows: FloatArray) -> None:
        self.rows = np.ascontiguousarray(rows, np.float32)
        self._half_norms = np.vecdot(self.rows, self.rows) / 2

    def query(self, point: FloatArray, n: int) -> tuple[IntArray, FloatArray]:
        """Give the indices and distances of the ``n`` rows nearest to a point, nearest first."""
        point = np.asarray(point, np.float32).ravel()
        scores = self._half_norms - self.rows @ point
        last = min(n + SPARE, len(scores)) - 1
        candidates = np.flatnonzero(scores <= np.partition(scores, last)[last])
        # Centred on the point, the candidates' distances lose no digits.
        best, distances = nearest(np.zeros_like(point)[None], self.rows[candidates] - point, n)
        return candidates[best[0]], distances[0]


def shared_traits(
    a: FloatArray, b: FloatArray, space: SpaceModel, columns: Sequence[Column], n: int = 3
) -> list[str]:
    """Name up to ``n`` ways in which two images stand out alike, each from another family.

    Only columns that have plain words for it are named.

    Parameters
    ----------
    a, b : (columns,), the two images' raw features, not their places in the space
    """
    one, other = notable_only(space.scores(np.stack([a, b]).reshape(2, -1)), worded_ends(columns))
    merits = shared_strength(one, other)
    traits: dict[str, str] = {}
    for i in np.argsort(-merits, kind="stable"):
        phrase = columns[i].high if one[i] > 0 else columns[i].low
        if merits[i] > UNSHARED and phrase not in traits.values():
            traits.setdefault(columns[i].family or columns[i].name, phrase)
    return list(traits.values())[:n]
