"""Builds a damaged store anew from the rows that are still sound."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from stylescape.core.files import replacing_file
from stylescape.store.formats import FIRST_SCHEMA, checksum, format_of, is_damage, upgrade
from stylescape.store.shelf import unshelved

LONGEST_GAP = 100_000  # of row numbers, where the end of a table cannot be read


def repair(path: Path) -> None:
    """Keep the images and their measures. The next run finds the files and the results again."""
    try:
        with (
            replacing_file(path) as draft,
            closing(sqlite3.connect(path, timeout=60)) as damaged,
        ):
            draft.write_bytes(b"")  # an earlier repair may have been killed
            with closing(sqlite3.connect(draft)) as sound:
                _copy(damaged, sound, path, checked=format_of(damaged, path) > 1)
    except sqlite3.DatabaseError as error:
        raise OSError(f"{path}: {error}") from error


def _copy(
    damaged: sqlite3.Connection, sound: sqlite3.Connection, path: Path, *, checked: bool
) -> None:
    sound.executescript(FIRST_SCHEMA)
    if checked:
        upgrade(sound)
    sound.executemany("INSERT OR IGNORE INTO images VALUES (?, ?, ?)", _rows(damaged, "images"))
    # The number of an image that was lost may be given to another.
    images = {image for (image,) in sound.execute("SELECT id FROM images")}
    for key, image, value in _rows(damaged, "measures"):
        if image not in images:
            continue
        if checked:
            check = _row(damaged, "SELECT * FROM checks WHERE key = ? AND image = ?", key, image)
            if not check or check[2] != checksum(value, image) or unshelved(path, value) is None:
                continue
            sound.execute("REPLACE INTO checks VALUES (?, ?, ?, ?)", check)
        sound.execute("INSERT OR IGNORE INTO measures VALUES (?, ?, ?)", (key, image, value))
    sound.commit()


def _rows(damaged: sqlite3.Connection, table: str) -> Iterator[Any]:
    """Read a row at a time, since a scan ends at the first damaged page."""
    last = _row(damaged, f"SELECT max(rowid) FROM {table}")
    number, end = 0, (last and last[0]) or LONGEST_GAP
    while (number := number + 1) <= end:
        if row := _row(damaged, f"SELECT * FROM {table} WHERE rowid = ?", number):
            end = end if last and last[0] else number + LONGEST_GAP
            yield row


def _row(damaged: sqlite3.Connection, query: str, *values: object) -> Any:
    try:
        return damaged.execute(query, values).fetchone()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return None
