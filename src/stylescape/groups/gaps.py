"""A scale that tames skew and outliers as ranks do, but keeps a wide gap between groups wide.

Each column stays as it is unless a logarithmic curve makes its scatter within groups clearly more
even and normal. That is Box and Cox's criterion, on curves that ignore a column's unit and zero.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import row_slices
from stylescape.core.threads import in_threads
from stylescape.groups.crossfit import Works
from stylescape.groups.discriminant import group_means
from stylescape.groups.ranks import CACHED_CELLS, informative_columns
from stylescape.groups.splits import GroupedSplitter

JUDGED_CELLS, JUDGED_WORKS = 1_000_000, 5_000  # the curves of a larger table are chosen on a sample
BENDS = 12  # tried for each kind of curve, from the gentlest to the sharpest
EVIDENCE = 5.0  # in log-likelihood: what a curve must gain over a straight line
FENCE = 3.0  # deviations within groups, beyond the outermost group's mean


def _curve(offsets: FloatArray, knees: FloatArray) -> FloatArray:
    """Be straight within a knee of zero, and logarithmic beyond it."""
    ratios = np.abs(offsets) / knees
    sums = ratios + 1
    ratios -= sums - 1  # what the sum lost. With it `log` does as `log1p`, in half the time
    ratios /= sums
    ratios += np.log(sums, out=sums)
    return np.copysign(ratios, offsets, out=ratios)


@dataclass(frozen=True)
class GapScale:
    """Curved and fenced columns, in deviations within groups. An empty cell takes the mean, 0."""

    columns: IntArray  # those that are kept
    origins: FloatArray
    knees: FloatArray
    fences: FloatArray  # (2, kept columns), on the curve
    centres: FloatArray
    units: FloatArray

    @classmethod
    def fit(cls, works: Works) -> "GapScale":
        """Choose each informative column's curve."""
        columns = informative_columns(works.values[works.sample])
        splitter = GroupedSplitter(works.labels[works.sample], works.sample, seed=0)
        most = min(JUDGED_CELLS // max(len(columns), 1), max(JUDGED_WORKS, 10 * works.groups))
        rows = works.sample[splitter.sample(max(most, 1000))]
        values, labels = works.values[rows], works.labels[rows]
        parts = in_threads(
            lambda part: _fit_columns(values.take(columns[part], 1).astype(np.float64), labels),
            row_slices(len(columns) or 1, min(len(rows), 2000), CACHED_CELLS),
        )
        return cls(columns, *(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    def __call__(self, values: FloatArray, dtype: DTypeLike = np.float64) -> FloatArray:
        """Scale (works, all columns) to (works, kept columns)."""
        origins, knees, low, high, centres, units = np.array(
            [self.origins, self.knees, *self.fences, self.centres, self.units], dtype
        )
        scaled = values.take(self.columns, axis=1).astype(dtype, copy=False)
        for part in row_slices(len(scaled), len(knees), CACHED_CELLS):
            curved = np.minimum(np.maximum(_curve(scaled[part] - origins, knees), low), high)
            np.divide(curved - centres, units, out=scaled[part])
        scaled[np.isnan(scaled)] = 0
        return scaled


def _fit_columns(values: FloatArray, labels: IntArray) -> tuple[FloatArray, ...]:
    filled, sizes = ~np.isnan(values), np.bincount(labels)
    known, counts, groups = filled.astype(float), filled.sum(axis=0), len(sizes)
    shares = group_means(known, labels, groups)
    freedom = np.maximum(counts - np.count_nonzero(shares, axis=0), 1)
    rising = np.nan_to_num(np.sort(values, axis=0))

    def ranked(places: IntArray) -> FloatArray:
        return rising[np.maximum(places, 0), np.arange(len(places))]

    def averaged(cells: FloatArray) -> FloatArray:
        return group_means(cells * known, labels, groups) / np.maximum(shares, 1e-300)

    def scatter(curved: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Give the deviation within groups, and how unevenly the groups share it."""
        residuals = np.abs(curved - averaged(curved).take(labels, axis=0))
        deviations = np.sqrt(np.einsum("ij,ij,ij->j", residuals, residuals, known) / freedom)
        deviations += 1e-12 * np.ptp(curved[ends, np.arange(len(counts))], axis=0) + 1e-150
        widths = averaged(residuals) / deviations
        mean = sizes @ widths / len(labels)
        return deviations, np.sqrt(sizes @ (widths - mean) ** 2 / len(labels)) / (mean + 1e-9)

    # A few wild values must not choose the curve, so the outermost are drawn in.
    wild = np.where(counts < 10, 0, 1 + counts // 100)
    low, middle, high = ranked(wild), ranked(counts // 2), ranked(counts - 1 - wild)
    rare = low == high
    low, high = np.where(rare, rising[0], low), np.where(rare, ranked(counts - 1), high)
    values = np.where(filled, values, middle).clip(low, high)
    ends = np.array([values.argmin(axis=0), values.argmax(axis=0)])  # on any curve too
    span = np.where(high > low, high - low, 1)

    def judged(origins: FloatArray, knees: FloatArray) -> tuple[FloatArray, FloatArray]:
        curved = _curve(values - origins, knees)
        stretch = np.log(knees) + np.einsum("ij,ij->j", np.abs(curved), known) / counts.clip(1)
        deviations, unevenness = scatter(curved)
        return -freedom * (np.log(deviations) + stretch), unevenness

    origins, knees = middle, 1e9 * span  # a straight line
    best, straight = judged(origins, knees)
    best += EVIDENCE
    for origin in (low, middle, high):  # a long tail to the right, to both sides, to the left
        apart = np.abs(values - origin)
        near = np.sort(np.where((apart > 0) & filled, apart, span), axis=0)
        sharpest = near[len(near) // (4 if origin is middle else 20)] / 2
        for knee in np.geomspace(2 * span, sharpest, BENDS):
            likelihood, unevenness = judged(origin, knee)
            # Groups that are skewed alike, and only shifted, are on the right scale already.
            better = (likelihood > best) & (unevenness < straight)
            best = np.where(better, likelihood, best)
            origins, knees = np.where(better, origin, origins), np.where(better, knee, knees)

    curved = _curve(values - origins, knees)
    means, units = averaged(curved), scatter(curved)[0]
    centres = np.sum(curved * known, axis=0) / np.maximum(counts, 1)
    means = np.where(shares > 0, means, centres)
    fences = np.stack([means.min(axis=0) - FENCE * units, means.max(axis=0) + FENCE * units])
    return origins, knees, fences, centres, np.where(high > low, units, np.inf)
