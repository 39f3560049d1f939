"""Drops the images that --where surely leaves out, before their names and dates are read.

A museum's whole catalogue may have half a million rows, of which a study wants hundreds.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from stylescape.catalogue.groups import is_code
from stylescape.catalogue.join import JoinedTable
from stylescape.catalogue.keys import KeyedTable
from stylescape.catalogue.where import select_items, select_rows
from stylescape.core.arrays import BoolArray
from stylescape.core.errors import InputError
from stylescape.tables.text import words

_ROLES = ("path", "group", "year", "date", "title", "link")


def heading_of(condition: str) -> str:
    """Give the column that a condition names, as it was typed."""
    return re.split("[!<>=]", condition)[0].strip()


def narrowed(
    sources: list[KeyedTable], paths: pd.Series, conditions: Sequence[str]
) -> tuple[list[KeyedTable], pd.Series]:
    """Apply the conditions that the tables' own cells decide. The tables keep all their rows."""
    tables = [replace(one.joined, table=one.joined.table.drop(columns=one.key)) for one in sources]
    columns = {column for one in tables for column in one.table}
    loosely = set(map(words, columns)) - set(_ROLES)

    def is_plain(condition: str) -> bool:
        heading = heading_of(condition)
        # Among groups, `!=Aa` keeps AA; and which column holds the groups is not yet known.
        values = re.split("!=|<>", condition)[1:]
        coded = any(is_code(one.strip()) for part in values if part for one in part.split(","))
        return (heading in columns or words(heading) in loosely) and not coded

    # `=` twice for a column takes either value, so a column's conditions go together.
    later = {words(heading_of(one)) for one in conditions if not is_plain(one)}
    if not (plain := [one for one in conditions if words(heading_of(one)) not in later]):
        return sources, paths
    return only_kept(sources, paths, select_items(tables, len(paths), plain))


def within_years(years: pd.Series, conditions: Sequence[str]) -> BoolArray:
    """Mark the images whose year, if it is known, meets every condition such as `year>=1880`."""
    bounds = [one for one in conditions if re.match(r"\s*year\s*(>|<(?!>))", one)]
    codes, distinct = pd.factorize(years)
    with suppress(InputError):  # it is raised again when all conditions are applied
        return np.append(select_rows(pd.DataFrame({"year": distinct}), bounds), True)[codes]
    return np.ones(len(years), bool)


def only_kept(
    sources: list[KeyedTable], paths: pd.Series, kept: BoolArray
) -> tuple[list[KeyedTable], pd.Series]:
    """Forget the other images."""
    places = np.cumsum(kept) - 1

    def among_kept(one: JoinedTable) -> JoinedTable:
        pairs = kept[one.items]
        possible = [
            (row, [int(places[n]) for n in items if kept[n]]) for row, items in one.possible
        ]
        return JoinedTable(one.table, one.rows[pairs], places[one.items[pairs]], possible)

    narrow = [replace(one, joined=among_kept(one.joined)) for one in sources]
    return narrow, paths[kept].reset_index(drop=True)
