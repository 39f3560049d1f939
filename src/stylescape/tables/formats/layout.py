"""Find the table among the rows of a sheet: under any title, above any totals."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.errors import InputError
from stylescape.core.files import IMAGE_SUFFIX
from stylescape.core.streams import streamed
from stylescape.core.words import counted, listed
from stylescape.tables.formats.rows import Row, Rows
from stylescape.tables.formats.totals import row_label, summary_rows
from stylescape.tables.text import TEXT

MAX_CELLS = 500_000_000
MAX_COLUMNS = 100_000
_TOP_ROWS = 60
_NUMBER = re.compile(r"[-+−(]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?[-)%]?")
_HEADING = re.compile(r"id|name|file|label|class|group|artist|sample|year", re.IGNORECASE)


def lay_out(blocks: Iterable[Rows], name: str) -> pd.DataFrame:
    """Make a table of text from rows of cells. What was left out is told in `attrs["notes"]`."""
    blocks = (block[block.filled()] for block in blocks)
    seen: list[Rows] = []
    top: list[Row] = []
    while len(top) < _TOP_ROWS and (block := next(blocks, None)) is not None:
        seen.append(block)
        top += block[: _TOP_ROWS - len(top)].lists()
    if not top:
        raise InputError(f"{name} is empty.")
    check_size(len(top), max(map(len, top)), name)
    notes = []
    start = _first_row(top)
    if start:
        notes.append(f"{name}: passed over {counted(start, 'row')} above the table.")
    header, body = top[start], top[start + 1 :]
    if _is_data(header, body):
        notes.append(f"{name} has no header, so its columns are named column 1, column 2…")
        body = top[start:]
        header = [f"column {place + 1}" for place in range(max(map(len, body)))]
    elif body and all(len(row) == len(header) + 1 and row[-1].strip() for row in body):
        header = ["", *header]  # R writes no cell above its row names
    if len(body) > 2 and _is_units(body[0], body[1:]):
        notes.append(f"{name}: left out the row of units ({listed(_filled(body.pop(0)), 4)}).")
    columns = _columns(chain(seen, blocks), len(top) - len(body), len(header), name)
    kept = [
        place
        for place, column in enumerate(columns)
        if header[place].strip() or pc.any(pc.not_equal(column, "")).as_py()
    ]
    names = _distinct([" ".join(header[place].split()) or f"unnamed {place + 1}" for place in kept])
    arrays = (TEXT.__from_arrow__(columns[place]) for place in kept)
    table = pd.DataFrame(dict(zip(names, arrays, strict=True)), copy=False)
    if len(summaries := np.flatnonzero(summary_rows(table))):
        labels = listed([f'"{row_label(table, place)}"' for place in summaries[:9]], 8)
        notes.append(
            f"{name}: left out {counted(len(summaries), 'row')} of totals or notes ({labels})."
        )
        table = table.drop(summaries).reset_index(drop=True)
    table.attrs["notes"] = notes
    return table


def check_size(rows: int, columns: int, name: str) -> None:
    """Refuse a table past the limits."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} is past the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. "
            "Keep fewer rows or columns."
        )


def _filled(row: Row) -> Row:
    return [cell.strip() for cell in row if cell.strip()]


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()) or IMAGE_SUFFIX.search(cell.strip().lower()))


def _first_row(top: list[Row]) -> int:
    """Find the first row that spans the columns in use, which a title or a note does not."""
    filled = np.zeros((len(top), max(map(len, top))), bool)
    for marks, row in zip(filled, top, strict=True):
        marks[: len(row)] = np.fromiter(map(bool, map(str.strip, row)), bool, len(row))
    used = filled[len(top) // 2 :].mean(axis=0) > 0.25
    remarks = [
        count == 2 and _filled(row)[0].endswith(":")
        for count, row in zip(filled.sum(axis=1), top, strict=True)
    ]
    if used.sum() > 1:
        filled[:, 0] |= filled[:, 1]  # row names often have no heading
    spans = filled[:, used].sum(axis=1)
    full = int(np.argmax(np.where(remarks, 0, spans)))
    # A header may itself have gaps, or come before rows that have some.
    if any(map(_is_value, top[full])):
        for place, row in enumerate(top[:full]):
            if 2 * spans[place] > used.sum() and not (remarks[place] or any(map(_is_value, row))):
                return place
    return full


def _holds_values(rows: list[Row], place: int) -> bool:
    """Whether a column holds mostly numbers or file names."""
    cells = _filled([row[place] for row in rows[:9] if place < len(row)])
    return 2 * sum(map(_is_value, cells)) > len(cells)


def _is_data(row: Row, below: list[Row]) -> bool:
    """Tell a first row of values from a header, which may count years or wavelengths."""
    values = (_is_value(c) for n, c in enumerate(row) if c.strip() and _holds_values(below, n))
    if not (next(values, False) and all(values)):
        return False
    if any(_HEADING.fullmatch(cell) for cell in _filled(row)):
        return False
    return not _counts_up(row) or all(map(_counts_up, below[:3]))


def _counts_up(row: Row) -> bool:
    """Whether a row's numbers rise as headings do: from 0 or 1, as years, or at length."""
    texts = [cell for cell in _filled(row) if re.fullmatch(r"\d+[.,]?\d*", cell)]
    numbers = [float(text.replace(",", ".")) for text in texts]
    steps = {b - a for a, b in pairwise(numbers)}
    if not numbers or min(steps, default=1) <= 0:
        return False
    counts = (numbers[0] <= 1 and steps <= {1}) or (len(steps) == 1 and len(numbers) > 3)
    years = numbers[0] > 1000 and numbers[-1] < 2100
    return len(numbers) >= 10 or (all(map(str.isdigit, texts)) and (counts or years))


def _is_units(row: Row, below: list[Row]) -> bool:
    if any(_is_value(cell) or re.search(r"\d|inf", cell.lower()) for cell in row):
        return False
    missing = {cell.lower() for cell in _filled(row)} <= {"na", "nan", "n/a", "null", "?"}
    return not missing and all(_holds_values(below, n) for n, c in enumerate(row) if c.strip())


def _columns(blocks: Iterable[Rows], above: int, width: int, name: str) -> list[pa.ChunkedArray]:
    """Turn the rows into columns, less the first few."""

    def checked() -> Iterator[Rows]:
        count = -above
        for whole in blocks:
            block = whole[max(-count, 0) :]
            count += len(whole)
            if len(wide := np.flatnonzero(block.filled(width))):
                (row,) = block[wide[:1]].lists()
                raise InputError(
                    f"{name}: row {count - len(block) + wide[0] + 1} under the header "
                    f"({listed(row, 4)}) has {len(row)} cells where the header has {width}. "
                    "Put quotes around a cell that holds the separator, or name every column."
                )
            check_size(count, width, name)
            yield block

    parts = list(streamed(lambda block: (block.by_column(width), len(block)), checked()))
    return [
        pa.chunked_array([cells.slice(place * height, height) for cells, height in parts])
        for place in range(width)
    ]


def _distinct(names: Row) -> Row:
    seen: dict[str, int] = {}
    for name in names:
        free = name
        while free in seen:
            seen[name] += 1
            free = f"{name} ({seen[name]})"
        seen[free] = 1
    return list(seen)
