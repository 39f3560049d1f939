"""Find the column that a user means."""

from collections.abc import Sequence

import pandas as pd

from stylescape.core.errors import InputError
from stylescape.core.words import listed
from stylescape.tables.text import fold, table_name, words


def find_column(table: pd.DataFrame, typed: str, option: str) -> str:
    """Find a column whatever its case, padding or accents. `option` is named in the error."""
    return find_columns(table, [typed], option)[0]


def find_columns(table: pd.DataFrame, typed: Sequence[str], option: str) -> list[str]:
    """Find several columns, each as `find_column` does."""
    found: dict[str, list[str]] = {}
    for spelling in (str, fold, words):
        if wanted := [name for name in typed if name not in found]:
            spelled: dict[str, list[str]] = {}
            for column in table.columns:
                spelled.setdefault(spelling(column), []).append(column)
            found |= {name: spelled[spelling(name)] for name in wanted if spelling(name) in spelled}
    for name in typed:
        if name not in found:
            raise InputError(
                f'{table_name(table)}: no column "{name}" (found: {listed(table.columns, 30)}). '
                f"Name one with {option}."
            )
        if len(found[name]) > 1:
            raise InputError(
                f'{table_name(table)}: "{name}" could be any of the columns {listed(found[name])}. '
                f"Type it exactly with {option}, or rename one."
            )
    return [found[name][0] for name in typed]


def check_headings(table: pd.DataFrame) -> None:
    """Refuse a DataFrame in which a name does not say which column is meant."""
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise InputError(f'{table_name(table)} has two columns named "{twice}". Rename one.')


def usual_columns(table: pd.DataFrame, names: str) -> list[str]:
    """List the columns that have one of some names, parted by "|", in the order of those names.

    Only a whole name counts, so "acquisition date" is never taken for "date".
    """
    rank = {name.replace(" ", ""): place for place, name in enumerate(names.split("|"))}
    places = {column: rank.get(words(column).replace(" ", ""), -1) for column in table.columns}
    return sorted((column for column in places if places[column] >= 0), key=places.__getitem__)
