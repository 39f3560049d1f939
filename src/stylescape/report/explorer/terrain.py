"""The map as ground to draw on. A unit is a square of side 1; shifted rows lie like bricks."""

import numpy as np

from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import ByteArray, FloatArray, IntArray

RELIEF_SIDE = 768


def extent(clustered: ClusteredMap) -> tuple[float, float]:
    """Give the map's width and height."""
    rows, columns = clustered.shape
    return columns + (clustered.grid.row_shift if rows > 1 else 0), rows


def corners(clustered: ClusteredMap) -> FloatArray:
    """Give each unit's top left corner, as (units, 2) of x and y."""
    grid = clustered.grid
    return np.column_stack([grid.positions()[:, 1], np.arange(grid.size) // grid.columns])


def walls(clustered: ClusteredMap) -> tuple[IntArray, FloatArray]:
    """Find the edges that units share.

    Returns
    -------
    units : (edges, 2), those on either side
    lines : (edges, 4), as x, y, x, y
    """
    units, steps = clustered.grid.sides()
    first = corners(clustered)[units[:, 0]]
    second = first + (steps[:, ::-1] / [1, clustered.grid.row_step]).round(1)
    ends = np.stack([first, second], axis=1)
    return units, np.hstack([ends.max(axis=1), ends.min(axis=1) + 1])


def by_unit(clustered: ClusteredMap) -> tuple[IntArray, IntArray]:
    """Sort the items by unit, most typical first; also give where each unit starts, and the end."""
    order = np.lexsort((clustered.errors, clustered.units))
    return order, np.searchsorted(clustered.units[order], np.arange(clustered.grid.size + 1))


def covers(clustered: ClusteredMap) -> IntArray:
    """Give the most typical item of each unit that has one."""
    order, starts = by_unit(clustered)
    return order[starts[:-1][np.diff(starts) > 0]]


def name_places(clustered: ClusteredMap, labels: IntArray) -> IntArray:
    """Give the unit on which each cluster's name is written: central, and hiding few items."""
    points = corners(clustered)
    sums = np.column_stack([np.bincount(labels, axis) for axis in points.T])
    middles: FloatArray = sums / np.bincount(labels)[:, None]
    if clustered.grid.toroidal:  # the mean of a cluster's pieces may lie in none of them
        middles = points[clustered.grid.hearts(labels)]
    grid = np.pad(labels.reshape(clustered.shape), 1, constant_values=-1)
    beside = [grid[1:-1, :-2], grid[1:-1, 2:], grid[:-2, 1:-1]]
    foreign = sum(other.ravel() != labels for other in beside)
    filled = np.pad(np.isin(np.arange(len(labels)), clustered.units).reshape(clustered.shape), 1)
    hidden = 0.5 * filled[1:-1, :-2] + filled[1:-1, 1:-1] + 0.5 * filled[1:-1, 2:]
    cost = foreign + 1.5 * hidden.ravel() + np.linalg.norm(points - middles[labels], axis=1) / 3
    order = np.lexsort((cost, labels))
    return order[np.unique(labels[order], return_index=True)[1]]


def relief(clustered: ClusteredMap) -> ByteArray:
    """Shade the U-matrix as hills lit from the top left, with pale valleys and dark ridges."""
    width, height = extent(clustered)
    scale = max(2, RELIEF_SIDE // max(clustered.shape))
    low, high = np.quantile(np.nan_to_num(clustered.umatrix), [0.02, 0.98])
    heights = np.clip((np.nan_to_num(clustered.umatrix) - low) / (high - low or 1), 0, 1)
    # The U-matrix runs from the middle of the first unit to the middle of the last.
    heights = heights.astype(np.float32)
    joined = clustered.grid.toroidal  # then it has the far margin already, which is the near one
    heights = np.pad(heights, (1, 0), "wrap") if joined else np.pad(heights, 1, "edge")
    rows, columns = (
        _enlarging(cells, round((side + 0.5) * scale), scale / 9)
        for cells, side in zip(heights.shape, (height, width), strict=True)
    )
    heights = rows @ heights @ columns.T
    down, right = np.gradient(heights * scale)
    shade = 0.97 - 0.27 * heights * np.sqrt(heights) + 0.12 * np.tanh(1.3 * (down + right))
    margin = scale // 4
    shade = shade[margin:, margin:][: round(height * scale), : round(width * scale)]
    return (255 * np.clip(shade, 0, 1)).astype(np.uint8)


def _enlarging(cells: int, pixels: int, blur: float) -> FloatArray:
    """Give the (pixels, cells) weights that enlarge one side linearly, then blur it."""
    reach = np.arange(-int(4 * blur), int(4 * blur) + 1)
    bell = np.exp(-((reach / blur) ** 2) / 2)
    places = np.clip(
        (np.arange(pixels)[:, None] + reach + 0.5) * cells / pixels - 0.5, 0, cells - 1
    )
    before, past = places.astype(int), places % 1
    weights, each = np.zeros((pixels, cells + 1)), np.arange(pixels)[:, None]
    np.add.at(weights, (each, before), (1 - past) * bell)
    np.add.at(weights, (each, before + 1), past * bell)
    return (weights[:, :-1] / bell.sum()).astype(np.float32)
