"""Dividing works at random, evenly within each group, with copies of one image kept together."""

import numpy as np

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.matrices import first_linked
from stylescape.core.scaling import SAMPLE
from stylescape.groups.ranks import first_equal


def originals_of(values: FloatArray, copies: IntArray | None = None) -> IntArray:
    """Give each work the number of the first of its copies, declared or identical."""
    firsts = np.arange(len(values)) if _is_coarse(values) else first_equal(values)
    if copies is None:
        return firsts
    _, first, same = np.unique(copies, return_index=True, return_inverse=True)
    return first_linked(firsts, np.array([np.arange(len(values)), first[same]]))


def _is_coarse(values: FloatArray) -> bool:
    """Tell whether the columns take so few values that different works must share a row."""
    possible = 1
    for column in values[:: len(values) // SAMPLE + 1].T:
        possible *= len(np.unique(column))
        if possible >= len(values):
            return False
    return True


def distinct_works(labels: IntArray, originals: IntArray) -> IntArray:
    """List the works that have a group, without their later copies in that group."""
    rows = np.sort(np.unique(originals * (labels.max() + 2) + labels, return_index=True)[1])
    return rows[labels[rows] >= 0]


def small_groups(labels: IntArray, originals: IntArray) -> BoolArray:
    """Mark the groups of one or two works, where most works are in groups over twice as large.

    None is marked if fewer than two groups would remain.
    """
    known = labels[distinct_works(labels, originals)]
    sizes = np.bincount(known)
    small = (sizes <= 2) & (2 * sizes < np.median(sizes[known]))
    return small & (np.count_nonzero(~small) > 1)


class GroupedSplitter:
    """Splits at random, stratified by group. A work and its copies count as one original."""

    def __init__(self, labels: IntArray, originals: IntArray, seed: int) -> None:
        _, firsts, self.originals = np.unique(originals, return_index=True, return_inverse=True)
        self.labels = labels[firsts]
        self.sizes = np.bincount(self.labels, minlength=labels.max() + 1)
        self.random = np.random.default_rng(seed)

    def _places(self) -> IntArray:
        """Shuffle, and give each original its place in a list that is sorted by group."""
        places = np.empty(len(self.labels), np.intp)
        places[np.argsort(self.labels + self.random.random(len(places)))] = np.arange(len(places))
        return places

    def split(self, folds: int) -> IntArray:
        """Give each work a fold, numbered from 0."""
        return ((self._places() + self.random.integers(folds)) % folds)[self.originals]

    def sample(self, most: int) -> IntArray:
        """Choose about ``most`` works, thinning only the largest groups, and none below four."""
        if len(self.originals) <= most:
            return np.arange(len(self.originals))
        rising = np.sort(self.sizes)
        shares = (most - (rising.cumsum() - rising)) // np.arange(len(rising), 0, -1)
        within = self._places() - (self.sizes.cumsum() - self.sizes)[self.labels]
        return np.flatnonzero((within < max(shares.max(), 4))[self.originals])
