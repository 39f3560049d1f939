"""Choosing how far to shrink a covariance, by leaving out each training work in turn.

Rules such as Ledoit and Wolf's aim at the covariance itself, and shrink too little for a
classifier, whose means are noisy too. Leaving out one work changes the covariance by rank one,
so its distance from every mean follows from a single decomposition.
"""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray

RIDGES = 2.0 ** np.arange(2, -7, -1)  # in columns for each degree of freedom
LEAST_RIDGE = 1e-4
INVERSE_TEMPERATURES = np.geomspace(0.3, 30, 11, dtype=np.float32)  # over the scores' deviation
MOST_JUDGED = 250_000  # works times groups, counting at least 500 groups
MOST_RIVALS = 16  # groups, for each work


def candidates(columns: int, freedom: int) -> FloatArray:
    """List the weights of the identity that are worth trying; they vanish as works accumulate."""
    ridges = np.maximum(RIDGES * columns / freedom, LEAST_RIDGE)
    return ridges / (1 + ridges)


def left_out_distances(
    residuals: FloatArray,
    labels: IntArray,
    means: FloatArray,
    sizes: IntArray,
    variances: FloatArray,
    directions: FloatArray,
    shrinkages: FloatArray,
) -> FloatArray:
    """Give works' squared Mahalanobis distances from each mean, in fits without them.

    Parameters
    ----------
    residuals, labels : the works to leave out, less their groups' means, along the directions
    variances, directions : the pooled covariance's nonzero eigenvalues, and eigenvectors as rows

    Returns
    -------
    (shrinkages, works, groups)
    """
    freedom = sizes.sum() - np.count_nonzero(sizes)
    weights, rows = shrinkages[:, None], np.arange(len(labels))
    inverse = 1 / (weights + (1 - weights) * variances)
    inside = means @ directions.T
    outside = means - inside @ directions  # where the covariance is only the shrunken identity
    weighted = inverse[:, None] * inside
    mean_squares = np.vecdot(weighted, inside) + np.vecdot(outside, outside) / weights
    own, places = np.unique(labels, return_inverse=True)
    mean_products = inside[own] @ weighted.mT + outside[own] @ outside.T / weights[..., None]
    crossed, squares = residuals @ weighted.mT, (inverse @ residuals.T**2)[..., None]

    # With r the residual and g the gap to a mean: ⟨g, r⟩ and ⟨g, g⟩, then Sherman and Morrison.
    products = squares + crossed[:, rows, labels, None] - crossed
    gaps = (mean_squares[:, own, None] + mean_squares[:, None] - 2 * mean_products)[:, places]
    stretch = sizes[labels] / (sizes[labels] - 1)
    removed = ((1 - weights) * stretch / freedom)[..., None]
    distances = gaps + 2 * products - squares + removed / (1 - removed * squares) * products**2
    distances[:, rows, labels] *= stretch**2  # its own mean moves away
    return distances


def typical_distance(distances: FloatArray, labels: IntArray, sizes: IntArray) -> FloatArray:
    """Give, for each shrinkage, the squared distance of a new work from its group's true mean."""
    return np.mean(distances[:, np.arange(len(labels)), labels] * (1 - 1 / sizes[labels]), axis=1)


def brier_scores(distances: FloatArray, labels: IntArray, sizes: IntArray) -> FloatArray:
    """Score each shrinkage by the squared error of its probabilities, at their best temperature."""
    typical, rows = typical_distance(distances, labels, sizes)[:, None], np.arange(len(labels))
    own = distances[:, rows, labels] - typical / (sizes[labels] - 1)
    gaps = distances - (typical / np.maximum(sizes, 1))[:, None] - own[..., None]
    gaps[:, rows, labels] = np.inf
    gaps[..., sizes == 0] = np.inf
    rivals = np.sort(gaps, axis=2)[..., : min(MOST_RIVALS, np.count_nonzero(sizes) - 1)]
    rivals /= np.sqrt(np.mean(rivals**2, axis=(1, 2), keepdims=True)) + 1e-300
    logits = -INVERSE_TEMPERATURES[:, None, None, None] * rivals.mT.astype(np.float32, order="C")
    # The odds of each rival against the work's own group.
    odds = np.exp(logits.clip(-40, 40, out=logits), out=logits)
    against = odds.sum(axis=2)
    errors = (against**2 + np.square(odds, out=odds).sum(axis=2)) / (1 + against) ** 2
    return errors.mean(axis=2).min(axis=0)
