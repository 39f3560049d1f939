"""Rows of cells a block at a time, so that the cells are never all Python strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.arrays import BoolArray, IntArray

_BLOCK_CELLS = 500_000

Row = list[str]


@dataclass(frozen=True)
class Rows:
    """Rows of any widths, each of at least one cell."""

    texts: pa.LargeStringArray  # the last is empty
    firsts: IntArray  # where each row begins among them
    widths: IntArray
    step: int = 1  # 2 where the separators still lie between the cells

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, which: slice | IntArray | BoolArray) -> "Rows":
        return replace(self, firsts=self.firsts[which], widths=self.widths[which])

    def lists(self) -> list[Row]:
        """Give the rows as Python's."""
        cells = iter(self._cells().to_numpy(zero_copy_only=False).tolist())
        return [list(islice(cells, width)) for width in self.widths.tolist()]

    def filled(self, start: int = 0) -> BoolArray:
        """Mark the rows that hold more than white space, from some column on."""
        marked, rows = np.zeros(len(self), bool), np.flatnonzero(self.widths > start)
        if len(rows):
            marked[rows] = _holds_text(self.texts.take(self.firsts[rows] + start * self.step))
        if len(rows := rows[~marked[rows]]):  # the first cell settles most
            rest = replace(
                self,
                firsts=self.firsts[rows] + start * self.step,
                widths=self.widths[rows] - start,
            )
            starts = np.cumsum(rest.widths) - rest.widths
            marked[rows] = np.logical_or.reduceat(_holds_text(rest._cells()), starts)
        return marked

    def by_column(self, width: int) -> pa.LargeStringArray:
        """Give so many columns, end to end. A short row has "" in the last of them."""
        columns = np.arange(width)[:, None]
        places = self.firsts + self.step * columns
        if (self.widths < width).any():
            places[columns >= self.widths] = len(self.texts) - 1
        return pc.take(self.texts, places.ravel(), boundscheck=False)

    def _cells(self) -> pa.LargeStringArray:
        shifts = self.firsts - self.step * (np.cumsum(self.widths) - self.widths)
        return self.texts.take(
            np.repeat(shifts, self.widths) + self.step * np.arange(self.widths.sum())
        )


def in_blocks(rows: Iterable[Row], width: int) -> Iterator[Rows]:
    """Pack rows of one width."""
    rows = iter(rows)
    while block := list(islice(rows, max(100, _BLOCK_CELLS // width))):
        texts = pa.array([*chain.from_iterable(block), ""], pa.large_string())
        yield Rows(texts, width * np.arange(len(block)), np.full(len(block), width))


def _holds_text(cells: pa.LargeStringArray) -> BoolArray:
    return np.asarray(pc.binary_length(pc.utf8_ltrim_whitespace(cells))) > 0
