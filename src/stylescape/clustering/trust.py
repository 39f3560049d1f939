"""How far to trust a clustering: which clusters come back in subsamples."""

from dataclasses import dataclass

import numpy as np

from stylescape.clustering import limits
from stylescape.clustering.basins import find_clusters
from stylescape.clustering.hierarchy import Tree, ward_joins
from stylescape.clustering.leaves import MOST_POINTS, filled_rows
from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.nearest import nearest
from stylescape.som.dataset import Dataset

SHARE = 0.85  # of the rows, in each subsample
MOST_ROWS = 4000
BUDGET, FEWEST_RUNS, MOST_RUNS = 12_000, 4, 10  # rows in all runs together; runs
THREADS_FROM = 150_000  # cells in a subsample; a smaller one is mostly Python, which threads slow
THREADS_UP_TO = 30_000_000  # cells in all runs, which may then be in memory together


@dataclass(frozen=True)
class Stability:
    """What clustering subsamples of the rows afresh has shown."""

    rows: FloatArray  # the overlap of each row's cluster with its cluster in a run, on average
    clusters: FloatArray  # each cluster's best overlap with one of a run, on average
    counts: IntArray  # of clusters in each run
    toss_up: bool  # the level was found, not given, and many rows lie in clusters that do not hold


def stability(
    data: Dataset, weights: FloatArray, clustered: ClusteredMap, given: bool, seed: int
) -> Stability:
    """Cluster subsamples without the map, and compare by the Jaccard index (Hennig 2007).

    A row outside a subsample goes with the nearest inside it; in a long table, its unit does.
    If the number of clusters was ``given``, each subsample is cut into as many.
    """
    units = clustered.units
    labels = clustered.levels[clustered.chosen].unit_labels[units]
    wanted = labels.max() + 1 if given else None
    size = min(int(np.ceil(SHARE * len(data))), MOST_ROWS)
    runs = int(np.clip(BUDGET // size, FEWEST_RUNS, MOST_RUNS))
    long = len(data) > MOST_POINTS
    queries = weights if long else data.read(slice(None))
    query_of_row = units if long else np.arange(len(data))

    def again(random: np.random.Generator) -> tuple[IntArray, int]:
        points, _ = filled_rows(data, data.draw(size, random), weights, units, random)
        found = _cut(points, find_clusters(points, random), wanted)
        return found[nearest(queries, points, 1)[0][:, 0]], len(np.unique(found))

    worth = THREADS_FROM <= size * weights.shape[1] <= THREADS_UP_TO / runs
    randoms = np.random.default_rng(seed).spawn(runs)
    results = in_parts("Testing the clusters on subsamples", again, randoms, worth)
    rows, clusters, counts = np.zeros(len(data)), np.zeros(labels.max() + 1), []
    for found, count in results:
        pairs = labels * (found.max() + 1) + found[query_of_row]
        both = np.bincount(pairs, minlength=len(clusters) * (found.max() + 1)).reshape(
            len(clusters), -1
        )
        overlap = both / (both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both)
        rows += overlap.take(pairs) / runs
        clusters += overlap.max(axis=1) / runs
        counts.append(count)
    shaky = np.mean(clusters[labels] < limits.STEADY)
    return Stability(rows, clusters, np.array(counts), bool(shaky >= limits.TOSS_UP and not given))


def _cut(points: FloatArray, found: IntArray, wanted: int | None) -> IntArray:
    if wanted is None:
        return found
    hits = np.ones(len(points), np.intp)
    tree = Tree(np.arange(len(points)), hits, ward_joins(points, hits, found), wanted)
    return tree.cut(min(wanted, len(points)))
