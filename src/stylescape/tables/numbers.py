"""Take the features out of a user's table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.core.errors import InputError
from stylescape.core.streams import streamed
from stylescape.core.words import counted, listed
from stylescape.tables.categories import category_features
from stylescape.tables.columns import check_headings, find_columns, usual_columns
from stylescape.tables.decimals import DecimalMarks
from stylescape.tables.numerals import NumberColumn, readings
from stylescape.tables.roles import is_words, no_feature, plainly_no_feature
from stylescape.tables.text import TEXT, as_text, cell_place, table_name, words

_LONG = 5000  # rows, from which columns are read in threads


def column_values(table: pd.DataFrame, column: str) -> FloatArray:
    """Read a column as `feature_table` does, but with NaN where a cell is a word.

    Mixed units or decimal marks are refused, and so is a 1.234 that the table does not settle.
    """
    ways = readings(table[column])
    _check_alike(table[column], next(iter(ways.values())), table_name(table))
    return DecimalMarks(table).settle(column, ways)


def feature_table(
    table: pd.DataFrame,
    *,
    columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
    reserved: Sequence[str] = (),
    rows: BoolArray | None = None,
    categories: Sequence[str] | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Read a table's measurements as floats, NaN where a cell is empty.

    Parameters
    ----------
    columns : the features; by default, every column of numbers that does not name, count,
        label or date the rows
    ignore, reserved : columns that are not features: by the user's word, and as group or date
    rows : the rows to read; the others still show how the table writes its decimals
    categories : further columns, each to become a feature of 0 and 1 for each of its values, as a
        column of text in ``columns`` then does too; None where only numbers will do

    Returns
    -------
    The features, indexed as the table, and sentences on what was used and what was left out.
    Their ``attrs["categories"]`` gives the column and the value of each category's feature.
    """
    check_headings(table)
    marks = DecimalMarks(table)
    table = table if rows is None else table[rows]
    asked = find_columns(table, columns, "--columns")
    barred = set(find_columns(table, ignore, "--ignore"))
    if not asked:
        barred.update(find_columns(table, reserved, "--group or --date"))
    kinds = find_columns(table, categories or (), "--categories")
    if both := set(kinds) & set(find_columns(table, ignore, "--ignore")):
        raise InputError(f'"{min(both)}" is in both --categories and --ignore. Leave one out.')
    if categories is not None:
        kinds += [name for name in asked if name not in barred and is_words(table[name])]
    barred.update(kinds)
    headings = table.columns.tolist()
    candidates = [name for name in dict.fromkeys(asked or headings) if name not in barred]
    values = np.empty((len(candidates), len(table)))
    names: list[str] = []
    left_out: dict[str, list[str]] = {}

    def read(cells: pd.Series) -> tuple[pd.Series, dict[str, NumberColumn], str | None]:
        if not asked and (why := plainly_no_feature(cells, headings)):
            return cells, {}, why
        ways = readings(cells)
        reading, first = next(iter(ways.values())), cells.name == headings[0]
        return cells, ways, None if asked else no_feature(cells, reading, first=first)

    offered = (table[name] for name in candidates)
    for cells, ways, why in streamed(read, offered, worth=len(table) > _LONG):
        name: Any = cells.name
        if why:
            left_out.setdefault(why, []).append(name)
            continue
        _check(cells, next(iter(ways.values())), table_name(table))
        values[len(names)] = marks.settle(name, ways)
        names.append(name)
    kinds = list(dict.fromkeys(kinds))
    notes = _account(table, names + kinds, left_out, categories is not None) + marks.notes
    features = values[: len(names)].T
    meanings: dict[str, tuple[str, str]] = {}
    for name in kinds:
        found = category_features(table[name], table_name(table))
        meanings |= {f"{name}={value}": (name, value) for value in found}
        features = np.column_stack([features, *found.values()])
    if empty := int(np.count_nonzero(np.isnan(features))):
        notes.append(f"Without a value: {counted(empty, 'cell')} of {features.size:,}.")
    frame = pd.DataFrame(features, table.index, [*names, *meanings], copy=False)
    if meanings:
        frame.attrs["categories"] = meanings
    return frame, notes


def known_numbers(table: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """Read columns that must hold numbers or nothing; also give notes on their decimal marks."""
    marks, read = DecimalMarks(table), {}
    for name in columns:
        ways = readings(table[name])
        _check_cells(table[name], next(iter(ways.values())), table_name(table), "")
        read[name] = marks.settle(name, ways)
    return pd.DataFrame(read, table.index), marks.notes


def row_names(
    table: pd.DataFrame, column: str | None = None, ignore: Sequence[str] = ()
) -> pd.Series:
    """Name each row by a chosen column, by one called name, title, label or id, or by number.

    Names are published, so no other column or index is ever taken for them.
    """
    numbers = pd.Series(np.arange(1, len(table) + 1), table.index).astype(TEXT)
    barred = find_columns(table, ignore, "--ignore")
    if column in barred:
        raise InputError(f'"{column}" is in both --name-column and --ignore. Leave one out.')
    for name in [column] if column else usual_columns(table, "name|title|label|id"):
        names = as_text(table[name])
        classes = not column and words(name) == "label" and 2 * names.nunique() <= len(names)
        if name not in barred and not classes:
            return names.where(names != "", numbers.array)
    return numbers


def _account(
    table: pd.DataFrame, names: list[str], left_out: dict[str, list[str]], categories: bool
) -> list[str]:
    """Say which columns are features, and why the others are not."""
    reasons = "; ".join(f"{listed(columns, 8)} ({why})" for why, columns in left_out.items())
    advice = ""
    if left_out.keys() - {"not numbers", "empty"}:
        advice += " To use a column of numbers, name the features with --columns."
    if categories and "not numbers" in left_out:
        advice += " To use a column of kinds, or of yes and no, add it with --categories."
    others = [f"Left out: {reasons}.{advice}"] * bool(reasons)
    if not names:
        raise InputError(
            " ".join([f"{table_name(table)} has no column of numbers to use.", *others])
        )
    using = f"Using {counted(len(names), 'column')} as features: {listed(names)}."
    return [*table.attrs.get("notes", []), using, *others]


def _check(cells: pd.Series, reading: NumberColumn, name: str) -> None:
    if len(cells) and np.isfinite(reading.values).all() and not reading.stray.any():
        return
    _check_cells(cells, reading, name, ", or leave the column out with --ignore")
    if np.isnan(reading.values).all():
        raise InputError(f'{name}: the column "{cells.name}" is empty. Leave it out of --columns.')


def _check_cells(cells: pd.Series, reading: NumberColumn, name: str, otherwise: str) -> None:
    _check_alike(cells, reading, name)
    for bad, fault in (
        (reading.stray, "is not a number"),
        (np.isinf(reading.values), "is infinite"),
    ):
        if bad.any():
            more = f" (and {counted(bad.sum() - 1, 'other cell')})" if bad.sum() > 1 else ""
            raise InputError(
                f"{name}: {cell_place(cells, int(bad.argmax()))} {fault}{more}. "
                f"Correct or empty the cell{otherwise}."
            )


def _check_alike(cells: pd.Series, reading: NumberColumn, name: str) -> None:
    if reading.unlike.any():
        usual = cells.iloc[np.argmax(~reading.stray & (np.abs(reading.values) > 0))]
        raise InputError(
            f"{name}: {cell_place(cells, int(reading.unlike.argmax()))} is not a number in the "
            f'unit or with the decimal mark of the others, such as "{usual}". Write them all alike.'
        )
