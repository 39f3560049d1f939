"""Find the rows that sum up other rows, and the notes under a table."""

import re

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray
from stylescape.core.files import IMAGE_SUFFIX
from stylescape.tables.numerals import readings
from stylescape.tables.text import packed, words

_STATISTIC = re.compile(
    r"((grand|overall|column|weighted) )?((sub ?)?tota+l[se]?|sum|summe|somme|soma|suma|"
    r"gesamt(summe|ergebnis)?|averages?|avg|mean|median|mittelwert|durchschnitt|moyenne|promedio|"
    r"gemiddelde|variance|minimum|maximum|count|standardabweichung|ecart type|desvio padrao|"
    r"desviacion (estandar|tipica)|deviazione standard|"
    r"(standard|std|st) ?(deviation|dev|error|err))( (general|geral|complessivo|all|overall))?"
)
_STATISTIC_OR_NAME = re.compile(
    r"s ?d|s ?e|sem|std|var|cv|iqr|n|min|max|range|mode|media(na)?|(9\d )?ci"
)
_PERCENTILE = re.compile(r"\d\d?%")
_QUALIFIER = re.compile(r"\(.*\)|\bn ?= ?\d+|±.*", re.IGNORECASE)
_FIGURE = re.compile(r".*\d.*|\W*|na|n/a|nan|#.*", re.IGNORECASE)
_FOOTNOTE = re.compile(r"```|# |(source|notes?):", re.IGNORECASE)
_LABEL_COLUMNS, _CHECKED_COLUMNS = 3, 20


def summary_rows(table: pd.DataFrame) -> BoolArray:
    """Mark the statistics and notes at the foot of a table of text, and the subtotals in it."""
    marked = np.zeros(len(table), bool)
    end = _footer_start(table)
    marked[end:] = True
    marked[:end] = _subtotals(table.iloc[:, :_CHECKED_COLUMNS].iloc[:end])
    return marked


def row_label(table: pd.DataFrame, place: int) -> str:
    """The words that a row begins with."""
    first, *rest = _filled(table, place)[:_LABEL_COLUMNS]
    return " ".join([first, *(cell for cell in rest if not _is_figure(cell))])


def _filled(table: pd.DataFrame, place: int) -> list[str]:
    return [cell.strip() for cell in table.iloc[place] if cell.strip()] or [""]


def _footer_start(table: pd.DataFrame) -> int:
    """Max may be a person and SD a state, so they count only beside another statistic.

    So do a few lines of text at the very end, such as "Exported on Monday".
    """
    start = sure = len(table)
    statistics = 0
    while start > 1:
        label, *rest = _filled(table, start - 1)
        word = words(_QUALIFIER.sub("", label))
        named = _STATISTIC.fullmatch(word) or _STATISTIC_OR_NAME.fullmatch(word)
        named = named or (_PERCENTILE.fullmatch(label) if statistics else None)
        if not rest and _FOOTNOTE.match(label):
            sure = start - 1
        elif (
            (rest and not named)
            or not all(map(_is_figure, rest))
            or ("total" not in word and _recurs(table, label))
        ):
            break
        elif _STATISTIC.fullmatch(word):
            sure, statistics = start - 1, statistics + 1
        elif named:  # pandas describes a table with percentiles between the least and greatest
            statistics += not _PERCENTILE.fullmatch(label)
        elif statistics or len(table) - start > 2 or IMAGE_SUFFIX.search(label.lower()):
            break
        start -= 1
    return start if statistics > 1 else sure


def _is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell)) and not IMAGE_SUFFIX.search(cell.lower())


def _recurs(table: pd.DataFrame, label: str) -> bool:
    """Whether a label is a category, as Average is beside Good and Poor."""
    return bool((table.iloc[:, :_LABEL_COLUMNS] == label).sum().max() > 1)


def _subtotals(table: pd.DataFrame) -> BoolArray:
    """A row that says Total may be a Total Eclipse, unless it adds up the rows before it."""
    said, marked = np.zeros((2, len(table)), bool)
    for _, cells in table.iloc[:, :_LABEL_COLUMNS].items():
        if b"total" in packed(cells)[1].lower():  # far quicker, and rare
            said |= cells.str.contains(r"(?i)(?:^|\s)(?:sub-?)?totals?(?:$|[\s:(])").to_numpy(bool)
    if not len(places := np.flatnonzero(said)):
        return marked
    for _, cells in table.items():
        marked[places] |= cells.iloc[places].str.contains(r"(?i)\bsub[- ]?total").to_numpy(bool)
        values = np.nan_to_num(next(iter(readings(cells).values())).values, posinf=0, neginf=0)
        sums = np.diff(np.cumsum(np.where(said, 0, values))[places], prepend=0)
        adds_up = np.isclose(values[places], sums, rtol=1e-3, atol=0) & (sums != 0)
        if 2 * adds_up.sum() > len(places) and np.diff(places, prepend=-1)[adds_up].max() > 2:
            marked[places] |= adds_up
    for _, cells in table.iloc[places].items():
        marked[places] &= [not IMAGE_SUFFIX.search(cell.strip().lower()) for cell in cells]
    return marked
