"""Join a table of metadata to the images, and pick out what may be published."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylescape.core.errors import InputError
from stylescape.core.words import counted, listed
from stylescape.tables.columns import check_headings, find_column, usual_columns
from stylescape.tables.dates import parse_years
from stylescape.tables.groups import spelling_notes, tidy_groups
from stylescape.tables.join import Join, join_names, stem
from stylescape.tables.text import TEXT, as_text, table_name, words

# These columns get published, so each name is one that can mean nothing else. Best first.
_GROUP = (
    "artist|artist name|artist display name|painter|creator|maker|artista|artiste|kunstler|"
    "kuenstler|kunstenaar|pintor|peintre|pittore|maler|artists|author|autor|auteur|autore|"
    "group|style|school|movement|class"
)
_DATE = (
    "object date|creation date|date of creation|production date|date made|year made|year created|"
    "year|ano|anno|annee|jahr|jaar|date|dated|dating|date text|display date|date display|"
    "date created|datierung|datering|datation|datum|fecha|data"
)
_TITLE = "title|object title|work title|artwork title|titulo|titre|titel|titolo"
_LINK = "link|url|object url|link resource|permalink|web page"
_FILE = (
    "path|relative path|file path|image path|file|file name|image file|image file name|image|"
    "image name|img|picture|photo|arquivo|archivo|fichier|datei|dateiname|bestand|imagem|imagen"
)


@dataclass(frozen=True)
class Catalogue:
    """What is known of each image. `items` and `metadata` have a row for each, in order."""

    items: pd.DataFrame  # path, group, year, date, title, link
    metadata: pd.DataFrame  # the user's columns, without the file column
    unmatched: pd.DataFrame  # kind, name: images with no row, and rows with no image
    notes: list[str]


def build_catalogue(
    paths: Sequence[str],
    table: pd.DataFrame | None,
    *,
    group: str | None = None,
    date: str | None = None,
    file: str | None = None,
    folder: str = "",
) -> Catalogue:
    """Describe each image by its row of a table or, failing that, by its first sub-folder.

    Parameters
    ----------
    group, date, file : the table's columns; by default, those with the usual names
    folder : the name of the image folder, which settles rows whose paths begin above it
    """
    items = pd.DataFrame({"path": pd.array(paths, dtype=TEXT)})
    notes: list[str] = []
    if table is None:
        if group or date or file:
            raise InputError(
                f'There is no table to find the column "{group or date or file}" in. '
                "Give one with --metadata."
            )
        rows = items[[]]
        unmatched = pd.DataFrame(columns=["kind", "name"], dtype=TEXT)
    else:
        check_headings(table)
        group = group and find_column(table, group, "--group")
        date = date and find_column(table, date, "--date")
        file = find_column(table, file, "--file-column") if file else _file_column(table, paths)
        rows, unmatched, notes = _joined(paths, table, file, folder)
    group = group or _usual(rows, _GROUP)
    date = date or _usual(rows, _DATE, lambda cells: parse_years(cells).notna())
    title, link = _usual(rows, _TITLE), _usual(rows, _LINK, _is_link)

    def text(column: str | None) -> pd.Series:
        return as_text(rows[column]) if column else pd.Series("", items.index, TEXT)

    folders = items["path"].str.replace(r"(?s)/.*|^[^/]*$", "", regex=True)
    items["group"] = tidy_groups(rows[group] if group else folders)
    notes += spelling_notes(rows[group] if group else folders, items["group"])
    items["year"] = parse_years(text(date))
    items["date"] = text(date)
    items["title"] = text(title)
    items["link"] = (
        text(link).where(_is_link, "").str.replace(r"(?i)^www\.", "https://www.", regex=True)
    )
    if table is not None:
        roles = {"file": file, "group": group, "date": date, "title": title, "link": link}
        taken = ", ".join(f'"{column}" as the {role}' for role, column in roles.items() if column)
        others = "" if group else " Groups are the sub-folders; name a column with --group."
        notes.insert(0, f"{table_name(table)}: took {taken}.{others}")
    if not link and (unusable := usual_columns(rows, _LINK)):
        notes.append(f'"{unusable[0]}" holds no web address as text, so the page has no links.')
    if date and (undated := items["date"][items["year"].isna()]).size:
        unread = [f'"{typed}"' for typed in undated.unique() if typed]
        examples = f" No year could be read in {listed(unread, 5)}." if unread else ""
        notes.append(f"Undated: {counted(len(undated), 'image')}.{examples}")
    return Catalogue(items, rows.drop(columns=[file] if file else []), unmatched, notes)


def _is_link(cells: pd.Series) -> pd.Series:
    return cells.str.match(r"https?://|www\.", case=False)


def _usual(
    rows: pd.DataFrame,
    names: str,
    fits: Callable[[pd.Series], pd.Series] = lambda cells: cells != "",
) -> str | None:
    """The best-named column, unless no cell of it fits, or few beside another's."""
    filled = {column: fits(as_text(rows[column])).sum() for column in usual_columns(rows, names)}
    return next((column for column in filled if 2 * filled[column] > max(filled.values())), None)


def _file_column(table: pd.DataFrame, paths: Sequence[str]) -> str:
    """Find the column that names the images: by its heading if that fits, or else by content."""
    stems = {stem(path) for path in paths}

    def score(column: str) -> tuple[bool, int]:
        cells = [name for name in as_text(table[column]).tolist() if name]
        names = {name for name in set(cells) if stem(name) in stems}
        extension = any(re.search(r"\.[A-Za-z]", name) for name in names)
        # A few numbers may fit numbered files by chance.
        sure = 2 * len(names) > min(len(cells), len(stems)) and len(set(cells)) > 0.9 * len(cells)
        return extension, len(names) if extension or sure or column in usual else 0

    usual = usual_columns(table, _FILE)
    if len(usual) == 1 and any(stem(name) in stems for name in as_text(table[usual[0]])):
        return usual[0]
    ids = [column for column in table.columns if "id" in words(column).split()]
    scores = {column: score(column) for column in dict.fromkeys([*usual, *ids, *table.columns])}
    best = max(scores, key=scores.__getitem__)
    if scores[best][1] and not (usual and 10 * scores[best][1] < min(len(stems), len(table))):
        return best
    if usual:
        return usual[0]
    raise InputError(
        f"{table_name(table)}: no column names the images, such as {listed(paths[:2])} "
        f"(found: {listed(table.columns, 30)}). Add one, or name it with --file-column."
    )


def _joined(
    paths: Sequence[str], table: pd.DataFrame, file: str, folder: str
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Give each image's row, the list of what found no match, and sentences on both."""
    names = as_text(table[file]).tolist()
    join = join_names(paths, names, folder)
    notes = [*table.attrs.get("notes", []), *_doubts(join, paths, names)]
    if not join.rows:
        raise InputError(
            f'{table_name(table)}: nothing in the column "{file}" ({listed(names, 2)}) names one '
            f"of the images ({listed(paths, 2)}). "
            + (notes[-1] if join.doubtful else "Give paths from the image folder down.")
        )
    first = np.full(len(paths), -1)
    first[list(join.rows)] = [rows[0] for rows in join.rows.values()]
    cells = table.reset_index(drop=True)
    whole_numbers = dict.fromkeys(cells.select_dtypes("int64"), "Int64")
    rows = cells.astype(whole_numbers).reindex(first).reset_index(drop=True)
    notes += _blank_conflicts(rows, cells.drop(columns=file), join, paths, names)

    used = {row for rows in join.rows.values() for row in rows}
    lone_images = [paths[image] for image in np.flatnonzero(first < 0).tolist()]
    lone_rows = [name or f"row {row + 1}" for row, name in enumerate(names) if row not in used]
    if lone_images:
        count = counted(len(lone_images), "image")
        notes.append(f"No row for {count}, kept on the map: {listed(lone_images, 3)}.")
    if lone_rows:
        notes.append(f"No image for {counted(len(lone_rows), 'row')}: {listed(lone_rows, 3)}.")
    kinds = ["image with no row"] * len(lone_images) + ["row with no image"] * len(lone_rows)
    return rows, pd.DataFrame({"kind": kinds, "name": lone_images + lone_rows}, dtype=TEXT), notes


def _doubts(join: Join, paths: Sequence[str], names: list[str]) -> list[str]:
    if not join.doubtful:
        return []
    examples = "; ".join(
        f'"{names[row]}" could be {paths[images[0]]} or {paths[images[1]]}'
        for row, images in list(join.doubtful.items())[:3]
    )
    return [
        f"More than one image fits {counted(len(join.doubtful), 'row')}, left unjoined: "
        f"{examples}. Write the folder and the extension in the table."
    ]


def _blank_conflicts(
    rows: pd.DataFrame, cells: pd.DataFrame, join: Join, paths: Sequence[str], names: list[str]
) -> list[str]:
    """Where an image has several rows, keep only the cells on which they agree."""
    pairs = [(image, found[0], row) for image, found in join.rows.items() for row in found[1:]]
    if not pairs:
        return []
    images, first, other = np.array(pairs).T
    disputed = np.zeros(len(pairs), bool)
    for column in cells:
        text = as_text(cells[column]).array
        differs = np.asarray(text[first] != text[other])
        rows[column] = rows[column].mask(rows.index.isin(images[differs]))
        disputed |= differs
    if not disputed.any():
        return []
    image, a, b = pairs[disputed.argmax()]
    return [
        f"Rows disagree about {counted(len(set(images[disputed])), 'image')}, so the cells that "
        f"differ were left empty: {paths[image]} fits row {a + 1} ({names[a]}) and "
        f"row {b + 1} ({names[b]}). Keep one row for each image."
    ]
