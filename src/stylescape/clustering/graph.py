"""The k-nearest-neighbour graph of a sample of rows, and the density around each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import row_slices
from stylescape.core.nearest import nearest
from stylescape.core.pca import principal_axes, randomized_loadings

MOST_AXES = 32  # further principal axes add more noise than structure to the neighbours
EXACT_UP_TO = 500  # rows or columns; beyond, the axes are estimated, which blurs near ties
TREE_ABOVE = 1000  # points; with fewer, a k-d tree saves less than its import costs
FEW_DISTINCT = 20  # with fewer distinct rows, it is their repeats that make clusters


@dataclass(frozen=True)
class NeighbourGraph:
    """Points with their k nearest neighbours, nearest first."""

    points: FloatArray  # (points, axes)
    neighbours: IntArray  # (points, k)
    radius: FloatArray  # the distance to the last neighbour
    log_density: FloatArray  # up to a constant
    mutual: FloatArray  # (points, k): how strongly each neighbour links back, from 0 to 1

    @property
    def k(self) -> int:
        """The number of neighbours."""
        return self.neighbours.shape[1]

    @cached_property
    def strength(self) -> FloatArray:
        """The weight of a link to the first neighbour, the second, and so on."""
        return _strength(self.k)

    @cached_property
    def mutuality(self) -> FloatArray:
        """Of each point: the share of its links' strength that is returned."""
        return self.mutual @ self.strength / self.strength.sum()

    @cached_property
    def linearity(self) -> FloatArray:
        """Of each point: near 1 where its neighbours lie along a line."""
        shares = np.empty(len(self.points))
        for part in row_slices(len(shares), self.k * self.points.shape[1], 1 << 16):
            steps = self.points.take(self.neighbours[part], axis=0)
            steps -= self.points[part, None]
            along = np.einsum("ijk,ik->ij", steps[:, :-1], steps[:, -1] / self.radius[part, None])
            spread = np.einsum("ijk,ijk->i", steps[:, :-1], steps[:, :-1])
            shares[part] = np.vecdot(along, along) / (spread + 1e-300)
        return shares

    def links(self, share: FloatArray | float = 1.0) -> csr_array:
        """Give the links from each point to its neighbours, each at a share of its strength."""
        return _links(self.neighbours, share)


def _strength(k: int) -> FloatArray:
    return 1 - np.arange(k) / k


def _links(neighbours: IntArray, share: FloatArray | float = 1.0) -> csr_array:
    count, k = neighbours.shape
    weights = np.broadcast_to(share * _strength(k), neighbours.shape).flatten()
    return csr_array((weights, neighbours.flatten(), np.arange(count + 1) * k), (count, count))


def dequantize(rows: FloatArray, random: np.random.Generator) -> tuple[FloatArray, IntArray]:
    """Remove the structure that only rounding and copying make.

    A column of evenly spaced values is spread over its steps, and a table whose rows are mostly
    repeated is thinned to one of each. Gives the points, and the point of each row.
    """
    ordered = np.sort(rows.T.copy())  # a sort is several times quicker than `np.median`
    centre = ordered[:, [(len(rows) - 1) // 2, len(rows) // 2]].mean(axis=1).astype(np.float64)
    if not (varied := ordered[:, 0] < ordered[:, -1]).any():
        return np.zeros((1, 1)), np.zeros(len(rows), np.intp)
    points = rows.compress(varied, axis=1) - centre[varied]
    points /= np.abs(ordered[:, [0, -1]] - centre[:, None]).max()
    # Rounding repeats some rows, but only copying repeats the rare ones too.
    points, point_of_row = _thinned(points, 0.25, random)
    repeating = np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1)[varied])
    for column in (points[:, at] for at in repeating if len(points) >= FEW_DISTINCT):
        gaps = np.diff(np.unique(column))
        if 2 <= len(gaps) < len(column) - 1:
            step = np.sort(gaps)[(len(gaps) - 1) // 2]
            if np.mean(np.abs(gaps - step) < 0.02 * step) > 0.5:
                column += random.uniform(-step / 2, step / 2, len(column))
    points, place = _thinned(points, 0.5, random)
    sizes = points[points != 0]
    usual = np.median(np.abs(sizes[:: len(sizes) // 50_000 + 1]))
    points += random.normal(0, 1e-7 * usual, points.shape)
    return points, place[point_of_row]


def _thinned(
    points: FloatArray, quantile: float, random: np.random.Generator
) -> tuple[FloatArray, IntArray]:
    """Divide each row's number of copies by a quantile of those numbers."""
    keys = np.einsum("ij,j->i", points, random.random(points.shape[1]))
    _, first, kind, copies = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    if len(first) >= FEW_DISTINCT:
        copies = np.maximum(copies // int(np.quantile(copies, quantile)), 1)
    # The rows of one kind are dealt among its copies, so that each copy stands for some.
    order = np.argsort(kind, stable=True)
    turn = np.empty(len(kind), np.intp)
    turn[order] = np.arange(len(kind))
    return points[first.repeat(copies)], (np.cumsum(copies) - 1)[kind] - turn % copies[kind]


def kneighbors_graph(points: FloatArray, random: np.random.Generator) -> NeighbourGraph:
    """Link each of n points to its 2 ln n nearest: enough to hold one cloud together."""
    if points.shape[1] > MOST_AXES:
        points = points - points.mean(axis=0)
        if min(points.shape) <= EXACT_UP_TO:
            points = points @ principal_axes(points, MOST_AXES)
        else:
            points = points @ np.linalg.qr(randomized_loadings(points, MOST_AXES, random).T)[0]
    k = max(round(2 * np.log(len(points))), min(8, len(points) // 3))
    if points.shape[1] < 8 and len(points) > TREE_ABOVE:
        from scipy.spatial import KDTree

        distances, neighbours = KDTree(points).query(points, k + 1)
    else:
        neighbours, distances = nearest(points, points, k + 1)
    neighbours, distances = neighbours[:, 1:], np.maximum(distances[:, 1:], 1e-100)
    # Levina and Bickel's estimate of the dimension (NIPS 2004), with a guard against near twins.
    ratios = np.minimum(np.log(distances[:, -1:] / distances[:, :-1]), 4)
    dimension = np.clip(1 / max(ratios.mean(), 1e-9), 1, points.shape[1])
    back = _links(neighbours)[neighbours.ravel(), np.arange(len(points)).repeat(k)]
    log_density = -dimension * np.log(distances.mean(axis=1))
    return NeighbourGraph(points, neighbours, distances[:, -1], log_density, back.reshape(-1, k))
