"""How well groups are told apart by a classifier that has not seen the works it judges."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylescape.core.arrays import BoolArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.errors import InputError
from stylescape.core.matrices import refuse_infinity
from stylescape.groups.crossfit import blocks, worth_threads
from stylescape.groups.discriminant import fit_discriminant
from stylescape.groups.ranks import SplitRanks, precision_for
from stylescape.groups.splits import GroupedSplitter, distinct_works, originals_of

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Validation:
    """How well groups are told apart, over random half-and-half splits."""

    accuracy: float  # the mean over groups of the share of a group's works that are named rightly
    spread: float  # the deviation of the accuracy over splits
    chance: float
    splits: int
    found: bool  # whether the accuracy is beyond what shuffled labels give
    confusion: pd.DataFrame  # true group by predicted group; each row sums to 1

    def __str__(self) -> str:
        return (
            f"{self.accuracy:.1%} ± {self.spread:.1%} over {self.splits} splits "
            f"(chance {self.chance:.1%})"
        )


def validate(
    X: ArrayLike,
    y: ArrayLike,
    *,
    copies: ArrayLike | None = None,
    splits: int = 100,
    seed: int = 0,
) -> Validation:
    """Train on a random half of each group and test on the other half, many times.

    Scaling and shrinkage are fitted on the training half. Every group counts equally, so chance
    is one over their number, whatever their sizes. Groups of one work take no part.

    Parameters
    ----------
    X : (works, features), raw; NaN for empty cells
    y : (works,), each work's group
    copies : (works,), equal for copies of one image. These, and identical rows, count once
        in a group, and stay on one side if they are in several.
    """
    from scipy.special import betainc  # those who only draw a result need no SciPy

    values = np.asarray(X)
    values = values if values.dtype in (np.float32, np.float64) else values.astype(np.float64)
    refuse_infinity(values, X)
    labels, names = pd.factorize(np.asarray(y), use_na_sentinel=False)
    originals = originals_of(values, None if copies is None else np.asarray(copies))
    rows = distinct_works(labels, originals)
    sizes = np.bincount(labels[rows])
    enough = sizes >= 2
    if enough.sum() < 2:
        raise InputError("Validation needs two groups with two or more different works each.")
    rows = rows[enough[labels[rows]]]
    labels, names = (enough.cumsum() - 1)[labels[rows]], names[enough]

    count = len(names)
    splitter, ranks = GroupedSplitter(labels, originals[rows], seed), SplitRanks(values[rows])
    dtype, cells = precision_for(values), len(rows) * values.shape[1]

    def named(train: BoolArray) -> IntArray:
        scaled = ranks(train, dtype)
        fitted, tested = (
            fit_discriminant(scaled[train], labels[train], count),
            np.flatnonzero(~train),
        )
        parts = blocks(tested, max(count, scaled.shape[1]))
        return np.concatenate([fitted.scores(scaled[part]).argmax(axis=1) for part in parts])

    halves = [splitter.split(2) == 0 for _ in range(splits)]
    answers = in_parts("Validating the groups", named, halves, worth_threads(cells))
    confusion, accuracies = np.zeros((count, count)), []
    for train, predicted in zip(halves, answers, strict=True):
        truth = labels[~train]
        shares = 1 / np.bincount(truth)[truth]
        np.add.at(confusion, (truth, predicted), shares)
        accuracies.append(shares[predicted == truth].sum() / shares.sum())
    confusion /= np.maximum(confusion.sum(axis=1, keepdims=True), 1e-300)

    accuracy = float(np.mean(accuracies))
    # Under shuffled labels one test half's hits are binomial, and a mean over halves varies less.
    trials = count**2 / np.sum(2 / sizes[enough])
    hits = max(accuracy * trials, 1e-9)
    return Validation(
        accuracy=accuracy,
        spread=float(np.std(accuracies)),
        chance=1 / count,
        splits=splits,
        found=bool(betainc(hits, trials - hits + 1, 1 / count) < SIGNIFICANCE),
        confusion=pd.DataFrame(confusion, index=names, columns=names),
    )
