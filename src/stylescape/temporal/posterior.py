"""From a regression's left-out scores to a distribution over time."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import sums_by_label
from stylescape.core.newton import minimum
from stylescape.temporal.dater import Posterior
from stylescape.temporal.moments import Dates

MOST_BINS, MOST_FUNCTIONS, WORKS_A_FUNCTION = 96, 24, 8


def functions_of_time(times: FloatArray, bins: IntArray) -> FloatArray:
    """Give (bins, functions): the main ways in which a random walk varies over these dates."""
    counts = np.bincount(bins)
    centres, prior = np.bincount(bins, times) / counts, counts / len(times)
    memory = np.ptp(np.quantile(times, [0.05, 0.95])) / 8 or 1.0
    covariance = np.exp(-np.abs(centres[:, None] - centres) / memory)
    covariance -= prior @ covariance
    covariance -= (covariance @ prior)[:, None]
    root = np.sqrt(prior)[:, None]
    count = max(min(MOST_FUNCTIONS, len(counts) - 1, len(times) // WORKS_A_FUNCTION), 1)
    return np.asarray(np.linalg.eigh(root * covariance * root.T)[1][:, -count:] / root)


def fit_posterior(
    scores: FloatArray, functions: FloatArray, bins: IntArray, dates: Dates
) -> Posterior:
    """Take the scores as independent and normal, then temper that by maximum likelihood.

    A full covariance fits the anchors better, and held-out works worse.
    """
    counts, ridges = np.bincount(bins), scores.shape[1] // functions.shape[1]
    means, ridge = np.tile(functions, ridges), np.eye(ridges).repeat(len(functions.T), 0)
    shared = np.mean(scores * means[bins], axis=0).clip(0)
    naive = shared / np.maximum(scores.var(axis=0) - shared**2, 1e-3 * shared + 1e-12)
    linear, square = naive[:, None] * ridge, -(means**2 * naive * shared) @ ridge / 2

    evidence = [(means * column) @ scores.T for column in linear.T]
    first, second = _tempers(np.array(evidence), square.T, bins).reshape(2, -1)
    slopes, offsets = (linear @ first * means).T, np.log(counts) + square @ second

    ends = np.concatenate([dates.start, dates.end])
    times = np.unique(np.quantile(ends, np.linspace(0, 1, 2 * MOST_BINS), method="nearest"))
    times = np.unique([*times, *np.linspace(times[0] - 1e-6, times[-1] + 1e-6, MOST_BINS)])
    before = (times - dates.start[:, None]) / np.maximum(dates.end - dates.start, 1e-9)[:, None]
    shares = sums_by_label(before.clip(0, 1), bins, len(counts)) / counts[:, None]
    centres = np.bincount(bins, dates.middle) / counts
    return Posterior(slopes, offsets, np.log(counts), centres, times, shares)


def _tempers(evidence: FloatArray, squares: FloatArray, bins: IntArray) -> FloatArray:
    """Fit a factor for each part of the log-likelihood, so that works get their own bins.

    Parameters
    ----------
    evidence : (ridges, bins, works), the parts that depend on the work
    squares : (ridges, bins), those that do not
    """
    parts = np.concatenate([evidence, np.broadcast_to(squares[..., None], evidence.shape)])
    own = parts[:, bins, np.arange(len(bins))]
    parts, prior = (parts - own[:, None]).reshape(len(parts), -1), np.log(np.bincount(bins))

    def loss(tempers: FloatArray) -> tuple[float, FloatArray, FloatArray]:
        logs = (tempers @ parts).reshape(len(prior), -1) + prior[:, None]
        chances = np.exp(logs - (highest := logs.max(axis=0)))
        chances /= (totals := chances.sum(axis=0))
        weighted = parts * chances.ravel()
        expected = weighted.reshape(len(parts), *logs.shape).sum(axis=1)
        hessian = weighted @ parts.T - expected @ expected.T
        return np.sum(highest + np.log(totals)), expected.sum(axis=1), hessian

    start = np.full(len(parts), 1 / len(parts))
    return minimum(loss, start, (0, 2), tolerance=1e-3 * len(bins))
