"""Names for works that outlast the order of a collection.

An id is ten characters. The first seven stand for the work, whatever it is called or wherever it
lies; the last three tell its copies apart. `page/data/works.js` looks them up in the same way.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from stylescape.core.arrays import FloatArray
from stylescape.tables.text import TEXT

LENGTH, STEM = 10, 7
_LETTERS = np.frombuffer(b"0123456789abcdefghjkmnpqrstvwxyz", np.uint8)
_COPY_BITS = 5 * (LENGTH - STEM)


@dataclass(frozen=True)
class Work:
    """How a curation file names a work. Either field may be empty."""

    id: str
    path: str


def image_ids(digests: Sequence[bytes], paths: pd.Series) -> pd.Series:
    """Name images by their files' SHA-256, and copies by their paths."""
    contents = np.frombuffer(b"".join(digest[:8] for digest in digests), ">u8")
    return _ids(contents.astype(np.uint64), _hashed(paths), paths.index)


def row_ids(names: pd.Series, values: FloatArray) -> pd.Series:
    """Name a table's rows by their names or, where they are only numbered, by their values."""
    by_name = _hashed(names)
    by_values = pd.util.hash_pandas_object(pd.DataFrame(values, copy=False), index=False).to_numpy()
    numbered = _is_number(names)
    stems, copies = np.where(numbered, [by_values, by_name], [by_name, by_values])
    return _ids(stems, copies, names.index)


def _is_number(names: pd.Series) -> np.ndarray:
    return names.astype(str).str.fullmatch(r"\d+").to_numpy(bool)


def _hashed(texts: pd.Series) -> np.ndarray:
    return pd.util.hash_array(texts.astype(str).to_numpy(object), categorize=False)


def _ids(stems: np.ndarray, copies: np.ndarray, index: pd.Index) -> pd.Series:
    numbers = (stems >> 64 - 5 * STEM << _COPY_BITS | copies >> 64 - _COPY_BITS).astype(np.int64)
    # Of equal numbers, each takes the next that is free.
    order, steps = np.argsort(numbers, stable=True), np.arange(len(numbers))
    numbers[order] = np.maximum.accumulate(numbers[order] - steps) + steps
    letters = np.stack([_LETTERS[numbers >> 5 * n & 31] for n in reversed(range(LENGTH))], axis=1)
    return pd.Series(pa.array(letters.view(f"S{LENGTH}").ravel()).cast(pa.string()), index, TEXT)


class Works:
    """Finds works among items: by id, else by what a file holds, else by its path."""

    def __init__(self, ids: pd.Series, paths: pd.Series) -> None:
        self._ids, texts = ids.tolist(), paths.astype(str).tolist()
        self._places: dict[str, int] = {}
        for item in reversed(range(len(ids))):
            self._places[self._ids[item]] = self._places[self._ids[item][:STEM]] = item
        named = np.flatnonzero(~_is_number(paths))[::-1].tolist()
        self._by_path = {texts[item]: item for item in named}

    def find(self, work: Work) -> int | None:
        """Give a work's item, if it is in the study."""
        by_path = self._by_path.get(work.path)
        return self._places.get(work.id, self._places.get(work.id[:STEM], by_path))

    def among(self, works: Sequence[Work]) -> list[int]:
        """Give the items of those works that are in the study, each once."""
        return [item for item in dict.fromkeys(map(self.find, works)) if item is not None]

    def named(self, items: Sequence[int]) -> list[Work]:
        """Name items by their ids alone: a row's path may not be public."""
        return [Work(self._ids[item], "") for item in items]
