"""Join tables of metadata to the images, and pick out what may be published."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix

import numpy as np
import pandas as pd
import pyarrow as pa

from stylescape.catalogue.dates import read_dates
from stylescape.catalogue.groups import spelling_notes, tidy_groups
from stylescape.catalogue.headings import (
    BEGIN_NAMES,
    END_NAMES,
    LINK_NAMES,
    TITLE_NAMES,
    is_address,
    usual_column,
    usual_date,
    usual_group,
)
from stylescape.catalogue.join import JoinedTable
from stylescape.catalogue.keys import are_linked, join_tables
from stylescape.catalogue.merge import merged, unmatched
from stylescape.catalogue.narrowing import heading_of, narrowed, only_kept, within_years
from stylescape.catalogue.spellings import first_folders
from stylescape.catalogue.where import select_items
from stylescape.core.arrays import BoolArray
from stylescape.core.errors import InputError
from stylescape.core.words import counted, listed
from stylescape.tables.columns import find_column, usual_columns
from stylescape.tables.text import TEXT, as_text, rewritten, table_name, words


@dataclass(frozen=True)
class Catalogue:
    """What is known of each image. `items`, `dates` and `metadata` have a row for each."""

    items: pd.DataFrame  # path, group, year, date, title, link
    dates: pd.DataFrame  # as `read_dates` gives them
    metadata: pd.DataFrame  # the user's columns, without the file column
    unmatched: pd.DataFrame  # kind, name: images with no row, and rows with no image
    notes: list[str]
    tables: list[JoinedTable]  # with all their rows, also those that disagree
    roles: dict[str, str]  # the user's column for each of group, date, title and link that has one

    def select(self, conditions: Sequence[str]) -> BoolArray:
        """Mark the images all of whose rows meet the conditions, on any column or on `items`."""
        ours = self.items.drop(columns=self.metadata.columns, errors="ignore")
        ours.attrs["name"] = "The collection"
        tables = [*self.tables, JoinedTable.whole(ours)]
        asked = {words(heading_of(condition)) for condition in conditions}
        for role, column in (self.roles | {"year": self.roles.get("date", "")}).items():
            for one in self.tables:
                if role in asked and role in ours and column in one.table:
                    # Where rows disagree, `items` is blank, and they must be asked themselves.
                    blank = (as_text(ours[role]) == "").to_numpy(bool)[one.items]
                    cells = _IN_ROLE.get(role, as_text)(one.table[column]).to_frame(role)
                    tables.append(
                        JoinedTable(cells, one.rows[blank], one.items[blank], one.possible)
                    )
        groups = ["group", self.roles.get("group", "group")]
        return select_items(tables, len(self.items), conditions, groups)


def build_catalogue(
    images: Sequence[str],
    table: pd.DataFrame | Sequence[pd.DataFrame] | None,
    *,
    group: str | None = None,
    date: str | None = None,
    file: str | None = None,
    folder: str = "",
    where: Sequence[str] = (),
) -> Catalogue:
    """Describe each image by its rows of some tables or, failing that, by its first sub-folder.

    Parameters
    ----------
    table : one table, several, or none
    group, date, file : the tables' columns; by default, those with the usual names
    folder : the name of the image folder, which settles rows whose paths begin above it
    where : conditions that `select` will be given. Links that surely fail them are left out
    """
    tables = [table] if isinstance(table, pd.DataFrame) else list(table or ())
    if not tables and (wanted := group or date or file):
        raise InputError(
            f'There is no table to find the column "{wanted}" in. Give one with --metadata.'
        )
    paths = pd.Series(pa.array(images, pa.large_string()), dtype=TEXT)
    sources = join_tables(paths, tables, file, folder)
    lone, losses = unmatched(sources, paths)
    if linked := are_linked(tables):
        sources, paths = narrowed(sources, paths, where)
    rows, disputes = merged(sources, paths)
    notes = [note for table in tables for note in table.attrs.get("notes", [])]
    notes += [*(note for source in sources for note in source.notes), *disputes, *losses]
    keys = {source.key: source for source in sources if source.key not in rows}
    cells = rows.assign(**{key: _cells(one.joined, key, len(rows)) for key, one in keys.items()})
    cells.attrs["name"] = listed(map(table_name, tables), joint=" and ")

    def text(column: str | None) -> pd.Series:
        return as_text(cells[column]) if column else pd.Series("", cells.index, TEXT)

    begin, end = (
        (None, None) if date else (usual_column(cells, BEGIN_NAMES), usual_column(cells, END_NAMES))
    )
    ends = (text(begin), text(end)) if begin and end else None
    group = find_column(cells, group, "--group") if group else usual_group(cells)
    date = find_column(cells, date, "--date") if date else usual_date(cells)
    dates = read_dates(text(date), ends)
    if linked and "year" not in rows and not (kept := within_years(dates["year"], where)).all():
        sources, paths = only_kept(sources, paths, kept)
        rows, cells, dates = (one[kept].reset_index(drop=True) for one in (rows, cells, dates))
        ends = ends and (text(begin), text(end))
    # A link to the picture is none to the work's page.
    pages = cells.drop(columns=[sources[0].key] if linked else [])
    title, link = usual_column(pages, TITLE_NAMES), usual_column(pages, LINK_NAMES, is_address)

    items = pd.DataFrame({"path": paths})
    labels = text(group)
    if not (group or linked):
        # A folder that holds all is no group.
        shared = commonprefix([paths.min(), paths.max()]).rfind("/") + 1  # noqa: RUF071
        labels = first_folders(paths.str[shared:])
    written = text(date)
    if ends:
        ranges = ends[0].where(ends[0] == ends[1], ends[0] + "–" + ends[1])
        written = written.mask((written == "") & dates["year"].notna(), ranges)
    items = items.assign(
        group=tidy_groups(labels),
        year=dates["year"],
        date=written,
        title=text(title),
        link=_links(text(link)),
    )
    notes += [*spelling_notes(labels, items["group"]), *dates.attrs.pop("notes")]
    named = {"group": group, "date": date, "title": title, "link": link}
    roles = {role: column for role, column in named.items() if column}
    if tables:
        files = dict.fromkeys(source.key for source in sources if source.names_images)
        taken = [f'"{column}" as the file' for column in files]
        taken += [f'"{column}" as the {role}' for role, column in roles.items()]
        taken += [f'"{begin}" and "{end}" as the years'] * bool(ends)
        by_folder = "Groups are the sub-folders" if (labels != "").any() else "There are no groups"
        others = "" if group or linked else f" {by_folder}; name a column with --group."
        notes.insert(0, f"{table_name(cells)}: took {', '.join(taken)}.{others}")
    if not link and (unusable := usual_columns(pages, LINK_NAMES)):
        notes.append(f'"{unusable[0]}" holds no web address as text, so the page has no links.')
    if (date or ends) and (undated := items["date"][items["year"].isna()]).size:
        unread = [f'"{typed}"' for typed in undated.unique() if typed]
        examples = f" No year could be read in {listed(unread, 5)}." if unread else ""
        notes.append(f"Undated: {counted(len(undated), 'image')}.{examples}")
    joined = [replace(one.joined, table=one.joined.table.drop(columns=one.key)) for one in sources]
    return Catalogue(items, dates, rows, lone, notes, joined, roles)


def _cells(joined: JoinedTable, column: str, count: int) -> pd.Series:
    """Give a cell of a table for each image: its file column may also be its title or its link."""
    rows = np.full(count, -1)
    rows[joined.items] = joined.rows
    return pd.Series(as_text(joined.table[column]).array.take(rows, allow_fill=True, fill_value=""))


def _years(cells: pd.Series) -> pd.Series:
    return read_dates(cells)["year"]


def _links(cells: pd.Series) -> pd.Series:
    links = as_text(cells).where(is_address, "")
    bare = links.str.startswith(("w", "W"))
    return rewritten(links, bare, lambda some: "https://www." + some.str[4:])


_IN_ROLE: dict[str, Callable[[pd.Series], pd.Series]] = {
    "group": tidy_groups,
    "year": _years,
    "link": _links,
}
