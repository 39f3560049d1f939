"""A catalogue with a column of image links, as a source."""

import re
from functools import cache
from pathlib import PurePath

import numpy as np
import pandas as pd

from stylescape.catalogue.keys import LINKS
from stylescape.core.errors import InputError
from stylescape.core.files import as_path
from stylescape.core.words import counted, listed
from stylescape.sources.iiif.canvases import Painting
from stylescape.sources.iiif.service import Service
from stylescape.sources.source import Request, Source
from stylescape.sources.web.addresses import MAY_HOLD_SECRET, is_link, names_picture, public_name
from stylescape.sources.web.link import Link
from stylescape.tables.columns import check_headings, find_column
from stylescape.tables.formats.read import TABLE_SUFFIXES, read_table
from stylescape.tables.text import as_text, each_text, rewritten, table_name, words

LOOKED_AT = 200  # cells of each column
_WEB = r"(?i)https?://"
_LATER_LINKS = "(?s)[ \t\r\n\xa0|;,]+(?i:https?)://.*"  # pandas is slow with \s
_PICTURES = re.compile(r"image|img|picture|photo|iiif|manifest|thumb|bild|afbeelding|media")
_REDUCED = re.compile(r"thumb|small|preview|icon|additional|alternat")


def list_catalogue(typed: str, request: Request) -> Source | None:
    """Read a table, and find the links in it or in one that is joined to it."""
    path, settings = as_path(typed), request.settings
    if not (path.is_file() and path.suffix.lower() in TABLE_SUFFIXES):
        return None
    return list_rows(read_table(path, settings.sheet, settings.encoding), request)


def list_rows(first: pd.DataFrame, request: Request) -> Source:
    """List the links of a table that has been read. Each is named by what of it may be shown."""
    tables = [first, *request.tables]
    place, column = _link_column(tables, request.settings.file_column)
    table = tables.pop(place)
    cells = as_text(table[column])
    several = cells.str.contains(_LATER_LINKS)
    cells = rewritten(cells, several, lambda some: some.str.replace(_LATER_LINKS, "", regex=True))
    filled, web = cells != "", cells.str.match(_WEB)
    names, odd = cells.copy(), cells.str.contains(MAY_HOLD_SECRET)
    names[odd] = each_text(cells[odd], public_name)
    notes = list(table.attrs.get("notes", []))
    if not filled.all():
        notes.append(f'Left out {counted(int((~filled).sum()), "row")} with nothing in "{column}".')
    rows = table.assign(**{column: names})[filled].reset_index(drop=True)
    rows.attrs = table.attrs | {LINKS: column, "notes": notes}
    paths = names[filled].unique().tolist()
    if not web.any():
        raise InputError(
            f'{table_name(table)}: "{column}" holds no http or https link. For images on this '
            "machine, name their folder and give the table with --metadata."
        )
    services = "iiif" in words(column) and "manifest" not in words(column)

    @cache
    def secrets() -> dict[str, str]:
        return dict(zip(names[odd].tolist(), cells[odd].tolist(), strict=True))

    def file(path: str) -> Link:
        link = secrets().get(path, path)
        bare = services and not (names_picture(link) or re.search("json|manifest", link))
        return Link(Painting(link, Service(link) if bare else None), True, request.cache)

    title = PurePath(first.attrs.get("name", "Collection")).stem
    return Source(title, paths, file, [], [rows, *tables])


def _link_column(tables: list[pd.DataFrame], named: str | None) -> tuple[int, str]:
    """Find the table and its column: as named, or else that whose links are most like pictures'."""
    for place, table in enumerate(tables):
        check_headings(table)
        if named and words(named) in map(words, table.columns):
            return place, find_column(table, named, "--file-column")
    if named:
        find_column(tables[0], named, "--file-column")
    ranks = {
        (place, column): rank
        for place, table in enumerate(tables)
        for column in table
        if (rank := _rank(table[column]))
    }
    name = listed(map(table_name, tables), joint=" and ")
    if not ranks:
        raise InputError(
            f"{name}: no column holds http or https links. For images on this machine, name their "
            "folder and give the table with --metadata."
        )
    best = max(ranks, key=ranks.__getitem__)
    if len(ranks) > 1 and not ranks[best][0]:
        raise InputError(
            f"{name}: {listed(column for _, column in ranks)} hold links, but none seems to be of "
            "images. Name the one that is with --file-column."
        )
    return best


def _rank(cells: pd.Series) -> tuple[bool, ...] | None:
    if cells.dtype.kind != "O":
        return None
    text = as_text(cells)
    filled = np.flatnonzero(text != "")
    sample = text.iloc[filled[:: len(filled) // LOOKED_AT + 1]].tolist()
    links = list(filter(is_link, sample))
    if not links or 4 * len(links) < len(sample):
        return None
    heading = words(cells.name)
    headed = bool(_PICTURES.search(heading))
    pictures = 2 * sum(map(names_picture, links)) > len(links)
    varied = 2 * len(set(links)) > len(links)  # a logo or a licence's badge is not
    direct = pictures or ("iiif" in heading and "manifest" not in heading)
    full = 2 * len(filled) > len(cells)
    return headed or pictures, varied, not _REDUCED.search(heading), direct, full, headed
