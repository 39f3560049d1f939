"""The ways in which a table may write a file's path, from the strictest to the loosest."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.files import IMAGE_SUFFIX
from stylescape.tables.text import TEXT, each_text, is_ascii, packed, rewritten

LINK = "link:/"  # stands for any scheme and host


class Spellings:
    """Paths, and their looser spellings, each made when it is first asked for."""

    def __init__(self, exact: pd.Series) -> None:
        self.exact = exact
        self._made: list[pd.Series] = []

    def __iter__(self) -> Iterator[pd.Series]:
        for step, loosen in enumerate(LOOSENINGS):
            if step == len(self._made):
                self._made.append(loosen(self._made[-1] if step else self.exact))
            yield self._made[step]

    @property
    def loosest(self) -> pd.Series:
        return list(self)[-1]

    @cached_property
    def stems(self) -> pd.Series:
        """What every way of writing a path keeps."""
        return file_names(self.loosest)


def file_names(paths: pd.Series) -> pd.Series:
    """Drop the folders."""
    parts = pc.split_pattern(pa.array("/" + paths), "/", max_splits=1, reverse=True)
    return pd.Series(pc.list_element(parts, 1), paths.index, TEXT)


def first_folders(paths: pd.Series) -> pd.Series:
    """Give each path's highest folder, or "" if it has none."""
    parts = pc.split_pattern(pa.array(paths), "/", max_splits=1)
    return pd.Series(pc.list_element(parts, 0), paths.index, TEXT).where(_having(paths, "/"), "")


def tails(paths: pd.Series) -> Iterator[pd.Series]:
    """Give the paths without their first folder, then without their second too, and so on."""
    while len(paths := paths[paths.str.contains("/", regex=False)]):
        parts = pc.split_pattern(pa.array(paths), "/", max_splits=1)
        yield (paths := pd.Series(pc.list_element(parts, 1), paths.index, TEXT))


def fronts(paths: pd.Series, ends: pd.Series) -> pd.Series:
    """Give what stands before the tails of some paths."""
    paths = paths.loc[ends.index]
    by_length = paths.groupby(paths.str.len() - ends.str.len())
    return pd.concat([ends.iloc[:0], *(same.str[:n] for n, same in by_length)]).loc[ends.index]


def normalised(names: pd.Series) -> pd.Series:
    """Give one case, Unicode form and kind of slash, and no host."""
    names = rewritten(names, _having(names, "://"), _without_host)
    names = rewritten(names, ~is_ascii(names), _caseless)
    names = pd.Series(pc.ascii_lower(pa.array(names)), names.index, TEXT)
    names = _replaced(names, {"\\": "/", "\xa0": " "}).str.strip(' "')
    dotted = names.str.startswith("./")
    return _replaced(rewritten(names, dotted, lambda text: text.str[2:]), {"//": "/"})


def without_escapes(names: pd.Series) -> pd.Series:
    """A link has %20 or + where a file has a space, and a wiki or a download has _."""
    names = rewritten(names, _having(names, "%"), lambda text: _caseless(_unquoted(text)))
    return _replaced(names, {" ": "_", "+": "_", "/file:": "/"})


def _without_extension(names: pd.Series) -> pd.Series:
    return names.str.replace(IMAGE_SUFFIX.pattern, "", regex=True)


def _without_zeros(names: pd.Series) -> pd.Series:
    """A spreadsheet turns the id 007 into 7."""
    return names.str.replace(r"(^|/)0+(\d+)$", r"\1\2", regex=True)


LOOSENINGS = normalised, without_escapes, _without_extension, _without_zeros


def _without_host(links: pd.Series) -> pd.Series:
    links = links.str.replace(r"[?#].*", "", regex=True)
    links = links.str.replace(r"^file://[^/]*/", "/", regex=True).where(
        links.str.startswith("file:"), links.str.replace(r"^.*?://[^/]*/", LINK, regex=True)
    )
    return rewritten(links, _having(links, "%"), _unquoted)


def _unquoted(names: pd.Series) -> pd.Series:
    return each_text(names, unquote)


def _caseless(names: pd.Series) -> pd.Series:
    return each_text(names, lambda name: unicodedata.normalize("NFC", name).casefold())


def _having(names: pd.Series, part: str) -> pd.Series:
    return names.str.contains(part, regex=False)


def _replaced(names: pd.Series, parts: dict[str, str]) -> pd.Series:
    for old, new in parts.items():
        if old.encode() in packed(names)[1]:
            names = names.str.replace(old, new, regex=False)
    return names
