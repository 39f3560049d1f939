"""A study through time, from features and dates to trends, periods, estimates and originality."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.cells import listed_cells
from stylescape.core.changes import FALSE_DISCOVERIES, telling_changes
from stylescape.core.column import Column
from stylescape.core.matrices import members_by_label
from stylescape.core.progress import stage
from stylescape.core.threads import deterministic_threads
from stylescape.core.words import counted
from stylescape.groups.splits import GroupedSplitter
from stylescape.temporal.dater import ESTIMATES
from stylescape.temporal.dating import MOST_ANCHORS, Dating, date_works
from stylescape.temporal.moments import Dates, means_by, observations
from stylescape.temporal.originality import score_originality
from stylescape.temporal.periods import describe_periods, locate_breaks, typical_works
from stylescape.temporal.result import Timeline
from stylescape.temporal.trends import FEWEST, Trends, fit_trends
from stylescape.temporal.wording import Grain, grain_of, likely_moment, roughly, years

FEWEST_WORKS = 20
FITTED_CELLS, FEWEST_FITTED = 1 << 25, 10_000
LISTED = 3  # forerunners and followers in the table


@dataclass(frozen=True)
class DatedWorks:
    """What a timeline is made from. Arrays have a row for each work."""

    names: pd.Series
    values: FloatArray  # as measured; NaN for empty cells
    columns: Sequence[Column]
    points: FloatArray  # scaled, in float32
    dates: Dates
    originals: IntArray  # the number of the first of each work's copies
    groups: IntArray  # its artist, or -1
    blank: BoolArray  # those with nothing to judge by
    trusted: BoolArray  # whether its date may be learnt from, as a later copy's may not

    @cached_property
    def usable(self) -> BoolArray:
        return self.dates.usable() & ~self.blank

    @cached_property
    def known(self) -> IntArray:
        """The works to learn from. Of copies, the earliest stands for all."""
        rows = np.flatnonzero(self.usable & self.trusted)
        rows = rows[np.argsort(self.dates.middle[rows], kind="stable")]
        return np.sort(rows[np.unique(self.originals[rows], return_index=True)[1]])

    @cached_property
    def units(self) -> IntArray:
        """For each of `known`, the independent observation that it is part of."""
        return observations(self.dates[self.known], self.groups[self.known])

    @cached_property
    def fitted(self) -> IntArray:
        """The places in `known` of the works that trends and breaks rest on: all, or very many."""
        most = max(FITTED_CELLS // self.values.shape[1], FEWEST_FITTED)
        drawn = np.random.default_rng(0).permutation(self.units.max() + 1) < most
        places = np.flatnonzero(drawn[self.units])
        return places[GroupedSplitter(self.units[places], places, seed=0).sample(most)]

    def observed(self, values: FloatArray) -> FloatArray:
        """Reduce a row for each work to a row for each observation that is `fitted`."""
        units = np.unique(self.units[self.fitted], return_inverse=True)[1]
        rows = slice(None) if len(units) == len(values) else self.known[self.fitted]
        return means_by(values[rows], units)

    def obstacle(self) -> str:
        """Say why there can be no timeline; "" if there can."""
        if len(self.known) < FEWEST_WORKS:
            return (
                f"A timeline needs {FEWEST_WORKS} different works, each dated to within a quarter "
                f"of the whole time, and there are {len(self.known)}."
            )
        if np.ptp(self.dates.middle[self.known]) == 0:
            return "All dated works have one date, so there is no timeline."
        if (count := self.units.max() + 1) < FEWEST:
            return (
                "Works bear only their group's range of years, and a timeline needs "
                f"{FEWEST} such dates, not {count}. Date the works themselves."
            )
        return ""


@deterministic_threads()
@stage("Following style through time")
def survey(works: DatedWorks, seed: int = 0) -> Timeline:
    """Study works through time. They must have no `obstacle`."""
    points, dates, known, names = (
        works.points,
        works.dates,
        works.known,
        works.names.reset_index(drop=True),
    )
    moments = Dates(*works.observed(np.column_stack([dates.start, dates.end])).T)
    trends = fit_trends(moments.middle, works.observed(works.values), works.columns)

    breaks = locate_breaks(works.observed(points), moments, seed)
    labels = np.where(works.usable, breaks.times.searchsorted(dates.middle), -1)
    members = [known[rows] for rows in members_by_label(labels[known])]
    typical = typical_works(points, members)
    grain = grain_of(dates[known])
    periods = describe_periods(breaks, members, works.values, dates, works.columns, grain)
    periods["works"] = np.bincount(labels[labels >= 0])
    periods["typical"] = ["; ".join(map(str, names.iloc[rows])) for rows in typical]

    dating = date_works(points, dates, known, works.originals, works.groups, seed)
    dating.estimates[works.blank], dating.p[works.blank] = np.nan, np.nan
    estimates = pd.DataFrame(dating.estimates, columns=ESTIMATES, copy=False)
    catalogued = pd.DataFrame({"path": names, "known": dates.middle})
    period = pd.Index([*periods["name"], ""])[labels]

    dated = np.flatnonzero(works.usable)
    resemblance = score_originality(points, dates, dated, known, works.originals, seed)
    originality = catalogued[works.usable].assign(
        novelty=resemblance.novelty,
        influence=resemblance.influence,
        forerunners=listed_cells(names, resemblance.forerunners[:, :LISTED]).array,
        followers=listed_cells(names, resemblance.followers[:, :LISTED]).array,
    )
    return Timeline(
        trends=trends.ranked().reset_index(drop=True),
        periods=periods,
        dates=catalogued.join(estimates).assign(p=dating.p, period=period),
        originality=originality,
        findings=[
            _trends_found(trends, works.columns),
            _periods_found(periods, grain),
            _dated(dating),
        ],
        notes=list(_notes(works, dating, resemblance.compared)),
        courses=trends,
        dating=dating,
        resemblance=resemblance,
        dated=dated,
        typical=typical,
        observations=len(moments),
        grain=grain,
    )


def _trends_found(trends: Trends, columns: Sequence[Column]) -> str:
    if not (count := int((trends.table["q"] < FALSE_DISCOVERIES).sum())):
        return "No feature changes with time beyond chance."
    told = trends.table["words"][telling_changes(trends.found().to_numpy(), columns)]
    most = f": {'; '.join(told)}" if len(told) else ""
    return f"Time changes {count:,} of {counted(len(columns), 'feature')}{most}."


def _periods_found(periods: pd.DataFrame, grain: Grain) -> str:
    if len(periods) == 1:
        return "No break stands out from noise and a smooth drift."
    top = periods.iloc[int(np.nanargmax(periods["strength"]))]
    when = likely_moment(top["start"], top["start_low"], top["start_high"], grain)
    toward = f", toward {top['change']}" if top["change"] else ""
    return f"{len(periods)} periods. The strongest break is {when}{toward}."


def _dated(dating: Dating) -> str:
    if not dating.dater:
        return (
            "The features do not date works better than the median does (off by "
            f"{years(dating.median_error)} on average), so every estimate is the median date."
        )
    plainly = f" ({roughly(dating.error)})" if dating.error < 1 else ""
    sentence = (
        f"Held-out works are dated to {years(dating.error)}{plainly} on average; "
        f"the median date gives {years(dating.median_error)}."
    )
    if np.isnan(dating.artist_error):
        return sentence
    return (
        f"{sentence} With a work's whole group left out, as for a new artist, the error is "
        f"{years(dating.artist_error)} (the median: {years(dating.artist_median_error)})."
    )


def _notes(works: DatedWorks, dating: Dating, compared: int) -> Iterator[str]:
    if vague := int(np.sum(~np.isnan(works.dates.start) & ~works.dates.usable())):
        yield (
            "Dated no closer than a quarter of the whole time, and so estimated but otherwise "
            f"left out of the timeline: {counted(vague, 'work')}."
        )
    if (sizes := np.bincount(works.units)).max() > 1:
        yield (
            f"The works of {counted(int(np.sum(sizes > 1)), 'group')} bear only their group's "
            "range of years. Each such group counts once in the trends and breaks, and dating its "
            "works comes down to recognising the group."
        )
    elif dating.artist_error > 2 * dating.error:
        yield (
            "Groups follow one another in time, so a trend or a break may only be one giving way "
            "to the next. For the timeline of one group, use --where."
        )
    if len(works.known) > len(works.fitted):
        yield f"Trends and breaks were fitted to a random {len(works.fitted):,} of the dated works."
    if len(works.known) > MOST_ANCHORS:
        yield f"Dates were learnt from a random {MOST_ANCHORS:,} of the dated works."
    if len(works.known) > compared:
        yield f"Forerunners and followers were sought among a random {compared:,} works."
