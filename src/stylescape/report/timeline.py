"""The timeline's part of each output: tables, figures, summary, methods, page and store."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stylescape.core.changes import FALSE_DISCOVERIES, telling_changes
from stylescape.core.outputs import Tables
from stylescape.core.words import counted
from stylescape.report.content import Content
from stylescape.report.figures.choice import timeline_drawings
from stylescape.report.section import Section
from stylescape.store.results import Results
from stylescape.temporal.breaks import SIGNIFICANCE
from stylescape.temporal.dating import FOLDS
from stylescape.temporal.moments import year_name
from stylescape.temporal.originality import NEAREST
from stylescape.temporal.result import Timeline
from stylescape.temporal.wording import likely_moment, roughly, years

LISTED_TRENDS = 30
DOUBTED = 0.02  # the p of a catalogued date
REFERENCES = {
    "Barron et al. 2018": "Barron, A. T. J., Huang, J., Spang, R. L., and DeDeo, S. (2018). "
    "Individuals, institutions, and innovation in the debates of the French Revolution. "
    "Proc. Natl. Acad. Sci. 115, 4607–4612.",
    "Benjamini and Hochberg 1995": "Benjamini, Y., and Hochberg, Y. (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. "
    "J. R. Stat. Soc. B 57, 289–300.",
}


def timeline_section(content: Content, found: Timeline | None) -> Section:
    """Report the trends, periods, dates and originality."""
    if not found:
        return Section()
    dating, leading = found.dating, _leading(content, found)
    errors = ("error", "median_error", "cover", "artist_error", "artist_median_error")
    summary = {
        "dated": len(found.dated),
        "periods": len(found.periods),
        "dating": {"found": bool(dating.dater), **{name: getattr(dating, name) for name in errors}},
        "findings": found.findings,
    }
    return Section(
        {
            Tables.trends: found.trends,
            Tables.periods: found.periods,
            Tables.dates: found.dates,
            Tables.originality: found.originality,
        },
        timeline_drawings(content, found, leading),
        {"timeline": summary},
        list(_methods(found)),
        REFERENCES,
        _page(found, leading),
        [Results.dater.encode(dating.dater.to_arrays())] if dating.dater else [],
    )


def disputed_dates(items: pd.DataFrame, found: Timeline | None) -> pd.DataFrame | None:
    """List the catalogued dates that fit their works worst, by item, for doubts.csv."""
    if not found:
        return None
    dates = found.dates[found.dates["p"] <= DOUBTED]
    dates = dates.assign(gap=(dates["estimate"] - dates["known"]).abs())
    dates = dates[dates["gap"] > 2 * found.dating.error].sort_values("gap", ascending=False)
    dates = dates.sort_values("p", kind="stable")
    spans = (
        "–".join(dict.fromkeys(map(year_name, ends)))
        for ends in dates[["estimate_low", "estimate_high"]].to_numpy()
    )
    reasons = [
        f"Resembles works {roughly(row.gap)} {'later' if row.estimate > row.known else 'earlier'}. "
        f"Such estimates are off by {roughly(found.dating.error)} on average."
        for row in dates.itertuples()
    ]
    columns = {"suggested": list(spans), "reasons": reasons, "doubt": 1 - dates["p"]}
    return pd.DataFrame({"catalogued": items["date"][dates.index], **columns})


def _leading(content: Content, found: Timeline) -> list[int]:
    """Order the features that do change for a reader: varied and plainly worded ones first."""
    ranked = found.courses.ranked()
    real = ranked[ranked["q"] < FALSE_DISCOVERIES].drop_duplicates("words").index
    telling = telling_changes(found.courses.found().to_numpy(), content.columns, 6)
    return list(dict.fromkeys([*telling, *real.tolist()]))[:LISTED_TRENDS]


def _page(found: Timeline, leading: list[int]) -> dict[str, object]:
    """Give the page's scripts, in which works are numbers and never names."""
    trends, resemblance, count = found.courses, found.resemblance, len(found.dates)

    def by_item(values: np.ndarray, absent: float) -> np.ndarray:
        spread = np.full((count, *values.shape[1:]), absent, values.dtype)
        spread[found.dated] = values
        return spread

    periods = found.periods.drop(columns="typical")
    periods["typical"] = [rows.tolist() for rows in found.typical]
    breaks = periods[["start", "start_low", "start_high"]].to_numpy()[1:].tolist()
    periods["when"] = ["", *(likely_moment(at, low, high, found.grain) for at, low, high in breaks)]
    return {
        "timeline": {
            "findings": found.findings,
            "notes": found.notes,
            "periods": periods.to_dict("records"),
            "grain": found.grain,
            "leading": leading,
            "known": found.dates["known"].to_numpy(),
            "estimates": found.dating.estimates if found.dating.dater else None,
            "novelty": by_item(resemblance.novelty, np.nan),
            "influence": by_item(resemblance.influence, np.nan),
            "nearest": NEAREST,
            "forerunners": by_item(resemblance.forerunners + 1, 0),
            "followers": by_item(resemblance.followers + 1, 0),
        },
        "trends": {
            "times": trends.times.tolist(),
            "courses": trends.courses,
            "margins": trends.margins,
            "words": trends.table["words"].tolist(),
            "change": trends.table["change"].to_numpy(),
        },
    }


def _methods(found: Timeline) -> Iterator[str]:
    dating = found.dating
    yield (
        f"Change through time was studied on {counted(len(found.dated), 'dated work')} "
        f"({found.observations:,} independent observations). Each feature, winsorised at 1%, was "
        "regressed on a natural cubic spline of the date, with sandwich (HC3) intervals and an F "
        "test adjusted for false discoveries (Benjamini and Hochberg 1995)."
    )
    yield (
        "Breaks were sought as steps in the leading principal components, over and above a "
        "polynomial drift, and kept if a wild bootstrap of the whole search gave "
        f"p ≤ {SIGNIFICANCE}; that gave {counted(len(found.periods), 'period')}."
    )
    yield (
        "Dates were estimated by kernel ridge regression on smooth functions of time, followed by "
        f"a discriminant over dates. In {FOLDS}-fold cross-validation, with copies held out "
        + (
            f"together, the mean error was {years(dating.error)} (the median date: "
            f"{years(dating.median_error)}), and the 80% intervals held {dating.cover:.0%}."
            if dating.dater
            else "together, that did no better than the median date."
        )
    )
    yield (
        f"A work's novelty is its distance from its {NEAREST} nearest earlier works, and its "
        "influence the ratio of that to the same for later works (after Barron et al. 2018), each "
        "standardised among its contemporaries. Both measure resemblance, and show no cause."
    )
