"""One tree over a map's units, which can be cut into any number of clusters."""

from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.errors import InputError
from stylescape.core.matrices import row_slices

BLOCK_CELLS = 1 << 16
USUAL_COUNTS = (12, 6, 24, 3, 48)  # numbers of clusters, the most wanted first
MOST_LEVELS = 6
BALANCED_COUNTS = (3, 6, 12, 24, 48)
GIANT_SHARE, GIANT_ITEMS = 1 / 3, 24  # a cluster above both is too much to take in
BALANCED_SHARE = 1 / 4


@dataclass(frozen=True)
class Tree:
    """Its leaves are the units that hold rows; an empty unit goes with a leaf near it."""

    leaves: IntArray  # (units,): the leaf of each unit
    hits: IntArray  # (leaves,)
    joins: IntArray  # (leaves - 1, 2): the first leaf of each side of every join, finest first
    supported: int  # the number of clusters that the data supports

    def cut(self, count: int) -> IntArray:
        """Give each unit's cluster when there are ``count``. The largest is number 0."""
        size = len(self.hits)
        if count > size:
            raise InputError(
                f"{count} clusters were asked for, but the samples fall on only {size} of the "
                f"map's units. Ask for at most {size}, or use a larger map."
            )
        parents, (first, second) = np.arange(size), self.joins[: size - count].T
        parents[second] = first
        labels = roots(parents)
        order = np.argsort(-np.bincount(labels, self.hits), kind="stable")
        return np.argsort(order)[labels][self.leaves]

    def levels(self, needed: set[int]) -> list[int]:
        """Add to the needed numbers of clusters a few others, each well apart from the rest."""
        counts = set(needed)
        for count in USUAL_COUNTS:
            fits = count <= min(len(self.hits), self.hits.sum() / 4)
            apart = all(not 2 / 3 < count / n < 1.5 for n in counts)
            if fits and apart and len(counts) < MOST_LEVELS:
                counts.add(count)
        return sorted(counts)

    def balanced_count(self, hits: IntArray) -> int:
        """Give the supported number of clusters or, if one is a giant, the first balanced one.

        ``hits`` counts the items of each unit.
        """

        def largest(count: int) -> float:
            return np.bincount(self.cut(count), hits).max()

        first = largest(self.supported)
        if first <= max(GIANT_SHARE * hits.sum(), GIANT_ITEMS):
            return self.supported
        # Steps of one would let any two items change the number.
        steps = {min(count, len(self.hits)) for count in BALANCED_COUNTS}
        counts = [self.supported, *sorted(count for count in steps if count > self.supported)]
        sizes = [largest(count) for count in counts]
        # Where one unit is itself a giant, as with many copies of an image, no cut does better.
        enough = max(BALANCED_SHARE * hits.sum(), GIANT_ITEMS, sizes[-1])
        return next(count for count, size in zip(counts, sizes, strict=True) if size <= enough)


def roots(parents: IntArray) -> IntArray:
    """Give the root of each node's tree, in a forest where a root is its own parent."""
    for _ in range(len(parents).bit_length()):
        parents = parents[parents]
    return parents


def ward_joins(means: FloatArray, hits: IntArray, groups: IntArray) -> IntArray:
    """Join leaves by Ward's rule inside each group, and only then the groups themselves."""
    means, mass = means / (np.abs(means).max() or 1.0), hits.astype(np.float64)
    firsts = np.sort(np.unique(groups, return_index=True)[1])
    inside = [np.flatnonzero(groups == group) for group in groups[firsts]]
    found = [_ward(means[leaves], mass[leaves], leaves) for leaves in inside]
    joins, costs = (np.concatenate(part) for part in zip(*found, strict=True))
    centres = np.array([np.average(means[leaves], 0, mass[leaves]) for leaves in inside])
    totals = np.array([mass[leaves].sum() for leaves in inside])
    above, more = _ward(centres, totals, firsts)
    return np.concatenate(
        [joins[np.argsort(costs, kind="stable")], above[np.argsort(more, kind="stable")]]
    )


def _ward(means: FloatArray, mass: FloatArray, names: IntArray) -> tuple[IntArray, FloatArray]:
    """Give the joins of Ward's tree over weighted points, and their costs.

    Each round joins all mutual nearest neighbours. A join never brings a cluster nearer to a
    third, so only those whose neighbour was joined need look again.
    """
    means = means - means.mean(axis=0)
    joins, costs = [np.empty((0, 2), np.intp)], [np.empty(0)]
    partner, cost = np.zeros(len(means), np.intp), np.zeros(len(means))
    stale = np.ones(len(means), bool)
    while len(means) > 1:
        squares, each, lightness = np.vecdot(means, means), np.arange(len(means)), 1 / mass
        looking = each[stale]
        for run in row_slices(len(looking), len(means), BLOCK_CELLS):
            part = looking[run]
            rises = squares[part, None] + squares
            rises -= 2 * means[part] @ means.T
            rises /= lightness[part, None] + lightness
            rises[each[: len(part)], part] = np.inf
            partner[part] = found = rises.argmin(axis=1)
            cost[part] = rises[each[: len(part)], found]
        kept = each[(partner[partner] == each) & (each < partner)]
        if not len(kept):  # ties can make neighbours chase each other in a ring
            kept = cost.argmin(axis=0, keepdims=True)
        costs.append(cost[kept])
        kept, gone = np.minimum(kept, partner[kept]), np.maximum(kept, partner[kept])
        joins.append(np.array([names[kept], names[gone]]).T)
        mass[kept] += mass[gone]
        means[kept] += (means[gone] - means[kept]) * (mass[gone] / mass[kept])[:, None]
        alive, joined = np.ones(len(means), bool), np.zeros(len(means), bool)
        alive[gone], joined[kept], joined[gone] = False, True, True
        stale = (joined | joined[partner])[alive]
        partner = (alive.cumsum() - 1)[partner[alive]]
        means, mass, names, cost = means[alive], mass[alive], names[alive], cost[alive]
    return np.concatenate(joins), np.concatenate(costs)
