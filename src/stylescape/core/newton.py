"""The least of a smooth convex loss of a few bounded numbers, as logistic regressions have."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from stylescape.core.arrays import FloatArray

Loss = Callable[[FloatArray], tuple[float, FloatArray, FloatArray]]  # value, gradient, Hessian
MOST_STEPS = 100


def minimum(loss: Loss, start: FloatArray, bounds: ArrayLike, tolerance: float) -> FloatArray:
    """Take projected Newton steps until one promises less gain than the tolerance.

    ``bounds`` are the lower ones and the upper ones.
    """
    low, high = np.asarray(bounds)
    point, least, step = start, np.inf, np.zeros(len(start))
    for _ in range(MOST_STEPS):
        tried = (point - step).clip(low, high)
        value, gradient, hessian = loss(tried)
        if not value <= least:
            step /= 2
            continue
        point, least, step = tried, value, np.zeros(len(start))
        free = np.where(gradient > 0, point > low, point < high)
        step[free] = np.linalg.lstsq(hessian[free][:, free], gradient[free])[0]
        if step @ gradient < tolerance:
            return (point - step).clip(low, high)
    return point
