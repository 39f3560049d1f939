"""Join each table of metadata to the images, or by a shared key to a table that names them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from stylescape.catalogue.file_column import file_column, is_id, named_column
from stylescape.catalogue.join import JoinedTable, join_names
from stylescape.catalogue.spellings import Spellings
from stylescape.core.errors import InputError
from stylescape.core.words import counted, listed
from stylescape.tables.columns import check_headings, find_column
from stylescape.tables.text import (
    as_text,
    each_text,
    fold,
    places_among,
    rewritten,
    table_name,
    words,
)

LINKS = "links"  # in the `attrs` of a table that listed the images itself: its column of them
_PADDED = r"^0*(\d+)(\.0)?$"


@dataclass(frozen=True)
class KeyedTable:
    """A table of metadata, and how it was joined."""

    joined: JoinedTable
    key: str  # the column that names the images or the rows of another table
    notes: list[str]
    names_images: bool = True


class _Candidate(NamedTuple):
    """A table that may name no images."""

    table: pd.DataFrame
    file: str | None  # the column that might
    fits: int  # how many of them


def join_tables(
    images: pd.Series, tables: Sequence[pd.DataFrame], file: str | None, folder: str
) -> list[KeyedTable]:
    """Join every table. Those that surely name the images come first, in the order given."""
    paths = Spellings(images)
    for table in tables:
        check_headings(table)
    if are_linked(tables):
        return _join_to_links(paths, tables)
    named = [named_column(table, file) for table in tables]
    if file and not any(named):
        find_column(tables[0], file, "--file-column")
    sources: list[KeyedTable] = []
    waiting: list[_Candidate] = []
    for table, column in zip(tables, named, strict=True):
        column, sure, count = (column, True, 0) if column else file_column(table, paths)
        if column and sure:
            sources.append(_by_name(paths, table, column, folder))
        else:
            waiting.append(_Candidate(table, column, count))
    waiting.sort(key=lambda candidate: -candidate.fits)
    return _join_rest(paths, sources, waiting, folder)


def are_linked(tables: Sequence[pd.DataFrame]) -> bool:
    """Tell whether the first table listed the images itself."""
    return bool(tables) and LINKS in tables[0].attrs


def _join_to_links(paths: Spellings, tables: Sequence[pd.DataFrame]) -> list[KeyedTable]:
    """Join the table that listed the images, and then the others: by a key, or else by name."""
    first, column = tables[0], tables[0].attrs[LINKS]
    images = places_among(first[column], paths.exact)
    sources = [KeyedTable(JoinedTable(first, np.arange(len(first)), images), column, [])]
    waiting = [_Candidate(table, None, 0) for table in tables[1:]]
    while keys := [(n, key) for n, one in enumerate(waiting) if (key := _shared_key(one, sources))]:
        sources.append(_by_key(waiting.pop(keys[0][0]).table, *keys[0][1]))
    waiting = [_Candidate(table, *file_column(table, paths)[::2]) for table, _, _ in waiting]
    return _join_rest(paths, sources, waiting, "")


def _join_rest(
    paths: Spellings, sources: list[KeyedTable], waiting: list[_Candidate], folder: str
) -> list[KeyedTable]:
    while waiting:
        # Ids may fit numbered files by chance, so a key is tried before they are.
        keys = ((place, _shared_key(one, sources)) for place, one in enumerate(waiting))
        place, key = next(((place, key) for place, key in keys if key), (0, None))
        table, column, _ = waiting.pop(place)
        key = key or (None if column else _key_by_values(table, sources))
        if key and not (key[0].names_images and (key[0].key, column) == key[1:]):
            sources.append(_by_key(table, *key))
        elif column:
            sources.append(_by_name(paths, table, column, folder))
        else:
            others = listed(table_name(source.joined.table) for source in sources)
            raise InputError(
                f"{table_name(table)}: no column names the images, such as "
                f"{listed(paths.exact.iloc[:2])} (found: {listed(table.columns, 30)}). "
                "Add one, or name it with --file-column."
                + (others and f" Or give it a column of ids with the same heading as in {others}.")
            )
    return sources


def _by_name(spelled: Spellings, table: pd.DataFrame, file: str, folder: str) -> KeyedTable:
    names, paths = as_text(table[file]).reset_index(drop=True), spelled.exact
    join, notes = join_names(spelled, names, folder), []
    if join.doubtful:
        examples = "; ".join(
            f'"{names[row]}" could be {paths[images[0]]} or {paths[images[1]]}'
            for row, images in list(join.doubtful.items())[:3]
        )
        notes.append(
            f"More than one image fits {counted(len(join.doubtful), 'row')}, left unjoined: "
            f"{examples}. Write the folder and the extension in the table."
        )
    if not len(rows := np.flatnonzero(join.images >= 0)):
        raise InputError(
            f'{table_name(table)}: nothing in the column "{file}" ({listed(names, 2)}) names one '
            f"of the images ({listed(paths, 2)}). "
            + (notes[0] if notes else "Give paths from the image folder down.")
        )
    possible = [*join.doubtful.items(), *join.outranked.items()]
    return KeyedTable(JoinedTable(table, rows, join.images[rows], possible), file, notes)


def _keys(cells: pd.Series) -> pd.Series:
    """Give keys as they are compared. A spreadsheet turns 007 into 7, and pandas 7 into 7.0."""
    keys = as_text(cells).reset_index(drop=True)
    keys = rewritten(keys, keys.str.contains("[^0-9a-z._-]"), lambda some: each_text(some, fold))
    padded = keys.str.startswith("0") | keys.str.endswith(".0")
    return rewritten(keys, padded, lambda some: some.str.replace(_PADDED, r"\1", regex=True))


def _shared_key(
    candidate: _Candidate, sources: list[KeyedTable]
) -> tuple[KeyedTable, str, str] | None:
    """Find the joined table, its column and this table's column that hold the same keys."""
    table = candidate.table
    thing = words(PurePath(table_name(table).partition(" (")[0]).stem).removesuffix("s")
    best, found = None, None
    for source in sources:
        for theirs in source.joined.table:
            heading = words(theirs).replace(" ", "")
            for ours in table:
                own = words(ours).replace(" ", "")
                points_here = heading == thing.replace(" ", "") + own  # artist_id, in artists.csv
                # The NGA's depictstmsobjectid holds an objectid.
                short, long = sorted((own, heading), key=len)
                extends = short != "id" and is_id(short) and long.endswith(short)
                if own != heading and not (points_here or extends):
                    continue
                if LINKS in source.joined.table.attrs and theirs == source.key:
                    continue  # joined by name, which forgives a token
                keys = _keys(table[ours])
                keys, wanted = keys[keys != ""], _keys(source.joined.table[theirs])
                matches = (places_among(wanted, keys)[source.joined.rows] >= 0).sum()
                unique = (count := keys.nunique()) == len(keys)
                distinct = unique if candidate.fits else count > len(keys) / 2
                if matches and (is_id(ours) or distinct):
                    specific = points_here or (is_id(ours) and own != "id")
                    rank = unique, specific, is_id(ours), matches, own == heading
                    if best is None or rank > best:
                        best, found = rank, (source, theirs, ours)
    return found


def _key_by_values(
    table: pd.DataFrame, sources: list[KeyedTable]
) -> tuple[KeyedTable, str, str] | None:
    """Find a key under unlike headings, if only one pair of columns can be it."""
    found = []
    for ours in table:
        keys = _keys(table[ours])
        if not (keys := keys[keys != ""]).is_unique:
            continue
        # Numbers fit by chance, so they must both be ids, and not two counts of rows.
        numbers = keys.str.fullmatch(r"[-\d.]+").all()
        for source, theirs in ((one, column) for one in sources for column in one.joined.table):
            if numbers and not (is_id(ours) and is_id(theirs)):
                continue
            wanted = _keys(source.joined.table[theirs])
            if numbers and _counts_rows(keys) and _counts_rows(wanted):
                continue
            wanted = wanted[wanted != ""]
            if wanted.nunique() > 1 and (places_among(wanted, keys) >= 0).mean() >= 0.9:
                found.append((source, theirs, ours))
    ids = [key for key in found if is_id(key[1]) or is_id(key[2])] or found
    return ids[0] if len(ids) == 1 else None


def _counts_rows(keys: pd.Series) -> bool:
    counts = pd.Series(np.arange(len(keys)), keys.index)
    return any((keys == as_text(counts + first)).all() for first in (0, 1))


def _by_key(table: pd.DataFrame, parent: KeyedTable, theirs: str, ours: str) -> KeyedTable:
    other, name = parent.joined, table_name(table)
    keys = _keys(table[ours])
    keys = keys[keys != ""]
    having = pd.DataFrame({"key": places_among(keys, keys), "row": keys.index})
    wanted = places_among(_keys(other.table[theirs]), keys)
    pairs = pd.DataFrame({"key": wanted[other.rows], "image": other.items}).drop_duplicates()
    rows, images = pairs.merge(having)[["row", "image"]].to_numpy().T
    doubts = pd.DataFrame(
        [(wanted[at], images) for at, images in other.possible], columns=["key", "images"]
    )
    possible = list(doubts.merge(having)[["row", "images"]].itertuples(index=False, name=None))
    # An artist's date is not the work's.
    taken = set(map(words, other.table.columns))
    clashing = [column for column in table if column != ours and words(column) in taken]
    renamed = {column: f"{column} ({name.partition('.')[0]})" for column in clashing}
    notes = [f'{name}: joined by "{ours}" to "{theirs}" of {table_name(other.table)}.']
    if renamed:
        notes[0] += f" Renamed, since both have them: {listed(renamed.values())}."
    joined = JoinedTable(table.rename(columns=renamed), rows, images, possible)
    return KeyedTable(joined, ours, notes, names_images=False)
