"""Find the moments at which style steps, over and above a smooth drift.

The model is a polynomial in time plus steps, fitted by least squares. Steps are added one at a time
while they are significant, unless more bend in the drift explains more.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from stylescape.core.arrays import FloatArray
from stylescape.core.pca import principal_axes
from stylescape.temporal.series import Series, summing_matrix

SIGNIFICANCE = 0.01
MOST_AXES, MOST_BREAKS, MOST_DEGREE = 24, 15, 9
ENOUGH_BINS = 8  # to tell how much style ordinarily moves from one date to the next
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
        summing, best = summing_matrix(bins), []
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
