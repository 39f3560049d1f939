"""Rows written many at a time, and a disk that takes them meanwhile."""

import errno
import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from stylescape.store import writing
from stylescape.store.database import open_store


@pytest.mark.parametrize("count", [0, 1, 8, 127, 128, 397])
def test_every_row_is_added_in_order(count):
    rows = [(n, bytes(n)) for n in range(count)]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE pairs (a, b)")
        writing.insert(connection, "INSERT INTO pairs", rows)
        assert connection.execute("SELECT * FROM pairs").fetchall() == rows


def test_equal_files_are_one_image_within_a_batch_and_across_them(tmp_path):
    files = [(f"{n}.jpg", "stamp", b"%d" % (n % 300), 9) for n in range(700)]
    with open_store(tmp_path, create=True) as store:
        images = store.add_files(files[:400]) + store.add_files(files[400:])
        assert images == [1 + n % 300 for n in range(700)]
        assert store.files()["699.jpg"] == ("stamp", 100)


def test_nothing_is_committed_after_a_failed_flush(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writing, "FLUSH_BYTES", 0)
    with pytest.raises(OSError, match="No space"), open_store(tmp_path, create=True) as store:
        store.add_measures([(1, {"a": b"kept"})])
        store.commit()
        monkeypatch.setattr(os, "fsync", fail)
        store.add_measures([(2, {"a": b"lost"})])
        store.commit()
    with open_store(tmp_path) as store:
        assert store.measures("a", store.measured("a")) == [b"kept"]
        assert np.array_equal(store.measured("a"), [1])
