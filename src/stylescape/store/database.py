"""The SQLite file: what was measured of each image, keyed by its content, and the last results."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.errors import InputError

STORE_NAME = "study.sqlite"
FORMAT = 1
APPLICATION = 0x53545953  # "STYS"
ROWS_AT_ONCE = 256
PART_BYTES = 1 << 20  # SQLite refuses a value of over a gigabyte

SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE images (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, size INTEGER NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, image INTEGER NOT NULL);
CREATE TABLE measures (key TEXT, image INTEGER, value BLOB NOT NULL, PRIMARY KEY (key, image));
CREATE TABLE failures (path TEXT PRIMARY KEY, attempt TEXT NOT NULL, reason TEXT NOT NULL);
CREATE TABLE results (name TEXT, part INTEGER, value BLOB NOT NULL, PRIMARY KEY (name, part));
COMMIT;
"""


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator["Store"]:
    """Open the store of an output folder. What is not committed by the end is dropped."""
    path = folder / STORE_NAME
    if not create and not path.is_file():
        raise InputError(f"{folder}: no study here. Make one with: stylescape run IMAGES -o DIR")
    try:
        # The rollback journal, not WAL: clusters keep their files on network drives.
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            _check_format(connection, path, create)
            yield Store(connection)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise InputError(f"{path}: {error}. Move it away to start afresh.") from error
        raise OSError(f"{path}: {error}") from error


def _check_format(connection: sqlite3.Connection, path: Path, create: bool) -> None:
    if create and not connection.execute("PRAGMA page_count").fetchone()[0]:
        connection.executescript(SCHEMA)
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise InputError(f"{path}: not a store of stylescape's. Choose another folder.")
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(
            f"{path}: written by a newer stylescape (format {version}; this one reads up to "
            f"{FORMAT}). Upgrade stylescape to open it."
        )


class Store:
    """An open store. An image is one file content, known by a number, whatever it is named."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._run = connection.execute

    def commit(self) -> None:
        """Make everything written so far last."""
        self._connection.commit()

    def files(self) -> dict[str, tuple[str, int]]:
        """Give the stamp and the image of every path seen so far."""
        return {path: (stamp, image) for path, stamp, image in self._run("SELECT * FROM files")}

    def sizes(self) -> set[int]:
        """Give the images' sizes in bytes. A file of any other size is new."""
        return {size for (size,) in self._run("SELECT size FROM images")}

    def image_of(self, digest: bytes) -> int | None:
        """Find an image by its content."""
        found = self._run("SELECT id FROM images WHERE digest = ?", (digest,)).fetchone()
        return found[0] if found else None

    def add_file(self, path: str, stamp: str, digest: bytes, size: int) -> int:
        """Record what a path holds now, and give its image."""
        self._run("INSERT OR IGNORE INTO images (digest, size) VALUES (?, ?)", (digest, size))
        image = self.image_of(digest)
        assert image is not None
        self._run("REPLACE INTO files VALUES (?, ?, ?)", (path, stamp, image))
        return image

    def add_measures(self, image: int, values: Mapping[str, bytes]) -> None:
        """Record measures of an image, by key."""
        rows = [(key, image, value) for key, value in values.items()]
        self._connection.executemany("REPLACE INTO measures VALUES (?, ?, ?)", rows)

    def measured(self, key: str) -> IntArray:
        """List the images that have a measure."""
        rows = self._run("SELECT image FROM measures WHERE key = ?", (key,))
        return np.fromiter((image for (image,) in rows), np.int64)

    def measure(self, key: str, image: int) -> bytes:
        """Give one measure of one image."""
        query = "SELECT value FROM measures WHERE key = ? AND image = ?"
        value: bytes = self._run(query, (key, int(image))).fetchone()[0]
        return value

    def matrix(self, key: str, images: IntArray, dtype: DTypeLike = "<f8") -> NDArray:
        """Give one measure of many images, as a row each."""
        query = """SELECT measures.value FROM json_each(?) AS wanted
            CROSS JOIN measures ON measures.key = ? AND image = wanted.value"""
        joined = bytearray()  # CROSS JOIN keeps the order of the list
        for (value,) in self._run(query, (str(images.tolist()), key)):
            joined += value
        return np.frombuffer(joined, dtype).reshape(len(images), -1)

    def features(self, keys: Sequence[str], images: IntArray) -> FloatArray:
        """Give several families of many images side by side, with little memory to spare."""
        width = sum(len(self.measure(key, images[0])) for key in keys) // 8
        table = np.empty((len(images), width))
        for start in range(0, len(images), ROWS_AT_ONCE):
            block = slice(start, start + ROWS_AT_ONCE)
            table[block] = np.hstack([self.matrix(key, images[block]) for key in keys])
        return table

    def failures(self) -> dict[str, tuple[str, str]]:
        """Give the attempt and the reason of every path that failed for good."""
        return {path: (attempt, why) for path, attempt, why in self._run("SELECT * FROM failures")}

    def add_failure(self, path: str, attempt: str, reason: str) -> None:
        """Record that the same attempt on this path would fail again."""
        self._run("REPLACE INTO failures VALUES (?, ?, ?)", (path, attempt, reason))

    def replace_results(self, results: Iterable[tuple[str, bytes | memoryview]]) -> None:
        """Put named results in the place of the last ones, from the next commit on."""
        self._run("DELETE FROM results")
        for name, value in results:
            for part, start in enumerate(range(0, len(value), PART_BYTES)):
                piece = value[start : start + PART_BYTES]
                self._run("INSERT INTO results VALUES (?, ?, ?)", (name, part, piece))

    def result(self, name: str) -> bytearray:
        """Give a named result, empty if there is none."""
        joined = bytearray()
        for (part,) in self._run("SELECT value FROM results WHERE name = ? ORDER BY part", (name,)):
            joined += part
        return joined
