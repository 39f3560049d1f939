"""Fitting once for each fold of the works, so that every work has a fit that never saw it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.matrices import row_slices
from stylescape.core.threads import in_threads
from stylescape.groups.discriminant import Discriminant, fit_discriminant, significant_columns
from stylescape.groups.model import StyleModel, range_excess, softmax
from stylescape.groups.ranks import RankScale, precision_for
from stylescape.groups.splits import GroupedSplitter, distinct_works
from stylescape.groups.strangers import fit_strangers, strangeness

FITTED_CELLS = 12_000_000  # larger tables are fitted on a sample
BLOCK_CELLS = 1_000_000
LEAST_EXCESS = np.log(2)  # that of a work which lies a whole range beyond one feature's range

Scale = Callable[[FloatArray, DTypeLike], FloatArray]  # raw rows to scaled ones of that type


def blocks(rows: IntArray, width: int) -> list[IntArray]:
    """Cut row numbers into runs whose rows, at this width, take little memory."""
    return [rows[part] for part in row_slices(len(rows), width, BLOCK_CELLS)]


def worth_threads(cells: int) -> bool:
    """Tell whether fits to so many cells are long enough, and small enough, to run side by side."""
    return 50_000 < cells <= 5 * BLOCK_CELLS


@dataclass(frozen=True)
class Works:
    """A table of works, split into folds."""

    values: FloatArray  # (works, features), raw
    labels: IntArray  # groups from 0; -1 where unknown
    originals: IntArray  # equal for copies
    folds: IntArray  # from 0; -1 where the group is unknown
    sample: IntArray  # the rows that fits use: the distinct works with a group, or many of them
    groups: int

    @classmethod
    def split(cls, values: FloatArray, labels: IntArray, originals: IntArray, seed: int) -> "Works":
        """Split the works that have a group into ten folds, or five where fitting is costly."""
        known, distinct = np.flatnonzero(labels >= 0), distinct_works(labels, originals)
        sampler = GroupedSplitter(labels[distinct], distinct, seed)
        sample = distinct[sampler.sample(FITTED_CELLS // max(values.shape[1], 100))]
        count = 10 if len(sample) * values.shape[1] <= 2 * BLOCK_CELLS else 5
        folds = np.full(len(labels), -1)
        folds[known] = GroupedSplitter(labels[known], originals[known], seed).split(count)
        return cls(values, labels, originals, folds, sample, int(labels.max()) + 1)

    def zero_coordinates(self, axes: int) -> FloatArray:
        """Allocate a row for each work; very many are kept in single precision."""
        shape = len(self.values), axes
        return np.zeros(shape, np.float64 if np.prod(shape) <= 10 * BLOCK_CELLS else np.float32)


class CrossFit:
    """A discriminant without each fold, and one of all works for those of no known group.

    They share the scale and one number, the shrinkage, without which their scores and axes would
    not be comparable. If ``screened``, each uses only the columns that part its own works' groups.
    """

    def __init__(self, works: Works, scale: Scale, *, screened: bool = False) -> None:
        self.works, self.scale, self.dtype = works, scale, precision_for(works.values)
        parts = blocks(works.sample, works.values.shape[1])
        self.scaled = np.concatenate(in_threads(lambda rows: self._read(rows)[1], parts))
        self.labels, self.folds = works.labels[works.sample], works.folds[works.sample]

        def fitted(scaled: FloatArray, labels: IntArray, shrinkage: float | None) -> Discriminant:
            if screened:
                scaled = scaled * significant_columns(scaled, labels, works.groups)
            return fit_discriminant(scaled, labels, works.groups, shrinkage)

        self.whole = fitted(self.scaled, self.labels, None)

        def without(fold: int) -> Discriminant:
            train = self.folds != fold
            return fitted(self.scaled[train], self.labels[train], float(self.whole.shrinkage))

        folds = [fold for fold in np.unique(self.folds) if (self.folds != fold).any()]
        fits = in_parts("Learning the groups", without, folds, worth_threads(self.scaled.size))
        self.without = dict(zip(folds, fits, strict=True))

    def _read(self, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        values = self.works.values[rows]
        return values, self.scale(values, self.dtype)

    def each_held_out(
        self, stage: str, visit: Callable[[int, IntArray, FloatArray, FloatArray], None]
    ) -> None:
        """Visit all works in blocks, on any thread.

        ``visit`` takes a fold (-1 for the whole fit), rows of it, their values, and those scaled.
        """
        works = self.works

        def in_block(rows: IntArray) -> None:
            rows = rows[np.argsort(works.folds[rows], kind="stable")]
            values, scaled = self._read(rows)
            folds, starts = np.unique(works.folds[rows], return_index=True)
            parts = (np.split(whole, starts[1:]) for whole in (rows, values, scaled))
            for fold, *part in zip(folds, *parts, strict=True):
                visit(fold if fold in self.without else -1, *part)

        width = max(works.values.shape[1], works.groups, 50)
        in_parts(stage, in_block, blocks(np.arange(len(works.labels)), width))


def fit_model(works: Works, names: Sequence[str]) -> tuple[StyleModel, CrossFit]:
    """Fit the classifier, and calibrate it on held-out works."""
    scale = RankScale.fit(works.values[works.sample])
    fit = CrossFit(works, scale)
    sizes = np.bincount(works.labels[works.labels >= 0])
    log_priors = np.log(sizes / sizes.sum())
    # Large groups were thinned for fitting; calibration restores their weight.
    weights = (sizes / fit.whole.sizes)[fit.labels]
    raw = works.values[works.sample].take(scale.columns, axis=1)
    step = 1 + len(raw) * works.groups // (2 * BLOCK_CELLS)
    labels, rows = fit.labels[::step], np.arange(len(raw[::step]))
    scores, distances = np.zeros((2, len(rows), works.groups))
    excess = np.zeros(len(rows))
    for fold, discriminant in fit.without.items():
        held = fit.folds[::step] == fold
        scaled = fit.scaled[::step][held]
        scores[held], distances[held] = discriminant.scores(scaled), discriminant.distances(scaled)
        excess[held] = range_excess(raw[::step][held], raw[fit.folds != fold])
    model = StyleModel(
        np.array(names, str),
        scale,
        fit.whole,
        log_priors,
        _inverse_temperature(scores, labels, weights[::step], log_priors),
        _limits(np.column_stack([distances[rows, scores.argmax(axis=1)], excess])),
        _strangers(scores, distances, labels),
    )
    return model, fit


def _strangers(scores: FloatArray, distances: FloatArray, labels: IntArray) -> FloatArray:
    """Judge each held-out work twice: as a member, and as a stranger, with its group withheld."""
    own = labels[:, None] == np.arange(scores.shape[1])
    present = np.isfinite(scores)  # a group of one work is absent from the fit without it
    member, stranger = (present & own).any(axis=1), (present & ~own).any(axis=1)
    others = np.where(own, -np.inf, scores)[stranger].argmax(axis=1)
    return fit_strangers(
        strangeness(distances[member], scores[member].argmax(axis=1)),
        strangeness(np.where(own, np.nan, distances)[stranger], others),
        scores.shape[1],
    )


def _inverse_temperature(
    scores: FloatArray, labels: IntArray, weights: FloatArray, log_priors: FloatArray
) -> FloatArray:
    """Find the factor on held-out scores that gives the least log loss."""
    own = scores[np.arange(len(labels)), labels]
    judged = np.isfinite(own)  # a group of one work is absent from the fit without it
    gaps, weights = scores[judged] - own[judged, None], weights[judged]
    finite = np.where(np.isfinite(gaps), gaps, 0)
    # Half a work's worth of doubt, so that a few works without an error do not give certainty.
    doubt = 0.5 / max(len(gaps), 1) * weights @ np.sort(-np.abs(finite))[:, -2:].sum(axis=1)

    def slope(factor: float) -> float:
        return float(weights @ np.vecdot(softmax(factor * gaps + log_priors), finite))

    tried = np.geomspace(1e-6, 4.0, 2**14 + 1)[:-1]
    return np.array(tried[bisect_left(tried, doubt, lo=1, key=slope) - 1])


def _limits(nonconformity: FloatArray) -> FloatArray:
    """Give each column a limit three times as far above the median as members' 98th centile."""
    if len(nonconformity) < 20:
        return np.full(nonconformity.shape[1], np.inf)
    median, high = np.quantile(nonconformity, [0.5, 0.98], axis=0, method="higher")
    return np.maximum(median + 3 * (high - median), [0, LEAST_EXCESS])
