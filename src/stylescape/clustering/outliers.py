"""Which rows lie alone. Needs only NumPy, so new rows are placed at once."""

import numpy as np

from stylescape.clustering import limits
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.nearest import nearest
from stylescape.som.dataset import Dataset


def remoteness(
    data: Dataset,
    units: IntArray,
    errors: FloatArray,
    weights: FloatArray,
    hits: IntArray,
    *,
    fitted: bool,
) -> FloatArray:
    """Measure how far each row must go to find company: to its unit, or past sparse ones.

    The distance to its unit would not do, as a lone row draws a unit to itself.
    """
    company = min(limits.COMPANY + fitted, hits.sum())
    held, sparse = np.flatnonzero(hits), np.flatnonzero(hits[units] < company)
    near, distances = nearest(data.read(sparse), weights[held], company)
    enough = (hits[held][near].cumsum(axis=1) >= company).argmax(axis=1)
    far = np.sqrt(2 * errors) if data.cosine else errors.copy()
    far[sparse] = distances[np.arange(len(sparse)), enough]
    return far


def outlier_limit(far: FloatArray, weights: FloatArray, hits: IntArray) -> float:
    """Give Tukey's outer fence of the remoteness, but at least a feature's usual deviation."""
    lower, upper = np.quantile(far, [0.25, 0.75])
    centred = weights - np.average(weights, 0, hits)
    deviation = np.sqrt(np.average((centred**2).mean(axis=1), weights=hits))
    return float(max(upper + limits.FENCE * (upper - lower), deviation))
