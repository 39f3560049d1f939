"""The traits of a work that speak for one group over another."""

from collections.abc import Sequence

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.groups.model import StyleModel

LISTED = 3  # works of a group, and traits either way
LEAST_GAP = 0.5  # between two groups in a trait, in deviations within groups


class Traits:
    """A trait is an end of a feature at which a work lies, and in which two groups differ.

    It is weighed by itself, by its log-likelihood ratio. It is numbered by twice its column, and 1
    more for the high end.
    """

    def __init__(self, model: StyleModel, columns: Sequence[Column]) -> None:
        self.fitted, self.kept = model.discriminant, model.scale.columns
        columns = [columns[column] for column in self.kept]
        # A table's columns have only their names. An image's feature needs plain words.
        self.worded = np.array(
            [[bool(e or not c.family) for e in (c.low, c.high)] for c in columns]
        )
        families = np.unique([c.family or c.name for c in columns], return_inverse=True)[1]
        self.families = families.astype(np.min_scalar_type(families.max()))

    def telling(self, scaled: FloatArray, one: IntArray, other: IntArray) -> IntArray:
        """Find those of each work that speak most for one group, and for the other.

        No two are of one family.

        Returns
        -------
        (2, works, LISTED), padded with -1
        """
        halves, each = (self.fitted.means / 2).astype(scaled.dtype), np.arange(len(scaled))
        ours, theirs = halves.take(one, axis=0), halves.take(other, axis=0)
        ratios, gaps, high = self.fitted.gaps(scaled), ours - theirs, scaled > 0
        ratios -= ours + theirs
        low_worded, high_worded = self.worded.T.copy()
        notable = (high & (ratios > 0) & high_worded) | ((scaled < 0) & (ratios < 0) & low_worded)
        ratios *= gaps
        ratios *= notable & (np.abs(gaps) >= LEAST_GAP / 2)
        found = np.empty((2, len(scaled), LISTED), np.intp)
        for side, weights in enumerate((ratios, -ratios)):
            for rank in range(LISTED):
                best = weights.argmax(axis=1)
                codes = 2 * self.kept[best] + high[each, best]
                found[side, :, rank] = np.where(weights[each, best] > 0, codes, -1)
                if rank < LISTED - 1:
                    weights *= self.families != self.families[best, None]
        return found
