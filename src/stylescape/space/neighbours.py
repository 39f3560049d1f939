"""Each item's nearest others, for the page to lead on to."""

import numpy as np

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.disk import folder_of, stacked
from stylescape.core.matrices import members_by_label, row_slices
from stylescape.core.memory import release_memory
from stylescape.core.nearest import nearest
from stylescape.core.pca import randomized_loadings, rough_first_scores
from stylescape.core.progress import stage
from stylescape.core.threads import in_threads
from stylescape.space.closest import closest

NEIGHBOURS = 12
EXACT_UP_TO = 40_000
CELL_SIZE = 256
CANDIDATES, FEWEST = 9000, 2000  # for each item; fewer where COMPARISONS would be exceeded
COMPARISONS = 1_000_000_000
BLOCK_CELLS = 1 << 21
SAMPLE = 4000  # rows that give a centre or a direction
FURTHEST = 1e15  # times the usual reach; squares of more would overflow


def neighbours(
    space: FloatArray, units: IntArray | None, blank: BoolArray | None = None
) -> tuple[IntArray, FloatArray]:
    """Find each item's nearest others: among all, or in a large collection among those nearby.

    A blank item is nobody's neighbour.

    Returns
    -------
    items, distances : (items, up to NEIGHBOURS), nearest first
    """
    count = len(space)
    eligible = np.ones(count, bool) if blank is None or blank.sum() >= count - 1 else ~blank
    kept = np.flatnonzero(eligible)
    wanted = min(NEIGHBOURS + 1, len(kept))
    if len(kept) <= EXACT_UP_TO:
        among, distances = nearest(space, space[kept], wanted)
        found: IntArray = kept[among]
    else:
        units = np.zeros(count, int) if units is None else units
        found, distances = _nearest_nearby(space, units, eligible, wanted)
    # An item with twins need not come first in its own list, or be in it at all.
    dropped = found == np.arange(count)[:, None]
    dropped[:, -1] |= ~dropped.any(axis=1)
    return found[~dropped].reshape(count, -1), distances[~dropped].reshape(count, -1)


def _nearest_nearby(
    space: FloatArray, units: IntArray, eligible: BoolArray, wanted: int
) -> tuple[IntArray, FloatArray]:
    """Cut the units into small cells, and search each cell's items in the cells nearest to it."""
    order = np.argsort(units, kind="stable")
    table, scale = _in_order(space, order)
    groups = [group for group in members_by_label(units[order]) if len(group)]
    cells = [cell for group in groups for cell in _halved(table, group, np.ones(len(group)))]
    centres = np.array([table[cell].mean(axis=0) for cell in cells])
    halves = np.vecdot(centres, centres, dtype=float) / 2
    offered = [cell[eligible[order[cell]]] for cell in cells]
    sizes = np.array([len(cell) for cell in offered])
    candidates = int(np.clip(COMPARISONS // len(space), FEWEST, CANDIDATES))
    found = np.empty((len(space), wanted), np.int32)
    distances = np.empty(found.shape, np.result_type(space.dtype, np.float32))

    def search(batch: IntArray) -> None:
        own = np.concatenate([cells[number] for number in batch])
        queries = table[own]
        far = halves - centres @ queries.mean(axis=0)
        far[batch] = -np.inf
        ranked = np.argsort(far, kind="stable")
        taken = ranked[: np.searchsorted(np.cumsum(sizes[ranked]), candidates) + 1]
        nearby = np.sort(np.concatenate([offered[other] for other in taken.tolist()]))
        among, apart = closest(queries, table[nearby], wanted)
        found[order[own]], distances[order[own]] = order[nearby[among]], apart
        searching.advance(len(own))

    # Small cells that lie together share their candidates.
    batches = _halved(centres, np.arange(len(cells)), np.array([len(cell) for cell in cells]))
    release_memory()
    with stage("Finding each one's neighbours", len(space)) as searching:
        in_threads(search, batches)
    distances *= scale
    return found, distances


def _in_order(space: FloatArray, order: IntArray) -> tuple[FloatArray, float]:
    """Copy rows in single precision, about their middle and divided by the scale that is given."""
    sample = space[:: len(space) // SAMPLE + 1]
    middle = np.median(sample, axis=0)
    scale = float(np.abs(sample - middle).max() or 1)
    blocks = (
        ((space[order[rows]] - middle) / scale).clip(-FURTHEST, FURTHEST)
        for rows in row_slices(len(space), space.shape[1], BLOCK_CELLS)
    )
    return stacked(blocks, space.shape, np.float32, folder_of(space)), scale


def _halved(table: FloatArray, rows: IntArray, sizes: FloatArray | IntArray) -> list[IntArray]:
    """Cut a set of rows in two across its length, until their sizes add up to little."""
    if sizes.sum() <= CELL_SIZE or len(rows) == 1:
        return [rows]
    sample = table[rows[:: len(rows) // SAMPLE + 1]]
    sample -= sample.mean(axis=0)
    sample /= np.abs(sample).max() or 1
    direction = rough_first_scores(sample)
    direction = direction / (np.abs(direction).max() or 1) @ sample
    blocks = row_slices(len(rows), table.shape[1], BLOCK_CELLS)
    order = np.argsort(np.concatenate([table[rows[some]] @ direction for some in blocks]))
    cut = np.clip(np.searchsorted(sizes[order].cumsum(), sizes.sum() / 2), 1, len(rows) - 1)
    halves = map(np.sort, np.split(order, [cut]))
    return [part for half in halves for part in _halved(table, rows[half], sizes[half])]


def main_directions(rows: FloatArray, count: int) -> FloatArray:
    """Estimate from a sample the directions of most variance, as (up to count, columns)."""
    sample = rows[:: len(rows) // SAMPLE + 1]
    axes = randomized_loadings(sample - sample.mean(axis=0), count, np.random.default_rng(0))
    axes = axes[: rows.shape[1]]
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    return (axes / np.where(lengths > 0, lengths, 1)).astype(np.result_type(rows.dtype, "f4"))
