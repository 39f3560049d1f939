"""Reads the measures of many images in a few steps of SQLite, which leave other threads free.

Each function gives None if a value is missing, or is not as it was written.
"""

import json
import sqlite3
import struct
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from stylescape.core.arrays import IntArray

# The values end to end, and their lengths as `struct` reads them. CROSS JOIN keeps a list's order.
_JOINED = """SELECT CAST(group_concat(measures.value, '') AS BLOB),
    group_concat(length(measures.value), 's') || 's' FROM {} AND typeof(measures.value) = 'blob'"""
_IN_RUNS = """json_each(:runs) AS run CROSS JOIN {0}
    ON {0}.key = :key AND image BETWEEN CAST(run.key AS INTEGER) AND run.value"""
_RUNS = _JOINED.format(_IN_RUNS.format("measures"))
_CHECKSUMS = f"SELECT total(checksum) FROM {_IN_RUNS.format('checks')}"
_ROWS = _JOINED.format("json_each(:rows) AS row CROSS JOIN measures ON measures.rowid = row.value")


def read_measures(
    connection: sqlite3.Connection, keys: Sequence[str], images: IntArray, *, checked: bool
) -> list[Sequence[bytes]] | None:
    """Give each key's value for each image. Images with consecutive numbers are read together."""
    distinct, places = np.unique(images, return_inverse=True)
    starts = np.diff(distinct, prepend=-2) > 1
    runs = zip(distinct[starts].tolist(), distinct[np.roll(starts, -1)].tolist(), strict=True)
    wanted = {"runs": json.dumps(dict(runs))}
    numbers, order = distinct.tolist(), places.tolist()
    found: list[Sequence[bytes]] = []
    for wanted["key"] in keys:
        total = connection.execute(_CHECKSUMS, wanted).fetchone()[0] if checked else None
        if (values := _read(connection, _RUNS, wanted, numbers, total)) is None:
            return None
        found.append(values if np.array_equal(distinct, images) else [values[n] for n in order])
    return found


class Whereabouts:
    """Where one measure of some images lies, for reading them in any order at a third the cost."""

    def __init__(
        self, connection: sqlite3.Connection, key: str, images: IntArray, *, checked: bool
    ) -> None:
        self._images = images
        self._rows = _looked_up(connection, "rowid", "measures", key, images)
        self._sums = _looked_up(connection, "checksum", "checks", key, images) if checked else None

    def read(self, connection: sqlite3.Connection, places: IntArray) -> Sequence[bytes] | None:
        """Give the values of the images at these places in the list."""
        total = None if self._sums is None else int(self._sums[places].sum())
        wanted = {"rows": str(self._rows[places].tolist())}
        return _read(connection, _ROWS, wanted, self._images[places].tolist(), total)


def _read(
    connection: sqlite3.Connection,
    query: str,
    wanted: dict[str, str],
    images: list[int],
    total: float | None,
) -> Sequence[bytes] | None:
    joined, lengths = connection.execute(query, wanted).fetchone()
    values = struct.unpack(lengths or "", joined or b"")
    # Each checksum starts from its image's number, so their total also tells values that swapped.
    sound = len(values) == len(images) and (
        total is None or sum(map(crc32, values, images)) == total
    )
    return values if sound else None


def _looked_up(
    connection: sqlite3.Connection, column: str, table: str, key: str, images: IntArray
) -> IntArray:
    """Give a column's number for each image, or -1."""
    query = f"""SELECT group_concat(CAST(image AS INTEGER) || ',' || CAST({column} AS INTEGER))
        FROM {table} WHERE key = ?"""
    [text] = connection.execute(query, (key,)).fetchone()
    known, numbers = np.fromstring(text or "0,-1", np.int64, sep=",").reshape(-1, 2).T
    places = known.searchsorted(images).clip(max=len(known) - 1)
    return np.where(known[places] == images, numbers[places], -1)
