"""Writes tables and summaries."""

import codecs
import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from stylescape.core.matrices import row_slices
from stylescape.core.streams import streamed

FORMULA = r"^\s*[=+\-@]|^[\t\r]"
NUMBER = r"^\s*[+-]?[\d.,]*([eE][+-]?\d+)?\s*%?\s*$"  # a lone dash too
_BLOCK_CELLS = 500_000


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table so that a spreadsheet shows its text as text, accents included."""
    long = table.size > _BLOCK_CELLS
    names = _inert(pa.array([str(name) for name in table.columns], pa.large_string()))
    columns = list(streamed(_cells, (column for _, column in table.items()), worth=long))
    whole = pa.table(columns, names.to_pylist())

    def lines(rows: slice) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        csv.write_csv(whole[rows], sink, csv.WriteOptions(include_header=not rows.start))
        return sink.getvalue()

    with path.open("wb") as file:
        # Excel reads UTF-8 only behind this mark. Plain ASCII is spared it.
        texts = (cells for cells in (names, *columns) if pa.types.is_large_string(cells.type))
        if any(_bytes(cells)[0].max(initial=0) > 127 for cells in texts):
            file.write(codecs.BOM_UTF8)
        blocks = row_slices(max(len(table), 1), min(len(columns), 500), _BLOCK_CELLS)
        file.writelines(streamed(lines, blocks, worth=long))


def _cells(column: pd.Series) -> pa.Array:
    cells = pa.array(text_unless_numeric(column), from_pandas=True)
    if cells.type not in (pa.string(), pa.large_string()):
        return cells
    cells = cells.cast(pa.large_string())
    return _inert(cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells)


def text_unless_numeric(column: pd.Series) -> pd.Series:
    """Make text of a column that holds anything but numbers, such as dates or mixed cells."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    if column.dtype == object:  # pandas would decode bytes, which need not be text
        cells = [cell.hex() if isinstance(cell, bytes) else cell for cell in column]
        column = pd.Series(cells, column.index, object, column.name)
    return column.astype("string")


def _bytes(cells: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """Give the cells' bytes, and where each cell begins among them."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1, 8 * cells.offset)
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds[:-1] - bounds[0]


def _inert(cells: pa.LargeStringArray) -> pa.LargeStringArray:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    codes, starts = _bytes(cells)
    codes = np.append(codes, np.uint8(0))  # where an empty last cell begins
    # The patterns are slow, so they are spared what begins with a letter, digit or plain number.
    first = codes[starts]
    doubtful = (first < ord("0")) | (first == ord("=")) | (first == ord("@"))
    if (signed := first == ord("-")).any():
        others = (codes - ord("0") > 9) & (codes != ord("."))
        others[starts[signed]] = False
        doubtful &= np.logical_or.reduceat(others, starts)
    some = cells.filter(doubtful)
    formula, number = (pc.match_substring_regex(some, pattern) for pattern in (FORMULA, NUMBER))
    doubtful[doubtful] = np.asarray(pc.and_not(formula, number).fill_null(False))
    if not doubtful.any():
        return cells
    return pc.if_else(doubtful, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


@contextmanager
def feature_writer(path: Path, names: Sequence[str]) -> Iterator[Callable[..., None]]:
    """Give a function that adds paths and their rows of features to a Parquet file."""
    from pyarrow import parquet

    schema = pa.schema([("path", pa.string()), *((name, pa.float64()) for name in names)])
    # Measurements do not compress, and no reader skips rows by their ranges.
    plain = {"use_dictionary": False, "compression": "none", "write_statistics": False}
    with parquet.ParquetWriter(path, schema, **plain) as writer:
        yield lambda paths, rows: writer.write_table(
            pa.table([list(paths), *rows.T], schema=schema)
        )


def write_json(value: Any, path: Path) -> None:
    """Write strict JSON."""
    text = json.dumps(jsonable(value), indent=2, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def jsonable(value: Any) -> Any:
    """Turn NumPy's values into Python's, and an undefined number into None."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
