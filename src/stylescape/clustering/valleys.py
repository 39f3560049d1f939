"""Whether two touching groups of points are separated by more than chance.

Each limit is set just above what single clouds reach: Gaussian, uniform, skewed or curved.
"""

from dataclasses import dataclass

import numpy as np

from stylescape.clustering.graph import NeighbourGraph
from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.pca import scatter_eigenpairs

SADDLE_ERRORS = 4.5  # standard errors by which the best pass must lie below both groups
VALLEY_ERRORS = 3.0  # and by which a count between them must fall short
FIRST_ERRORS = 3.4  # or, to say that a table has any clusters at all
SEARCH_ERRORS = 0.3  # more for each factor of e by which the table outnumbers the two groups
MUTUAL_SHARE = 0.06  # of the usual rate of mutual links: a border with less is a gap
HOLLOW = 1.3  # a centre whose neighbours are this much further than usual lies outside its group
THIN = 0.7  # the share of its spread that a thread has along itself
TAILS = 0.5  # one cloud's density to the power -TAILS is convex, as even Cauchy's is
POINTS_PER_AXIS, MOST_AXES = 40, 8


@dataclass(frozen=True)
class Border:
    """Two groups, and the links that cross between them."""

    first: IntArray
    second: IntArray
    starts: IntArray
    ends: IntArray
    strength: FloatArray
    mutual: FloatArray
    k: int

    @classmethod
    def between(cls, graph: NeighbourGraph, first: IntArray, second: IntArray) -> "Border":
        """Find the links."""
        side = np.zeros(len(graph.points), np.int8)
        side[first], side[second] = 1, -1
        both = np.concatenate([first, second])
        crossing = side.take(graph.neighbours.take(both, axis=0)) == -side[both, None]
        place, rank = np.divmod(np.flatnonzero(crossing), graph.k)
        starts = both[place]
        ends, mutual = graph.neighbours[starts, rank], graph.mutual[starts, rank]
        return cls(first, second, starts, ends, graph.strength[rank], mutual, graph.k)

    @property
    def breadth(self) -> float:
        """How many neighbourhoods wide the border is, from 1 to 3. A broad one errs less."""
        return min(max(float(self.strength.sum()) / self.k, 1), 3)

    @property
    def sides(self) -> tuple[IntArray, IntArray]:
        """Both groups."""
        return self.first, self.second


def separated(graph: NeighbourGraph, first: IntArray, second: IntArray) -> bool:
    """Say whether a gap, a low pass or a valley lies between two linked groups."""
    border = Border.between(graph, first, second)
    large = min(len(first), len(second)) >= 2 * graph.k
    if (large and _gap(graph, border)) or _saddle(graph, border) > SADDLE_ERRORS:
        return True
    plane = leading_scores(graph.points[np.concatenate(border.sides)])
    threads = large and all(graph.linearity[side].mean() > THIN for side in border.sides)
    # Seen from one side, a bend in a thread piles points up as a cluster would.
    if threads and plane[:, :-1].var(axis=0).sum() > 0.01 * plane[:, -1].var():
        return False
    inside = np.arange(len(plane)) < len(first)
    line = _discriminant(plane, inside)
    limit = VALLEY_ERRORS + SEARCH_ERRORS * np.log(len(graph.points) / len(plane))
    if len(plane) == len(graph.points):
        limit = FIRST_ERRORS
    return _valley(line[inside], line[~inside]) > limit and _convex(graph, border)


def _median(values: FloatArray) -> float:
    """Do as `np.median` does, without the checks that take most of its time on a few values."""
    ordered = np.sort(values)
    return (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def _gap(graph: NeighbourGraph, border: Border) -> bool:
    """Say whether the groups reach toward each other without being each other's neighbours."""
    usual = min(graph.mutuality[side].mean() for side in border.sides)
    # Where the density also steps, a stray mutual link or two does not close the gap.
    one, other = (_median(graph.log_density[side]) for side in border.sides)
    expected = usual * max(border.strength.sum(), graph.k if abs(one - other) > np.log(2) else 0)
    if border.mutual @ border.strength >= MUTUAL_SHARE * border.breadth * expected:
        return False
    # Chance alone leaves such gaps in a thread. There, the links run the way the thread does.
    links = graph.points[border.ends] - graph.points[border.starts]
    steps = graph.points[graph.neighbours[border.ends]] - graph.points[border.ends, None]
    along = np.vecdot(steps, links[:, None]) ** 2 / np.vecdot(links, links)[:, None]
    return along.sum() < THIN * (steps**2).sum()


def _saddle(graph: NeighbourGraph, border: Border) -> float:
    """Measure how far the densest link lies below the lower group's upper quartile of density.

    The logarithm of a density from k neighbours has a Poisson error of 1 / √k. Along a broad
    border many links have had their chance, so the best of them errs less.
    """
    top = min(np.sort(graph.log_density[side])[3 * len(side) // 4] for side in border.sides)
    passes = np.minimum(graph.log_density[border.starts], graph.log_density[border.ends])
    return (top - passes.max()) * (graph.k * border.breadth) ** 0.5


def leading_scores(points: FloatArray) -> FloatArray:
    """Project on so few principal axes that a search among them cannot find a valley in noise."""
    centred = points - points.mean(axis=0)
    count = min(max(2, len(points) // POINTS_PER_AXIS), MOST_AXES)
    return centred @ scatter_eigenpairs(centred)[1][:, -count:]


def _discriminant(points: FloatArray, inside: BoolArray) -> FloatArray:
    """Project points on Fisher's line, which runs from those inside to the others."""
    centres = np.array([points[~inside].mean(axis=0), points[inside].mean(axis=0)])
    residuals = points - centres[inside.astype(np.intp)]
    scatter = residuals.T @ residuals
    scatter += np.eye(len(scatter)) * (0.02 * scatter.diagonal().mean() + 1e-300)
    return points @ np.linalg.solve(scatter, centres[0] - centres[1])


def _valley(low: FloatArray, high: FloatArray) -> float:
    """Measure, in standard errors, how far a line's density sags between two groups.

    Between two places on any line, the density of one cloud, even a skewed or heavy-tailed one,
    is at least their weighted power mean (Koenker and Mizera, Ann. Stat. 2010). A count that falls
    short of that shows two groups, even where the lesser is only a shoulder of the greater.
    """
    start, end = _median(low), _median(high)
    if end <= start:
        return 0.0
    line = (np.sort(np.concatenate([low, high])) - start) / (end - start)
    at = np.array([0.3, 0.4, 0.5, 0.6, 0.7])
    centres, reach = np.array([0 * at, at, 0 * at + 1]), 0.4 * np.array([at, 0 * at + 0.5, 1 - at])
    counts = np.searchsorted(line, centres + reach) - np.searchsorted(line, centres - reach) + 0.375
    left, _, right = counts / reach
    pulls = np.array([(1 - at) * left**-TAILS, at * right**-TAILS])
    expected = pulls.sum(axis=0) ** (-1 / TAILS) * reach[1]
    variance = 1 + expected * ((pulls / pulls.sum(axis=0)) ** 2 / counts[::2]).sum(axis=0)
    return (2 * (np.sqrt(expected) - np.sqrt(counts[1])) / np.sqrt(variance)).max()


def _convex(graph: NeighbourGraph, border: Border) -> bool:
    """Say whether the straight way between the groups' centres stays inside them."""
    points = graph.points

    def hollow(place: FloatArray, among: IntArray, usual: FloatArray) -> bool:
        steps = points.take(among, axis=0) - place
        distances = np.sqrt(np.sort(np.einsum("ij,ij->i", steps, steps)))
        return distances[min(graph.k - 1, len(among) // 2)] > HOLLOW * _median(usual)

    start, end = (points[side].mean(axis=0) for side in border.sides)
    weights = border.strength * border.mutual + 0.01
    contact = np.average(points[border.starts] + points[border.ends], 0, weights) / 2
    way = end - start
    crossing = start + way * np.clip((contact - start) @ way / (way @ way), 0, 1)
    at_border = np.maximum(graph.radius[border.starts], graph.radius[border.ends])
    return not (
        hollow(start, border.first, graph.radius[border.first])
        or hollow(end, border.second, graph.radius[border.second])
        or hollow(crossing, np.concatenate(border.sides), at_border)
    )
