"""Learn to date works, and date each dated one without it.

Kernel ridge regression predicts a few smooth functions of the date. A linear discriminant of those
predictions, fitted on their leave-one-out values, then gives a distribution over time. Unlike a
regression on the date itself, that need not split the difference between two likely periods.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.matrices import row_slices
from stylescape.core.threads import in_threads
from stylescape.temporal.dater import Dater, Posterior, likeness
from stylescape.temporal.moments import Dates, time_bins
from stylescape.temporal.posterior import MOST_BINS, fit_posterior, functions_of_time

MOST_ANCHORS = 2500
THREADED_ANCHORS = 400
FOLDS = 20
RIDGES = (0.05, 1.0)  # one for features that say much, one for noisy ones; the discriminant weighs
COVER = 0.8
SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Dating:
    """Estimates for all works, and how good those of the dated ones are."""

    estimates: FloatArray  # (works, 3): the estimate, and its interval's ends
    p: FloatArray  # the share of held-out dates that fit their works as badly as this one
    error: float  # mean, in years, of held-out estimates
    median_error: float  # the same of the other works' median date
    cover: float
    artist_error: float  # with the whole of each work's group left out; NaN without groups
    artist_median_error: float
    dater: Dater | None  # None unless it beats the median


class _Ridges:
    """The regressions on all anchors, from which those without any set of them follow exactly."""

    def __init__(self, anchors: FloatArray, width: FloatArray, dates: Dates) -> None:
        rows = anchors.astype(np.float64)
        gram, self.dates = likeness(rows, rows, width), dates
        self.threaded = len(rows) > THREADED_ANCHORS
        grams = (gram + ridge * np.eye(len(rows)) for ridge in RIDGES)
        self.inverses = in_threads(np.linalg.inv, grams, self.threaded)

    def without(self, held: BoolArray) -> tuple[Posterior, FloatArray, FloatArray]:
        """Fit with no use of some anchors' dates; give also the weights, and their scores."""
        dates = self.dates[~held]
        bins = time_bins(dates.middle, MOST_BINS)
        functions = functions_of_time(dates.middle, bins)
        targets = np.zeros((len(held), functions.shape[1]))
        targets[~held] = functions[bins]
        parts = []
        for inverse in self.inverses:
            weights, across = inverse @ targets, inverse[held]
            solved = np.linalg.inv(across[:, held]) @ across
            predicted = -solved @ targets
            weights += across.T @ predicted
            diagonal = inverse.diagonal() - np.einsum("ij,ij->j", across, solved)
            left_out = targets[~held] - weights[~held] / diagonal[~held, None]
            parts.append((left_out, weights, predicted))
        left_out, weights, predicted = map(np.hstack, zip(*parts, strict=True))
        return fit_posterior(left_out, functions, bins, dates), weights, predicted


def date_works(
    points: FloatArray,
    dates: Dates,
    known: IntArray,
    originals: IntArray,
    groups: IntArray,
    seed: int,
) -> Dating:
    """Estimate every work's date.

    Parameters
    ----------
    points : (works, features), float32, scaled without regard to dates
    known : the works to learn from: dated, and no two of them copies
    originals : equal for copies, which are all dated without any of them
    groups : each work's artist, or -1
    """
    random = np.random.default_rng(seed)
    chosen = random.permutation(known)[:MOST_ANCHORS]
    scales = _equal_votes(points[chosen])
    anchors, theirs = points[chosen] * scales, dates[chosen]
    width = np.array(2 * anchors.var(axis=0, dtype=float).sum() or 1.0)
    ridges, folds = _Ridges(anchors, width, theirs), np.arange(len(chosen)) % FOLDS
    # Within a range, the true moment may be anywhere.
    moments = theirs.middle + theirs.leeway * random.uniform(-1, 1, len(chosen))
    reached, plain = np.empty(len(chosen)), np.empty((len(chosen), 3))

    def fit_without(held: BoolArray) -> tuple[BoolArray, Posterior, FloatArray]:
        posterior, _, scores = ridges.without(held)
        reached[held] = posterior.level(posterior.cumulative(scores), moments[held])
        plain[held] = np.quantile(moments[~held], [0.5, (1 - COVER) / 2, (1 + COVER) / 2])
        return held, posterior, scores

    each = [folds == fold for fold in np.unique(folds)]
    fits = in_parts("Learning to date works", fit_without, each, ridges.threaded)
    whole, weights, _ = ridges.without(folds < 0)
    dater = Dater(
        **vars(whole),
        scales=scales,
        anchors=anchors,
        width=width,
        weights=weights,
        levels=_levels(reached),
    )
    fold_of = np.full(len(points), -1)
    fold_of[originals[chosen]] = np.arange(len(chosen))
    anchor = fold_of[originals]  # for each work, the anchor that it is or copies
    estimates, misfit = np.empty((len(points), 3)), np.empty(len(points))

    def record(works: IntArray, fit: Posterior, scores: FloatArray, levels: FloatArray) -> None:
        estimates[works] = fit.quantiles(fit.cumulative(scores), levels)
        misfit[works] = fit.misfit(scores, dates.start[works], dates.end[works])

    for held, posterior, scores in fits:
        works = np.flatnonzero((anchor >= 0) & held[anchor])
        rows = (held.cumsum() - 1)[anchor[works]]
        record(works, posterior, scores[rows], _levels(reached[~held]))
    others = np.flatnonzero(anchor < 0)
    in_parts(
        "Dating works",
        lambda works: record(works, dater, dater.scores(points[works]), dater.levels),
        [others[part] for part in row_slices(len(others), max(points.shape[1], 512), 1 << 20)],
    )

    errors, by_median = (
        np.abs(guess[:, 0] - theirs.middle) for guess in (estimates[chosen], plain)
    )
    gains = by_median - errors
    noise = gains.std(ddof=1) / np.sqrt(len(gains))
    better = gains.mean() > stdtrit(len(gains) - 1, 1 - SIGNIFICANCE) * noise
    if not better:
        estimates = np.where((anchor >= 0)[:, None], plain[anchor], np.median(plain, axis=0))
    low, high = estimates[chosen, 1:].T
    p = (1 - np.sort(misfit[known]).searchsorted(misfit) / len(known)).clip(1 / len(known))
    return Dating(
        estimates,
        np.where(np.isnan(dates.start) | ~better, np.nan, np.maximum(p, np.exp(-misfit))),
        float((errors if better else by_median).mean()),
        float(by_median.mean()),
        float(np.mean((low <= moments) & (moments <= high))),
        *_artist_errors(ridges, groups[chosen]),
        dater if better else None,
    )


def _equal_votes(points: FloatArray) -> FloatArray:
    """Undo the space's weights, since the regression finds its own; but magnify no rare value."""
    spread = np.maximum(points.std(axis=0), np.ptp(points, axis=0) / 8)
    return np.asarray(1 / np.where(spread > 0, spread, np.inf), np.float32)


def _levels(reached: FloatArray) -> FloatArray:
    """Find the quantiles between which held-out dates fell as often as promised."""
    ends = np.quantile(reached, [(1 - COVER) / 2, (1 + COVER) / 2], method="weibull")
    return np.array([0.5, np.clip(ends[0], 1e-6, 0.5), np.clip(ends[1], 0.5, 1 - 1e-6)])


def _artist_errors(ridges: _Ridges, groups: IntArray) -> tuple[float, float]:
    """Give the mean error with whole groups left out, and that of the median date."""
    names, middle = np.unique(groups[groups >= 0]), ridges.dates.middle
    folds = np.where(groups >= 0, np.searchsorted(names, groups) % FOLDS, -1)

    def missed(held: BoolArray) -> FloatArray:
        guess = median = np.full(held.sum(), np.median(middle[~held]))
        if np.ptp(middle[~held]) > 0:
            posterior, _, scores = ridges.without(held)
            guess = posterior.quantiles(posterior.cumulative(scores), np.array([0.5]))[:, 0]
        return np.abs(np.array([guess, median]) - middle[held])

    each = [folds == fold for fold in range(min(len(names), FOLDS)) if len(names) > 1]
    errors = in_threads(missed, each, ridges.threaded)
    error, by_median = np.hstack(errors).mean(axis=1) if errors else (np.nan, np.nan)
    return float(error), float(by_median)
