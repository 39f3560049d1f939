"""The results of a run as the store holds them: JSON, Parquet or arrays, and never a pickle."""

import io
import json
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, NotRequired, Self, TypedDict, TypeVar, overload

import numpy as np

from stylescape.core.arrays import Arrays, BoolArray, FloatArray, IntArray
from stylescape.core.errors import InputError
from stylescape.core.files import PathLike, as_path
from stylescape.core.matrices import row_slices
from stylescape.store.database import Store, open_store

if TYPE_CHECKING:
    from pandas import DataFrame

BLOCK_CELLS = 1 << 20

T = TypeVar("T")
Encoded = tuple[str, bytes | Iterable[memoryview]]


class Features(TypedDict):
    """How the images were measured, and which features were studied."""

    measuring: dict[str, Any]  # the fields of FeatureSettings
    keys: list[str]  # of the families in the store
    thumbnail: str  # its key
    measured: list[str]
    studied: list[dict[str, str]]  # the fields of each Column


class Names(TypedDict):
    """Each item's text."""

    path: list[str]
    group: list[str]


class Items(TypedDict):
    """Each item's numbers."""

    images: IntArray  # in the store
    units: IntArray
    blank: BoolArray
    withheld: NotRequired[BoolArray]  # whose pictures may be in no output


class Clusters(TypedDict):
    """The chosen level."""

    unit_labels: IntArray
    by_typicality: IntArray  # all items, cluster by cluster


class Result(Generic[T]):
    """One result, kept in the format that its name ends with, and read when first asked for."""

    def __init__(self, name: str) -> None:
        self.name, self.format = name, name.rpartition(".")[2]

    def encode(self, value: T) -> Encoded:
        """Give the name and the bytes."""
        content: Any = value
        if self.format == "f32":  # too large to copy
            blocks = (
                content[rows] for rows in row_slices(len(content), content.shape[1], BLOCK_CELLS)
            )
            return self.name, (np.ascontiguousarray(one, "<f4").data.cast("B") for one in blocks)
        buffer = io.BytesIO()
        if self.format == "npz":
            np.savez(buffer, allow_pickle=False, **content)
        elif self.format == "parquet":
            content.to_parquet(buffer)
        else:
            buffer.write((json.dumps(content) if self.format == "json" else content).encode())
        return self.name, buffer.getvalue()

    def decode(self, stored: bytearray) -> Any:
        """Give the value back, or None if the run did not give it."""
        if not stored:
            return None
        if self.format == "f32":
            return np.frombuffer(stored, "<f4")
        if self.format == "npz":
            return dict(np.load(io.BytesIO(stored)))
        if self.format == "parquet":
            import pandas as pd

            return pd.read_parquet(io.BytesIO(stored))
        return json.loads(stored) if self.format == "json" else stored.decode()

    @overload
    def __get__(self, results: None, owner: type) -> Self: ...
    @overload
    def __get__(self, results: "Results", owner: type) -> T: ...
    def __get__(self, results: "Results | None", owner: type) -> Any:
        return self if results is None else results.read(self)


FINGERPRINT = Result[str]("fingerprint")  # of all that the results were made from


def table_result(name: str) -> Result["DataFrame"]:
    """Name the stored copy of an output table."""
    return Result(f"{name}.parquet")


def write_results(store: Store, fingerprint: str, results: Iterable[Encoded]) -> None:
    """Put a run's results in the place of the last, from the next commit on."""
    store.replace_results(chain([FINGERPRINT.encode(fingerprint)], results))


def stored_fingerprint(store: Store) -> str | None:
    """Give that of the last finished run."""
    return FINGERPRINT.decode(store.result(FINGERPRINT.name))


class Results:
    """Those of the last finished run in a folder. Their names belong to the store's format."""

    summary = Result[dict[str, Any]]("summary.json")
    features = Result[Features]("features.json")
    names = Result[Names]("items.json")
    items = Result[Items]("items.npz")
    clusters = Result[Clusters]("clusters.npz")
    points = Result[FloatArray]("space.f32")  # each item in the space, flattened
    space = Result[Arrays]("scaling.npz")
    som = Result[Arrays]("map.npz")
    dater = Result[Arrays | None]("dater.npz")
    classifier = Result[Arrays | None]("styles.npz")
    subjects = Result[Arrays | None]("subjects.npz")

    def __init__(self, folder: PathLike) -> None:
        self.folder = as_path(folder).absolute()
        self._read: dict[str, Any] = {}
        with open_store(self.folder) as store:
            self._fingerprint = stored_fingerprint(store)
        if not self._fingerprint:
            raise InputError(f"{folder}: its run did not finish. Run it again, and it will go on.")

    def read(self, result: Result[T]) -> T:
        """Give one result."""
        if result.name not in self._read:
            with open_store(self.folder) as store:
                stored = store.result(result.name)
                if stored_fingerprint(store) != self._fingerprint:
                    raise InputError(f"{self.folder}: a later run replaced it. Open it again.")
            self._read[result.name] = result.decode(stored)
        value: T = self._read[result.name]
        return value

    def measured(self, items: Any = slice(None)) -> FloatArray:
        """Give items' values of all that was measured."""
        with open_store(self.folder) as store:
            return store.features(self.features["keys"], self.items["images"][items])

    def thumbnails(self, items: IntArray) -> list[bytes]:
        """Give items' thumbnails, as JPEG files, but none that is withheld."""
        if "withheld" in self.items:
            items = items[~self.items["withheld"][items]]
        key, images = self.features["thumbnail"], self.items["images"][items]
        with open_store(self.folder) as store:
            return store.measures(key, images)
