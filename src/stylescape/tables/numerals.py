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
    clean = np.zeros(len(column), bool)
    if column.dtype.kind in "biuf":
        return {"": Reading(column.to_numpy(float, na_value=np.nan), clean)}
    if (values := _plain_numbers(column)) is not None:
        shown = column.iloc[:1000][values[:1000] % 1 > 0].tolist()
        if any(not re.fullmatch(_TWO_WAYS, text) for text in shown):
            return {".": Reading(values, clean)}
        if not pc.any(pc.match_substring(pa.array(column), ".")).as_py():
            return {"": Reading(values, clean)}
    text = _bare(as_text(column))
    text = text.mask(text.str.fullmatch(f"({_MISSING})", case=False), "")
    fits = {mark: text.str.fullmatch(f"({form})", case=False) for mark, form in _WRITTEN.items()}
    most = max(fit.sum() for fit in fits.values())
    found = {mark: _read(text, fit, mark) for mark, fit in fits.items() if fit.sum() == most}
    if len(found) == 2 and np.array_equal(found["."].values, found[","].values, equal_nan=True):
        return {"": found["."]}
    return found


def _plain_numbers(column: pd.Series) -> FloatArray | None:
    """The quick way, for text that a program wrote."""
    if not isinstance(column.dtype, pd.StringDtype):
        return None
    cells = pa.array(column)
    try:
        if pc.min(pc.binary_length(cells)).as_py() == 0:
            cells = pc.if_else(pc.equal(cells, ""), None, cells)
        values = np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(values).any() else values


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


def _read(text: pd.Series, fits: pd.Series, mark: str) -> Reading:
    digits = pa.array(text.where(fits))
    for thousands in " '" + ("," if mark == "." else "."):
        digits = pc.replace_substring(digits, thousands, "")
    values = pc.cast(pc.replace_substring(digits, ",", "."), pa.float64())
    return Reading(values.to_numpy(zero_copy_only=False), (~fits & (text != "")).to_numpy(bool))
