"""Read a column of dates."""

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.tables.text import as_text

_EARLIEST, _LATEST = -100_000, 2200  # a later "year" is a slip, or a spreadsheet's count of days
_DAY_ZERO, _LAST_DAY = pd.Timestamp("1899-12-30"), 73_050  # that count reaches 2100


def read_dates(values: pd.Series, ends: tuple[pd.Series, pd.Series] | None = None) -> pd.DataFrame:
    """Read each date once, for its middle and both its ends.

    Parameters
    ----------
    values : dates as catalogues write them
    ends : each date's first and last year as numbers, preferred wherever both are given

    Returns
    -------
    Floats, indexed as `values`: negative BC, NaN where undated. `attrs["notes"]` tells of doubts.

    year : the year, or a range's midpoint. 1889-06-18 is 1889, and 1618/20 is 1619.
    leeway : the years from `year` to either end of a range; 0 for any other date, or none
    start, end : the time covered, in decimal years. 1889 runs from 1889 to 1890, and June 1889
        from 1889.414 to 1889.496, so their mean is the best guess of the moment.
    """
    # Their patterns take a while to compile, and many tables have no dates.
    from stylescape.catalogue.months import conventions_of
    from stylescape.catalogue.years import read_span

    codes, distinct = pd.factorize(as_text(values))
    days = _with_days_counted(pd.Series(distinct), np.bincount(codes))
    same, distinct = pd.factorize(days)
    codes = same[codes]
    conventions = conventions_of(distinct.tolist())
    read = [read_span(date, conventions) or [np.nan] * 4 for date in distinct.tolist()]
    spans = np.array(read, float).reshape(-1, 4)
    middle = spans[:, :2].mean(axis=1)
    spans[~((middle >= _EARLIEST) & (middle <= _LATEST))] = np.nan
    # Among modern years, 0 stands for "unknown" and 89 has lost its century.
    if (spans[:, 0] > 1000).any():
        spans[np.asarray(distinct.str.fullmatch(r"0*\d\d?(\.0)?"), bool)] = np.nan
    spans = spans[codes] if ends is None else _with_ends(spans[codes], *ends)
    first, last, start, end = spans.T
    dates = pd.DataFrame(
        {
            "year": ((first + last) / 2).round(6),
            "leeway": np.nan_to_num(abs(last - first) / 2).round(6),
            "start": np.where(first > last, last, start),  # a range may be written backwards
            "end": np.where(first > last, first + 1, end),
        },
        values.index,
    )
    dates.attrs["notes"] = []
    if conventions.doubt:
        taken = "months" if conventions.doubt[4] in conventions.month_marks else "ranges of years"
        dates.attrs["notes"].append(
            f'The dates hold both months and ranges, and "{conventions.doubt}" could be either. '
            f"It and its like were read as {taken}, the commoner. "
            "Write a range's last year in full."
        )
    return dates


def _with_days_counted(text: pd.Series, rows: IntArray) -> pd.Series:
    """Write out a spreadsheet's counts of days, in a column whose numbers are mostly such."""
    days = pd.to_numeric(text.where(text.str.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?")))
    counts_days = days.between(_LATEST + 1, _LAST_DAY)
    if 2 * rows[counts_days].sum() <= rows[days.notna()].sum():
        return text
    # 1650 may be a year among them, or a day of 1904. Several below 1000 show days from 1900 on.
    low = days.between(1, _LATEST)
    if 5 * rows[low & (days < 1000)].sum() > max(rows[low].sum(), 10):
        counts_days |= low
    dates = _DAY_ZERO + pd.to_timedelta(days.where(counts_days), unit="D")
    return text.mask(counts_days, dates.dt.strftime("%Y-%m-%d"))


def _with_ends(spans: FloatArray, begin: pd.Series, end: pd.Series) -> FloatArray:
    first, last = (
        pd.to_numeric(distinct, errors="coerce").to_numpy(float)[codes]
        for codes, distinct in (pd.factorize(as_text(years)) for years in (begin, end))
    )
    # Museums write 0 for a year that is unknown.
    given = (first >= _EARLIEST) & (first <= last) & (last <= _LATEST) & (last != 0)
    given &= (first != 0) | (last < 1000)
    given &= (first != spans[:, 0]) | (last != spans[:, 1])  # else the text may know the month
    return np.where(given[:, None], np.column_stack([first, last, first, last + 1]), spans)
