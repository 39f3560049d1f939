"""The clusters that a sample of rows supports."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray


def find_clusters(points: FloatArray, random: np.random.Generator) -> IntArray:
    """Label each point."""
    from sklearn.cluster import HDBSCAN

    if len(points) < 20:
        return np.zeros(len(points), np.intp)
    return HDBSCAN(10, copy=True).fit_predict(points) + 1
