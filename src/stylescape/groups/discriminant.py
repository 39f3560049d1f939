"""Linear discriminant analysis with a shrunken covariance, on columns already scaled."""

from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.changes import FALSE_DISCOVERIES, q_values
from stylescape.core.matrices import sums_by_label
from stylescape.core.pca import principal_directions
from stylescape.groups.shrinkage import (
    MOST_JUDGED,
    brier_scores,
    candidates,
    left_out_distances,
    typical_distance,
)

LEAST_WITHIN = 1e-3  # of a column's variance: one that no group varies in must stay finite


def group_means(values: FloatArray, labels: IntArray, groups: int) -> FloatArray:
    """Average the rows of each group; a group without rows gets zeros."""
    sizes = np.bincount(labels, minlength=groups)
    return sums_by_label(values, labels, groups) / np.maximum(sizes, 1)[:, None]


@dataclass(frozen=True)
class Discriminant:
    """Group means under one covariance, whose inverse is (I - basisᵀ basis) / shrinkage."""

    centre: FloatArray  # (columns,)
    spread: FloatArray  # (columns,): the deviation within groups; the rest is in these units
    sizes: IntArray  # (groups,)
    means: FloatArray  # (groups, columns)
    basis: FloatArray  # (min(works, columns), columns)
    shrinkage: FloatArray  # a scalar
    weights: FloatArray  # (groups, columns): the means times the inverse covariance
    offsets: FloatArray  # (groups,); minus infinity for a group without works
    trust: FloatArray  # (groups,); 1 for the largest

    def scores(self, scaled: FloatArray) -> FloatArray:
        """Give each work's log-likelihood in each group, up to a constant for the work."""
        return (self._products(self.gaps(scaled)) + self.offsets) * self.trust

    def distances(self, scaled: FloatArray) -> FloatArray:
        """Give squared Mahalanobis distances, (works, groups); NaN for a group without works."""
        gaps = self.gaps(scaled)
        along = gaps @ self.basis.T.astype(gaps.dtype, copy=False)
        from_centre = (np.vecdot(gaps, gaps) - np.vecdot(along, along)) / self.shrinkage
        squares = np.where(self.sizes > 0, np.vecdot(self.weights, self.means), np.nan)
        return from_centre[:, None] - 2 * self._products(gaps) + squares

    def gaps(self, scaled: FloatArray) -> FloatArray:
        """Measure from the centre, in deviations within groups, at the precision of ``scaled``."""
        gaps = scaled - self.centre.astype(scaled.dtype)
        gaps *= (1 / self.spread).astype(scaled.dtype)
        return gaps

    def _products(self, gaps: FloatArray) -> FloatArray:
        return gaps @ self.weights.T.astype(gaps.dtype, copy=False)

    def axes(self) -> tuple[FloatArray, FloatArray]:
        """Solve S_between v = λ S_within v, in the span of the means.

        Returns
        -------
        directions : (columns, axes), best first, to apply to ``scaled - centre``
        prototypes : (groups, axes), the training means on them
        """
        root = np.sqrt(self.sizes / self.sizes.sum())[:, None]
        means, weights = root * self.means, root * self.weights
        if len(means) > means.shape[1]:  # fewer rows carry the same scatter
            mixing, means = np.linalg.qr(means)
            weights = mixing.T @ weights
        ratios, mixtures = np.linalg.eigh(weights @ means.T)
        real = np.flatnonzero(ratios > 1e-10 * ratios.max(initial=0) + 1e-20)[::-1]
        real = real[: np.count_nonzero(self.sizes) - 1]  # any more are rounding
        directions = weights.T @ (mixtures[:, real] / np.sqrt(ratios[real]))
        return directions / self.spread[:, None], self.means @ directions


def fit_discriminant(
    scaled: FloatArray, labels: IntArray, groups: int, shrinkage: float | None = None
) -> Discriminant:
    """Fit the means and their pooled covariance, shrunk toward its diagonal.

    Unless it is given, the shrinkage is that which best predicts each of these works from the rest.
    """
    sizes = np.bincount(labels, minlength=groups)
    freedom = max(len(labels) - int(np.count_nonzero(sizes)), 1)
    means = group_means(scaled, labels, groups)
    centre = sizes @ means / len(labels)
    residuals = (-means).astype(scaled.dtype).take(labels, axis=0)
    residuals += scaled
    means = (means - centre) * (sizes > 0)[:, None]
    within = np.einsum("ij,ij->j", residuals, residuals).astype(np.float64) / freedom
    total = within + sizes @ means**2 / len(labels)
    varies = total > 1e-24 * centre**2 + 1e-300
    spread = np.where(varies, np.sqrt(np.maximum(within, LEAST_WITHIN * total)), np.inf)
    means /= spread
    residuals *= (1 / spread).astype(scaled.dtype)
    judged = np.flatnonzero(sizes[labels] > 1)
    judged = judged[:: 1 + len(judged) * max(groups, 500) // MOST_JUDGED]
    squares, directions, along = _components(residuals, judged)
    variances = squares / freedom

    tried = candidates(int(varies.sum()), freedom)
    tried = tried if shrinkage is None else np.array([shrinkage])
    best, typical = 0, 0.0
    if len(judged):
        distances = left_out_distances(
            along, labels[judged], means, sizes, variances, directions, tried
        )
        if len(tried) > 1 and np.count_nonzero(sizes) > 1:
            best = int(brier_scores(distances, labels[judged], sizes).argmin())
        typical = typical_distance(distances, labels[judged], sizes)[best]
    weight = np.array(tried[best])
    kept = (1 - weight) * variances
    basis = np.sqrt(kept / (weight + kept))[:, None] * directions
    weights = (means - means @ basis.T @ basis) / weight
    offsets, trust = _allow_for_size(np.vecdot(weights, means), sizes, typical)
    return Discriminant(centre, spread, sizes, means, basis, weight, weights, offsets, trust)


def _components(rows: FloatArray, some: IntArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Give `principal_directions` in double precision, and where some rows lie along them."""
    wide = rows.shape[1] > len(rows)
    found = principal_directions(rows.T if wide else rows)
    squares, vectors = (np.asarray(one, np.float64) for one in found)
    if not wide:
        return squares, vectors, rows[some] @ vectors.T
    lengths = np.sqrt(squares)
    return squares, vectors / lengths[:, None] @ rows, vectors.T[some] * lengths


def significant_columns(scaled: FloatArray, labels: IntArray, groups: int) -> BoolArray:
    """Mark the columns whose means differ between groups, by F tests and false discovery rate."""
    from scipy.special import fdtrc  # a stored model needs only NumPy

    sizes, means = np.bincount(labels, minlength=groups), group_means(scaled, labels, groups)
    between = sizes @ (means - sizes @ means / len(labels)) ** 2
    residuals = means.astype(scaled.dtype).take(labels, axis=0)
    residuals -= scaled
    within = np.maximum(np.einsum("ij,ij->j", residuals, residuals), 1e-12 * between + 1e-300)
    above = max(int(np.count_nonzero(sizes)) - 1, 1)
    below = max(len(labels) - above - 1, 1)
    chances = fdtrc(above, below, between / above / (within / below))
    return q_values(chances) <= FALSE_DISCOVERIES


def _allow_for_size(
    squares: FloatArray, sizes: IntArray, typical: float
) -> tuple[FloatArray, FloatArray]:
    """Give the offsets and the trust that put small groups on a level with large ones.

    The mean of n works is off by 1/n of a work's ``typical`` squared distance. With many columns
    that makes a small group seem far from everything, and its scores erratic. So the error is
    taken from each mean's squared length, and a score counts by the mean's share of signal.
    """
    noise = typical / np.maximum(sizes, 1)
    signal = max(np.mean((squares - noise)[sizes > 0]), noise.min() / 10, 1e-300)
    offsets = np.where(sizes > 0, (noise - squares) / 2, -np.inf)
    return offsets, (signal + noise.min()) / (signal + noise)
