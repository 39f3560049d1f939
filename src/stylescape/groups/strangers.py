"""The chance that a work is by none of the groups, learnt by leaving each group out in turn."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.newton import minimum

STRANGERS = 0.2  # the share of the works to be judged that is taken to be by no group
RISK = 0.1  # that more of them pass for members than `lookalike_share` says


def strangeness(distances: FloatArray, nearest: IntArray) -> FloatArray:
    """Give the logarithms of a work's distance from its group, and of that over its mean distance.

    Parameters
    ----------
    distances : (works, groups), squared; NaN for a group that is left out
    nearest : (works,), the group that each is taken for
    """
    distances = np.maximum(distances, 1e-12)
    own = distances[np.arange(len(nearest)), nearest]
    return np.log(np.column_stack([own, own / np.nanmean(distances, axis=1)]))


def lookalike_share(groups: int) -> float:
    """Bound the share of strangers that nothing tells from members.

    Each group that is left out is one example of a stranger, however many works it has. Even if
    every one is caught, this upper bound (Clopper and Pearson's) on the share that are not remains.
    """
    return float(1 - RISK ** (1 / groups))


def fit_strangers(members: FloatArray, strangers: FloatArray, groups: int) -> FloatArray:
    """Fit the logarithm of how much likelier a `strangeness` is in a stranger than in a member.

    This is logistic regression with a unit ridge, in which no distance may speak for a member.

    Returns
    -------
    The intercept, the two slopes, and the `lookalike_share`
    """
    if not (len(members) and len(strangers)):
        return np.array([0, 0, 0, 1.0])
    both, counts = np.vstack([members, strangers]), [len(members), len(strangers)]
    centre, spread = both.mean(axis=0), both.std(axis=0) + 1e-9
    signed = np.column_stack([np.ones(len(both)), (both - centre) / spread])
    signed[: len(members)] *= -1
    weights = np.repeat(len(both) / 2 / np.array(counts), counts)
    ridge = np.diag([0.0, 1, 1])

    def loss(line: FloatArray) -> tuple[float, FloatArray, FloatArray]:
        losses = np.logaddexp(0, -signed @ line)
        wrong = -np.expm1(-losses)
        return (
            weights @ losses + line @ ridge @ line / 2,
            ridge @ line - weights * wrong @ signed,
            ridge + weights * wrong * (1 - wrong) * signed.T @ signed,
        )

    # Of two groups one is left, so that a stranger's mean distance tells nothing.
    bounds = [-np.inf, 0, 0], [np.inf, np.inf, np.inf if groups > 2 else 0]
    line = minimum(loss, np.zeros(3), bounds, tolerance=1e-6)
    slopes = line[1:] / spread
    return np.array([line[0] - slopes @ centre, *slopes, lookalike_share(groups)])


def chance_of_none(fitted: FloatArray, strange: FloatArray) -> FloatArray:
    """Give each work's chance of being by no group, from `fit_strangers` and its `strangeness`."""
    ratio, lookalikes = np.exp(np.minimum(fitted[0] + strange @ fitted[1:3], 50)), fitted[3]
    odds = STRANGERS / (1 - STRANGERS) * (lookalikes + (1 - lookalikes) * ratio)
    return odds / (1 + odds)
