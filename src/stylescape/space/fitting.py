"""Choose each column's centre, spread and weight, without labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.disk import folder_of, stacked
from stylescape.core.matrices import row_slices
from stylescape.core.scaling import centre_and_spread
from stylescape.features.catalog import floored_sets, sets_by_family
from stylescape.space.model import BLOCK_CELLS, SpaceModel, signed_log

REACH = 3.0  # spreads; no scaled value passes it
SAMPLE = 20_000  # rows on which percentiles and correlations are taken
FEWEST_FOR_REPEATS = 10  # with fewer rows, different columns may scale alike by chance

FAMILY_VOTES = 16  # the most that a family weighs, in independent columns
ROUNDING = 1e-7  # of the size of a value that has a floor, or of that floor


def fit_scaling(values: FloatArray, names: Sequence[str], scaling: str) -> SpaceModel:
    """Fit a "robust" or "zscore" space, to values that are `without_rounding`."""
    return fit_space(values, names) if scaling == "robust" else _fit_zscores(values)


def _fit_zscores(values: FloatArray) -> SpaceModel:
    centres, spreads = centre_and_spread(values)
    count = len(centres)
    return SpaceModel(np.zeros(count), centres, spreads, np.array(np.inf), np.ones(count))


def fit_space(values: FloatArray, names: Sequence[str]) -> SpaceModel:
    """Fit robust scales, and weights for the families that the columns' names begin with."""
    sample = values[np.sort(np.random.default_rng(0).permutation(len(values))[:SAMPLE])]
    sampled = len(sample) < len(values)
    floored = floored_sets(names)
    floors = np.array([floored[name].floors[name] if name in floored else 0.0 for name in names])
    scales = np.empty((len(names), 2))
    for i in range(len(names)):
        scales[i] = _scale(sample[:, [i]], floors[[i]])
        if np.isinf(scales[i, 1]) and sampled:  # it may vary in rare rows
            scales[i] = _scale(values[:, [i]], floors[[i]])
    centres, spreads = scales.T.copy()
    model = SpaceModel(floors, centres, spreads, np.array(REACH), np.ones(len(names)))

    prefixes = [name.partition("_")[0] if "_" in name else "" for name in names]
    sets = sets_by_family() if any(prefixes) else {}
    families = np.array([prefix if prefix in sets else "" for prefix in prefixes])
    sets_of_repeats = _repeats(model, sample, np.arange(len(names)))
    if sampled:  # columns that agree in the sample may differ in rare rows
        alike = np.flatnonzero(np.bincount(sets_of_repeats)[sets_of_repeats] > 1)
        sets_of_repeats[alike] = len(names) + _repeats(model, values, alike)
    # Of each set, a column of a family stays.
    preferred = np.argsort(families == "", kind="stable")
    useful = np.zeros(len(names), bool)
    useful[preferred[np.unique(sets_of_repeats[preferred], return_index=True)[1]]] = True
    useful &= np.isfinite(model.spreads)
    weights = useful.astype(np.float64)
    for family in set(families[useful]) - {""}:
        members = np.flatnonzero(useful & (families == family))
        scores = model.of_columns(members).scores(sample[:, members])
        weights[members] = _family_weights(scores, sets[family].votes)
    return replace(model, weights=weights)


def without_rounding(values: FloatArray, names: Sequence[str]) -> FloatArray:
    """Make constant the columns that vary by `rounding_only`, in a copy if there are any."""
    if not (noise := rounding_only(values, names)).any():
        return values
    constants, parts = (
        np.zeros(len(names), values.dtype),
        row_slices(len(values), values.shape[1], BLOCK_CELLS),
    )
    constants[noise] = [column[np.isnan(column).argmin()] for column in values[:, noise].T]
    blocks = (np.where(noise, constants, values[rows]) for rows in parts)
    return stacked(blocks, values.shape, values.dtype, folder_of(values))


def rounding_only(values: FloatArray, names: Sequence[str]) -> BoolArray:
    """Mark columns with a floor that vary by rounding alone, as hu_7 does in symmetric shapes."""
    marked = np.zeros(len(names), bool)
    for name, feature_set in floored_sets(names).items():
        i = names.index(name)
        column = values[:, i].astype(np.float64)
        size = np.abs(column) + feature_set.floors[name]
        if (partner := feature_set.rounded_with.get(name)) and partner in names:
            size += np.abs(np.nan_to_num(values[:, names.index(partner)]))
        error = ROUNDING * size
        marked[i] = np.fmax.reduce(column - error) <= np.fmin.reduce(column + error)
    return marked


def _scale(column: FloatArray, floor: FloatArray) -> tuple[float, float]:
    """Give the median, and a spread that equals the deviation of a normal distribution.

    The deciles describe a skewed column better than the quartiles, which step in when outliers
    reach a decile. The spread is infinite if the column varies by rounding alone.
    """
    known = np.sort(signed_log(column, floor)[~np.isnan(column)])
    if not len(known):
        return 0.0, np.inf
    places = np.multiply([0.1, 0.25, 0.5, 0.75, 0.9], len(known) - 1)
    lowest, lower, median, upper, highest = np.interp(places, np.arange(len(known)), known)
    rounding = max(4 * float(np.finfo(column.dtype).eps), 1e-12) * abs(median)
    deciles, quartiles = (highest - lowest) / 2.563, (upper - lower) / 1.349
    if quartiles > rounding:
        return median, min(deciles, 3 * quartiles)
    # Most cells are equal: the others' typical distance from them counts as two spreads.
    gaps = np.abs(known - median)
    return median, np.median(gaps[gaps > rounding]) / 2 if gaps.max() > rounding else np.inf


def _repeats(model: SpaceModel, values: FloatArray, columns: IntArray) -> IntArray:
    """Number some columns, alike where one is another in other units."""
    model, random = model.of_columns(columns), np.random.default_rng(0)
    signatures = np.zeros((len(columns), 4))
    for rows in row_slices(len(values) * bool(len(columns)), values.shape[1], 16 * BLOCK_CELLS):
        scores = model.scores(values[rows].take(columns, 1))
        signatures += scores.T @ random.standard_normal((len(scores), 4))
    signatures *= np.sign(signatures[:, :1])
    signatures /= np.sqrt(len(values))
    if len(values) < FEWEST_FOR_REPEATS:
        signatures[:, 1:3] = np.arcsinh(np.nan_to_num([model.centres, 1 / model.spreads]).T)

    order = np.argsort(signatures[:, 0] + signatures[:, 1], kind="stable")
    differs = np.abs(np.diff(signatures[order], axis=0)).max(axis=1, initial=0) > 1e-5
    sets = np.zeros(len(columns), np.intp)
    sets[order[1:]] = differs.cumsum()
    return sets


def _family_weights(scores: FloatArray, votes: float | None) -> FloatArray:
    """Let columns that say the same share one vote, and hold the family to its votes."""
    scores -= scores.mean(axis=0)
    scores /= np.maximum(np.linalg.norm(scores, axis=0), 1e-12)
    shares = 1 / np.maximum(np.square(scores.T @ scores).sum(axis=0), 1)
    if votes:  # with hundreds of columns, full sharing would favour the noisiest
        shares = np.sqrt(shares)
    votes = min(len(shares), votes) if votes else min(shares.sum(), FAMILY_VOTES)
    return np.asarray(np.sqrt(shares * votes / shares.sum()))
