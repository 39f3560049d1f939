"""How well each two features separate the groups."""

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import sums_by_label
from stylescape.core.words import listed
from stylescape.groups.crossfit import blocks

MOST_PAIRS = 100_000  # rows of the table: every pair of up to 447 features
MOST_COLUMNS = 4_000  # of a wider table, only the best single features are paired
MOST_WORKS = 100_000  # of more, a random sample is enough
COLLINEAR = 1e-10


class Scatter:
    """Rows whose cross products are the scatter matrices. An empty cell takes its column's mean."""

    def __init__(self, values: FloatArray, labels: IntArray) -> None:
        self.values, self.labels = values, labels
        self.parts = blocks(np.flatnonzero(labels >= 0), values.shape[1])
        sizes = np.bincount(labels[labels >= 0])[:, None]
        sums, gaps = np.zeros((2, len(sizes), values.shape[1]))
        for rows in self.parts:
            block = values[rows]
            if (empty := np.isnan(block)).any():
                block[empty] = 0
                gaps += sums_by_label(empty, labels[rows], len(sizes))
            sums += sums_by_label(block, labels[rows], len(sizes))
        self.centre = sums.sum(axis=0) / np.maximum(sizes.sum() - gaps.sum(axis=0), 1)
        self.means = (sums + gaps * self.centre) / sizes
        self.between_rows = np.sqrt(sizes) * (self.means - self.centre)

    def within_rows(self, rows: IntArray) -> FloatArray:
        """Give these works' deviations from their groups' means."""
        block = self.values[rows].astype(np.float64, copy=False)
        np.copyto(block, self.centre, where=np.isnan(block))
        block -= self.means.take(self.labels[rows], axis=0)
        return block


def pair_alphas(
    values: FloatArray, labels: IntArray
) -> tuple[IntArray, IntArray, FloatArray, IntArray]:
    """Compute α = tr(S_between S_within⁻¹) for every two columns.

    A column that is constant, or collinear with its partner, adds nothing to it.

    Returns
    -------
    a, b, alpha : the best pairs first
    perfect : the columns that vary between groups and never within one; their α is infinite
    """
    scatter = Scatter(values, labels)
    between = np.sum(scatter.between_rows**2, axis=0)
    within = sum(
        np.einsum("ij,ij->j", block, block) for block in map(scatter.within_rows, scatter.parts)
    )
    rounding = 1e-24 * (len(values) * scatter.centre**2 + between)
    perfect = (within <= rounding) & (between > rounding)
    units = np.where(within > rounding, np.sqrt(within), np.inf)
    singles = between / units**2
    kept = np.flatnonzero(~perfect)
    kept = np.sort(kept[np.argsort(-singles[kept], kind="stable")[:MOST_COLUMNS]])

    # In these units S_within is [[1, r], [r, 1]].
    correlations = np.zeros((len(kept), len(kept)))
    for rows in scatter.parts:
        block = scatter.within_rows(rows).take(kept, axis=1)
        block /= units[kept]
        correlations += block.T @ block
    means, singles = scatter.between_rows[:, kept] / units[kept], singles[kept]
    alphas, places = np.empty(0), np.empty(0, np.intp)
    for rows in blocks(np.arange(len(kept)), 4 * len(kept)):
        upper = np.flatnonzero(rows[:, None] < np.arange(len(kept)))
        r = correlations[rows].take(upper)
        both = (singles[rows, None] + singles).take(upper)
        shared = (means[:, rows].T @ means).take(upper)
        determinant = 1 - r**2
        alpha = np.divide(
            both - 2 * r * shared, determinant, out=both / 2, where=determinant > COLLINEAR
        )
        alphas = np.concatenate([alphas, alpha])
        places = np.concatenate([places, upper + rows[0] * len(kept)])
        if len(alphas) > MOST_PAIRS:
            best = np.argpartition(-alphas, MOST_PAIRS)[:MOST_PAIRS]
            alphas, places = alphas[best], places[best]
    order = np.argsort(-alphas)
    a, b = np.divmod(places[order], max(len(kept), 1))
    return kept[a], kept[b], alphas[order], np.flatnonzero(perfect)


def pairs_table(
    values: FloatArray, labels: IntArray, columns: pd.Index
) -> tuple[pd.DataFrame, list[str]]:
    """Give the table of pairs, best first, and what the reader must know of it."""
    sizes = np.bincount(labels[labels >= 0])
    if len(sizes) < 2 or sizes.max() < 2:
        return pd.DataFrame({"a": columns[:0], "b": columns[:0], "alpha": np.empty(0)}), []
    notes = []
    if len(rows := np.flatnonzero(labels >= 0)) > MOST_WORKS:
        rows, sampled = np.random.default_rng(0).permutation(rows)[:MOST_WORKS], labels
        labels = np.full(len(labels), -1)
        labels[rows] = np.unique(sampled[rows], return_inverse=True)[1]
        notes.append(f"Pairs of features were ranked on a random {MOST_WORKS:,} works.")
    a, b, alpha, perfect = pair_alphas(values, labels)
    if len(perfect):
        notes.append(
            f"Never varying within a group, and so left out of the pairs: "
            f"{listed(columns[perfect])}. Such a column may only restate the group."
        )
    if len(columns) > MOST_COLUMNS:
        notes.append(f"Only the {MOST_COLUMNS:,} best single features were paired.")
    return pd.DataFrame({"a": columns[a], "b": columns[b], "alpha": alpha}), notes
