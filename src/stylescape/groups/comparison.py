"""What sets two groups apart. The page repeats these steps, in ``views/compare/statistics.js``."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.changes import FALSE_DISCOVERIES, direction, fold_repeats, q_values
from stylescape.core.column import Column
from stylescape.core.matrices import mid_ranks, row_slices
from stylescape.core.threads import in_threads

LEAST_WORKS = 2
Z_95 = 1.959964
LEAST_WITHIN = 1e-3  # of the squared gap: groups that do not vary still get a finite effect
MOST_JUDGED, FOLDS, RIDGE = 150, 10, 1.0  # works of each group; of a kernel whose diagonal is ≈ 1
Z_FOUND = 2.576  # 0.5% for independent trials; those of a cross-validation vary more
EXAMPLES = 3


@dataclass(frozen=True)
class Accuracy:
    """How often a work that was left out of the fit goes to the right one of two groups."""

    right: int
    works: int  # as many of each group, so chance is a half

    @property
    def share(self) -> float:
        """The accuracy, from 0 to 1."""
        return self.right / self.works

    @property
    def found(self) -> bool:
        """Whether it is beyond chance."""
        return bool(2 * self.right - self.works > Z_FOUND * self.works**0.5)


@dataclass(frozen=True)
class Comparison:
    """Two groups, feature by feature."""

    names: tuple[str, str]
    works: tuple[IntArray, IntArray]  # the items that were compared
    table: pd.DataFrame  # of `differences`
    # For each distinct difference, largest first: the items that show it best in each group.
    examples: dict[str, tuple[IntArray, IntArray]]
    accuracy: Accuracy
    confound: Accuracy  # from the files' properties alone


def counted_once(a: IntArray, b: IntArray, originals: IntArray) -> tuple[IntArray, IntArray]:
    """Keep the first copy of each image in a group, and none of an image that is in both."""

    def distinct(own: IntArray, other: IntArray) -> IntArray:
        firsts = own[np.sort(np.unique(originals[own], return_index=True)[1])]
        return firsts[~np.isin(originals[firsts], originals[other])]

    return distinct(a, b), distinct(b, a)


def differences(a: FloatArray, b: FloatArray, columns: Sequence[Column]) -> pd.DataFrame:
    """Give each feature's Hedges' g, A less B, with its 95% interval and q-value.

    A feature's p is the larger of its interval's and that of Mann and Whitney's test. Skew and
    outliers mislead the first, and unequal spreads the second.

    Parameters
    ----------
    a, b : (works, features), finite, with LEAST_WORKS or more each

    Returns
    -------
    A row for each feature, indexed by its place: distinct differences first, largest first.
    """
    freedom, gap = len(a) + len(b) - 2, a.mean(axis=0) - b.mean(axis=0)
    variances = a.var(axis=0, ddof=1), b.var(axis=0, ddof=1)
    pooled = ((len(a) - 1) * variances[0] + (len(b) - 1) * variances[1]) / freedom
    varies = np.ptp(np.vstack([a, b]), axis=0) > 0
    pooled = np.where(varies, np.maximum(pooled, LEAST_WITHIN * gap**2), np.inf)
    effect = (1 - 3 / (4 * freedom - 1)) * gap / np.sqrt(pooled)
    of_gap = (variances[0] / len(a) + variances[1] / len(b)) / pooled
    error = np.sqrt(of_gap + effect**2 / (2 * freedom))
    p = np.full(len(columns), np.nan)
    if varies.any():
        used = np.flatnonzero(varies)
        parts = [used[part] for part in row_slices(len(used), len(a) + len(b), 1 << 20)]
        by_rank = np.concatenate(in_threads(lambda at: _mann_whitney(a[:, at], b[:, at]), parts))
        p[varies] = np.maximum(by_rank, 2 * ndtr(-np.abs(effect[varies]) / error[varies]))
    q = np.nan_to_num(q_values(p), nan=1) if varies.any() else np.ones(len(p))

    found, places = q < FALSE_DISCOVERIES, np.arange(len(columns))
    residuals = np.vstack([side[:, found] - side[:, found].mean(axis=0) for side in (a, b)])
    leaders = _leaders(residuals, effect, found, columns)
    names = np.array([column.name for column in columns], object)
    distinct = found & (leaders == places)
    table = {
        "feature": names,
        "effect": effect,
        "effect_low": effect - Z_95 * error,
        "effect_high": effect + Z_95 * error,
        "q": q,
        "distinct": distinct,
        "repeats": np.where(leaders == places, "", names[leaders]),
        "label": [column.label for column in columns],
        "a_shows": np.where(found, list(map(direction, columns, effect)), ""),
        "b_shows": np.where(found, list(map(direction, columns, -effect)), ""),
        "a_mean": a.mean(axis=0),
        "b_mean": b.mean(axis=0),
    }
    return pd.DataFrame(table).iloc[np.lexsort([-np.abs(effect), ~found, ~distinct])]


def _mann_whitney(a: FloatArray, b: FloatArray) -> FloatArray:
    """Give each column's two-sided p by the normal curve, corrected for ties and continuity."""
    ranks = mid_ranks(np.vstack([a, b]))
    excess = np.abs(ranks[: len(a)].sum(axis=0) - len(a) * (len(ranks) + 1) / 2)
    deviation = np.sqrt(ranks.var(axis=0, ddof=1) * len(a) * len(b) / len(ranks))
    return np.minimum(2 * ndtr((0.5 - excess) / deviation), 1)


def _leaders(
    residuals: FloatArray, effect: FloatArray, found: BoolArray, columns: Sequence[Column]
) -> IntArray:
    """Fold the differences that go together within the groups, and then those that read alike."""
    leaders, some = np.arange(len(effect)), np.flatnonzero(found)
    if chosen := [columns[at] for at in some.tolist()]:
        leaders[some] = some[fold_repeats(residuals, effect[some], chosen)]
    first: dict[str, int] = {}
    for at in some[np.argsort(-np.abs(effect[some]), kind="stable")].tolist():
        if leaders[at] == at:
            leaders[leaders == at] = first.setdefault(direction(columns[at], effect[at]), at)
    return leaders


def two_group_accuracy(a: FloatArray, b: FloatArray) -> Accuracy:
    """Cross-validate a ridge classifier on ranks, with as many works of each group.

    Nothing in it is random, so the page finds the same. The ranks use no labels.
    """
    size = min(len(a), len(b), MOST_JUDGED)
    values = np.vstack([side[np.arange(size) * len(side) // size] for side in (a, b)])
    scores = (mid_ranks(values) - size - 0.5) * (3**0.5 / size)
    kernel = scores @ scores.T / values.shape[1] + 1
    truth, folds = np.repeat([1.0, -1.0], size), np.tile(np.arange(size) % FOLDS, 2)
    right = 0
    for fold in np.unique(folds):
        test, train = folds == fold, folds != fold
        ridged = kernel[np.ix_(train, train)] + RIDGE * np.eye(train.sum())
        said = kernel[np.ix_(test, train)] @ np.linalg.solve(ridged, truth[train])
        right += int(np.sum((said > 1e-9) == (truth[test] > 0)))  # a tie is right half the time
    return Accuracy(right, 2 * size)


def compare(
    names: tuple[str, str],
    works: tuple[IntArray, IntArray],
    values: FloatArray,
    columns: Sequence[Column],
    facts: FloatArray,
    hidden: BoolArray,
) -> Comparison:
    """Compare two groups of distinct works.

    Parameters
    ----------
    values, facts : the features, and the properties of the files, of A's works and then B's
    hidden : (items,), those that are no example
    """
    size = len(works[0])
    # In single precision, as the page has them.
    a, b = np.split(values.astype(np.float32).astype(np.float64), [size])
    table = differences(a, b, columns)

    def highest(items: IntArray, strengths: FloatArray) -> IntArray:
        ranked = items[np.argsort(-strengths, kind="stable")]
        return ranked[~hidden[ranked]][:EXAMPLES]

    examples = {
        columns[at].name: (highest(works[0], sign * a[:, at]), highest(works[1], -sign * b[:, at]))
        for at, sign in np.sign(table["effect"][table["distinct"]]).items()
    }
    confound = two_group_accuracy(facts[:size], facts[size:])
    return Comparison(names, works, table, examples, two_group_accuracy(a, b), confound)
