"""What each cluster is like: its typical members, the features that set it apart, its name."""

from collections.abc import Sequence

import numpy as np

from stylescape.clustering.results import Cluster, Level, Trait
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.matrices import members_by_label, row_slices, sums_by_label
from stylescape.core.nearest import nearest
from stylescape.core.progress import stage
from stylescape.core.scaling import sampled_scale
from stylescape.core.threads import in_threads
from stylescape.som.dataset import CHUNK_CELLS, Dataset

MOST_TRAITS = 6
WEAKEST = 0.25  # deviations; a smaller difference sets nothing apart
PLAIN_BONUS = 1.6  # how much stronger a feature with no plain phrase must be to come first


@stage("Describing the clusters")
def describe_levels(
    data: Dataset, units: IntArray, cuts: Sequence[IntArray], columns: Sequence[Column]
) -> list[Level]:
    """Describe the clusters of each cut, given as a label for each unit, in two passes."""
    sums, mass = data.totals(units, len(cuts[0]))
    centre = sums.sum(axis=0) / np.maximum(mass.sum(axis=0), 1)
    # Means and distances are taken from the centre, on a scale where squares cannot overflow.
    sums -= centre * mass
    scale = np.abs(sums / np.maximum(mass, 1)).max() or np.abs(centre).max() or 1.0
    means = [_pool(sums, cut) / np.maximum(_pool(mass, cut), 1) / scale for cut in cuts]
    remoteness = np.empty((len(cuts), len(data)), np.float32)

    def measure(part: slice) -> FloatArray:
        rows, squares = data.read(part), np.zeros(len(centre))
        for run in row_slices(len(rows), len(centre), 1 << 15):  # these stay in the cache
            block = rows[run] - centre
            block /= scale
            block[np.isnan(block)] = 0
            squares += np.einsum("ij,ij->j", block, block)
            for cut, mean, remote in zip(cuts, means, remoteness, strict=True):
                steps = mean.take(cut[units[part][run]], axis=0)
                steps -= block
                remote[part][run] = np.einsum("ij,ij->i", steps, steps)
        return squares

    squares = np.sum(in_threads(measure, data.parts()), axis=0)
    spread = np.sqrt(squares / np.maximum(mass.sum(axis=0) - 1, 1))
    spread[spread <= 1e-12 * np.abs(centre) / scale] = np.inf
    levels = []
    for cut, mean, remote in zip(cuts, means, remoteness, strict=True):
        order = _rising(remote)
        labels = cut.astype(np.min_scalar_type(cut.max()))[
            units[order]
        ]  # narrow ones sort by radix
        members = [order[places] for places in members_by_label(labels)]
        traits = [traits_of(effects, columns) for effects in mean / spread]
        clusters = map(Cluster, _names(traits, columns), members, traits)
        apart = np.array([np.linalg.norm(mean - one, axis=1) for one in mean]) * scale
        levels.append(Level(cut, list(clusters), apart**2 / 2 if data.cosine else apart))
    return levels


def describe_groups(
    space: FloatArray, groups: Sequence[IntArray], columns: Sequence[Column], others: int
) -> tuple[list[Cluster], IntArray]:
    """Describe given sets of items as nameless clusters, and find the groups nearest to each.

    Returns
    -------
    clusters, and (groups, up to others + 1) numbers of groups, nearest first, each one's own too
    """
    centre, spread = sampled_scale(space)
    means, clusters = np.tile(centre, (len(groups), 1)), []
    for group, mean in zip(groups, means, strict=True):
        parts = [group[run] for run in row_slices(len(group), len(centre), CHUNK_CELLS)]
        if parts:
            mean[:] = sum(space[part].sum(axis=0, dtype=np.float64) for part in parts) / len(group)
        steps = (space[part] - mean.astype(space.dtype) for part in parts)
        squares = np.concatenate([[], *(np.vecdot(step, step) for step in steps)])
        typical = group[np.argsort(squares, stable=True)]
        clusters.append(Cluster("", typical, traits_of((mean - centre) / spread, columns)))
    return clusters, nearest(means, means, others + 1)[0]


def _rising(squares: FloatArray) -> IntArray:
    """Sort float32 squares stably, as their bits followed by their places: ten times as fast."""
    keys = squares.view(np.int32).astype(np.int64) << 32 | np.arange(len(squares))
    return np.sort(keys) & 0xFFFFFFFF


def _pool(values: FloatArray, labels: IntArray) -> FloatArray:
    return sums_by_label(values, labels, labels.max() + 1)


def _merit(effect: float, column: Column) -> float:
    plain = column.high if effect > 0 else column.low
    return abs(effect) * (PLAIN_BONUS if plain else 1)


def traits_of(effects: FloatArray, columns: Sequence[Column]) -> list[Trait]:
    """Choose strong features, plain ones first, and no more than two of one family."""
    strong, sizes = np.flatnonzero(np.abs(effects) >= WEAKEST).tolist(), effects.tolist()
    traits: list[Trait] = []
    for index in sorted(strong, key=lambda index: -_merit(sizes[index], columns[index])):
        column = columns[index]
        words = column.phrase(high=bool(effects[index] > 0))
        kin = sum(columns[trait.column].family == column.family for trait in traits)
        if (kin < 2 or not column.family) and all(trait.words != words for trait in traits):
            traits.append(Trait(index, float(effects[index]), words))
        if len(traits) == MOST_TRAITS:
            break
    return sorted(traits, key=lambda trait: -abs(trait.effect))


def _names(traits_by_cluster: list[list[Trait]], columns: Sequence[Column]) -> list[str]:
    """Name each cluster by its best two traits of different families that no other has taken."""
    if len(traits_by_cluster) == 1:
        return ["all items"]
    names: list[str] = []
    taken: set[frozenset[str]] = set()
    for number, traits in enumerate(traits_by_cluster):
        ranked = sorted(traits, key=lambda trait: -_merit(trait.effect, columns[trait.column]))
        families = [columns[trait.column].family or trait.column for trait in ranked]
        options: list[tuple[str, ...]] = [
            (ranked[first].words, ranked[second].words)
            for second in range(len(ranked))
            for first in range(second)
            if families[first] != families[second]
        ]
        options = options or [(trait.words,) for trait in ranked] or [("near the average",)]
        free = [option for option in options if frozenset(option) not in taken]
        names.append(", ".join(free[0]) if free else f"{', '.join(options[0])} (cluster {number})")
        taken.update(map(frozenset, free[:1]))
    return names
