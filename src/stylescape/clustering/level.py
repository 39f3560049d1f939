"""The number of clusters in many dimensions, where density alone is a poor guide.

There, valleys are missed between small clusters, and slight ones are found in large clusters. So
the valleys' partition is compared with coarser and finer cuts of one tree.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from stylescape.clustering import limits
from stylescape.clustering.graph import NeighbourGraph, kneighbors_graph
from stylescape.clustering.hierarchy import Tree, ward_joins
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import members_by_label, row_slices
from stylescape.core.nearest import nearest
from stylescape.core.pca import scatter_eigenpairs

MOST_LEAVES = 1500  # points on which cuts are made and silhouettes measured
COUNTS = (*range(2, 13), 15, 18, 22, 27, 33, 40, 50, 60, 75, 90)
STEPS = 3  # of averaging over mutual neighbours, which takes noise out of the points
OPEN = 0.5  # with more of the links between them, the parts are no clusters
CLOSED = 0.001  # with no more of the links between them, clusters are plainly apart


@dataclass(frozen=True)
class Cuts:
    """Nested partitions of a graph's points, one of which is given, and their scores."""

    tree: Tree
    sample: IntArray
    distances: FloatArray  # between the points of the sample
    graph: NeighbourGraph
    degrees: FloatArray  # each point's share of the links' ends
    coarser: list[int]  # numbers of clusters to try
    finer: list[int]

    @classmethod
    def around(cls, graph: NeighbourGraph, labels: IntArray, random: np.random.Generator) -> "Cuts":
        """Build Ward's tree of the smoothed points, inside each cluster and then above them."""
        count = len(labels)
        firsts = np.unique(labels, return_index=True)[1]
        sample = np.union1d(random.permutation(count)[:MOST_LEAVES], firsts)
        mutual = graph.links(graph.mutual + 0.1)
        walk, smooth = mutual + mutual.T, graph.points
        totals = walk @ np.ones((count, 1)) + 0.1
        for _ in range(STEPS):
            smooth = (walk @ smooth + 0.1 * smooth) / totals
        leaves = np.full(count, -1)
        leaves[sample] = np.arange(len(sample))
        for label in np.unique(labels[leaves < 0]):
            own, rest = np.flatnonzero(labels[sample] == label), (labels == label) & (leaves < 0)
            leaves[rest] = own[nearest(smooth[rest], smooth[sample[own]], 1)[0][:, 0]]
        hits = np.bincount(leaves)
        tree = Tree(leaves, hits, ward_joins(smooth[sample], hits, labels[sample]), len(firsts))
        distances = _distances(graph.points[sample])
        coarser = [n for n in COUNTS if n < len(firsts)]
        finer = [n for n in COUNTS if len(firsts) < n <= count / graph.k]
        shares = graph.strength / graph.strength.sum() / count
        degrees = (
            np.bincount(graph.neighbours.ravel(), np.tile(shares, count), count) + 1 / count
        ) / 2
        return cls(tree, sample, distances, graph, degrees, coarser, finer)

    def crossing(self, labels: IntArray) -> float:
        """Give the share of the links that run between clusters."""
        crossed, strength = labels[self.graph.neighbours] != labels[:, None], self.graph.strength
        return float((crossed @ strength).mean() / strength.sum())

    def closing(self) -> list[int]:
        """List the coarser cuts that mostly undo open borders, and so join no well-parted pair."""
        now = self.crossing(self.tree.cut(self.tree.supported))
        most = limits.LEFT_OPEN * now if now > CLOSED else -1
        return [count for count in self.coarser if self.crossing(self.tree.cut(count)) <= most]

    def modularity(self, count: int) -> float:
        """Give the share of the links inside a cut's clusters, less what chance would put there."""
        labels = self.tree.cut(count)
        return self._modularity(labels, self.crossing(labels))

    def _modularity(self, labels: IntArray, crossing: float) -> float:
        shares = np.bincount(labels, self.degrees)
        return max(1 - crossing - float(shares @ shares), 0)

    def score(self, count: int) -> float:
        """Multiply a cut's silhouette by its modularity: its clusters are compact, and closed.

        The first alone prefers a few far groups, and the second many small ones.
        """
        labels = self.tree.cut(count)
        if count == 1 or (crossing := self.crossing(labels)) > OPEN:
            return 0.0
        compact = max(silhouette(self.distances, labels[self.sample]), 0)
        return compact * self._modularity(labels, crossing)


def _distances(points: FloatArray) -> FloatArray:
    """Measure between all pairs, in float32."""
    squares, ones = np.vecdot(points, points), np.ones(len(points))
    left, right = (
        np.column_stack([-2 * points, squares, ones]),
        np.vstack([points.T, ones, squares]),
    )
    distances = np.empty((len(points), len(points)), np.float32)
    for part in row_slices(len(points), len(points), 1 << 17):
        distances[part] = left[part] @ right
    np.fill_diagonal(distances, 0)
    return np.sqrt(np.abs(distances, out=distances), out=distances)


def silhouette(distances: FloatArray, labels: IntArray) -> float:
    """Give the mean silhouette. scikit-learn's takes many times longer on given distances."""
    sizes, each = np.bincount(labels), np.arange(len(labels))
    layout = np.ones(len(labels), distances.dtype), labels, np.arange(len(labels) + 1)
    means = (csc_array(layout, (len(sizes), len(labels))) @ distances).T / sizes
    own = means[each, labels] * (sizes / np.maximum(sizes - 1, 1))[labels]
    means[each, labels] = np.inf
    other = means.min(axis=1)
    return float(np.mean((other - own) / (np.maximum(own, other) + 1e-300) * (sizes[labels] > 1)))


def undivided(labels: IntArray) -> bool:
    """Say whether one cluster holds all the points, or all but a few."""
    return bool(np.bincount(labels).max() > limits.UNDIVIDED * len(labels))


def best_level(graph: NeighbourGraph, labels: IntArray, random: np.random.Generator) -> IntArray:
    """Keep the valleys' partition, unless another cut is clearly better, and not by chance."""
    squares = scatter_eigenpairs(graph.points - graph.points.mean(axis=0))[0]
    if squares[-3:].sum() >= limits.FLAT * squares.sum():
        return labels
    labels = np.unique(labels, return_inverse=True)[1]
    cuts = Cuts.around(graph, labels, random)
    found = cuts.tree.supported
    coarser = cuts.closing()
    scores = {count: cuts.score(count) for count in coarser + cuts.finer}
    bar = limits.MARGIN * cuts.score(found)
    best = max(scores, key=scores.__getitem__, default=found)
    chance = limits.FIRST_CHANCE if undivided(labels) else limits.CHANCE
    if best > found and scores[best] > bar and gain(cuts, graph.points, labels, random) <= chance:
        best = max(coarser, key=scores.__getitem__, default=found)
    return cuts.tree.cut(best) if scores.get(best, 0) > bar else labels


def gain(cuts: Cuts, points: FloatArray, labels: IntArray, random: np.random.Generator) -> float:
    """Divide the best finer cut's merit by what it is once each cluster is made a single cloud.

    Shuffling each principal axis by itself does that, much as in the gap statistic. The merit of
    dividing a whole table is modularity alone, as one cloud's silhouette is mostly noise.
    """
    clouds = np.empty_like(points)
    for members in members_by_label(labels):
        centre = points[members].mean(axis=0)
        axes = scatter_eigenpairs(points[members] - centre)[1]
        clouds[members] = random.permuted((points[members] - centre) @ axes, axis=0) @ axes.T
        clouds[members] += centre
    shuffled = Cuts.around(kneighbors_graph(clouds, random), labels, random)
    merit = Cuts.modularity if undivided(labels) else Cuts.score
    real, null = (max(merit(one, count) for count in cuts.finer) for one in (cuts, shuffled))
    return real / max(null, 1e-9)
