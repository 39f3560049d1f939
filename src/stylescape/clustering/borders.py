"""Smoothing the borders between clusters, which merging leaves as ragged as the basins."""

import numpy as np
from scipy.sparse import csr_array

from stylescape.clustering.graph import NeighbourGraph
from stylescape.clustering.valleys import leading_scores
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import row_slices

ROUNDS = 8
MORE_CUT = 2.0  # a smooth border cuts more links than one fitted to the points, but not many more
MOST_MOVED = 0.15
SELF_CONTAINED = 0.75  # the share of its links that a very small cluster must keep to itself


def membership(labels: IntArray) -> csr_array:
    """Give a (points, groups) table with a 1 for each point's group."""
    layout = np.ones(len(labels)), labels.copy(), np.arange(len(labels) + 1)
    return csr_array(layout, (len(labels), labels.max() + 1))


def strongest(table: csr_array) -> IntArray:
    """Give the first column that holds each row's highest entry. SciPy loops over the rows."""
    starts = table.indptr[:-1]
    highest = np.maximum.reduceat(table.data, starts).repeat(np.diff(table.indptr))
    columns = np.where(table.data == highest, table.indices, table.shape[1])
    return np.minimum.reduceat(columns, starts).astype(np.intp)


def smooth_borders(graph: NeighbourGraph, labels: IntArray) -> IntArray:
    """Give each point the vote of its neighbours' neighbours, or else its likeliest Gaussian.

    The Gaussians, one for each cluster, know more than the neighbours where clusters overlap or
    thin out. They are believed unless they move many points or cut through dense places.
    """
    links = graph.links()
    voted = strongest(links @ (links @ membership(labels)))
    if labels.max() == 0:
        return voted
    modelled = _mixture_labels(leading_scores(graph.points), labels)

    density = np.exp(np.minimum(graph.log_density - np.median(graph.log_density), 3))

    def cut(found: IntArray) -> float:
        crossing = (found[graph.neighbours] != found[:, None]) * graph.mutual
        return crossing @ graph.strength @ density

    kept = np.bincount(labels, modelled == labels) / np.bincount(labels)
    sound = np.mean(modelled != labels) < MOST_MOVED and kept.min() > 0.5
    return modelled if sound and cut(modelled) < MORE_CUT * cut(voted) else voted


def without_scraps(graph: NeighbourGraph, labels: IntArray) -> IntArray:
    """Give to their neighbours the points of small clusters whose links lead largely elsewhere.

    Heavy tails leave such scraps.
    """
    votes = (graph.links() @ membership(labels)).toarray()
    sizes, own = np.bincount(labels), votes[np.arange(len(labels)), labels] / graph.strength.sum()
    scraps = (sizes < graph.k) & (np.bincount(labels, own) < SELF_CONTAINED * sizes)
    votes[:, scraps] = -1
    return np.where(scraps[labels], votes.argmax(axis=1), labels)


def _mixture_labels(points: FloatArray, labels: IntArray) -> IntArray:
    """Fit a mixture of Gaussians by expectation and maximisation, starting from the labels.

    The fewer its points, the more a Gaussian is widened. scikit-learn can only widen all alike.
    """
    shares = membership(labels).T.toarray("C")
    floor = np.eye(points.shape[1]) * 1e-12 * points.var(axis=0).max()
    columns = np.ascontiguousarray(points.T)
    for _ in range(ROUNDS):
        for part in row_slices(len(shares), points.size, 1 << 16):
            share = shares[part]  # each is replaced by its Gaussian's log-likelihood
            mass = share.sum(axis=1, keepdims=True) + 1e-9
            centred = columns - (share @ points / mass)[..., None]
            scatter = (centred * (share / mass)[:, None]) @ centred.mT
            variances, axes = np.linalg.eigh(scatter + floor)
            variances = np.abs(variances) + variances.mean(axis=1, keepdims=True) / mass
            spread = ((1 / variances)[:, None] @ (axes.mT @ centred) ** 2)[:, 0]
            share[:] = np.log(mass) - (spread + np.log(variances).sum(axis=1, keepdims=True)) / 2
        shares = np.exp(np.maximum(shares - shares.max(axis=0), -200))  # lower is slow, and nothing
        shares /= shares.sum(axis=0)
    return shares.argmax(axis=0)
