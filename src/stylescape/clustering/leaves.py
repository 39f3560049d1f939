"""From the basins of the data, or of the U-matrix, to a tree over the map's units."""

import numpy as np
from scipy.sparse import coo_array, eye_array

from stylescape.clustering.basins import find_clusters
from stylescape.clustering.borders import membership, strongest
from stylescape.clustering.hierarchy import Tree, ward_joins
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.nearest import nearest
from stylescape.core.progress import stage
from stylescape.core.settings import ClusterSettings
from stylescape.core.threads import deterministic_threads
from stylescape.som.dataset import Dataset, fixed_generator
from stylescape.som.grid import Grid
from stylescape.som.model import MapModel

BLEND = 0.5  # a radius, in steps of the grid
MOST_POINTS = 10_000  # rows on which the density is measured


@stage("Finding clusters")
@deterministic_threads()
def build_tree(som: MapModel, data: Dataset, units: IntArray, settings: ClusterSettings) -> Tree:
    """Build the tree; by the chapter's method, its supported level is the U-matrix's basins."""
    weights = som.units_
    held, leaf_of_row, hits = np.unique(units, return_inverse=True, return_counts=True)
    means = data.means(leaf_of_row, len(held))
    means = np.where(np.isnan(means), weights[held], means)
    leaves = nearest(weights, means, 1)[0][:, 0]
    if settings.method == "merge":
        groups = _voted_groups(data, leaf_of_row, means, weights[held], fixed_generator())
    else:
        basins = umatrix_basins(som.umatrix(), settings.smoothing, toroidal=som.grid_.toroidal)
        groups = basins[held]
        for basin in np.unique(groups):
            inside, own = basins == basin, np.flatnonzero(groups == basin)
            leaves[inside] = own[nearest(weights[inside], means[own], 1)[0][:, 0]]
    leaves[held] = np.arange(len(held))
    blended = _blended(som.grid_, held, means, hits, groups)
    return Tree(leaves, hits, ward_joins(blended, hits, groups), len(np.unique(groups)))


def umatrix_basins(umatrix: FloatArray, smoothing: float, *, toroidal: bool = False) -> IntArray:
    """Give each unit's basin in the U-matrix, smoothed by a Gaussian so many cells wide."""
    from scipy.ndimage import gaussian_filter, minimum_position
    from skimage.segmentation import watershed  # only this method needs scikit-image

    edge = "wrap" if toroidal else "nearest"
    # Rounding keeps the last digits of a flat U-matrix from making basins.
    heights = gaussian_filter(umatrix / (umatrix.max() or 1.0), smoothing, mode=edge).round(9)
    if not toroidal:
        return watershed(heights, connectivity=2)[::2, ::2].ravel()
    # Nine copies are flooded. A basin is known by its lowest cell, whichever copy that lies in.
    tiled, (rows, columns) = np.tile(heights, (3, 3)), heights.shape
    basins = watershed(tiled, connectivity=2)
    lowest = np.array(minimum_position(tiled, basins, np.unique(basins))) % heights.shape
    middle = basins[rows : 2 * rows : 2, columns : 2 * columns : 2].ravel()
    return (lowest @ [columns, 1])[middle - basins.min()]


def _blended(
    grid: Grid, held: IntArray, means: FloatArray, hits: IntArray, groups: IntArray
) -> FloatArray:
    """Blend each leaf with its neighbours in its group, so that finer cuts keep together."""
    pairs, squares = grid.pairs_within(1.5)
    kept = np.isin(pairs, held).all(axis=1)
    first, second = np.searchsorted(held, pairs[kept]).T
    pull = np.exp(-squares[kept] / (2 * BLEND**2)) * (groups[first] == groups[second])
    near = coo_array((pull, (first, second)), (len(hits), len(hits))).tocsr()
    near = near + near.T + eye_array(len(hits))
    return near @ (means * hits[:, None]) / (near @ hits)[:, None]


def filled_rows(
    data: Dataset,
    which: IntArray,
    weights: FloatArray,
    units: IntArray,
    random: np.random.Generator,
) -> tuple[FloatArray, IntArray]:
    """Give some rows with their empty cells filled from their units, and those units.

    Rows with many empty cells would show the map and not the data, and are left out.
    """
    points = data.read(which)
    filled = (~np.isnan(points)).sum(axis=1)
    usable = filled >= 0.8 * np.quantile(filled, 0.8)
    points, units = points[usable], units[which[usable]]
    if (empty := np.isnan(points)).any():
        # Filled cells get the scatter of true ones, or each unit's rows would form a clump.
        misses = np.where(empty, 0, points - weights[units])
        scatter = np.hypot.reduce(misses, axis=0) / np.maximum((~empty).sum(axis=0), 1) ** 0.5
        points = np.where(empty, random.normal(weights[units], np.abs(scatter)), points)
    return points, units


def _voted_groups(
    data: Dataset,
    leaf_of_row: IntArray,
    means: FloatArray,
    weights: FloatArray,
    random: np.random.Generator,
) -> IntArray:
    """Give each leaf the cluster of most of its rows, or failing any, of the nearest row."""
    points, voters = filled_rows(data, data.draw(MOST_POINTS, random), weights, leaf_of_row, random)
    labels = find_clusters(points, random)
    heard, voters = np.unique(voters, return_inverse=True)
    groups = np.full(len(means), -1)
    groups[heard] = strongest((membership(voters).T @ membership(labels)).tocsr())
    silent = groups < 0
    groups[silent] = labels[nearest(means[silent], points, 1)[0][:, 0]]
    return groups
