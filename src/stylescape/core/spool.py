"""Reads very many small values in their stored order, and gives them in another."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from stylescape.core.arrays import IntArray
from stylescape.core.progress import tracked

FEW = 150_000  # values; the system's cache holds a store of so many, in any order
LARGE = 32_000  # bytes; a disk gives values of this size quickly, in any order
BLOCK_BYTES, READ_AT_ONCE = 1 << 25, 2048

Read = Callable[[IntArray], list[bytes]]


def read_runs(read: Read, runs: Sequence[IntArray], folder: Path) -> Iterator[list[bytes]]:
    """Do as ``map(read, runs)`` does, where ``read`` is quickest with items in rising order.

    Each block of consecutive items goes to a temporary file in ``folder``, sorted by run. A run is
    then one piece of each block, so the file too is read forwards.
    """
    items = np.concatenate(runs) if runs else np.zeros(0, int)
    sample = read(items[:: len(items) // 100 + 1]) if len(items) > FEW else []
    if not 0 < (size := sum(map(len, sample)) // max(len(sample), 1)) < LARGE:
        yield from map(read, runs)
        return
    rising, step = np.argsort(items), BLOCK_BYTES // size
    starts, lengths = np.empty((2, len(items)), np.int64)
    with tempfile.TemporaryFile(dir=folder, buffering=1 << 18) as spool:
        for first in tracked(range(0, len(items), step), "Sorting the pictures"):
            places = rising[first : first + step]
            parts = np.array_split(places, len(places) // READ_AT_ONCE + 1)
            values = [value for part in parts for value in read(items[part])]
            lengths[places], order = list(map(len, values)), np.argsort(places)
            sizes = lengths[places[order]]
            starts[places[order]] = spool.tell() + sizes.cumsum() - sizes
            spool.writelines([values[n] for n in order.tolist()])
            del values
        # A block's worth of runs at a time, so that the pieces are few and large.
        ends = np.cumsum([len(run) for run in runs])
        for batch in np.split(np.arange(len(runs)), np.flatnonzero(np.diff(ends // step)) + 1):
            span = slice(ends[batch[0]] - len(runs[batch[0]]), ends[batch[-1]])
            values = _gathered(spool, starts[span], lengths[span])
            for run in batch.tolist():
                last = ends[run] - span.start
                yield values[last - len(runs[run]) : last]


def _gathered(spool: IO[bytes], starts: IntArray, lengths: IntArray) -> list[bytes]:
    """Read values from a file, those that lie end to end in one step."""
    order = np.argsort(starts, kind="stable")
    starts, ends = starts[order], (starts + lengths)[order]
    values: list[bytes] = []
    for piece in np.split(np.arange(len(order)), np.flatnonzero(starts[1:] != ends[:-1]) + 1):
        first = spool.seek(starts[piece[0]])
        data = spool.read(ends[piece[-1]] - first)
        spans = zip((starts[piece] - first).tolist(), (ends[piece] - first).tolist(), strict=True)
        values += [data[start:end] for start, end in spans]
    return [values[n] for n in np.argsort(order).tolist()]
