"""Tell a table's measurements from the columns that name, count, label or date its rows."""

import re

import numpy as np
import pandas as pd

from stylescape.tables.numerals import NumberColumn, readings
from stylescape.tables.text import words

_NEVER = re.compile(
    r"(.* )?(id|uid|uuid|identifier)|id .*|objectid|label|year|date|ano|anno|annee|jahr|"
    r"(object|accession|inventory|catalog|catalogue) (number|no|nr)|"
    r"name|title|nome|nombre|nom|titulo|titre|titel|path|file|file name"
)
# These name a measurement too (NO, a refractive index), but then not in whole numbers.
_NOT_IF_WHOLE = re.compile(
    r"#?|unnamed \d+|index|idx|no|nr|num|number|(row|line|sample|case) ?(number|no|num)?|column|"
    r"(.* )?(labels?|cluster|class|code)|target|group|category"
)
_RESULT = re.compile(r"(row|column|cluster(?:_of_\d+)?|distance|outlier|stability)((?:_original)*)")
_COUNTED_ROWS = 6  # fewer rows may run 1, 2, 3 by chance


def _is_text(cells: pd.Series) -> bool:
    """Judge by a sample spread over the column, since words are slow to rule out as numbers."""
    if re.fullmatch(r"-?\d+[.,]?\d*", str(cells.iloc[0])):
        return False
    reading = next(iter(readings(cells.iloc[:: max(1, len(cells) // 1000)]).values()))
    return bool((reading.stray & ~reading.unlike).sum() > 9 * np.isfinite(reading.values).sum())


def is_words(cells: pd.Series) -> bool:
    """Tell whether a column holds kinds and not numbers."""
    if cells.dtype.kind == "b" or isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.dtype.kind == "b" or cells.cat.categories.dtype.kind not in "iuf"
    reading = next(iter(readings(cells).values()))
    return bool((reading.stray & ~reading.unlike).sum() > np.isfinite(reading.values).sum())


def plainly_no_feature(cells: pd.Series, headings: list[str]) -> str | None:
    """Say why a column is no feature, if its heading or a glance tells."""
    if result := _RESULT.fullmatch(str(cells.name)):
        # A distance may be the user's own, unless it stands among the other results.
        among = all(name + result[2] in headings for name in ("row", "cluster", "outlier"))
        if among or result[1].startswith("cluster_of"):
            return "results of an earlier run"
    if _NEVER.fullmatch(words(cells.name)):
        return "a name, label or date"
    if cells.dtype.kind == "b" or (len(cells) > 2000 and _is_text(cells)):
        return "not numbers"
    return None


def no_feature(cells: pd.Series, reading: NumberColumn, *, first: bool) -> str | None:
    """Say why a column that has been read is no feature, if it is none."""
    known = ~np.isnan(reading.values)
    if np.count_nonzero(reading.stray & ~reading.unlike) > (count := np.count_nonzero(known)):
        return "not numbers"
    if not count:
        return "empty"
    heading = words(cells.name)
    label, dated = _NOT_IF_WHOLE.fullmatch(heading), {"year", "date"} & set(heading.split())
    if not (label or dated or first):
        return None
    numbers = reading.values[known].clip(-1e300, 1e300)
    if (numbers != np.floor(numbers)).any():  # what follows holds only for whole numbers
        return None
    if label:
        return "a row number or label"
    if dated and 1000 < np.median(numbers) < 2100:
        return "a name, label or date"
    counts = (
        len(numbers) >= _COUNTED_ROWS and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    )
    return "a row number or label" if first and counts else None
