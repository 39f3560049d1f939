"""Writes as fast as one process can, since on a cluster all the workers wait for it."""

import os
import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from pathlib import Path

ROWS_IN_A_STATEMENT = (128, 8, 1)  # few sizes, since each is compiled and kept
FLUSH_BYTES = 16 << 20


def insert(connection: sqlite3.Connection, into: str, rows: Sequence[Sequence[object]]) -> None:
    """Add rows in few statements. After each, this thread must win back the interpreter's lock."""
    done = 0
    for count in ROWS_IN_A_STATEMENT:
        while len(some := rows[done : done + count]) == count:
            places = ",".join([f"({','.join('?' * len(some[0]))})"] * count)
            connection.execute(f"{into} VALUES {places}", list(chain.from_iterable(some)))
            done += count


class Flusher:
    """Has the disk take a file while more is written, so that a commit has little to wait for.

    Close it after the connections: closing any handle on a file drops the process's locks on it.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._waiting, self._thread = path, 0, ThreadPoolExecutor(1)
        self._handle: int | None = None
        self._last: Future[None] | None = None

    def wrote(self, count: int) -> None:
        """Count bytes that were added."""
        self._waiting += count
        if self._waiting < FLUSH_BYTES or (self._last and not self._last.done()):
            return
        self.wait()
        self._handle = self._handle or os.open(self._path, os.O_RDWR)
        self._waiting, self._last = 0, self._thread.submit(os.fsync, self._handle)

    def wait(self) -> None:
        """Wait for the last flush, and raise its error: some systems report one only once."""
        if self._last:
            self._last.result()

    def close(self) -> None:
        """Let go of the file."""
        self._thread.shutdown()
        if self._handle:
            os.close(self._handle)
