"""A fitted dater, as plain arrays. Needs only NumPy, so that `place` answers at once."""

from dataclasses import dataclass, fields

import numpy as np

from stylescape.core.arrays import Arrays, FloatArray
from stylescape.core.matrices import row_slices

BLOCK_CELLS = 1 << 21
ESTIMATES = ["estimate", "estimate_low", "estimate_high"]


@dataclass(frozen=True)
class Posterior:
    """Turns a work's scores into a distribution over time: a discriminant of bins of dates."""

    slopes: FloatArray  # (scores, bins)
    offsets: FloatArray  # (bins,)
    prior: FloatArray  # the part of those offsets that is the logarithm of each bin's works
    centres: FloatArray  # of the bins
    times: FloatArray  # rising
    shares: FloatArray  # (bins, times): how much of each bin's dates lies before each time

    def cumulative(self, scores: FloatArray) -> FloatArray:
        """Give the chance that each work was made before each of `times`."""
        logs = scores @ self.slopes + self.offsets
        chances = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(chances / chances.sum(axis=1, keepdims=True) @ self.shares)

    def misfit(self, scores: FloatArray, start: FloatArray, end: FloatArray) -> FloatArray:
        """Give the log-likelihood by which each work's best date beats the best of its own range.

        The prior is left out, so that a work is not doubted for being of a sparse year.
        """
        logs = scores @ self.slopes + self.offsets - self.prior
        gaps = np.maximum(start[:, None] - self.centres, self.centres - end[:, None]).clip(0)
        own = gaps <= gaps.min(axis=1, keepdims=True)
        return np.asarray(logs.max(axis=1) - logs.max(axis=1, where=own, initial=-np.inf))

    def quantiles(self, cumulative: FloatArray, levels: FloatArray) -> FloatArray:
        """Give the times at which those chances reach some levels, as (works, levels)."""
        after = np.column_stack([(cumulative < level).sum(axis=1) for level in levels])
        after = after.clip(1, len(self.times) - 1)
        low, high = (np.take_along_axis(cumulative, at, 1) for at in (after - 1, after))
        along = ((levels - low) / np.maximum(high - low, 1e-300)).clip(0, 1)
        return np.asarray(self.times[after - 1] + along * np.diff(self.times)[after - 1])

    def level(self, cumulative: FloatArray, moments: FloatArray) -> FloatArray:
        """Give the chance that each work was made before its own moment."""
        rows = zip(moments, cumulative, strict=True)
        return np.array([np.interp(moment, self.times, row) for moment, row in rows])


@dataclass(frozen=True)
class Dater(Posterior):
    """Dates works from their place in the feature space."""

    scales: FloatArray  # (features,): by which a place in the space is multiplied
    anchors: FloatArray  # (anchors, features): the dated works that it learnt from, so scaled
    width: FloatArray  # scalar: of the Gaussian kernel, as a squared distance
    weights: FloatArray  # (anchors, scores)
    levels: FloatArray  # the quantiles that give the estimate and its calibrated interval

    def scores(self, points: FloatArray) -> FloatArray:
        """Score works by their likeness to the anchors."""
        parts = row_slices(len(points), len(self.anchors), BLOCK_CELLS)
        weights = self.weights.astype(np.float32)
        blocks = (likeness(points[at] * self.scales, self.anchors, self.width) for at in parts)
        return np.vstack([block @ weights for block in blocks])

    def records(self, points: FloatArray) -> list[dict[str, float]]:
        """Give each work's estimate, and the ends of its 80% interval."""
        estimates = self.quantiles(self.cumulative(self.scores(points)), self.levels)
        return [dict(zip(ESTIMATES, row, strict=True)) for row in estimates.round(2).tolist()]

    def to_arrays(self) -> Arrays:
        """Give the model as named arrays, for the store."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


def likeness(points: FloatArray, anchors: FloatArray, width: FloatArray) -> FloatArray:
    """Give the Gaussian kernel between two sets of rows, plus 1 for an intercept."""
    exponents = points * (2 / float(width)) @ anchors.T
    exponents -= np.vecdot(points, points)[:, None] / float(width)
    exponents -= np.vecdot(anchors, anchors) / float(width)
    np.exp(exponents, out=exponents)
    exponents += 1
    return exponents
