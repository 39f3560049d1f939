"""Joins the study through time to a run or a table: its input, its groups and its outputs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.errors import InputError
from stylescape.core.notes import Notes
from stylescape.core.settings import HistorySettings
from stylescape.groups.splits import originals_of
from stylescape.history.evolution import Evolution
from stylescape.history.trace import trace
from stylescape.tables.text import TEXT
from stylescape.temporal.moments import Dates
from stylescape.temporal.periods import halved_periods
from stylescape.temporal.result import Timeline
from stylescape.temporal.survey import DatedWorks, survey

RETESTED = (
    "The periods were chosen from these works. So the accuracy and the comparison with random "
    "orders come from half of them, with breaks placed anew on the other half. The moves' "
    "intervals take the periods as given."
)
UNTESTED = "The periods were chosen from these works, which are too few to test them apart."


def dated_works(
    items: pd.DataFrame,
    dates: pd.DataFrame,
    values: FloatArray,
    columns: Sequence[Column],
    points: FloatArray,
    *,
    artists: bool = True,
    copies: IntArray | None = None,
    blank: BoolArray | None = None,
) -> DatedWorks:
    """Gather a timeline's input. Groups count as ``artists`` unless dates made them.

    ``blank`` marks the works with nothing to judge by; by default, the rows of empty cells.
    """
    groups = items["group"].where((items["group"] != "") & artists)
    blank = np.asarray(np.isnan(values).all(axis=1)) if blank is None else blank
    # Without a date there is no timeline, and no need to look for copies.
    originals = (
        originals_of(values, copies) if dates["start"].notna().any() else np.arange(len(values))
    )
    return DatedWorks(
        items["path"],
        values,
        columns,
        points.astype(np.float32, copy=False),
        Dates(dates["start"].to_numpy(float), dates["end"].to_numpy(float)),
        originals,
        pd.factorize(groups, sort=True)[0],
        blank,
        # A workshop's piece or a later copy has a date, but is no witness of the style of its time.
        (items.get("attribution", pd.Series("", items.index)) == "").to_numpy(bool),
    )


def timeline_of(works: DatedWorks, seed: int, notes: Notes, *, needed: bool) -> Timeline | None:
    """Study the works through time, or say why not: by an error if the timeline is ``needed``."""
    if obstacle := works.obstacle():
        if needed:
            raise InputError(obstacle)
        notes.say([] if np.isnan(works.dates.start).all() else [obstacle])
        return None
    found = survey(works, seed)
    notes.say(found.notes)
    return found


def by_period(works: DatedWorks, found: Timeline | None) -> tuple[pd.Series, list[str]]:
    """Give each work its period as its group, and give the periods' order."""
    assert found
    groups = found.dates["period"].where(works.trusted, "").astype(TEXT)
    return groups, found.periods["name"].tolist()


def retested(
    evolution: Evolution | None,
    works: DatedWorks,
    found: Timeline | None,
    settings: HistorySettings,
) -> Evolution:
    """Replace the tests of periods that were chosen from the data by tests that owe it nothing."""
    assert evolution and found
    names, known = found.periods["name"].to_numpy(), works.known[works.fitted]
    if len(names) < 2:
        return evolution
    labels = halved_periods(works.points[known], works.dates[known], len(names), settings.seed)
    if labels is None or len(np.unique(labels)) <= len(names):
        tests, notes = evolution.shuffled_orders[:0], [*evolution.notes, UNTESTED]
        return replace(evolution, shuffled_orders=tests, validation=None, notes=notes)
    values, groups = works.values[known[labels >= 0]], pd.Series(names[labels[labels >= 0]])
    half = trace(values, groups, columns=works.columns, order=list(names), settings=settings)
    return replace(
        evolution,
        shuffled_orders=half.shuffled_orders,
        validation=half.validation,
        notes=[*evolution.notes, RETESTED],
    )
