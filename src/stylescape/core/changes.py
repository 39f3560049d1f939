"""Many features' changes at once: which are real, which repeat another, and how to say them."""

from collections.abc import Sequence

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.scaling import centre_and_spread

FALSE_DISCOVERIES = 0.05  # a change is reported where its q is below this
REPEAT = 0.8  # the correlation from which two features say the same
WORDED_BONUS = 1.25  # a feature with plain words leads one that changes up to this much more
SEEN_FIRST = ("tone", "colour", "palette")  # families
SAMPLE = 2000  # rows on which correlations are taken


def q_values(p: FloatArray) -> FloatArray:
    """Adjust p-values for the false discovery rate (Benjamini and Hochberg). NaN stays NaN."""
    q, rising = np.full(len(p), np.nan), np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = p[rising] * len(rising) / np.arange(1, len(rising) + 1)
    q[rising] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return q


def fold_repeats(residuals: FloatArray, effects: FloatArray, columns: Sequence[Column]) -> IntArray:
    """Give each feature its leader: the strongest that it nearly repeats, or else itself.

    Parameters
    ----------
    residuals : (rows, features), less the change under study, since features that merely change
        together are no repeats. Empty cells are NaN.
    effects : (features,), signed
    """
    sample = residuals[:: len(residuals) // SAMPLE + 1]
    centre, spread = centre_and_spread(sample)
    scores = np.nan_to_num((sample - centre) / spread).astype(np.float32)
    correlations = scores.T @ scores / max(len(scores) - 1, 1)
    # Among few rows, many features correlate by chance.
    least = max(REPEAT, np.tanh(4 / np.sqrt(max(len(scores) - 3, 1))))
    leaders = np.full(len(effects), -1)
    for feature in _telling_first(effects, columns):
        if leaders[feature] < 0:
            leaders[(leaders < 0) & (np.abs(correlations[feature]) >= least)] = feature
            leaders[feature] = feature
    return leaders


def direction(column: Column, effect: float) -> str:
    """Say where a change leads, as in "vivid colour" or "lower Mean chroma"."""
    ahead, behind = (column.high, column.low) if effect > 0 else (column.low, column.high)
    return ahead or (
        f"less of {behind}" if behind else f"{'higher' if effect > 0 else 'lower'} {column.label}"
    )


def toward(column: Column, effect: float) -> str:
    """Say the same as a movement: "toward vivid colour", or "away from bare paper"."""
    if not _worded(column, effect) and _worded(column, -effect):
        return f"away from {direction(column, -effect)}"
    return f"toward {direction(column, effect)}"


def telling_changes(effects: FloatArray, columns: Sequence[Column], most: int = 3) -> list[int]:
    """Choose the features that best tell a change: large, plainly worded, and of unlike kinds.

    An effect of 0 or NaN is never chosen, so give that to repeats and to what may be noise.
    """
    order = [int(at) for at in _telling_first(effects, columns) if abs(effects[at]) > 0]
    order = [at for at in order if _worded(columns[at], effects[at])] or order
    # Hundreds of features measure handling, and would crowd out a large change of light or colour.
    seen = [at for at in order if columns[at].family in SEEN_FIRST][:1]
    if seen and abs(effects[seen[0]]) >= abs(effects[order[0]]) / 2:
        order = [order[0], *seen, *order[1:]]
    chosen: dict[str, int] = {}
    families = set()
    for at in order:
        family = columns[at].family or columns[at].name
        if family not in families and len(chosen) < most:
            chosen.setdefault(direction(columns[at], effects[at]), at)
            families.add(family)
    return list(chosen.values())


def describe_change(effects: FloatArray, columns: Sequence[Column], most: int = 3) -> str:
    """List the `telling_changes` in words; "" if there is none."""
    chosen = telling_changes(effects, columns, most)
    return ", ".join(direction(columns[at], effects[at]) for at in chosen)


def _worded(column: Column, effect: float) -> bool:
    return bool(column.high if effect > 0 else column.low)


def _telling_first(effects: FloatArray, columns: Sequence[Column]) -> IntArray:
    worded = [_worded(column, effect) for column, effect in zip(columns, effects, strict=True)]
    return np.argsort(-np.abs(effects) * np.where(worded, WORDED_BONUS, 1), kind="stable")
