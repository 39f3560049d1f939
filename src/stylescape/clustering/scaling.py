"""Chooses how a table's columns are put on one scale, from the values alone.

Standardising suits columns in different units. Where they share one, as pixels, ratings and
principal components do, their spreads are information, and it would make noise as loud as signal.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from stylescape.clustering import limits
from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.encoding import Encoding, logarithm
from stylescape.core.settings import TableScaling
from stylescape.core.words import listed


@dataclass(frozen=True)
class Spread:
    """What is measured of one column, its wild cells aside."""

    centre: float
    deviation: float  # infinite if the column does not vary
    low: float
    high: float

    @classmethod
    def of(cls, ordered: FloatArray, *, robust: bool = False) -> "Spread":
        """Measure sorted values: by mean and deviation, or by median and quartiles."""
        if not len(ordered):
            return cls(0, np.inf, 0, 0)
        size = max(abs(ordered[0]), abs(ordered[-1])) or 1.0
        centre, deviation = ordered.mean(), size * (ordered / size).std(ddof=int(len(ordered) > 1))
        if robust:
            lower, centre, upper = _quantiles(ordered, 0.25, 0.5, 0.75)
            deviation = (upper - lower) / 1.349 or deviation
        varies = deviation > 1e-12 * abs(centre)
        return cls(centre, deviation if varies else np.inf, ordered[0], ordered[-1])


def choose_scaling(
    values: FloatArray, sources: Sequence[str], categories: Sequence[str], how: TableScaling
) -> tuple[Encoding, str]:
    """Give the encoding of (rows, features) values, and a sentence that says what it does."""
    names, numeric = np.array(sources, str), np.array(categories, str) == ""
    columns = [_known(np.sort(column)) for column in compress(values.T, numeric)]
    offset, shared = np.full(len(columns), np.nan), np.zeros(len(columns), bool)
    components = how == "auto" and _principal_components(values, np.flatnonzero(numeric))
    if how == "auto":
        shared = np.ones_like(shared) if components else _one_unit(list(map(_ordinary, columns)))
    if how in ("auto", "log"):
        offset = _offsets(columns, shared, forced=how == "log")
    columns = [c if np.isnan(o) else logarithm(c, o) for c, o in zip(columns, offset, strict=True)]
    tamed = how not in ("zscore", "none") and not components
    spreads = [Spread.of(_ordinary(c) if tamed else c, robust=how == "robust") for c in columns]
    centre, spread, low, high = np.reshape([[*vars(one).values()] for one in spreads], (-1, 4)).T
    width = high - low
    if (shared := shared & np.isfinite(spread)).any():
        spread[shared], width[shared] = np.median(spread[shared]), width[shared].max()
    if how == "none":
        centre, spread = np.zeros_like(centre), np.ones_like(spread)
    leeway = np.where(tamed & (width > 0), limits.WILD * width / spread, np.inf)

    def full(numbers: FloatArray, otherwise: FloatArray | float) -> FloatArray:
        filled = np.full(len(names), otherwise, float)
        filled[numeric] = numbers
        return filled

    # Two categories lie √2 apart, as two standardised values do on average.
    features = Counter(sources)
    alone = np.array([features[source] == 1 for source in sources])
    encoding = Encoding(
        names,
        np.array(categories, str),
        full(offset, np.nan),
        full(centre, 0),
        full(spread, np.where(alone, 0.5**0.5, 1)),
        full((low - centre) / spread, 0),
        full((high - centre) / spread, 1),
        full(leeway, np.inf),
    )
    return encoding, _account(how, names[numeric], shared, offset, spread, components)


def _known(ordered: FloatArray) -> FloatArray:
    return ordered[: np.searchsorted(ordered, np.nan)]


def _quantiles(ordered: FloatArray, *shares: float) -> FloatArray:
    return ordered[(np.array(shares) * len(ordered)).astype(int)]


def _ordinary(ordered: FloatArray) -> FloatArray:
    """Cut from sorted values the few at either end that lie far beyond all the others."""
    if len(ordered) < limits.FEWEST_LEVELS:
        return ordered
    most = int(np.clip(len(ordered) // 50, 1, limits.MOST_WILD))
    cut = []
    for values in (ordered, -ordered[::-1]):
        ranges = values[-most - 1 : -1] - values[most]
        wild = (np.diff(values[-most - 1 :]) > limits.WILD * ranges) & (ranges > 0)
        cut.append(most - wild.argmax() if wild.any() else 0)
    return ordered[cut[1] : len(ordered) - cut[0]]


def _one_unit(columns: list[FloatArray]) -> BoolArray:
    """Mark the columns that share a unit, if most do: those that cover much the same interval."""
    low, high = np.reshape([c[[0, -1]] if len(c) else [0, 0] for c in columns], (-1, 2)).T
    varies = high > low
    if varies.sum() < limits.SHARED_COLUMNS:
        return np.zeros(len(columns), bool)
    start, end = np.median(low[varies]), np.median(high[varies])
    overlap = np.minimum(high, end) - np.maximum(low, start)
    alike = limits.ALIKE * overlap >= np.maximum(high, end) - np.minimum(low, start)
    if alike[varies].mean() < limits.SHARED_SHARE:
        return np.zeros(len(columns), bool)
    # A dim pixel, or a symptom that is never severe, starts where the others do.
    return alike | ((low == start) & (high <= end))


def _principal_components(values: FloatArray, columns: IntArray) -> bool:
    """Say whether columns are centred and uncorrelated: exactly, or nearly and in falling order."""
    if not 2 <= len(columns) < len(values):
        return False
    with np.errstate(all="ignore"):  # an empty cell, or no spread, fails every comparison
        if not all(abs(values[:, n].mean()) < 0.25 * values[:, n].std() for n in columns[:200]):
            return False
        first = values[:, columns[:200]]
        deviations = first.std(axis=0)
        shift = np.abs(first.mean(axis=0) / deviations).max()
        ties = np.abs(np.atleast_2d(np.corrcoef(first.T))[np.triu_indices(first.shape[1], 1)])
    ranks = np.argsort(np.argsort(-deviations))
    falling = len(ranks) >= 5 and np.corrcoef(ranks, range(len(ranks)))[0, 1] > 0.9
    return bool(max(shift, ties.max()) < 1e-3 or (falling and np.median(ties) < 0.1))


def _offsets(columns: list[FloatArray], shared: BoolArray, *, forced: bool) -> FloatArray:
    """Give what is added to each column before its logarithm is taken; NaN to take none."""
    offsets, lopsided = np.full(len(columns), np.nan), np.zeros(len(columns), bool)
    for place, ordered in enumerate(columns):
        if not len(ordered) or ordered[0] < 0 or not ordered[-1]:
            continue
        offsets[place] = 0 if ordered[0] else _quantiles(ordered[ordered > 0], 0.05)[0]
        marks = _quantiles(ordered, 0.025, 0.5, 0.975)
        below, above = np.diff(marks)
        varied = np.count_nonzero(np.diff(ordered)) >= limits.FEWEST_LEVELS
        if varied and above > limits.LOPSIDED * below:
            # Logarithms must mend it, as they cannot where the values lie far from zero.
            lower, upper = np.diff(logarithm(marks, offsets[place]))
            lopsided[place] = upper < limits.LOPSIDED * lower
    if shared.any():  # one unit has one scale
        lopsided[shared] = lopsided[shared].mean() > 0.5
        offsets[shared] = offsets[shared].max()
    return np.where(lopsided | forced, offsets, np.nan)


def _account(
    how: TableScaling,
    names: np.ndarray,
    shared: BoolArray,
    offset: FloatArray,
    spread: FloatArray,
    components: bool,
) -> str:
    if how == "none" or not len(names):
        return "The columns were not scaled."
    sentence = "Each column was standardised"
    if how == "robust":
        sentence = "Each column was scaled by its median and quartiles"
    elif shared.any():
        what = "principal components" if components else "measurements in one unit"
        sentence = f"The columns look like {what}, so they kept their relative spreads"
        if len(others := names[~shared & np.isfinite(spread)]):
            sentence += f", except {listed(others)} (standardised)"
    if len(logged := names[~np.isnan(offset)]):
        sentence += f", after taking logarithms of {listed(logged)}"
    if how == "log" and len(plain := names[np.isnan(offset)]):
        sentence += f"; {listed(plain)} had none, for want of positive values throughout"
    return sentence + "."
