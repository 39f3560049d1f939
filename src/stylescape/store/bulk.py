"""Reads the measures of many images in a few steps of SQLite, which leave other threads free."""

import json
import sqlite3
import struct
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from stylescape.core.arrays import IntArray

# CROSS JOIN keeps the order of the runs, and the table's index that of the images in each.
_IN_RUNS = """FROM runs CROSS JOIN {table}
    ON {table}.key = :key AND image BETWEEN runs.first AND runs.last"""
_RUNS = "WITH runs (first, last) AS (SELECT CAST(key AS INTEGER), value FROM json_each(:runs))"
_VALUES = f"""{_RUNS}
    SELECT CAST(group_concat(value, '') AS BLOB), group_concat(length(value), 's') || 's'
    {_IN_RUNS.format(table="measures")} WHERE typeof(value) = 'blob'"""
_CHECKSUMS = f"{_RUNS} SELECT total(checksum) {_IN_RUNS.format(table='checks')}"


def read_measures(
    connection: sqlite3.Connection, keys: Sequence[str], images: IntArray, *, checked: bool
) -> list[Sequence[bytes]] | None:
    """Give each key's value for each image, or None if one is missing or not as it was written."""
    distinct, places = np.unique(images, return_inverse=True)
    starts = np.diff(distinct, prepend=-2) > 1
    runs = zip(distinct[starts].tolist(), distinct[np.roll(starts, -1)].tolist(), strict=True)
    wanted = {"runs": json.dumps(dict(runs))}
    numbers, order = distinct.tolist(), places.tolist()
    found: list[Sequence[bytes]] = []
    for wanted["key"] in keys:
        joined, lengths = connection.execute(_VALUES, wanted).fetchone()
        values = struct.unpack(lengths or "", joined or b"")
        if len(values) != len(numbers):
            return None
        # Each checksum starts from its image's number, so the sum also tells values that swapped.
        total = connection.execute(_CHECKSUMS, wanted).fetchone()[0] if checked else None
        if checked and sum(map(crc32, values, numbers)) != total:
            return None
        found.append(values if np.array_equal(distinct, images) else [values[n] for n in order])
    return found
