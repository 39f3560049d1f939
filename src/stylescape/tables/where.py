"""Choose rows by conditions such as `genre=portrait` or `year>=1880`."""

import operator
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray
from stylescape.core.errors import InputError
from stylescape.core.words import listed
from stylescape.tables.columns import find_column
from stylescape.tables.dates import parse_years
from stylescape.tables.numerals import readings
from stylescape.tables.text import as_text, each_text, fold, table_name, words

_CONDITION = re.compile(r"(.+?)(!=|<>|>=|<=|==|=|<|>)(.*)", re.DOTALL)
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def select_rows(table: pd.DataFrame, conditions: Sequence[str]) -> BoolArray:
    """Mark the rows that meet every condition.

    `=` and `!=` take one value or several with commas, in any case; `=` given twice for a column
    takes either value. `<`, `<=`, `>` and `>=` compare numbers, or the years of dates.
    """
    chosen = np.ones(len(table), bool)
    either: dict[str, BoolArray] = {}
    for condition in conditions:
        if not (match := _CONDITION.fullmatch(condition)):
            raise InputError(
                f'--where "{condition}" is not a condition. Write genre=portrait, genre!=sketch '
                'or "year>=1880", in quotes so that the shell leaves < and > alone.'
            )
        column = find_column(table, match[1].strip(), "--where")
        sign, value = match[2], match[3].strip()
        if sign in _COMPARE:
            chosen &= _compared(table[column], sign, value)
        elif sign in ("=", "=="):
            either[column] = _equal(table, column, value) | either.get(column, False)
        else:
            chosen &= ~_equal(table, column, value)
    for rows in either.values():
        chosen &= rows
    if conditions and not chosen.any():
        raise InputError(f"No row meets --where {' and '.join(conditions)}. Loosen a condition.")
    return chosen


def _equal(table: pd.DataFrame, column: str, typed: str) -> BoolArray:
    cells = each_text(table[column], _spelling)
    present = set(cells.unique()) | {""}
    # A value may itself hold a comma: "Gogh, Vincent van".
    values = [typed] if _spelling(typed) in present else typed.split(",")
    chosen: list[str] = []
    for value in values:
        wanted = _spelling(value)
        fuller = [cell for cell in present if f" {words(wanted)} " in f" {words(cell)} "]
        chosen += [wanted] if wanted in present else fuller
        if wanted not in present and (len(fuller) != 1 or not wanted[0].isalpha()):
            common = as_text(table[column]).value_counts().index
            raise InputError(
                f'{table_name(table)}: no row has "{value.strip()}" in the column "{column}" '
                f"(found: {listed(filter(None, common), 20)}). Give one of those to --where."
            )
    return cells.isin(chosen).to_numpy(bool)


def _spelling(text: str) -> str:
    return re.sub(r"(?<=\d)\.0+$", "", fold(text).strip("\"'"))


def _compared(cells: pd.Series, sign: str, typed: str) -> BoolArray:
    bound = next(iter(readings(pd.Series([typed])).values())).values[0]
    if np.isnan(bound):
        raise InputError(
            f'--where {cells.name}{sign}{typed}: "{typed}" must be a number or a year.'
        )
    reading = next(iter(readings(cells).values()))
    values = reading.values
    if reading.stray.any() or re.search("date|year", fold(cells.name)):  # (1946) is then no debt
        years = parse_years(cells).to_numpy()
        values = np.where(np.isnan(years), values, years)
    if np.isnan(values).all():
        raise InputError(
            f'--where: the column "{cells.name}" holds no numbers or dates. Use = or !=.'
        )
    return np.asarray(_COMPARE[sign](values, bound))
