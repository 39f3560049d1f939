"""Read a sheet of a workbook."""

import datetime
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from stylescape.core.errors import InputError
from stylescape.core.words import listed
from stylescape.tables.formats.layout import check_size, lay_out
from stylescape.tables.formats.rows import in_blocks
from stylescape.tables.text import cell_text, fold


def read_workbook(path: Path, wanted: str | None = None) -> pd.DataFrame:
    """Read a named sheet, or else the first that holds a table and not just a few lines."""
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted and not (names := [n for n in book.sheet_names if fold(n) == fold(wanted)]):
            found = listed(book.sheet_names)
            raise InputError(f'{path.name}: no sheet "{wanted}" (found: {found}).')
        merges = path.suffix.lower() not in (".ods", ".xlsb")
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise InputError(f"{path.name} is empty.")
    sheet = next((sheet for sheet in sheets if min(sheet.height, sheet.width) > 1), sheets[0])
    check_size(sheet.height, sheet.width, path.name)
    rows = sheet.to_python(skip_empty_area=False)
    _restore_early_dates(rows, path, sheet.name)
    for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or ():
        if left == right and left < len(rows[0]):  # one artist's name, merged down beside the works
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    table = lay_out(in_blocks((list(map(cell_text, r)) for r in rows), len(rows[0])), path.name)
    if not any(isinstance(cell, float) and cell % 1 for row in rows for cell in row):
        table.attrs["separator"] = ""  # any 1.234 was typed as text, and is as doubtful as in a CSV
    if others := [other.name for other in sheets if other is not sheet]:
        note = f'{path.name}: read the sheet "{sheet.name}", and not {listed(others)}.'
        table.attrs["notes"].append(note)
        table.attrs["name"] = f'{path.name} (sheet "{sheet.name}"; --sheet takes {listed(others)})'
    table.attrs["notes"] += _years_shown_as_days(rows, path.name)
    return table


def _restore_early_dates(rows: list[list[Any]], path: Path, sheet: str) -> None:
    """A day before 1900 is stored as a negative number, of which calamine keeps only the time."""
    times = [
        (row, column)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if type(cell) is datetime.time
    ]
    if not times or path.suffix.lower() == ".ods":
        return
    if path.suffix.lower() in (".xls", ".xlsb"):
        timed = {column for row, column in times if rows[row][column] != datetime.time()}
        if lost := [row for row, column in times if column not in timed]:
            raise InputError(
                f"{path.name}: line {lost[0] + 1} of the sheet seems to hold a date before 1900, "
                "which cannot be read from this format. Save it as xlsx, ods or CSV."
            )
        return
    import openpyxl

    with (
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),  # of styles and extensions, which are not read
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        again = list(book[sheet].iter_rows(1, times[-1][0] + 1, 1, len(rows[0]), values_only=True))
    for row, column in times:
        rows[row][column] = again[row][column]


def _years_shown_as_days(rows: list[list[Any]], name: str) -> list[str]:
    """Notice a year typed into a cell that is formatted for dates, where 1650 is a day of 1904."""
    for column in zip(*rows, strict=True):
        days = [cell for cell in column if type(cell) is datetime.date]
        years = [(day - datetime.date(1899, 12, 30)).days for day in days]
        if days and all(1000 <= year <= 2100 for year in years):
            return [
                f"{name}: {days[0]} may be the year {years[0]}, typed into a cell that is "
                "formatted as a date. If so, format that column as General."
            ]
    return []
