"""Make one row for each image of its rows in all tables, and list what found no match."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stylescape.catalogue.keys import KeyedTable
from stylescape.core.words import counted, listed
from stylescape.tables.text import TEXT, as_text, table_name


def merged(sources: Sequence[KeyedTable], paths: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """Give each image one row, of the cells on which all its rows agree."""
    columns: dict[str, pd.Series] = {}
    notes: list[str] = []
    for source in sources:
        rows, said = _agreed(source, paths)
        notes += said
        for name, cells in rows.items():
            if (known := columns.setdefault(str(name), cells)) is cells:
                continue
            old, new = as_text(known), as_text(cells)
            differ = (old != new) & (old != "") & (new != "")
            columns[str(name)] = old.where(old != "", new).mask(differ)
            if differ.any():
                notes.append(
                    f'{table_name(source.joined.table)} disagrees with another table on "{name}" '
                    f"for {counted(differ.sum(), 'image')}, such as {paths[differ.argmax()]}. "
                    "Those cells were left empty."
                )
    return pd.DataFrame(columns, pd.RangeIndex(len(paths))), notes


def _agreed(source: KeyedTable, paths: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    joined = source.joined
    cells = joined.table.drop(columns=source.key).reset_index(drop=True)
    first, later = np.full(len(paths), -1), pd.Index(joined.items).duplicated()
    first[joined.items[~later]] = joined.rows[~later]
    whole_numbers = dict.fromkeys(cells.select_dtypes("int64"), "Int64")
    rows = cells.astype(whole_numbers).reindex(first).reset_index(drop=True)
    images, others = joined.items[later], joined.rows[later]
    disputed = np.zeros(len(images), bool)
    for column in cells if len(images) else ():
        text = as_text(cells[column]).array
        differs = np.asarray(text[first[images]] != text[others])
        rows[column] = rows[column].mask(rows.index.isin(images[differs]))
        disputed |= differs
    if not disputed.any():
        return rows, []
    image, names = images[disputed.argmax()], as_text(joined.table[source.key]).array
    a, b = first[image], others[disputed.argmax()]
    return rows, [
        f"Rows disagree about {counted(len(set(images[disputed])), 'image')}, so the cells that "
        f"differ were left empty: {paths[image]} fits row {a + 1} ({names[a]}) and "
        f"row {b + 1} ({names[b]}) of {table_name(joined.table)}. Keep one row for each image."
    ]


def unmatched(sources: Sequence[KeyedTable], paths: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """List the images that no table names, and the rows that name no image."""
    lone, parts, notes = np.full(len(paths), bool(sources)), [paths.iloc[:0]], []
    for source in sources:
        joined = source.joined
        if source.names_images:
            lone[joined.items] = False
            unused = np.flatnonzero(np.bincount(joined.rows, minlength=len(joined.table)) == 0)
            names = as_text(joined.table[source.key].iloc[unused]).reset_index(drop=True)
            parts.append(names.where(names != "", "row " + as_text(pd.Series(unused + 1))))
        elif without := len(paths) - len(pd.unique(joined.items)):
            notes.append(f"{table_name(joined.table)} has no row for {counted(without, 'image')}.")
    images, rows = paths[lone], pd.concat(parts)
    if len(images):
        count = counted(len(images), "image")
        notes.append(f"No row for {count}, kept on the map: {listed(images.tolist(), 3)}.")
    if len(rows):
        notes.append(f"No image for {counted(len(rows), 'row')}: {listed(rows.tolist(), 3)}.")
    kinds = pd.array(["image with no row", "row with no image"], TEXT)
    kinds = kinds.take(np.repeat([0, 1], [len(images), len(rows)]))
    names = pd.concat([images, rows], ignore_index=True)
    return pd.DataFrame({"kind": kinds, "name": names}), notes
