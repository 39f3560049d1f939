"""From what the user named to the images that are wanted, before any is fetched or opened."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from stylescape.core.arguments import Extract, Run
from stylescape.core.arrays import BoolArray
from stylescape.core.errors import InputError
from stylescape.core.files import as_path
from stylescape.core.settings import FetchSettings, SourceSettings, only
from stylescape.sources.registry import open_any, open_each, open_source
from stylescape.sources.source import Request, Source
from stylescape.sources.web.addresses import MAY_HOLD_SECRET, redacted
from stylescape.sources.web.cache import Cache

if TYPE_CHECKING:
    import pandas as pd


def open_collection(settings: Run | Extract, cache: Cache) -> Source:
    """List the images, with their tables. No link in those keeps a password or a token."""
    images: Any = settings.images
    named = isinstance(images, str | os.PathLike)
    if (settings.include or settings.exclude) and not (named and as_path(images).is_dir()):
        raise InputError("--include and --exclude choose among a folder's files. Use --where.")
    request = Request(settings, cache, [_table(one, settings) for one in settings.metadata])
    if hasattr(images, "columns"):
        from stylescape.sources.catalogue import list_rows

        source = list_rows(_table(images, settings), request)
    elif isinstance(settings, Run):
        source = open_source(images, request)
    else:
        source = open_any(images, request) if named else open_each(images, request)
    source.tables[:] = map(_without_secrets, source.tables)
    return source


@contextmanager
def passing_cache(settings: Extract) -> Iterator[Cache]:
    """Give a cache to a command that has no folder of its own."""
    with TemporaryDirectory(prefix="stylescape-", ignore_cleanup_errors=True) as folder:
        yield Cache(Path(folder), only(FetchSettings, settings), lasting=False)


def drawn(paths: "pd.Series | list[str]", settings: SourceSettings) -> BoolArray:
    """Mark a random sample. A larger one holds a smaller, so nothing is fetched in vain."""
    from pandas.util import hash_array

    marks = np.ones(len(paths), bool)
    if settings.subsample:
        lots = hash_array(np.array(paths, object), hash_key=f"{settings.seed:016d}")
        marks[np.argsort(lots, kind="stable")[settings.subsample :]] = False
    return marks


def wanted(source: Source, settings: Extract) -> list[str]:
    """Apply --where and --subsample, for a command that keeps no catalogue."""
    paths = source.paths
    if settings.where and source.paths:
        from stylescape.catalogue.build import build_catalogue

        file, where = settings.file_column, settings.where
        found = build_catalogue(paths, source.tables, file=file, folder=source.name, where=where)
        paths = found.items["path"][found.select(where)].tolist()
    return list(compress(paths, drawn(paths, settings))) if settings.subsample else paths


def _table(source: Any, settings: Run | Extract) -> "pd.DataFrame":
    from stylescape.api.inputs.selection import as_table

    return as_table(source, settings)


def _without_secrets(table: "pd.DataFrame") -> "pd.DataFrame":
    from stylescape.catalogue.keys import LINKS
    from stylescape.tables.text import as_text, each_text, packed

    table = table.copy(deep=False)
    for place, (name, cells) in enumerate(table.items()):
        if cells.dtype.kind == "O" and name != table.attrs.get(LINKS):
            text = as_text(cells)
            if b":" not in (letters := packed(text)[1]) and b"www." not in letters:
                continue
            doubtful = text.str.contains(rf"(?:://|www\.).*{MAY_HOLD_SECRET}").to_numpy(bool)
            if doubtful.any():
                text[doubtful] = each_text(text[doubtful], redacted).array
                table.isetitem(place, text)
    return table
