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

FORMULA = r"^\s*[=+\-@]|^[\t\r]"
NUMBER = r"^\s*[+-]?[\d.,]*([eE][+-]?\d+)?\s*%?\s*$"  # a lone dash too


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table so that a spreadsheet shows its text as text, accents included."""
    names = _inert(pa.array([str(name) for name in table.columns], pa.string()))
    columns = [_cells(column) for _, column in table.items()]
    texts = [cells for cells in (names, *columns) if _is_text(cells)]
    with path.open("wb") as file:
        # Excel reads UTF-8 only behind this mark. Plain ASCII is spared it.
        if any(pc.all(pc.string_is_ascii(cells)).as_py() is False for cells in texts):
            file.write(codecs.BOM_UTF8)
        csv.write_csv(pa.table(columns, names.to_pylist()), file)


def _cells(column: pd.Series) -> pa.Array:
    cells = pa.array(text_unless_numeric(column), from_pandas=True)
    return _inert(cells) if _is_text(cells) else cells


def text_unless_numeric(column: pd.Series) -> pd.Series:
    """Make text of a column that holds anything but numbers, such as dates or mixed cells."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    if column.dtype == object:  # pandas would decode bytes, which need not be text
        cells = [cell.hex() if isinstance(cell, bytes) else cell for cell in column]
        column = pd.Series(cells, column.index, object, column.name)
    return column.astype("string")


def _is_text(cells: pa.Array) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def _inert(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    formula, number = (pc.match_substring_regex(cells, pattern) for pattern in (FORMULA, NUMBER))
    quoted = pc.utf8_replace_slice(cells, 0, 0, "'")
    return pc.if_else(pc.and_not(formula, number), quoted, cells)


@contextmanager
def feature_writer(path: Path, names: Sequence[str]) -> Iterator[Callable[..., None]]:
    """Give a function that adds paths and their rows of features to a Parquet file."""
    from pyarrow import parquet

    schema = pa.schema([("path", pa.string()), *((name, pa.float64()) for name in names)])
    with parquet.ParquetWriter(path, schema, use_dictionary=False) as writer:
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
