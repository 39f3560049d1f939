"""Read numbers as they are written in different countries and programs."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.tables.text import as_text, each_text, packed

_MISSING = r"|na|n/a|n\.a\.|nan|<na>|null|none|missing|\.+|\?|[-–—]+|#[a-z/0 ]+[!?]?"
_PLAIN = r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)"
_TWO_WAYS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_WRITTEN = {
    ".": r"[-+]?[1-9]\d{0,2}((,\d{2,3})*,\d{3}|( \d{3})+|('\d{3})+)(\.\d*)?|" + _PLAIN,
    ",": r"[-+]?([1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+)(,\d*)?"
    r"|(\d+(,\d*)?|,\d+)(e[-+]?\d+)?|inf|infinity)",
}
_UNIT = re.compile(r"(R?\$|[€£¥]) ?|(?<=\d) ?[%°]$|(?<=\d) (mm|cm|m|km|in|mg|g|kg|px|ms|s)$")
_TRIED = 500  # cells
_TO_FLOAT = pc.CastOptions(pa.float64())
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "∞": "inf"})


@dataclass(frozen=True)
class NumberColumn:
    """A column read with one decimal mark."""

    values: FloatArray  # NaN where a cell is empty or no number
    stray: BoolArray  # the cells that are neither empty nor a number written as the rest are
    unlike: BoolArray  # those of them that are numbers, in another unit or with the other mark

    @classmethod
    def clean(cls, values: FloatArray) -> "NumberColumn":
        return cls(values, np.zeros(len(values), bool), np.zeros(len(values), bool))


def readings(column: pd.Series) -> dict[str, NumberColumn]:
    """Read a column with the decimal mark that makes most sense of it.

    Returns
    -------
    The reading under its mark, "." or ",", or under "" if the column shows none. Where each mark
    makes equal sense, as of 1,234, there are two readings.
    """
    if column.dtype.kind in "biuf":
        return {"": NumberColumn.clean(column.to_numpy(float, na_value=np.nan))}
    if isinstance(column.dtype, pd.StringDtype) and (bare := _bare_numbers(column)):
        return bare
    text, units = _bare(as_text(column))
    filled = ~_fits(text, _MISSING)
    fits = {mark: _fits(text, form) for mark, form in _WRITTEN.items()}
    numbers = fits["."] | fits[","]
    alike = _in_usual_unit(text, units, numbers)
    most = max(fit.sum() for fit in fits.values())
    found = {
        mark: NumberColumn(
            _read(text, fit, mark), filled & ~(fit & alike), numbers & ~(fit & alike)
        )
        for mark, fit in fits.items()
        if fit.sum() == most
    }
    if len(found) == 2 and np.array_equal(found["."].values, found[","].values, equal_nan=True):
        return {"": found["."]}
    return found


def _bare_numbers(column: pd.Series) -> dict[str, NumberColumn] | None:
    """The quick way, for text that a program wrote: bare numbers with one mark, and gaps."""
    cells, digits = packed(column)
    mark = "".join(mark for mark in ".," if mark.encode() in digits)
    if len(mark) == 2 or b" " in digits:
        return None
    pointed = pc.replace_substring(cells, ",", ".") if mark == "," else cells
    # A cast that fails still runs to the end, so a long column is tried on its beginning.
    gapped = len(cells) > 10 * _TRIED and _cast(pointed[:_TRIED]) is None
    if gapped or (values := _cast(pointed)) is None:
        short = np.asarray(pc.binary_length(cells).fill_null(0)) < 5
        spelled = cells.filter(short).fill_null("").dictionary_encode()
        gaps = _fits(spelled.dictionary, _MISSING)
        if mark and mark in "".join(spelled.dictionary.filter(gaps).to_pylist()):
            return None
        short[short] = gaps[spelled.indices]
        buffers = [pa.array(~short).buffers()[1], *pointed.buffers()[1:]]
        if (values := _cast(pa.Array.from_buffers(cells.type, len(cells), buffers))) is None:
            return None
    first = (cell for cell in map(str, islice(cells, 20)) if mark in cell)
    if mark and all(re.fullmatch(_TWO_WAYS, cell) for cell in first):
        either = _fits(cells.fill_null(""), _TWO_WAYS)
        if either.sum() == digits.count(mark.encode()):
            thousands = np.where(either, np.rint(values * 1000), values)
            return {one: NumberColumn.clean(values if one == mark else thousands) for one in ".,"}
    return {mark: NumberColumn.clean(values)}


def _cast(cells: pa.Array) -> FloatArray | None:
    try:
        return np.asarray(pc.call_function("cast", [cells], _TO_FLOAT).to_numpy(False))
    except pa.ArrowInvalid:
        return None


def _fits(text: pd.Series | pa.Array, form: str) -> BoolArray:
    matches = pc.match_substring_regex(pa.array(text), f"^({form})$", ignore_case=True)
    return np.asarray(matches, bool)


def _bare(text: pd.Series) -> tuple[pd.Series, pd.Series | None]:
    """Take the typography and the units off numbers, and give the units if there may be any."""
    unusual = text.str.contains(r"[^-+.,0-9eE]|-$")
    if not unusual.any():
        return text, None

    def bare(cell: str) -> str:
        return re.sub(r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2", _UNIT.sub("", cell, count=1).strip())

    cells = each_text(
        text.where(unusual, ""), lambda cell: unicodedata.normalize("NFKC", cell).translate(_SIGNS)
    )
    units = each_text(cells, lambda cell: unit[0].strip() if (unit := _UNIT.search(cell)) else "")
    return text.mask(unusual, each_text(cells, bare)), units


def _in_usual_unit(text: pd.Series, units: pd.Series | None, numbers: BoolArray) -> BoolArray:
    """Mark the cells in the commonest unit, which may be none. Zero is the same in any."""
    if units is None or not (counted := numbers & ~_fits(text, "[0.,]+")).any():
        return numbers
    usual = units[counted].value_counts(sort=False).idxmax()
    return np.asarray(~counted | (units == usual).to_numpy(bool))


def _read(text: pd.Series, fits: BoolArray, mark: str) -> FloatArray:
    digits = pa.array(text.where(fits))
    for thousands in " '" + ("," if mark == "." else "."):
        digits = pc.replace_substring(digits, thousands, "")
    values = pc.cast(pc.replace_substring(digits, ",", "."), pa.float64())
    return np.asarray(values.to_numpy(zero_copy_only=False))
