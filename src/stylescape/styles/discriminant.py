"""Linear discriminant analysis with a shrunken covariance, on columns already scaled."""

from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray

LEAST_SHRINKAGE = 1e-3
LEAST_WITHIN = 1e-3  # of a column's variance: one that no group varies in must stay finite


def group_means(values: FloatArray, labels: IntArray, groups: int) -> FloatArray:
    """Average the rows of each group; a group without rows gets zeros."""
    sizes = np.bincount(labels, minlength=groups)
    if groups <= 32:
        sums = (labels == np.arange(groups)[:, None]).astype(np.float64) @ values
    else:
        sums = np.zeros((groups, values.shape[1]))
        np.add.at(sums, labels, values)
    return sums / np.maximum(sizes, 1)[:, None]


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

    def scores(self, scaled: FloatArray) -> FloatArray:
        """Give each work's log-likelihood in each group, up to a constant for the work."""
        return (scaled - self.centre) / self.spread @ self.weights.T + self.offsets

    def distances(self, scaled: FloatArray, labels: IntArray) -> FloatArray:
        """Give each work's squared Mahalanobis distance from the group named for it."""
        gaps = (scaled - self.centre) / self.spread - self.means[labels]
        along = gaps @ self.basis.T
        return (np.vecdot(gaps, gaps) - np.vecdot(along, along)) / self.shrinkage

    def axes(self) -> tuple[FloatArray, FloatArray]:
        """Solve S_between v = λ S_within v, in the span of the means.

        Returns
        -------
        directions : (columns, axes), best first, to apply to ``scaled - centre``
        prototypes : (groups, axes), the training means on them
        """
        root = np.sqrt(self.sizes / self.sizes.sum())[:, None]
        ratios, mixtures = np.linalg.eigh((root * self.weights) @ (root * self.means).T)
        real = np.flatnonzero(ratios > 1e-10 * ratios[-1] + 1e-20)[::-1]
        directions = self.weights.T @ (root * mixtures[:, real] / np.sqrt(ratios[real]))
        return directions / self.spread[:, None], self.means @ directions


def fit_discriminant(scaled: FloatArray, labels: IntArray, groups: int) -> Discriminant:
    """Fit the means and their pooled covariance, shrunk toward its diagonal."""
    sizes = np.bincount(labels, minlength=groups)
    freedom = max(len(labels) - np.count_nonzero(sizes), 1)
    means = group_means(scaled, labels, groups)
    centre = sizes @ means / len(labels)
    residuals = scaled - means[labels]
    means = (means - centre) * (sizes > 0)[:, None]
    within = np.einsum("ij,ij->j", residuals, residuals) / freedom
    total = within + sizes @ means**2 / len(labels)
    varies = total > 1e-24 * centre**2 + 1e-300
    spread = np.where(varies, np.sqrt(np.maximum(within, LEAST_WITHIN * total)), np.inf)
    means /= spread
    residuals /= spread * np.sqrt(freedom)

    variances, loadings = principal_loadings(residuals)
    shrinkage = ledoit_wolf(residuals, variances, np.count_nonzero(varies))
    gains = (1 - shrinkage) / (shrinkage + (1 - shrinkage) * variances)
    basis = np.sqrt(gains)[:, None] * loadings
    weights = (means - means @ basis.T @ basis) / shrinkage

    # The mean of n works lies too far from a new work by 1/n of the typical squared distance,
    # which with many columns would starve small groups. That distance is estimated as in
    # generalised cross-validation.
    seen = np.sum(variances / (shrinkage + (1 - shrinkage) * variances))
    typical = seen / max(1 - (1 - shrinkage) * seen / freedom, LEAST_SHRINKAGE)
    offsets = (typical / np.maximum(sizes, 1) - np.vecdot(weights, means)) / 2
    offsets[sizes == 0] = -np.inf
    return Discriminant(centre, spread, sizes, means, basis, np.array(shrinkage), weights, offsets)


def principal_loadings(rows: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Factor rowsᵀ rows through the smaller of its two Gram matrices.

    Returns
    -------
    variances : its eigenvalues, rising
    loadings : its eigenvectors as rows, each times the root of its eigenvalue
    """
    wide = rows.shape[1] > len(rows)
    variances, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    variances = np.maximum(variances, 0)
    return variances, vectors.T @ rows if wide else (vectors * np.sqrt(variances)).T


def ledoit_wolf(residuals: FloatArray, variances: FloatArray, columns: int) -> float:
    """Weigh the identity against residualsᵀ residuals, whose eigenvalues are ``variances``.

    The weight is the covariance's sampling error over its distance from the identity
    (Ledoit and Wolf, J. Multivar. Anal. 88, 2004).
    """
    squares = variances @ variances
    error = np.sum(np.vecdot(residuals, residuals) ** 2) - squares / len(residuals)
    distance = squares - 2 * variances.sum() + columns
    if distance <= error or error <= 1e-9 * squares:
        return 1.0
    return max(float(error / distance), LEAST_SHRINKAGE)
