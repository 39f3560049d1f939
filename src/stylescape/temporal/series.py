"""Rows in time, and what a drift and steps explain of them."""

from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy import sparse

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.temporal.moments import time_bins

MOST_BINS, MOST_CELLS = 512, 1024
SHORTEST = 0.08  # a period's least share of the works,
FEWEST, ALWAYS_ENOUGH = 5, 200  # within these counts


class Series:
    """Rows summed in bins of time, so that a search costs the same however many they are."""

    def __init__(self, times: FloatArray, rows: FloatArray, fewest: int = FEWEST) -> None:
        self.rows, self.bins = rows, time_bins(times, MOST_BINS)
        self.counts = np.bincount(self.bins)
        self.sums = summing_matrix(self.bins) @ rows
        self.centres = np.bincount(self.bins, times) / self.counts
        self.before = self.counts.cumsum() - self.counts
        self.fewest = np.clip(SHORTEST * len(rows), fewest, ALWAYS_ENOUGH)
        self.scatter = rows.T @ rows
        self._drifts: dict[int, FloatArray] = {}  # the basis without steps, by degree

    @cached_property
    def cells(self) -> tuple[IntArray, IntArray, FloatArray]:
        """The bin, count and sum of what a test draws one sign for: a row, or some of a bin's."""
        count = len(self.rows)
        share = MOST_CELLS // len(self.counts) if count > MOST_CELLS else count
        dealt = np.empty(count, np.intp)
        dealt[np.argsort(self.bins, kind="stable")] = np.arange(count) % share
        keys, cells = np.unique(self.bins * share + dealt, return_inverse=True)
        return keys // share, np.bincount(cells)[:, None], summing_matrix(cells) @ self.rows

    def basis(self, degree: int, cuts: list[int]) -> FloatArray:
        """Give (bins, terms) that span a drift and some steps, orthonormal over the rows."""
        drift = self._drifts.get(degree)
        if drift is None:
            along = np.interp(self.centres, self.centres[[0, -1]], [-1, 1])
            root = np.sqrt(self.counts)[:, None]
            vectors, lengths, _ = np.linalg.svd(
                legvander(along, degree) * root, full_matrices=False
            )
            drift = self._drifts[degree] = vectors[:, lengths > 1e-13 * lengths[0]] / root
        if not cuts:
            return drift
        steps = (np.arange(len(drift)) >= np.array(cuts)[:, None]).astype(np.float64)
        steps -= steps * self.counts @ drift @ drift.T
        squares, turns = np.linalg.eigh(steps * self.counts @ steps.T)
        new = squares > 1e-9
        return np.hstack([drift, steps.T @ (turns[:, new] / np.sqrt(squares[new]))])

    def allowed(self, cuts: list[int]) -> BoolArray:
        """Mark the further cuts that leave no period too short."""
        edges = np.array([0, len(self.rows), *self.before[cuts]])
        return np.asarray(np.abs(self.before - edges[:, None]).min(axis=0) >= self.fewest)

    def gains(self, sums: FloatArray, basis: FloatArray, allowed: BoolArray) -> FloatArray:
        """Give the squares that a step at each cut explains beyond a basis.

        ``sums`` is (bins, ..., axes), and the result (bins, ...).
        """
        weighted = (basis * self.counts[:, None]).astype(sums.dtype)
        flat = sums.reshape(len(sums), -1)
        flat = flat - weighted @ (basis.T.astype(sums.dtype) @ flat)
        steps = _preceding(flat).reshape(sums.shape)
        norms = self.norms(basis)
        scale = np.where(allowed & (norms > 1e-6), 1 / np.maximum(norms, 1e-6), 0)
        return np.asarray((np.einsum("...i,...i", steps, steps).T * scale).T)

    def norms(self, basis: FloatArray) -> FloatArray:
        """Give the squared length of each step, less what the basis explains of it."""
        steps = _preceding(basis * self.counts[:, None])
        return np.asarray(self.before - np.einsum("ij,ij->i", steps, steps))

    def segment(self, count: int, degree: int = 0) -> list[int]:
        """Add a given number of cuts, each the best: with no drift, binary segmentation."""
        cuts: list[int] = []
        for _ in range(count):
            gains = self.gains(self.sums, self.basis(degree, cuts), self.allowed(cuts))
            cuts += [int(gains.argmax())] if gains.any() else []
        return sorted(cuts)


def _preceding(rows: FloatArray) -> FloatArray:
    """Give each row the sum of those before it."""
    totals = np.zeros_like(rows)
    if rows.shape[1] < 200:
        rows[:-1].cumsum(axis=0, out=totals[1:])
    else:  # `cumsum` goes down one column at a time
        for row, before, after in zip(rows, totals, totals[1:], strict=False):
            np.add(before, row, out=after)
    return totals


def summing_matrix(labels: IntArray) -> sparse.csc_array:
    """Make the matrix that adds up the rows of each label."""
    cells = np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)
    return sparse.csc_array(cells, (labels.max() + 1, len(labels)))
