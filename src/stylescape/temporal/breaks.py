"""Find the moments at which style steps, over and above a smooth drift.

The model is a polynomial in time plus steps, fitted by least squares. Steps are added one at a time
while they are significant, unless more bend in the drift explains more.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy import sparse
from scipy.special import chdtri

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.pca import principal_axes
from stylescape.temporal.moments import time_bins

SIGNIFICANCE = 0.01
MOST_BINS, MOST_AXES, MOST_BREAKS, MOST_DEGREE = 512, 24, 15, 9
MOST_CELLS = 1024
ENOUGH_BINS = 8  # to tell how much style ordinarily moves from one date to the next
SHORTEST = 0.08  # a period's least share of the works,
FEWEST, ALWAYS_ENOUGH = 5, 200  # within these counts
LEAST_JUMP = 0.5  # in deviations: among very many works, any wrinkle is significant
DRAWS = 400
MANY_BINS = 20
PROFILE = 7.35  # the 95% point of the likelihood ratio for a break's place


@dataclass(frozen=True)
class Break:
    """A step. A cut is the number of the first bin after it."""

    cut: int
    earliest: int
    latest: int
    p: float
    strength: float  # the share that it alone explains of the scatter about a straight line


class Series:
    """Rows summed in bins of time, so that a search costs the same however many they are."""

    def __init__(self, times: FloatArray, rows: FloatArray, fewest: int = FEWEST) -> None:
        self.rows, self.bins = rows, time_bins(times, MOST_BINS)
        self.counts = np.bincount(self.bins)
        self.sums = _summing(self.bins) @ rows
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
        return keys // share, np.bincount(cells)[:, None], _summing(cells) @ self.rows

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


class _Search:
    """The best further step under one model, in units of that model's residuals."""

    def __init__(self, series: Series, degree: int, cuts: list[int]) -> None:
        self.series, self.basis = series, series.basis(degree, cuts)
        self.allowed, terms = series.allowed(cuts), self.basis.T @ series.sums
        scatter = series.scatter
        floor = 1e-9 * scatter.trace()
        squares, axes = np.linalg.eigh(scatter - terms.T @ terms)
        self.whiten = axes * np.sqrt(len(series.rows) / np.maximum(squares, floor))
        self.fitted, self.sums = self.basis @ terms, series.sums @ self.whiten
        self.gains = series.gains(self.sums, self.basis, self.allowed)
        self.cut, self.gain = int(self.gains.argmax()), self.gains.max()

    def explained(self, basis: FloatArray) -> float:
        """Give the squares that a wider basis explains beyond this one."""
        wider, own = (np.square(terms.T @ self.sums).sum() for terms in (basis, self.basis))
        return float(wider - own)

    def p(self, random: np.random.Generator) -> float:
        """Compare the best step with the best under random signs of the residuals.

        That allows for the search, and for scatter that changes with time. Beyond the draws, p
        follows a Gumbel tail.
        """
        series = self.series
        if self.gain < max(LEAST_JUMP**2 * series.norms(self.basis)[self.cut], 1e-6):
            return 1.0
        bins, counts, totals = series.cells
        leverage = (np.square(self.basis[bins]).sum(axis=1, keepdims=True) * counts).clip(max=0.9)
        residuals = (totals - self.fitted[bins] * counts) @ self.whiten
        residuals = (residuals / np.sqrt((1 - leverage) / self.dispersion())).astype(np.float32)
        summing, best = _summing(bins), []
        for _ in range(DRAWS // 50):
            signs = np.array([-1, 1], np.float32)[random.integers(2, size=(len(bins), 50))]
            sums = summing @ np.einsum("ij,ik->ijk", signs, residuals).reshape(len(bins), -1)
            gains = series.gains(sums.reshape(len(sums), 50, -1), self.basis, self.allowed)
            best += gains.max(axis=0).tolist()
            if (beaten := int(np.sum(best >= self.gain))) > 2 * SIGNIFICANCE * DRAWS:
                break
        if beaten:
            return (beaten + 1) / (len(best) + 1)
        scale = np.std(best) * np.sqrt(6) / np.pi + 1e-12
        tail = -np.expm1(-np.exp((np.mean(best) - self.gain) / scale - np.euler_gamma))
        return float(min(tail, 1 / (DRAWS + 1)))

    def dispersion(self) -> float:
        """Say how many times more neighbouring dates differ than their works' scatter explains.

        Works of one date are often a series, and a break must stand out from that too.
        """
        series, counts = self.series, self.series.counts
        if len(counts) < ENOUGH_BINS:
            return 1.0
        line = series.basis(1, [])
        moves = np.diff(self.sums / counts[:, None] - line @ (line.T @ self.sums), axis=0)
        weights = 1 / (1 / counts[1:] + 1 / counts[:-1])
        squares = np.vecdot(moves, moves) * weights
        if len(counts) >= MANY_BINS:
            usual = np.quantile(squares, 0.5, weights=weights, method="inverted_cdf")
            return float(max(usual / chdtri(moves.shape[1], 0.5), 1))
        # Among few dates, many of the moves may be true breaks, so they count for less.
        return float(max(np.quantile(squares, 0.25) / chdtri(moves.shape[1], 0.75), 1)) ** 0.5

    def interval(self) -> tuple[int, int]:
        """Give the first and last cut that fit nearly as well as the best."""
        count = len(self.series.rows)
        fit = -count * np.log1p(-np.minimum(self.gains / count, 1 - 1e-12))
        close = np.flatnonzero(self.allowed & (fit >= fit[self.cut] - PROFILE * self.dispersion()))
        return int(close[0]), int(close[-1])


def main_axes(points: FloatArray) -> FloatArray:
    """Project rows on as many principal axes as their number can bear."""
    sample = points[:: len(points) // 5000 + 1].astype(np.float64)
    centre = sample.mean(axis=0)
    axes = principal_axes(sample - centre, int(np.clip(len(points) // 12, 2, MOST_AXES)))
    return np.asarray(points @ axes.astype(points.dtype) - centre @ axes)


def find_breaks(series: Series, seed: int = 0) -> list[Break]:
    """Find the significant steps, in time order."""
    random, bins = np.random.default_rng(seed), len(series.counts)
    highest = min(max(bins // 4, 1), MOST_DEGREE)
    degree = min(highest, 3 if bins >= MANY_BINS else 1)
    cuts: list[int] = []
    while len(cuts) < MOST_BREAKS and (search := _Search(series, degree, cuts)).gain:
        bent = [series.basis(more, cuts) for more in range(degree, min(degree + 2, highest) + 1)]
        if np.diff([search.explained(basis) for basis in bent]).max(initial=0) > search.gain:
            degree += 1
        elif search.p(random) <= SIGNIFICANCE:
            cuts = _settled(series, degree, [*cuts, search.cut])
        else:
            break
    while cuts:  # a later step may have made an earlier one needless
        searches = [_Search(series, degree, [c for c in cuts if c != cut]) for cut in cuts]
        p = [search.p(random) for search in searches]
        if max(p) <= SIGNIFICANCE:
            alone = _Search(series, 1, []).gains / len(series.rows)
            found = zip(cuts, searches, p, strict=True)
            return [
                Break(cut, *_near(search, cut, cuts), p, alone[cut]) for cut, search, p in found
            ]
        cuts = _settled(series, degree, np.delete(cuts, np.argmax(p)).tolist())
    return []


def _settled(series: Series, degree: int, cuts: list[int]) -> list[int]:
    """Move each cut to its best place given the others, until none moves."""
    for _ in range(10):
        before = list(cuts)
        for at in range(len(cuts)):
            search = _Search(series, degree, cuts[:at] + cuts[at + 1 :])
            cuts[at] = search.cut if search.gain else cuts[at]
        if cuts == before:
            break
    return sorted(cuts)


def _near(search: _Search, cut: int, cuts: list[int]) -> tuple[int, int]:
    """Give a cut's interval, within the periods on either side."""
    earliest, latest = search.interval()
    earliest = max([earliest, *(other + 1 for other in cuts if other < cut)])
    latest = min([latest, *(other - 1 for other in cuts if other > cut)])
    return min(earliest, cut), max(latest, cut)


def _preceding(rows: FloatArray) -> FloatArray:
    """Give each row the sum of those before it."""
    totals = np.zeros_like(rows)
    if rows.shape[1] < 200:
        rows[:-1].cumsum(axis=0, out=totals[1:])
    else:  # `cumsum` goes down one column at a time
        for row, before, after in zip(rows, totals, totals[1:], strict=False):
            np.add(before, row, out=after)
    return totals


def _summing(labels: IntArray) -> sparse.csc_array:
    """Make the matrix that adds up the rows of each label."""
    cells = np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)
    return sparse.csc_array(cells, (labels.max() + 1, len(labels)))
