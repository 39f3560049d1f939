"""Each feature's smooth course through time, how much it changed, and whether that is real."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtrit

from stylescape.core.arrays import FloatArray
from stylescape.core.changes import FALSE_DISCOVERIES, SAMPLE, fold_repeats, q_values, toward
from stylescape.core.column import Column
from stylescape.core.matrices import row_slices
from stylescape.temporal.moments import year_name

STEPS = 48  # at which a course is given
MOST_KNOTS = 7
FEWEST = 6  # values of a feature
TAILS = 0.01  # of a feature's values, on either side, are drawn in before the fit
STEADY = 0.38  # a change is steady if most of it takes more than this share of the time
MOST = 0.6


@dataclass(frozen=True)
class Trends:
    """Every feature's course. Arrays are (features, times), in the feature's own units."""

    times: FloatArray
    courses: FloatArray
    margins: FloatArray  # half the width of the 95% band
    # A row a feature: feature, change, change_low, change_high, swing, explained, q, words, leader
    table: pd.DataFrame

    def ranked(self) -> pd.DataFrame:
        """List the features that repeat no other, most changed first, each with its repeats."""
        table = self.table
        own = table["leader"] == table.index
        repeats = table[~own].groupby("leader")["feature"].agg("; ".join)
        leaders = table[own].drop(columns="leader").assign(repeats=repeats).fillna({"repeats": ""})
        return leaders.sort_values("change", key=abs, ascending=False, kind="stable")

    def found(self) -> pd.Series:
        """Rate each feature's change, with its sign; 0 for a repeat, and where it may be noise.

        A change that only the first or last few works show explains little, and rates low.
        """
        table = self.table
        signed = table["change_low"] * table["change_high"] > 0
        real = (table["q"] < FALSE_DISCOVERIES) & signed & (table["leader"] == table.index)
        return (table["change"] * table["explained"].clip(0) ** 0.5).where(real, 0)


def fit_trends(times: FloatArray, values: FloatArray, columns: Sequence[Column]) -> Trends:
    """Fit a natural cubic spline to each column of independent rows. Empty cells are NaN."""
    times = _drawn_in(times)
    grid, step = np.linspace(times.min(), times.max(), STEPS), len(times) // SAMPLE + 1
    courses, margins = np.full((2, len(columns), STEPS), np.nan)
    numbers = np.full((len(columns), 5), np.nan)
    residuals = np.full(values[::step].shape, np.nan)
    whole, gapped = _Spline(times, grid), np.isnan(values.sum(axis=0))
    full = np.flatnonzero(~gapped)
    for part in row_slices(len(full), len(times), 1 << 21):
        at = full[part]
        courses[at], margins[at], numbers[at], left = whole.fit(values[:, at])
        residuals[:, at] = left[::step]
    for one in np.flatnonzero(gapped):
        known, filled = ~np.isnan(values[:, one]), np.full(len(times), np.nan)
        if known.sum() >= FEWEST and np.ptp(times[known]) > 0:
            fit = _Spline(times[known], grid).fit(values[known, one : one + 1])
            courses[[one]], margins[[one]], numbers[[one]], filled[known, None] = fit
            residuals[:, one] = filled[::step]
    change, margin, swing, explained, p = numbers.T
    q = q_values(p)
    # A straight line, or a long gap between works, cannot tell when a change came.
    timed = whole.design.shape[1] > 2 and np.diff(np.sort(times)).max() < np.ptp(times) / 3
    words = [
        _in_words(column, grid, course, timed, partial(_step, times[::step], sample))
        if level < FALSE_DISCOVERIES
        else "no clear change"
        for column, course, level, sample in zip(columns, courses, q, values[::step].T, strict=True)
    ]
    table = {
        "feature": [column.name for column in columns],
        "change": change,
        "change_low": change - margin,
        "change_high": change + margin,
        "swing": swing,
        "explained": explained,
        "q": q,
        "words": words,
        "leader": fold_repeats(residuals, change, columns),
    }
    return Trends(grid, courses, margins, pd.DataFrame(table))


def _drawn_in(times: FloatArray) -> FloatArray:
    """Move stragglers in to the rest, so that three early works do not set where a trend begins."""
    first, second, before_last, last = np.quantile(times, [0.1, 0.2, 0.8, 0.9])
    if first == last:
        return times
    early, late = np.maximum([second - first, last - before_last], (last - first) / 8)
    return times.clip(first - 2 * early, last + 2 * late)


class _Spline:
    """A regression on time, with more knots the more rows and dates there are."""

    def __init__(self, times: FloatArray, grid: FloatArray) -> None:
        count = min(MOST_KNOTS, int(len(times) ** (1 / 3)), len(np.unique(times)) // 2 + 1)
        knots = np.unique(np.quantile(times, np.linspace(0, 1, max(count, 2))))
        self.design, self.on_grid = _natural_splines(knots, times), _natural_splines(knots, grid)
        self.inverse = inverse = np.linalg.pinv(self.design)
        # Each knot's weight in the course at each time, and last in the change from end to end.
        weights = np.vstack([self.on_grid, np.diff(np.eye(len(knots))[[0, -1]], axis=0)])
        leverage = np.vecdot(self.design, inverse.T).clip(max=0.9)
        # HC3, since scatter may change with time: a row for each two knots.
        a, b = np.triu_indices(len(knots))
        self.products = inverse[a] * inverse[b] / (1 - leverage) ** 2
        self.sandwich = weights[:, a] * weights[:, b] * np.where(a == b, 1, 2)

    def fit(self, values: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """Give courses, margins, (change, its margin, swing, explained, p) and residuals."""
        sample = values[:: len(values) // 20_000 + 1]
        low, high = np.quantile(sample, [TAILS, 1 - TAILS], axis=0, method="nearest")
        low, high = np.where(low < high, [low, high], [values.min(axis=0), values.max(axis=0)])
        values = values.clip(low, high).astype(np.float64)
        centre, varies = values.mean(axis=0), low < high
        spread = np.where(varies, values.std(axis=0, ddof=1), 1)
        scores = (values - centre) / spread * varies
        heights = self.inverse @ scores
        residuals = scores - self.design @ heights
        terms, free = len(heights) - 1, len(values) - len(heights)
        variances = self.sandwich @ (self.products @ residuals**2)
        margins = np.sqrt(variances.clip(0)).T * stdtrit(free, 0.975)
        left = np.square(residuals).sum(axis=0) + 1e-12
        p = fdtrc(terms, free, (len(values) - 1 - left).clip(0) / terms / (left / free))
        courses = (self.on_grid @ heights).T
        swing = np.fmax.reduce(courses, axis=1) - np.fmin.reduce(courses, axis=1)
        explained, p = (1 - left / (len(values) - 1)) * varies, np.where(varies, p, np.nan)
        numbers = [heights[-1] - heights[0], margins[:, -1], swing, explained, p]
        scale = spread[:, None]
        return (
            courses * scale + centre[:, None],
            margins[:, :-1] * scale,
            np.transpose(numbers),
            residuals,
        )


def _natural_splines(knots: FloatArray, times: FloatArray) -> FloatArray:
    """Give (times, knots): the splines that are 1 at one knot and 0 at the rest; NaN outside."""
    places = (knots - knots[0]) / np.ptp(knots)
    along = (np.append(knots, times)[:, None] - knots[0]) / np.ptp(knots)
    beyond = (along - places[:-1]).clip(0)
    cubes = beyond * beyond * beyond / (1 - places[:-1])
    powers = np.hstack([np.ones_like(along), along, cubes[:, :-1] - cubes[:, -1:]])
    splines = powers[len(knots) :] @ np.linalg.inv(powers[: len(knots)])
    return np.where(((times >= knots[0]) & (times <= knots[-1]))[:, None], splines, np.nan)


def _step(times: FloatArray, values: FloatArray) -> float | None:
    """Give the time of one step, if it fits the values clearly better than a straight line."""
    order = np.argsort(times, kind="stable")
    order = order[~np.isnan(values[order])]
    times, count = times[order], len(order)
    if count < FEWEST or not np.ptp(times):
        return None
    values, along = values[order] - values[order].mean(dtype=float), times - times.mean()
    before = np.arange(1, count)
    steps = values.cumsum()[:-1] ** 2 * count / (before * (count - before)) * (np.diff(times) > 0)
    by_step, by_line = values @ values - [steps.max(), (along @ values) ** 2 / (along @ along)]
    clear = by_step * count ** (2 / count) < by_line  # twice Schwarz's price of a parameter
    return float(times[steps.argmax() :][:2].mean()) if clear else None


def _in_words(
    column: Column,
    times: FloatArray,
    course: FloatArray,
    timed: bool,
    step: Callable[[], float | None],
) -> str:
    """Say which way a feature went, and when."""
    times, course = times[~np.isnan(course)], course[~np.isnan(course)]
    if len(course) < 3:
        return "changed within a short time"
    change = course[-1] - course[0]
    if abs(change) < np.ptp(course) / 2:
        away = course - (course[0] + course[-1]) / 2
        peak = np.abs(away).argmax()
        return f"{toward(column, away[peak])} until {year_name(times[peak])}, then back"
    if not timed:
        return toward(column, change)
    # The shortest stretch of time that holds most of the change.
    first, last = np.nonzero((course - course[:, None]) / change >= MOST)
    length = np.where(last > first, last - first, len(course))
    if length.min() > STEADY * len(course):
        # With few knots, a spline draws a step as a slope.
        how = "steadily" if (sudden := step()) is None else f"mostly in {year_name(sudden)}"
        return f"{toward(column, change)}, {how}"
    years = dict.fromkeys(year_name(times[ends[length.argmin()]]) for ends in (first, last))
    when = f"from {' to '.join(years)}" if len(years) > 1 else f"in {next(iter(years))}"
    return f"{toward(column, change)}, mostly {when}"
