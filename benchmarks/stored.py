"""Fills a store with noisy copies of measured rows, each with an empty file of its own."""

import os
import shutil
import sqlite3
from contextlib import closing
from zlib import crc32

import numpy as np

from stylescape.core.files import stamp_of
from stylescape.store import formats

KEPT = "facts", "histogram", "picture"


def fill(seeded, images, out, count, *, released):
    """Write the same numbers each time, in today's format or the first release's."""
    with closing(sqlite3.connect(seeded / "study.sqlite")) as known:
        groups = [path[:3] for (path,) in known.execute("SELECT path FROM files ORDER BY path")]
        measured = {}
        query = "SELECT key, value FROM files JOIN measures USING (image) ORDER BY key, path"
        for key, value in known.execute(query):
            measured.setdefault(key, []).append(value)
    for folder in {out, *(images / group for group in groups)}:
        folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    with closing(sqlite3.connect(out / "study.sqlite")) as store:
        store.executescript(formats.FIRST_SCHEMA)
        if not released:
            formats.upgrade(store)
        store.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000")
        for first in range(1, count + 1, len(groups)):
            numbers = range(first, min(first + len(groups), count + 1))
            paths = [f"{group}/{n:07}.jpg" for group, n in zip(groups, numbers, strict=False)]
            stamps = [stamp(f"{images}/{path}", released) for path in paths]
            files = zip(paths, stamps, numbers, strict=True)
            store.executemany("INSERT INTO files VALUES (?, ?, ?)", files)
            digests = [(n, random.bytes(32)) for n in numbers]
            store.executemany("INSERT INTO images VALUES (?, ?, 0)", digests)
            copies = {key: noisy(key, values, random) for key, values in measured.items()}
            # As a run writes them: image by image.
            rows = [(key, n, copies[key][n - first]) for n in numbers for key in copies]
            store.executemany("INSERT INTO measures VALUES (?, ?, ?)", rows)
            if not released:
                checks = [(key, n, crc32(value, n)) for key, n, value in rows]
                query = f"INSERT INTO checks VALUES (?, ?, ?, {formats.DECODING})"
                store.executemany(query, checks)
        store.commit()


def forget_results(out):
    """Leave only what extraction would have."""
    for made in set(out.iterdir()) - {out / "study.sqlite", out / "study.sqlite-journal"}:
        shutil.rmtree(made) if made.is_dir() else made.unlink()
    with closing(sqlite3.connect(out / "study.sqlite")) as store, store:
        if store.execute("PRAGMA user_version").fetchone()[0] > 1:
            names = "SELECT name FROM results WHERE part = 0"
            store.execute(f"DELETE FROM checks WHERE key IN ({names}) AND image = {formats.RESULT}")
        store.execute("DELETE FROM results")


def stamp(file, released):
    if not os.access(file, os.F_OK):
        os.close(os.open(file, os.O_CREAT, 0o644))
    text = stamp_of(os.stat(file))  # noqa: PTH116
    return text.rpartition(" ")[0] if released else text  # which knew no file numbers


def noisy(key, values, random):
    if key.startswith(KEPT):
        return values
    if key.startswith("fingerprint"):
        rows = random.integers(256, size=(len(values), len(values[0])), dtype=np.uint8)
    else:
        rows = np.frombuffer(b"".join(values)).reshape(len(values), -1)
        rows = rows * random.normal(1, 0.03, rows.shape)
    return rows.view(f"V{len(values[0])}").ravel().tolist()
