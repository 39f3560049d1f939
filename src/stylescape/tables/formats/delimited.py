"""Cut CSV into cells as `csv.reader(skipinitialspace=True, strict=True)` does, in arrays.

`pyarrow.csv` takes no rows of unlike widths and no space before a quote, lets an unclosed quote
swallow rows, and is slower.
"""

from collections.abc import Iterator
from itertools import islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.arrays import BoolArray, IntArray
from stylescape.core.streams import streamed
from stylescape.tables.formats.rows import Rows

_QUOTE, _SPACE, _NEWLINE = b'" \n'


class UnclosedQuoteError(Exception):
    """A quoted cell does not end with its quotation mark. The argument is the line."""


def without_nulls(lines: str) -> str:
    """Drop nulls, and the byte order mark of each file that these lines were joined from."""
    lines = lines.replace("\0", "") if "\0" in lines else lines
    return lines.replace("\n\ufeff", "\n").removeprefix("\ufeff")


def split_file(file: TextIO, separator: str, size: int, *, quoted: bool) -> Iterator[Rows]:
    """Give the rest of a file's rows, about ``size`` characters at a time."""

    def attempt(text: str) -> tuple[bytes, tuple[Rows, int, int] | None]:
        """Split a block as if no quoted cell reached into it, which is seldom wrong."""
        text = without_nulls(text if text.endswith("\n") else text + "\n")
        lines = (text if separator.isascii() else text.replace(separator, "\0")).encode()
        try:
            return lines, _split(lines, separator, quoted=quoted)
        except UnclosedQuoteError:
            return lines, None

    rest, line = b"", 1 + bool(file.tell())
    attempts = streamed(attempt, iter(lambda: file.read(size) + file.readline(), ""))
    for lines, split in attempts:
        if rest or not split:
            ahead = islice(attempts, len(rest) // size)  # a very long cell takes few tries
            lines = b"".join([rest, lines, *(more for more, _ in ahead)])
            try:
                split = _split(lines, separator, quoted=quoted)
            except UnclosedQuoteError as error:
                raise UnclosedQuoteError(line + error.args[0]) from None
        rows, end, count = split
        rest, line = lines[end:], line + count
        yield rows
    if rest:
        raise UnclosedQuoteError(line + rest.count(b"\n") - 1)


def _split(lines: bytes, separator: str, *, quoted: bool) -> tuple[Rows, int, int]:
    """Give the rows that end in these lines, and how many bytes and lines they take up."""
    codes = np.frombuffer(lines + b"\n", np.uint8)  # so that the last line has a successor too
    breaks = codes[:-1] == _NEWLINE
    edges = breaks | (codes[:-1] == (ord(separator) if separator.isascii() else 0))
    if separator == " ":
        edges &= breaks | ~np.append(True, edges[:-1])
    ends: IntArray = np.flatnonzero(edges)
    # Each cell's start and end in turn, so that Arrow sees cells and separators with no copy.
    bounds: IntArray = np.zeros(2 * len(ends) + 2, np.int64)
    bounds[1:-1:2] = ends
    np.add(ends, 1, out=bounds[2::2])
    if _SPACE in lines and len(padded := 2 * np.flatnonzero(codes[bounds[::2]] == _SPACE)):
        _, after = _runs(codes == _SPACE)
        bounds[padded] = after[np.searchsorted(after, bounds[padded], "right")]
    escaped = None
    if quoted and _QUOTE in lines:
        bounds, ends, escaped = _unquoted(codes, edges, bounds, ends)
    bounds[-1] = bounds[-2]
    texts = pa.LargeStringArray.from_buffers(len(bounds) - 1, *map(pa.py_buffer, (bounds, lines)))
    if escaped is not None:
        texts = pc.if_else(escaped, pc.replace_substring(texts, '""', '"'), texts)
    if not separator.isascii():
        texts = pc.replace_substring(texts, "\0", separator)
    counts = np.append(0, np.flatnonzero(breaks[ends]) + 1)
    end = int(ends[counts[-1] - 1]) + 1 if counts[-1] else 0
    rows = Rows(texts, 2 * counts[:-1], np.diff(counts), 2)
    return rows, end, int(np.count_nonzero(breaks[:end]))


def _unquoted(
    codes: np.ndarray, edges: BoolArray, bounds: IntArray, ends: IntArray
) -> tuple[IntArray, IntArray, BoolArray | None]:
    """Join what was cut inside quotes, and take the quotes off. Mark the texts with "" in them.

    An even run of quotation marks changes nothing. An odd one ends any quoted text or, if there
    is none and it stands at the start of a cell, begins one.
    """
    first, after = _runs(codes == _QUOTE)
    cells = np.searchsorted(ends, first)
    odd, leading = (after - first) & 1 == 1, bounds[2 * cells] == first
    turns = np.cumsum(odd & leading)
    inside = (turns - np.maximum.accumulate(turns * (odd & ~leading))) & 1 == 1
    was_inside = np.append(False, inside[:-1])
    opens = leading & ~was_inside
    closes = (opens | was_inside) & ~inside
    if (unclosed := closes & ~edges[after]).any():
        raise UnclosedQuoteError(np.count_nonzero(codes[: after[unclosed.argmax()]] == _NEWLINE))
    bounds[2 * cells[opens]] += 1
    bounds[2 * cells[closes] + 1] -= 1
    doubled = (opens | was_inside) & (after - first - opens - closes > 0)
    if inside[-1] or (cells[opens] != cells[closes]).any():
        kept = ~np.repeat(np.append(False, inside), np.diff(cells, prepend=0, append=len(ends)))
        bounds, ends = bounds[np.r_[True, kept.repeat(2), True]], ends[kept]
    if not doubled.any():
        return bounds, ends, None
    escaped = np.zeros(len(bounds) - 1, bool)
    escaped[2 * np.searchsorted(ends, first[doubled])] = True
    return bounds, ends, escaped


def _runs(marks: BoolArray) -> tuple[IntArray, IntArray]:
    """Give where each run of marks begins, and the place after it."""
    places = np.flatnonzero(marks)
    gaps = np.diff(places) > 1
    return places[np.append(True, gaps)], places[np.append(gaps, True)] + 1
