"""A matrix too large for memory, kept in a temporary file and indexed as an array is."""

import mmap
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stylescape.core.arrays import FloatArray, IntArray

MEMORY_CELLS = 1 << 26  # a larger matrix goes to disk
WINDOW_CELLS = 1 << 22  # so much of the file is in memory at a time, for each reader
CELL = 4  # bytes


def stacked(
    blocks: Iterable[FloatArray], shape: tuple[int, int], dtype: DTypeLike, folder: Path | None
) -> FloatArray:
    """Join blocks of rows: in memory or, if they are too many, as a `DiskMatrix` in a folder."""
    if folder and shape[0] * shape[1] > MEMORY_CELLS:
        return cast(FloatArray, DiskMatrix(blocks, shape, folder))
    matrix, start = np.empty(shape, dtype), 0
    for block in blocks:
        matrix[start : start + len(block)] = block
        start += len(block)
    return matrix


def folder_of(matrix: FloatArray) -> Path | None:
    """Say where to keep a matrix that is made from this one."""
    return matrix.folder if isinstance(matrix, DiskMatrix) else None


class DiskMatrix:
    """A read-only float32 matrix. Indexing gives a new array; any thread may do it.

    It takes ``[rows]``, ``[rows, columns]``, ``[:, columns]``, ``.T`` to go through the columns,
    and ``@``. Any other use as an array reads the whole into memory.
    """

    dtype, ndim = np.dtype(np.float32), 2

    def __init__(self, blocks: Iterable[FloatArray], shape: tuple[int, int], folder: Path) -> None:
        self.shape, self.size, self.folder = shape, shape[0] * shape[1], folder
        self._window = max(1, WINDOW_CELLS // shape[1])  # in rows
        self._rows = self._written(blocks)
        self._tiles: int | None = None  # a copy with each window transposed
        self._transposing = threading.Lock()

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        if isinstance(rows, slice):
            if rows == slice(None) and isinstance(index, tuple):
                return self._columns(np.arange(self.shape[1])[columns])
            return self._gathered(np.arange(*rows.indices(len(self))))[:, columns]
        rows = np.asarray(rows)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp)
        found = self._gathered(rows.ravel())
        if isinstance(columns, slice):
            return found.reshape(*rows.shape, self.shape[1])[..., columns]
        return found[np.arange(rows.size).reshape(rows.shape), columns]

    @property
    def T(self) -> Iterator[FloatArray]:
        """The columns, each read in its turn."""
        return (self[:, column] for column in range(self.shape[1]))

    def __matmul__(self, other: FloatArray) -> FloatArray:
        return np.concatenate([block @ other for block in self._blocks()])

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Any:
        """Give the matrix itself where no copy is needed."""
        return self if self.dtype == dtype and not copy else np.asarray(self, dtype)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self._gathered(np.arange(len(self))).astype(dtype or self.dtype, copy=False)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)

    def _blocks(self) -> Iterator[FloatArray]:
        return (self[start : start + self._window] for start in range(0, len(self), self._window))

    def _written(self, blocks: Iterable[FloatArray]) -> int:
        file = tempfile.TemporaryFile(dir=self.folder)  # noqa: SIM115 (it lives as long as we do)
        weakref.finalize(self, file.close)
        for block in blocks:
            file.write(np.ascontiguousarray(block, np.float32).data)
        file.flush()
        return file.fileno()

    def _gathered(self, rows: IntArray) -> FloatArray:
        width = self.shape[1]
        if len(rows) and not -len(self) <= rows.min() <= rows.max() < len(self):
            raise IndexError(f"a row is out of bounds for {len(self)} rows")
        rows, found = rows % len(self), np.empty((len(rows), width), np.float32)
        order = np.argsort(rows, kind="stable")
        cuts = np.flatnonzero(np.diff(rows[order] // self._window)) + 1
        for places in np.split(order, cuts) if len(rows) else ():
            near = rows[places]
            window = _mapped(self._rows, near[0] * width, (near[-1] + 1 - near[0], width))
            if (np.diff(places) == 1).all():
                window.take(near - near[0], 0, found[places[0] : places[-1] + 1], "clip")
            else:
                found[places] = window[near - near[0]]
        return found

    def _columns(self, columns: IntArray) -> FloatArray:
        with self._transposing:
            if self._tiles is None:
                self._tiles = self._written(block.T for block in self._blocks())
        count, width = self.shape
        found = np.empty((*np.shape(columns), count), np.float32)
        for start in range(0, count, self._window):
            tile = _mapped(self._tiles, start * width, (width, min(self._window, count - start)))
            found[..., start : start + self._window] = tile[columns]
        return found.T


def _mapped(file: int, start: int, shape: tuple[int, int]) -> FloatArray:
    """View a part of a file, from one cell on. It leaves memory with the last view of it."""
    before = int(start) * CELL % mmap.ALLOCATIONGRANULARITY
    length, offset = before + int(shape[0] * shape[1]) * CELL, int(start) * CELL - before
    memory = mmap.mmap(file, length, access=mmap.ACCESS_READ, offset=offset)
    return np.frombuffer(memory, np.float32, offset=before).reshape(shape)
