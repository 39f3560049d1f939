"""Fills a store with noisy copies of measured rows, each with an empty file of its own.

Usage: stored.py SEEDED IMAGES OUT COUNT. It runs on today's code and on the first release's, so
that each writes its own format, with the same numbers.
"""

import sqlite3
import sys
from pathlib import Path

import numpy as np

from stylescape.store.database import open_store

try:
    from stylescape.core.files import stamp_of
except ImportError:
    from stylescape.study.ingest import stamp_of

KEPT = "facts", "histogram", "picture"


def fill(seeded, images, out, count):
    known = sqlite3.connect(seeded / "study.sqlite")
    keys = [key for (key,) in known.execute("SELECT DISTINCT key FROM measures ORDER BY key")]
    paths, seeds = zip(*known.execute("SELECT path, image FROM files ORDER BY path"), strict=True)
    with open_store(seeded) as store:
        measured = {key: [store.measure(key, seed) for seed in seeds] for key in keys}
    for folder in {out, *(images / Path(path).parent for path in paths)}:
        folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    with open_store(out, create=True) as store:
        for first in range(0, count, len(seeds)):
            copies = {key: noisy(key, values, random) for key, values in measured.items()}
            for seed, number in enumerate(range(first, min(first + len(seeds), count))):
                path = f"{paths[seed].partition('/')[0]}/{number:07}.jpg"
                if not (file := images / path).exists():
                    file.touch()
                digest = random.bytes(32)
                image = store.add_file(path, stamp_of(file.stat()), digest, 0)
                store.add_measures(image, {key: copies[key][seed] for key in keys})
        store.commit()


def noisy(key, values, random):
    if key.startswith(KEPT):
        return values
    if key.startswith("fingerprint"):
        rows = random.integers(256, size=(len(values), len(values[0])), dtype=np.uint8)
    else:
        rows = np.frombuffer(b"".join(values)).reshape(len(values), -1)
        rows = rows * random.normal(1, 0.03, rows.shape)
    return rows.view(f"V{len(values[0])}").ravel().tolist()


if __name__ == "__main__":
    fill(*map(Path, sys.argv[1:4]), int(sys.argv[4]))
