"""The clusters that a sample of rows supports: small basins, merged until valleys separate them."""

import heapq
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from stylescape.clustering.borders import membership, smooth_borders, strongest, without_scraps
from stylescape.clustering.graph import NeighbourGraph, dequantize, kneighbors_graph
from stylescape.clustering.hierarchy import roots
from stylescape.clustering.level import best_level, undivided
from stylescape.clustering.splitting import split_at_valleys
from stylescape.clustering.valleys import MOST_AXES, leading_scores, separated
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import members_by_label

FEWEST_POINTS = 8  # from which a density can be told
HANDFUL = 40  # of points; with fewer, clusters may be too small for any count to show them
ONE_WAY = 0.05  # the worth of a link that is not returned
OPEN_BORDER = 0.1  # a group that sends this share of its links to another is not apart from it


def find_clusters(rows: FloatArray, random: np.random.Generator) -> IntArray:
    """Label each row of a table that has no empty cell."""
    points, point_of_row = dequantize(rows, random)
    if len(points) < HANDFUL:
        islands = _islands(points)
        if islands.any() or len(points) < FEWEST_POINTS:
            return islands[point_of_row]
    graph = kneighbors_graph(points, random)
    labels = _parted(graph, random)
    if undivided(labels) and points.shape[1] > MOST_AXES:
        # Many axes of noise fill every valley. One cloud is still one on its leading three.
        leading = _parted(kneighbors_graph(leading_scores(graph.points)[:, -3:], random), random)
        if not undivided(leading):
            return leading[point_of_row]
    return best_level(graph, labels, random)[point_of_row]


def _parted(graph: NeighbourGraph, random: np.random.Generator) -> IntArray:
    """Label the groups that valleys part."""
    links = graph.links()
    groups = _merge(graph, graph.links(graph.mutual) + ONE_WAY * (links + links.T))
    labels = np.empty(len(graph.points), np.intp)
    for label, group in enumerate(
        part for whole in groups for part in split_at_valleys(graph, whole, random)
    ):
        labels[group] = label
    return without_scraps(graph, smooth_borders(graph, labels))


def _islands(points: FloatArray) -> IntArray:
    """Label groups of two or more that lie several times further apart than any step within."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and seldom needed

    labels = np.zeros(len(points), np.intp)
    if len(points) < 4:
        return labels
    tree = linkage(points, "single")
    steps = tree[:, 2]
    leap = 4 if points.shape[1] > 1 else 16  # chance leaves wider gaps along a line
    for step in steps[:-1][steps[1:] > leap * steps[:-1]]:
        found = fcluster(tree, step, "distance") - 1
        if np.bincount(found).min() > 1:
            labels = found
    return labels


def _basins(ties: csr_array) -> IntArray:
    """Let each point run to its strongest tie. Basins are numbered by their first points."""
    flow, each = strongest(ties), np.arange(ties.shape[0])
    ends = roots(np.where(flow[flow] == each, np.minimum(flow, each), flow))
    _, firsts, basins = np.unique(ends, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[basins]


def _merge(graph: NeighbourGraph, ties: csr_array) -> list[IntArray]:
    """Join the basins, best tied first.

    Two groups that are separated stay so until either has grown, when they are tested again.
    """
    basins = _basins(ties)
    members = membership(basins)
    between = (members.T @ ties @ members).tocsr()
    between.sort_indices()
    groups = dict(enumerate(members_by_label(basins)))
    volume = np.append(between.sum(axis=1), np.zeros(len(groups)))
    heir = np.arange(len(volume))  # the group that each has become part of
    alive = np.ones(len(volume))
    borders: dict[int, tuple[IntArray, FloatArray]] = {}  # each group's neighbours, and its ties
    # A pair waits with its younger group, and only each group's best pair is in the queue.
    waiting: dict[int, FloatArray] = {}
    queue: list[tuple[float, int, int, float]] = []

    def offer(b: int) -> None:
        (others, tied), merits = borders[b], waiting[b]
        merits *= alive[others]
        if len(merits) and merits[best := merits.argmax()]:
            heapq.heappush(queue, (-merits.item(best), others.item(best), b, tied.item(best)))
            merits[best] = 0

    def meet(b: int, others: IntArray, tied: FloatArray) -> None:
        borders[b], waiting[b] = (others, tied), tied / np.sqrt(volume[others] * volume[b])
        waiting[b][others.searchsorted(b) :] = 0
        offer(b)

    for basin, (start, end) in enumerate(pairwise(between.indptr.tolist())):
        meet(basin, between.indices[start:end].astype(np.intp), between.data[start:end])
    joined = len(groups)
    while queue:
        _, a, b, tie = heapq.heappop(queue)
        if b not in groups:
            continue
        large = a in groups and min(len(groups[a]), len(groups[b])) >= graph.k
        narrow = large and tie < OPEN_BORDER * min(volume[a], volume[b])
        if a not in groups or (narrow and separated(graph, groups[a], groups[b])):
            offer(b)
            continue
        groups[joined] = np.concatenate([groups.pop(a), groups.pop(b)])
        volume[joined] = volume[a] + volume[b]
        heir[(heir == a) | (heir == b)] = joined
        alive[a] = alive[b] = 0
        del waiting[a], waiting[b]
        (of_a, ties_a), (of_b, ties_b) = borders.pop(a), borders.pop(b)
        tied = np.bincount(heir[np.concatenate([of_a, of_b])], np.concatenate([ties_a, ties_b]))
        (others,) = (tied > 0).nonzero()
        meet(joined, others, tied[others].astype(float))
        joined += 1
    return list(groups.values())
