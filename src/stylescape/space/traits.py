"""What can be said in plain words: of two items that are alike, and of an axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.disk import folder_of
from stylescape.core.matrices import row_slices
from stylescape.core.memory import release_memory
from stylescape.core.progress import tracked
from stylescape.core.scaling import centre_and_spread, sampled_scale
from stylescape.core.threads import in_threads
from stylescape.space.model import SpaceModel, row_blocks

NOTABLE = 0.5  # spreads from the centre
UNSHARED = -1e9
COARSE_STEP = 1 / 40  # spreads; scores take a byte each where the features are too many for memory
SAMPLE, LEAST_CORRELATION = 2000, 0.6  # for naming an axis
HELD_CELLS, BLOCK_CELLS, CACHED_CELLS = 170_000_000, 1 << 21, 1 << 17


def worded_ends(columns: Sequence[Column]) -> BoolArray:
    """Tell which features have plain words for their low and high ends, as (columns, 2)."""
    return np.array([(bool(column.low), bool(column.high)) for column in columns])


def notable_only(scores: FloatArray, worded: BoolArray) -> FloatArray:
    """Make 0 of the scores that do not stand out, or for which words lack."""
    return scores * ((scores >= NOTABLE) & worded[:, 1] | (scores <= -NOTABLE) & worded[:, 0])


def shared_strength(one: FloatArray, other: FloatArray) -> FloatArray:
    """Rate how far notable scores stand out alike: the lesser, less half their difference.

    It is below UNSHARED where they lie on different sides, or one is 0.
    """
    one, other = np.abs(one), other * np.sign(one)
    strength, gap = np.minimum(one, other), np.abs(one - other)
    gap *= 0.5
    strength -= gap
    other -= NOTABLE / 2  # arithmetic is many times quicker than a choice
    other *= -UNSHARED * 10
    return np.minimum(strength, other, out=strength)


def strongest_shared(
    features: FloatArray, others: IntArray, model: SpaceModel | None, columns: Sequence[Column]
) -> IntArray:
    """Find the first of `shared_traits` for each item and each of its (items, n) others.

    A table has no model, and is taken in z-scores.

    Returns
    -------
    (items, n): 1 + 2 × column, and 1 more if both are high; 0 where nothing stands out
    """
    codes, worded = np.zeros(others.shape, np.int32), worded_ends(columns)
    if not len(kept := np.flatnonzero(worded.any(axis=1))):
        return codes
    ones = np.ones(len(columns))
    model = model or SpaceModel(0 * ones, *sampled_scale(features), np.array(np.inf), ones)
    strongest = np.full(others.shape, UNSHARED, np.float32)
    parts = np.array_split(kept, len(kept) * len(features) // HELD_CELLS + 1)
    for some in tracked([part for part in parts if len(part)], "Naming what neighbours share"):
        release_memory()
        _keep_stronger(*_notable(features, some, model, worded), some, others, strongest, codes)
    return codes


def _notable(
    features: FloatArray, some: IntArray, model: SpaceModel, worded: BoolArray
) -> tuple[NDArray, np.float32]:
    """Give some columns' notable scores, and the step that they are counted in."""
    model, coarse = model.of_columns(some), folder_of(features) is not None
    scores = np.empty((len(features), len(some)), np.int8 if coarse else np.float32)
    step = np.float32(COARSE_STEP if coarse else 1)

    def score(block: slice) -> None:
        values = features[block].take(some, 1)
        for rows, target in zip(row_blocks(values), row_blocks(scores[block]), strict=True):
            found = notable_only(model.scores(rows).astype(np.float32), worded[some])
            target[:] = np.rint(found / step).clip(-127, 127) if coarse else found

    in_threads(score, row_slices(len(features), features.shape[1], BLOCK_CELLS))
    return scores, step


def _keep_stronger(
    scores: NDArray,
    step: np.float32,
    numbers: IntArray,
    others: IntArray,
    strongest: FloatArray,
    codes: IntArray,
) -> None:
    """Raise ``strongest``, and change ``codes``, where columns of these numbers do better."""

    def choose(block: slice) -> None:
        own, theirs = scores[block] * step, others[block]
        best, strength = np.empty(theirs.shape, np.intp), np.empty(theirs.shape, np.float32)
        for rows in row_slices(len(own), theirs.shape[1] * len(numbers), CACHED_CELLS):
            each = shared_strength(own[rows, None], scores.take(theirs[rows], 0) * step)
            best[rows] = each.argmax(axis=2)
            strength[rows] = np.take_along_axis(each, best[rows, :, None], 2)[..., 0]
        found = 1 + 2 * numbers[best] + (np.take_along_axis(own, best, 1) > 0)
        np.copyto(codes[block], found, where=strength > strongest[block])
        np.maximum(strongest[block], strength, out=strongest[block])

    in_threads(choose, row_slices(len(scores), scores.shape[1], BLOCK_CELLS // 4))


def named_axis(
    axis: Column, values: FloatArray, space: FloatArray, columns: Sequence[Column]
) -> Column:
    """Word an axis's ends as those of the plainly worded feature that follows it most closely."""
    worded = np.flatnonzero(worded_ends(columns)[:, 1])
    rows = np.flatnonzero(np.isfinite(values))[:: len(values) // SAMPLE + 1]
    if axis.high or not len(worded) or len(rows) < 3:
        return axis
    sample = np.column_stack([values[rows], space[rows][:, worded]])
    centre, spread = centre_and_spread(sample)
    scores = (sample - centre) / spread
    correlations = scores[:, 0] @ scores[:, 1:] / (len(rows) - 1)
    best = np.abs(correlations).argmax()
    if abs(correlations[best]) < LEAST_CORRELATION:
        return axis
    feature, rising = columns[worded[best]], bool(correlations[best] > 0)
    return replace(axis, high=feature.phrase(high=rising), low=feature.phrase(high=not rising))
