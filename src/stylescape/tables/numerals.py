"""Read numbers as they are written in different countries and programs."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.tables.text import as_text, each_text

_MISSING = r"|na|n/a|n\.a\.|nan|<na>|null|none|missing|\.+|\?|[-–—]+|#[a-z/0 ]+[!?]?"
_PLAIN = r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)"
_TWO_WAYS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_WRITTEN = {
    ".": r"[-+]?[1-9]\d{0,2}((,\d{2,3})*,\d{3}|( \d{3})+|('\d{3})+)(\.\d*)?|" + _PLAIN,
    ",": r"[-+]?(([1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+)|\d+)(,\d*)?|,\d+)(e[-+]?\d+)?"
    r"|[-+]?(inf|infinity)",
}
_UNIT = re.compile(r"(R?\$|[€£¥]) ?|(?<=\d) ?[%°]$|(?<=\d) (mm|cm|m|km|in|mg|g|kg|px|ms|s)$")
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "∞": "inf"})


@dataclass(frozen=True)
class Reading:
    """A column read with one decimal mark."""

    values: FloatArray  # NaN where a cell is empty or stray
    stray: BoolArray  # the cells that are neither a number nor empty


def readings(column: pd.Series) -> dict[str, Reading]:
    """Read a column with the decimal mark that makes most sense of it.

    Returns
    -------
    The reading under its mark, "." or ",", or under "" if the column shows none. Where each mark
    makes equal sense, as of 1,234, there are two readings.
    """
    if column.dtype.kind in "biuf":
        return {"": Reading(column.to_numpy(float, na_value=np.nan), np.zeros(len(column), bool))}
    if isinstance(column.dtype, pd.StringDtype) and (plain := _plain_reading(pa.array(column))):
        return plain
    text = _bare(as_text(column))
    text = text.mask(_fits(text, _MISSING), "")
    fits = {mark: _fits(text, form) for mark, form in _WRITTEN.items()}
    most = max(fit.sum() for fit in fits.values())
    found = {mark: _read(text, fit, mark) for mark, fit in fits.items() if fit.sum() == most}
    if len(found) == 2 and np.array_equal(found["."].values, found[","].values, equal_nan=True):
        return {"": found["."]}
    return found


def _plain_reading(cells: pa.ChunkedArray) -> dict[str, Reading] | None:
    """The quick way, for text that a program wrote: bare numbers, whose first few show the mark."""
    shown = [text for text in cells[:200].to_pylist() if text and re.search("[.,]", text)]
    if shown and all(re.fullmatch(_TWO_WAYS, text) for text in shown):
        return None
    mark = "" if not shown else "," if "," in shown[0] else "."
    if mark != "." and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    if mark == ",":
        cells = pc.replace_substring(cells, ",", ".")
    if pc.min(pc.binary_length(cells)).as_py() == 0:
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    try:
        values = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return {mark: Reading(values, np.zeros(len(values), bool))}


def _fits(text: pd.Series, form: str) -> BoolArray:
    matches = pc.match_substring_regex(pa.array(text), f"^({form})$", ignore_case=True)
    return np.asarray(matches, bool)


def _bare(text: pd.Series) -> pd.Series:
    """Take the typography off numbers, and a unit if it is the same throughout."""
    unusual = text.str.contains(r"[^-+.,0-9eE]|-$")
    if not unusual.any():
        return text
    units = set()

    def bare(cell: str) -> str:
        cell = unicodedata.normalize("NFKC", cell).translate(_SIGNS)
        if unit := _UNIT.search(cell):
            units.add(unit[0].strip())
        return re.sub(r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2", _UNIT.sub("", cell, count=1).strip())

    stripped = each_text(text.where(unusual, ""), bare)
    return text.mask(unusual, stripped) if len(units) <= 1 else text


def _read(text: pd.Series, fits: BoolArray, mark: str) -> Reading:
    digits = pa.array(text.where(fits))
    for thousands in " '" + ("," if mark == "." else "."):
        digits = pc.replace_substring(digits, thousands, "")
    values = pc.cast(pc.replace_substring(digits, ",", "."), pa.float64())
    return Reading(values.to_numpy(zero_copy_only=False), ~fits & (text != "").to_numpy(bool))
