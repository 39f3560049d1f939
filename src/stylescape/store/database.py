"""The SQLite file: what was measured of each image, keyed by its content, and the last results."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stylescape.core.arrays import IntArray
from stylescape.core.errors import InputError
from stylescape.core.matrices import row_slices
from stylescape.core.progress import stage
from stylescape.store import formats
from stylescape.store.bulk import Whereabouts, read_measures
from stylescape.store.formats import DECODING, FORMAT, RESULT, DamagedStore, checksum
from stylescape.store.shelf import new_shelf, unshelved
from stylescape.store.writing import Flusher, insert

STORE_NAME = "study.sqlite"
ROWS_AT_ONCE = 256
CACHE_KILOBYTES = 8000
PART_BYTES = 1 << 20  # SQLite refuses a value of over a gigabyte


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator["Store"]:
    """Open the store of an output folder. What is not committed by the end is dropped.

    Only with ``create`` is it made, or upgraded from an earlier format, and fit to be written.
    """
    path = folder / STORE_NAME
    if not create and not path.is_file():
        raise InputError(f"{folder}: no study here. Make one with: stylescape run IMAGES -o DIR")
    try:
        # The rollback journal, not WAL: clusters keep their files on network drives.
        with closing(Flusher(path)) as flusher, ExitStack() as connections:
            connection = _connect(path, connections)
            if create and not path.stat().st_size:
                connection.executescript(formats.FIRST_SCHEMA)
            version = formats.format_of(connection, path)
            if create and version < FORMAT:
                with stage("Upgrading the store"):
                    formats.upgrade(connection)
            yield Store(connection, path, connections, flusher, checked=create or version > 1)
    except sqlite3.DatabaseError as error:
        if formats.is_damage(error):
            raise _damaged(path) from error
        raise OSError(f"{path}: {error}") from error


def _connect(path: Path, connections: ExitStack) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
    with suppress(sqlite3.DatabaseError):  # a read undoes a write that was cut short
        connections.enter_context(closing(connection)).execute("PRAGMA page_count")
        connection.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
        connection.execute("PRAGMA temp_store = MEMORY")  # for undoing a statement of many rows
    return connection


def _damaged(path: Path) -> DamagedStore:
    with suppress(OSError):
        path.touch()  # a run with nothing else to do checks a store whose date has changed
    return DamagedStore(path)


class Store:
    """An open store. An image is one file content, known by a number, whatever it is named.

    Every value that is read is held to its checksum, unless the format is too early to have any.
    Other threads may read the measures that are committed.
    """

    def __init__(
        self,
        connection: sqlite3.Connection,
        path: Path,
        others: ExitStack,
        flusher: Flusher,
        *,
        checked: bool,
    ) -> None:
        self._connection, self._path, self._checked = connection, path, checked
        self._run, self._others, self._flusher = connection.execute, others, flusher
        self._readers = {threading.get_ident(): connection}

    def commit(self) -> None:
        """Make everything written so far last."""
        self._flusher.wait()
        self._connection.commit()

    def files(self) -> dict[str, tuple[str, int]]:
        """Give the stamp and the image of every path seen so far."""
        rows = self._run("SELECT path, stamp, image FROM files JOIN images ON image = id")
        return {path: (stamp, image) for path, stamp, image in rows}

    def sizes(self) -> set[int]:
        """Give the images' sizes in bytes. A file of any other size is new."""
        return set(self._numbers("size", "images").tolist())

    def image_of(self, digest: bytes) -> int | None:
        """Find an image by its content."""
        found = self._run("SELECT id FROM images WHERE digest = ?", (digest,)).fetchone()
        return found[0] if found else None

    def digests(self, images: IntArray) -> list[bytes]:
        """Give the SHA-256 of each image's content."""
        return self._of_images("digest", images)

    def sizes_of(self, images: IntArray) -> IntArray:
        """Give each image's size in bytes."""
        return np.array(self._of_images("size", images), np.int64)

    def add_files(self, files: Sequence[tuple[str, str, bytes, int]]) -> list[int]:
        """Record the stamp, digest and size that each path has now, and give its image."""
        contents = [(digest, size) for _, _, digest, size in files]
        insert(self._connection, "INSERT OR IGNORE INTO images (digest, size)", contents)
        known: dict[bytes, int] = {}
        for rows in row_slices(len(files), 1, ROWS_AT_ONCE):
            digests = [digest for digest, _ in contents[rows]]
            query = (
                f"SELECT digest, id FROM images WHERE digest IN ({','.join('?' * len(digests))})"
            )
            known |= self._run(query, digests)
        self._require(all(digest in known for digest, _ in contents))
        paths = [(path, stamp, known[digest]) for path, stamp, digest, _ in files]
        insert(self._connection, "REPLACE INTO files", paths)
        return [image for _, _, image in paths]

    def add_measures(self, images: Iterable[tuple[int, Mapping[str, bytes]]]) -> None:
        """Record measures of images, by key."""
        rows = [(key, image, value) for image, values in images for key, value in values.items()]
        rows.sort(key=itemgetter(0))  # as the indexes are, and as they will be read
        insert(self._connection, "REPLACE INTO measures", rows)
        checks = [(key, image, checksum(value, image), DECODING) for key, image, value in rows]
        insert(self._connection, "REPLACE INTO checks", checks)
        self._flusher.wrote(sum(len(value) for _, _, value in rows))

    def new_shelf(self) -> AbstractContextManager[str]:
        """Give a folder in which workers may leave pictures, and record their places instead."""
        return new_shelf(self._path)

    def measured(self, key: str, decoding: int = DECODING) -> IntArray:
        """List the images that have a measure, from the present decoding or another."""
        checks = "checks WHERE key = ? AND decoding = ?"
        [count] = self._run(f"SELECT count(*) FROM {checks}", (key, decoding)).fetchone()
        [last] = self._run("SELECT max(image) FROM checks WHERE key = ?", (key,)).fetchone()
        if count in (0, last):  # as after any finished run
            return np.arange(1, count + 1)
        return self._numbers("image", checks, key, decoding)

    def accept_first_decoding(self, key: str, images: IntArray) -> None:
        """Record that decoding 2 would give these images the same measure."""
        query = """UPDATE checks SET decoding = 2
            WHERE key = ? AND image IN (SELECT value FROM json_each(?)) AND decoding = 1"""
        self._run(query, (key, str(images.tolist())))

    def measure(self, key: str, image: int) -> bytes:
        """Give one measure of one image."""
        return self.measures(key, np.array([image]))[0]

    def measures(self, key: str, images: IntArray) -> list[bytes]:
        """Give one measure of each of several images. That is far quicker than one at a time."""
        return [self._whole(one) for _, [values] in self._blocks([key], images) for one in values]

    def scattered(self, key: str, images: IntArray) -> Callable[[IntArray], list[bytes]]:
        """Give a function that reads a measure of any of these images, by their places."""
        where = Whereabouts(self._reader(), key, images, checked=self._checked)

        def read(places: IntArray) -> list[bytes]:
            found = where.read(self._reader(), places)
            self._require(found is not None)
            return list(map(self._whole, found or ()))

        return read

    def matrix(self, key: str, images: IntArray, dtype: DTypeLike = "<f8") -> NDArray:
        """Give one measure of many images, as a row each."""
        return self.features([key], images, dtype)

    def features(self, keys: Sequence[str], images: IntArray, dtype: DTypeLike = "<f8") -> NDArray:
        """Give several measures of many images side by side, with little memory to spare."""
        table = np.empty((0, 0), dtype)
        for rows, measures in self._blocks(keys, images):
            parts = [np.frombuffer(b"".join(one), dtype).reshape(len(one), -1) for one in measures]
            if not len(table):
                table = np.empty((len(images), sum(part.shape[1] for part in parts)), dtype)
            np.concatenate(parts, axis=1, out=table[rows])
        return table

    def failures(self) -> dict[str, tuple[str, str]]:
        """Give the attempt and the reason of every path that failed for good."""
        return {path: (attempt, why) for path, attempt, why in self._run("SELECT * FROM failures")}

    def add_failure(self, path: str, attempt: str, reason: str) -> None:
        """Record that the same attempt on this path would fail again."""
        self._run("REPLACE INTO failures VALUES (?, ?, ?)", (path, attempt, reason))

    def replace_results(self, results: Iterable[tuple[str, bytes | Iterable[memoryview]]]) -> None:
        """Put named results, whole or in pieces, in the place of the last from the next commit."""
        names = self._run("SELECT name FROM results WHERE part = 0").fetchall()
        self._connection.executemany(
            f"DELETE FROM checks WHERE key = ? AND image = {RESULT}", names
        )
        self._run("DELETE FROM results")
        for name, value in results:
            pieces, total = [memoryview(value)] if isinstance(value, bytes) else value, RESULT
            parts = (
                piece[start : start + PART_BYTES]
                for piece in pieces
                for start in range(0, len(piece), PART_BYTES)
            )
            for number, part in enumerate(parts):
                self._run("INSERT INTO results VALUES (?, ?, ?)", (name, number, part))
                total = checksum(part, total)
            self._run(f"REPLACE INTO checks VALUES (?, {RESULT}, ?, NULL)", (name, total))

    def result(self, name: str) -> bytearray:
        """Give a named result, empty if there is none."""
        joined = bytearray()
        self._run("SAVEPOINT reading")  # or a run might commit between the value and its checksum
        for (part,) in self._run("SELECT value FROM results WHERE name = ? ORDER BY part", (name,)):
            self._require(isinstance(part, bytes))
            joined += part
        if self._checked:
            query = f"SELECT checksum FROM checks WHERE key = ? AND image = {RESULT}"
            [expected] = self._run(query, (name,)).fetchone() or [checksum(b"", RESULT)]
            self._require(checksum(joined, RESULT) == expected)
        self._run("RELEASE reading")
        return joined

    @stage("Checking the store")
    def verify(self) -> None:
        """Read the whole store, and raise `DamagedStore` unless it is as it was written."""
        self._require(self._run("PRAGMA quick_check(1)").fetchone()[0] == "ok")
        query = """SELECT image, value, checksum FROM checks LEFT JOIN measures USING (key, image)
            WHERE image != ?"""
        for image, value, expected in self._run(query, (RESULT,)):
            self._require(checksum(value, image) == expected)
            self._whole(value)
        for (name,) in self._run("SELECT key FROM checks WHERE image = ?", (RESULT,)).fetchall():
            self.result(name)

    def _blocks(
        self, keys: Sequence[str], images: IntArray
    ) -> Iterator[tuple[slice, list[Sequence[bytes]]]]:
        """Read so few images at a time that their pages stay in the cache from key to key."""
        for rows in row_slices(len(images), 1, ROWS_AT_ONCE):
            found = read_measures(self._reader(), keys, images[rows], checked=self._checked)
            if found is None:
                raise _damaged(self._path)
            yield rows, found

    def _whole(self, value: bytes) -> bytes:
        if (whole := unshelved(self._path, value)) is None:
            raise _damaged(self._path)
        return whole

    def _reader(self) -> sqlite3.Connection:
        if (thread := threading.get_ident()) not in self._readers:
            self._readers[thread] = _connect(self._path, self._others)
        return self._readers[thread]

    def _numbers(self, column: str, source: str, *values: object) -> IntArray:
        query = f"SELECT group_concat(CAST({column} AS INTEGER)) FROM {source}"
        return np.fromstring(self._run(query, values).fetchone()[0] or "", np.int64, sep=",")

    def _of_images(self, column: str, images: IntArray) -> list[Any]:
        # LEFT JOIN keeps the order of the list.
        query = f"SELECT {column} FROM json_each(?) LEFT JOIN images ON images.id = value"
        found = [value for (value,) in self._run(query, (str(images.tolist()),))]
        self._require(None not in found)
        return found

    def _require(self, sound: bool) -> None:
        if not sound:
            raise _damaged(self._path)
