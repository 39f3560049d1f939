"""A search for straight valleys that run through a group, which merging by neighbours can miss."""

import numpy as np

from stylescape.clustering.graph import NeighbourGraph
from stylescape.clustering.valleys import leading_scores
from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.nearest import nearest

DIP_ERRORS = {1: 4.0, 2: 4.0, 3: 4.6}  # by the number of axes: the more lines, the more chance
THINNING = 0.5  # the share of a dip's depth that the points' own density must show
BINS, REACH = 60, 3.0  # of each line's histogram, and its half-width in deviations
WIDTHS = (2, 3, 5, 8)  # of a valley, in bins
PAIRS = 200  # of members, whose midpoints show whether a group is solid
DIRECTIONS = {1: 1, 2: 48, 3: 300}  # lines tried


def split_at_valleys(
    graph: NeighbourGraph, group: IntArray, random: np.random.Generator
) -> list[IntArray]:
    """Cut a group along its deepest straight valley, and likewise its parts."""
    beyond = _deepest_cut(graph, group, random) if len(group) >= 4 * graph.k else None
    if beyond is None or not _solid(graph, group, random):
        return [group]
    return split_at_valleys(graph, group[beyond], random) + split_at_valleys(
        graph, group[~beyond], random
    )


def _solid(graph: NeighbourGraph, group: IntArray, random: np.random.Generator) -> bool:
    """Say whether most midpoints of two members lie inside the group, unlike those of a ring."""
    pairs = random.choice(group, (2, PAIRS))
    distances = nearest(graph.points[pairs].mean(axis=0), graph.points[group], graph.k)[1]
    return np.median(distances[:, -1] / graph.radius[pairs].max(axis=0)) < 1


def _continuous_columns(points: FloatArray) -> FloatArray:
    """Give, as standardised lines, the columns in which no one value holds a tenth of the rows."""
    lines = ((points - points.mean(axis=0)) / (points.std(axis=0) + 1e-300)).T
    ordered, tenth = np.sort(lines, axis=1), max(len(points) // 10, 1)
    return lines[(ordered[:, tenth:] - ordered[:, :-tenth]).min(axis=1) > 1e-4]


def _deepest_cut(
    graph: NeighbourGraph, group: IntArray, random: np.random.Generator
) -> BoolArray | None:
    plane = leading_scores(graph.points[group])[:, -3:]
    spread = plane.std(axis=0)
    plane = plane[:, spread > 1e-4 * spread.max()] / spread[spread > 1e-4 * spread.max()]
    if not plane.size:
        return None
    directions = random.normal(size=(DIRECTIONS[plane.shape[1]], plane.shape[1]))
    lines = directions / np.linalg.norm(directions, axis=1, keepdims=True) @ plane.T
    if graph.points.shape[1] > plane.shape[1]:  # among noisy columns, one may hold a valley alone
        lines = np.vstack([lines, _continuous_columns(graph.points[group])])
    lines += REACH
    lines *= BINS / 2 / REACH
    lines += 1
    bins = lines.clip(0, BINS + 1, out=lines).astype(np.intp)
    running = _running_sums(bins, None)
    best, cut = DIP_ERRORS[plane.shape[1]], None
    for width in WIDTHS:
        count = running[width:] - running[:-width]
        roots, middle = np.sqrt(count + 0.375), slice(2 * width, len(count) - 2 * width)
        for apart in (width, width * 3 // 2, 2 * width):
            sides = [slice(middle.start + shift, middle.stop + shift) for shift in (apart, -apart)]
            lower = np.minimum(*(roots[side] for side in sides))
            errors = 2**0.5 * (lower - roots[middle])
            if not len(deep := np.flatnonzero(errors.max(axis=0) > best)):
                continue
            # Across a ring the count dips too, but the points there lie as close as anywhere.
            totals = _running_sums(bins[deep], graph.log_density[group])
            log_density = (totals[width:] - totals[:-width]) / np.maximum(count[:, deep], 1)
            thinning = np.minimum(*(log_density[side] for side in sides)) - log_density[middle]
            depth = 2 * np.log(lower / roots[middle])[:, deep]
            errors = errors[:, deep] * ((count[middle, deep] == 0) | (thinning > THINNING * depth))
            if errors.max() > best:
                line, place = np.unravel_index(errors.T.argmax(), errors.T.shape)
                best, cut = errors.max(), bins[deep[line]] > place + 2 * width + width // 2
    return cut


def _running_sums(bins: IntArray, weights: FloatArray | None) -> FloatArray:
    """Add up the points of each line as far as each edge of a bin, as (edges, lines)."""
    cells = (bins + (BINS + 2) * np.arange(len(bins))[:, None]).ravel()
    weights = None if weights is None else np.tile(weights, len(bins))
    sums = np.bincount(cells, weights, (BINS + 2) * len(bins)).reshape(len(bins), -1)
    return np.ascontiguousarray(sums[:, :-1].T).cumsum(axis=0)
