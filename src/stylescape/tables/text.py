"""Cells as text, and text as it is compared and quoted."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.arrays import BoolArray, IntArray
from stylescape.core.cells import TEXT as TEXT

_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\ufeff]")
_HUMP, _WORD = re.compile("(?<=[a-z])(?=[A-Z])"), re.compile(r"[^\W_]+")
_STROKED = str.maketrans("øłđı’", "oldi'")


def cell_text(value: Any) -> str:
    """Write a value as a spreadsheet shows it: 1650 and not 1650.0, a day without its midnight."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, list | np.ndarray):
        return "; ".join(map(cell_text, value))
    return str(value)


def as_text(values: pd.Series) -> pd.Series:
    """Give any column as unpadded text, "" where it is empty."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iu":
        values = pd.Series(pa.array(values).cast(pa.string()), values.index, TEXT, values.name)
    elif values.dtype.kind in "iufbM" or isinstance(values.dtype, pd.CategoricalDtype):
        codes, distinct = pd.factorize(values)
        texts = pd.array([*map(cell_text, distinct), ""], TEXT).take(codes)
        values = pd.Series(texts, values.index, name=values.name)
    elif not isinstance(values.dtype, pd.StringDtype):
        values = pd.Series(list(map(cell_text, values)), values.index, TEXT, values.name)
    return values.astype(TEXT).fillna("").str.strip()


def packed(column: pd.Series) -> tuple[pa.Array, bytes]:
    """Give a column of text in one piece, and its cells end to end, which are quick to search."""
    cells = column.array.__arrow_array__()
    cells = pa.concat_arrays(getattr(cells, "chunks", [cells]) or [pa.array([], cells.type)])
    return cells, cells.buffers()[2].to_pybytes()


def each_text(values: pd.Series, convert: Callable[[str], Any], dtype: Any = TEXT) -> pd.Series:
    """Convert a column's text, once for each distinct value."""
    codes, distinct = pd.factorize(as_text(values))
    converted = pd.array([convert(text) for text in distinct.tolist()], dtype=dtype)
    return pd.Series(converted.take(codes), values.index, name=values.name)


def rewritten(
    text: pd.Series, which: pd.Series | BoolArray, convert: Callable[[pd.Series], pd.Series]
) -> pd.Series:
    """Convert only the cells that need it."""
    if not (which := np.asarray(which, bool)).any():
        return text
    places = np.where(which, len(text) + np.cumsum(which) - 1, np.arange(len(text)))
    return pd.concat([text, convert(text[which])]).iloc[places]


def is_ascii(text: pd.Series) -> BoolArray:
    """Mark the cells that have no accent or other script."""
    return np.asarray(pc.string_is_ascii(pa.array(text)), bool)


def places_among(text: pd.Series, others: pd.Series) -> IntArray:
    """Find each cell's first place among others, or -1. pandas would make Python's strings."""
    return np.asarray(pc.index_in(pa.array(text), pa.array(others)).fill_null(-1), np.int64)


def tidy(text: str) -> str:
    """Give text one Unicode form and single spaces."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def fold(text: object) -> str:
    """Reduce text to what someone means who types it: no case, accents or padding."""
    if (text := str(text)).isascii():
        return " ".join(text.lower().split())
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return tidy(letters.translate(_STROKED))


def words(text: object) -> str:
    """Reduce a name to its folded words: `Object_ID` and `objectID` give "object id"."""
    spaced = _HUMP.sub(" ", str(text))
    return " ".join(_WORD.findall(fold(spaced))) or fold(spaced)


def cell_place(cells: pd.Series, place: int) -> str:
    """Point to a cell in a message. Counted rows keep their numbers in a part of the table."""
    label = cells.index[place]
    row = label + 1 if isinstance(label, int | np.integer) else label
    return f'"{cells.iloc[place]}" in row {row}, column "{cells.name}",'


def table_name(table: pd.DataFrame) -> str:
    """Name a table in a message."""
    return str(table.attrs.get("name", "The table"))
