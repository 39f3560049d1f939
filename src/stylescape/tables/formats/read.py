"""Read a user's table, whatever saved it."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from stylescape.core.errors import InputError
from stylescape.core.progress import stage
from stylescape.core.words import listed
from stylescape.tables.formats.delimited import UnclosedQuoteError, split_file, without_nulls
from stylescape.tables.formats.encoding import encoding_of
from stylescape.tables.formats.layout import check_size, lay_out
from stylescape.tables.formats.workbook import read_workbook
from stylescape.tables.text import TEXT, cell_text

MAX_BYTES = 4_000_000_000
MAX_WHOLE_BYTES = 250_000_000  # workbooks and JSON, which swell many times over in memory
_SAMPLE_CHARACTERS, _SNIFFED = 30_000, 100_000
# A block fits the processor's cache, unless its columns would then be too short to be worth it.
_BLOCK_CHARACTERS, _BLOCK_LINES, _MOST_CHARACTERS = 1 << 21, 1000, 1 << 24
_ONE_COLUMN_OF_DECIMALS = re.compile(r"[^,\t\n]*(\n+-?\d+(,\d+)?)+\n*")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON, _PARQUET = (".jsonl", ".ndjson", ".json"), (".parquet", ".pq")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *_WORKBOOKS, *_JSON, *_PARQUET)
_KINDS = "Save it as CSV, TSV, xlsx, JSON Lines or Parquet."


@stage("Reading the table")
def read_table(
    path: Path | str, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Read CSV, TSV, a workbook, JSON Lines or Parquet.

    Cells stay the text that the user wrote, "" where empty; only Parquet keeps its own types.
    `attrs` has the file's `name`, `notes` on what was left out, and a text file's `separator`.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    limit = MAX_WHOLE_BYTES if suffix in _WORKBOOKS + _JSON else MAX_BYTES
    try:
        if path.stat().st_size > limit:
            raise InputError(
                f"{path.name} is past the limit of {limit // 10**6:,} MB for its kind. Keep fewer "
                f"rows or columns, or save it as Parquet of up to {MAX_BYTES // 10**6:,} MB."
            )
        if suffix in _WORKBOOKS:
            table = read_workbook(path, sheet)
        else:
            table = _parquet(path) if suffix in _PARQUET else _text_table(path, encoding)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
    except (CalamineError, pa.ArrowInvalid, UnicodeError) as error:
        raise InputError(f"{path.name} cannot be read as a table ({error}). {_KINDS}") from error
    if table.empty:
        raise InputError(f"{path.name} has no rows of data.")
    table.attrs.setdefault("name", path.name)
    return table


def _text_table(path: Path, stated: str | None) -> pd.DataFrame:
    if not (encoding := stated or encoding_of(path)):
        raise InputError(f"{path.name} is not a text file. {_KINDS} If it is, give --encoding.")
    try:
        path.open(encoding=encoding).close()
    except LookupError as error:
        raise InputError(
            f'--encoding: "{encoding}" is unknown. Try utf-8, cp1250, mac-roman or shift-jis.'
        ) from error
    try:
        table = (_json_records if path.suffix.lower() in _JSON else _delimited)(path, encoding)
    except UnicodeError as error:
        raise InputError(
            f"{path.name} is not all in {encoding} ({error}). "
            "Name its encoding with --encoding, or save it as UTF-8."
        ) from error
    if not (stated or encoding.startswith("utf")):
        note = f"{path.name} was read as {encoding}. If names look wrong, give --encoding."
        table.attrs.setdefault("notes", []).append(note)
    return table


@contextmanager
def _cells_of_any_length() -> Iterator[None]:
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)  # it holds for the caller's whole process


def _delimited(path: Path, encoding: str, *, quoted: bool = True) -> pd.DataFrame:
    with path.open(encoding=encoding) as file:
        lines = map(without_nulls, file)
        top = list(islice(lines, 3))
        while sum(map(len, top)) < _SAMPLE_CHARACTERS and (line := next(lines, None)):
            top.append(line)
        file.seek(0)
        if top and (stated := re.match(r'"?sep=(.)', top[0])):  # Excel's own hint
            separator = stated[1]
            file.readline()
        else:
            separator = _separator(top, path)
        size = _BLOCK_LINES * sum(map(len, top)) // max(len(top), 1)
        size = min(max(size, _BLOCK_CHARACTERS), _MOST_CHARACTERS)
        try:
            table = lay_out(split_file(file, separator, size, quoted=quoted), path.name)
        except UnclosedQuoteError as line:
            if separator == "\t":  # plain TSV has no quoting: a mark is just text
                return _delimited(path, encoding, quoted=False)
            raise InputError(
                f"{path.name}: a quotation mark on or above line {line} is not closed at the end "
                'of its cell. Quote the whole cell, and double any " inside it.'
            ) from None
    table.attrs["separator"] = separator
    return table


@_cells_of_any_length()
def _separator(lines: list[str], path: Path) -> str:
    sample = "".join(lines)
    if _ONE_COLUMN_OF_DECIMALS.fullmatch(sample):
        return ";"
    allowed = [",", ";", "\t", "|"] + [" "] * (path.suffix.lower() not in (".csv", ".tsv"))
    # A mark that stands inside cells, as between tags, does not split the header too.
    even = [mark for mark in allowed if mark in sample and _splits_evenly(lines, mark, allowed)]
    if len(even) == 1:
        return even[0]
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample[:_SNIFFED], delimiters=even or allowed)
    return (dialect and dialect.delimiter) or "\t"


def _splits_evenly(lines: list[str], separator: str, allowed: list[str]) -> bool:
    """Whether most rows have several cells, and as many. A plain title or note does not count."""
    rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    widths = [len(row) for row in rows if row[1:] or any(mark in row[0] for mark in allowed)]
    return len(set(widths)) == 1 and widths[0] > 1 and 2 * len(widths) > len(rows)


def _json_records(path: Path, encoding: str) -> pd.DataFrame:
    """Read an object a line, or one list of objects. Nested keys become `outer.inner`."""
    text = path.read_text(encoding).removeprefix("\ufeff").strip()
    records = []
    pieces = [text] if text.startswith("[") else text.split("\n")
    for line, piece in enumerate(pieces):
        try:
            value = json.loads(piece, parse_int=str, parse_float=str) if piece.strip() else []
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path.name}: line {line + error.lineno} is not JSON ({error.msg}). "
                "Write one object on each line."
            ) from error
        records += value if isinstance(value, list) else [value]
    by_columns = len(records) == 1 and path.suffix.lower() == ".json"
    if by_columns or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{path.name} holds something other than an object for each row. {_KINDS}")
    check_size(len(records), len(set(chain.from_iterable(records))), path.name)
    return pd.json_normalize(records).map(cell_text).astype(TEXT)


def _parquet(path: Path) -> pd.DataFrame:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        parquet = pq.ParquetFile(file)
        check_size(parquet.metadata.num_rows, parquet.metadata.num_columns, path.name)
        binary = [field.name for field in parquet.schema_arrow if _holds_bytes(field.type)]
        kept = [name for name in parquet.schema_arrow.names if name not in binary]
        table = parquet.read(kept if binary else None).to_pandas(integer_object_nulls=True)
    note = f"{path.name}: left out {listed(binary)}, which is binary data."
    table.attrs = {"notes": [note] if binary else []}
    unnamed = table.index.names == [None] and pd.api.types.is_integer_dtype(table.index)
    return table.reset_index(drop=unnamed or table.index.name in table.columns)


def _holds_bytes(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _holds_bytes(kind.value_type)
    inner = (kind.field(place).type for place in range(kind.num_fields))
    return any(map(_holds_bytes, inner)) if kind.num_fields else "binary" in str(kind)
