"""Choose between 1.234 and 1234 by how the rest of a table writes its decimals."""

from functools import cached_property

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray
from stylescape.core.errors import InputError
from stylescape.tables.numerals import NumberColumn, readings
from stylescape.tables.text import as_text, cell_place, table_name, words

_NUMBERING = {"id", "identifier", "accession", "inventory", "number", "version"}  # 1975.1


class DecimalMarks:
    """The decimal marks of a whole table, so that a cell reads the same in any part of it."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.notes: list[str] = []

    @cached_property
    def _shown(self) -> set[str]:
        """The marks of the columns that can be read in one way only."""
        marks = set()
        for name, cells in self.table.items():
            if cells.dtype.kind == "O" and not _NUMBERING & set(words(name).split()):
                (mark, way), *others = readings(cells.iloc[:: max(1, len(cells) // 1000)]).items()
                if mark and not others and way.stray.sum() < np.isfinite(way.values).sum():
                    marks.add(mark)
        return marks

    def settle(self, column: str, ways: dict[str, NumberColumn]) -> FloatArray:
        """Choose among the readings of a column, or of some of its rows."""
        return ways[next(iter(ways)) if len(ways) == 1 else self._mark(column, ways)].values

    def _mark(self, column: str, ways: dict[str, NumberColumn]) -> str:
        cells = self.table[column]
        if len(ways["."].values) < len(cells) and len(ways := readings(cells)) == 1:
            return next(iter(ways)) or "."
        point, comma = ways["."].values, ways[","].values
        marked = np.abs(point - comma) > 0
        place = int(marked.argmax())
        mark, other = ".," if abs(point[place]) < abs(comma[place]) else ",."
        bare = (np.abs(point[~marked]) > 0).any()
        # Whoever writes 950 without decimals would write 1.2, and not 1.200.
        padded = bare and as_text(cells[marked]).str.contains(r"[.,]\d\d0").any()
        separator = self.table.attrs.get("separator")
        # A workbook's own numbers come with a point, whatever was typed into its other cells.
        if mark == "." and separator is None and not padded:
            return mark
        if self._shown == {other} or (self._shown == {mark} and not padded):
            return next(iter(self._shown))
        if other not in self._shown and not padded:
            if mark == "." and (separator in (",", " ") or (separator != ";" and not bare)):
                return mark
            if mark == "," and separator == ";":
                cell = cell_place(cells, place)
                self.notes.append(f"{cell} and its like were read with a decimal comma.")
                return mark
        raise InputError(
            f"{table_name(self.table)}: {cell_place(cells, place)} could be {point[place]:g} or "
            f"{comma[place]:g}. Save the column with no thousands marks, and with two or four "
            "decimals if it has any."
        )
