"""Periods: the stretches between breaks, what changed across each break, and typical works."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.changes import FALSE_DISCOVERIES, describe_change, fold_repeats, q_values
from stylescape.core.column import Column
from stylescape.core.matrices import mid_ranks
from stylescape.core.scaling import centre_and_spread, sampled_scale
from stylescape.core.threads import in_threads
from stylescape.temporal.breaks import find_breaks, main_axes
from stylescape.temporal.moments import Dates
from stylescape.temporal.series import Series
from stylescape.temporal.wording import Grain, moment_name

TYPICAL = 4
SAMPLE = 2000  # works of a period, on which its change is told


@dataclass(frozen=True)
class Breaks:
    """The moments between periods. Arrays are (breaks,), in time order."""

    times: FloatArray
    low: FloatArray
    high: FloatArray
    p: FloatArray
    strength: FloatArray


def locate_breaks(points: FloatArray, dates: Dates, seed: int) -> Breaks:
    """Find the breaks among independent rows, in years."""
    if not np.ptp(points, axis=0).any():
        return Breaks(*np.empty((5, 0)))
    series = Series(dates.middle, main_axes(points))
    found = find_breaks(series, seed)
    cuts, earliest, latest = (
        np.array([(one.cut, one.earliest, one.latest) for one in found], int).reshape(-1, 3).T
    )
    bins = pd.DataFrame({"middle": dates.middle, "leeway": dates.leeway}).groupby(series.bins)
    first, last = bins["middle"].min().to_numpy(), bins["middle"].max().to_numpy()
    leeway = bins["leeway"].median().to_numpy()
    times = (last[cuts - 1] + first[cuts]) / 2
    low, high = (series.centres - leeway)[earliest - 1], (series.centres + leeway)[latest]
    p, strength = np.array([(one.p, one.strength) for one in found]).reshape(-1, 2).T
    return Breaks(times, low, high, p, strength)


def halved_periods(points: FloatArray, dates: Dates, count: int, seed: int) -> IntArray | None:
    """Cut a random half of the rows into so many periods, and label only the other half.

    Tests on those labels owe nothing to the choice of the cuts. The first half gets -1. Gives None
    if it cannot be cut so often.
    """
    cutting = np.random.default_rng(seed).permutation(len(points)) % 2 == 0
    series = Series(dates.middle[cutting], main_axes(points[cutting]), fewest=2)
    cuts = np.array(series.segment(count - 1, degree=1), int)
    times = (series.centres[cuts - 1] + series.centres[cuts]) / 2
    return (
        np.where(cutting, -1, times.searchsorted(dates.middle)) if len(cuts) == count - 1 else None
    )


def describe_periods(
    breaks: Breaks,
    members: Sequence[IntArray],
    values: FloatArray,
    dates: Dates,
    columns: Sequence[Column],
    grain: Grain,
) -> pd.DataFrame:
    """Make a row for each period, from the works in each."""
    start, end = dates.start[members[0]].min(), dates.end[members[-1]].max()
    spread = sampled_scale(values)[1]
    pairs, worth = list(pairwise(members)), values.size > 100_000
    changes = in_threads(
        lambda pair: _change(values, spread, pair[0], pair[1], columns), pairs, worth
    )
    return pd.DataFrame(
        {
            "start": [start, *breaks.times],
            "start_low": [np.nan, *breaks.low],
            "start_high": [np.nan, *breaks.high],
            "end": [*breaks.times, end],
            "works": [len(rows) for rows in members],
            "name": _names([dates[rows] for rows in members], grain),
            "p": [np.nan, *breaks.p],
            "strength": [np.nan, *breaks.strength],
            "change": ["", *changes],
        }
    )


def typical_works(points: FloatArray, members: Sequence[IntArray]) -> list[IntArray]:
    """Give each period's works that lie near its mean, and far toward it from its neighbours'."""
    members = [rows[:: len(rows) // (10 * SAMPLE) + 1] for rows in members]
    means = [points[rows].mean(axis=0) for rows in members]
    typical = []
    for at, rows in enumerate(members):
        own = points[rows] - means[at]
        ranks = mid_ranks(np.vecdot(own, own))
        sides = [means[other] - means[at] for other in (at - 1, at + 1) if 0 <= other < len(means)]
        ranks += sum(mid_ranks(own @ side) / len(sides) for side in sides)
        typical.append(rows[np.argsort(ranks, kind="stable")[:TYPICAL]])
    return typical


def _change(
    values: FloatArray,
    spread: FloatArray,
    before: IntArray,
    after: IntArray,
    columns: Sequence[Column],
) -> str:
    """Name the features that differ most between two periods, among those whose ranks differ."""
    before, after = (rows[:: len(rows) // SAMPLE + 1] for rows in (before, after))
    ranks = mid_ranks(values[np.concatenate([before, after])])
    ranks = ranks / centre_and_spread(ranks)[1]
    sides = np.split(ranks, [len(before)])
    means = [centre_and_spread(side)[0] for side in sides]
    counts = np.array([np.sum(~np.isnan(side), axis=0) for side in sides])
    effects = np.where(counts.min(axis=0) > 0, means[1] - means[0], 0)
    q = q_values(2 * ndtr(-np.abs(effects) / np.sqrt((1 / counts.clip(1)).sum(axis=0))))
    residuals = np.vstack([side - mean for side, mean in zip(sides, means, strict=True)])
    # Ranks cannot tell a slight difference that is consistent from a large one.
    steps = (centre_and_spread(values, after)[0] - centre_and_spread(values, before)[0]) / spread
    effects = np.where(steps * effects > 0, steps, 0)
    leads = fold_repeats(residuals, effects, columns) == np.arange(len(columns))
    return describe_change(effects * (leads & (q < FALSE_DISCOVERIES)), columns)


def _names(periods: Sequence[Dates], grain: Grain) -> list[str]:
    """Name periods by their first and last year, or more finely where a year is shared."""
    ends = [(one.start.min(), max(one.end.max() - 1e-3, one.start.max())) for one in periods]
    shared = any(np.floor(a[1]) == np.floor(b[0]) for a, b in pairwise(ends))
    texts = [[moment_name(time, grain if shared else "year") for time in pair] for pair in ends]
    names = [(" – " if " " in text[0] else "–").join(dict.fromkeys(text)) for text in texts]
    return [one if names.count(one) == 1 else f"{one} ({at + 1})" for at, one in enumerate(names)]
