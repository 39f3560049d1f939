"""Brings the store up to date with a source, measuring only what it lacks."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from importlib.metadata import version
from itertools import compress

import numpy as np

from stylescape.core.arrays import BoolArray, IntArray
from stylescape.core.files import digest_of
from stylescape.core.progress import stage, tracked
from stylescape.core.settings import WorkerSettings
from stylescape.pipeline.fetching import is_pending
from stylescape.pipeline.schedule import measure_all
from stylescape.pipeline.worker import Job, Outcome, Task, failure
from stylescape.sources.source import Skipped, Source
from stylescape.store.database import Store
from stylescape.store.formats import DECODING

COMMIT_SECONDS = 1
HASHED_AT_ONCE = 256
UNKNOWN = -1
DECODERS = ("pillow", "pyvips", "pyvips-binary", "pillow-heif", "tifffile", "imagecodecs")


@dataclass(frozen=True)
class Collection:
    """The files that were measured, in order, and those that were not."""

    paths: list[str]
    images: IntArray  # each one's number in the store; equal for equal files
    sizes: IntArray  # in bytes
    skipped: Skipped
    decoded: int  # how many files this run had to open


def ingest(
    store: Store, source: Source, paths: Sequence[str], job: Job, settings: WorkerSettings
) -> Collection:
    """Measure what is new or changed, committing every second."""
    inventory = _Inventory(store, source, paths, job)
    inventory.recognise()
    tasks = inventory.tasks()
    committed = time.monotonic()
    with (
        store.new_shelf() if tasks and settings.scheduler else nullcontext("") as shelf,
        closing(measure_all(replace(job, shelf=shelf), tasks, settings, inventory.files)) as found,
    ):
        for outcomes in found:
            inventory.record(outcomes)
            if time.monotonic() - committed > COMMIT_SECONDS:
                store.commit()
                committed = time.monotonic()
    store.commit()
    kept = np.ones(len(paths), bool)
    kept[list(inventory.reasons)] = False
    skipped = sorted(source.skipped + [(paths[n], why) for n, why in inventory.reasons.items()])
    images, sizes = inventory.images[kept], inventory.sizes[kept]
    return Collection(list(compress(paths, kept)), images, sizes, skipped, len(tasks))


def _decoder_versions() -> list[object]:
    """Give the versions of the decoders, and of libraries that they may take from the system."""
    versions: list[object] = [DECODING]
    for package in DECODERS:
        with suppress(ImportError):
            versions.append(version(package))
    with suppress(ImportError, OSError):
        versions += map(import_module("pyvips").version, range(3))
    with suppress(ImportError):
        versions.append(import_module("pillow_heif").libheif_version())
    return versions


class _Inventory:
    """What is known of each file of the source, by its place in the list of paths."""

    def __init__(self, store: Store, source: Source, paths: Sequence[str], job: Job) -> None:
        self.store, self.paths, self.job = store, paths, job
        self.files = [source.file(path) for path in paths]
        self.images = np.full(len(paths), UNKNOWN)
        self.sizes = np.zeros(len(paths), np.int64)
        self.stamps = [""] * len(paths)
        self.reasons: dict[int, str] = {}

    @cached_property
    def tools(self) -> str:
        """A file that failed for good is tried again when any of these changes."""
        return " ".join(map(str, [self.job.version, self.job.timeout, *_decoder_versions()]))

    def recognise(self) -> None:
        """Find the files that the store knows: by their stamps, or else by their content."""
        files, failures, sizes = self.store.files(), self.store.failures(), self.store.sizes()
        doubtful = []
        for n, path in enumerate(tracked(self.paths, "Looking for changed files")):
            if is_pending(self.files[n]) or not self._stamp(n):
                continue
            if path in failures and failures[path][0] == self._attempt(n):
                self.reasons[n] = failures[path][1]
            elif (known := files.get(path)) and known[0] == self.stamps[n]:
                self.images[n] = known[1]
            elif self.sizes[n] in sizes:
                doubtful.append(n)
        with ThreadPoolExecutor(4) as readers:
            for start in tracked(range(0, len(doubtful), HASHED_AT_ONCE), "Recognising files"):
                numbers = doubtful[start : start + HASHED_AT_ONCE]
                digests = zip(numbers, readers.map(self._digest, numbers), strict=True)
                self._add_files({n: digest for n, digest in digests if digest})
                self.store.commit()

    def tasks(self) -> list[Task]:
        """List what each file still lacks."""
        keys = self.job.wanted()
        lacking = self._lacking(keys)
        if lacking[self.images != UNKNOWN].any():
            self._accept_old_jpegs()
            lacking = self._lacking(keys)
        numbers = np.flatnonzero(lacking.any(axis=1))
        kinds, kind_of = np.unique(lacking[numbers], axis=0, return_inverse=True)
        wanted = [tuple(keys[k] for k in np.flatnonzero(kind)) for kind in kinds]
        return [
            Task(n, self.files[n], wanted[kind])
            for n, kind in zip(numbers.tolist(), kind_of.tolist(), strict=True)
        ]

    def record(self, outcomes: Sequence[Outcome]) -> None:
        """Store the workers' outcomes."""
        sound = {outcome.number: outcome for outcome in outcomes if self._is_sound(outcome)}
        expected = self.images[list(sound)].tolist()
        images = self._add_files({n: outcome.digest for n, outcome in sound.items()})
        self.store.add_measures(zip(images, (one.values for one in sound.values()), strict=True))
        for n, before, now in zip(sound, expected, images, strict=True):
            if before not in (UNKNOWN, now):
                self.reasons[n] = "it changed while it was being measured"

    def _is_sound(self, outcome: Outcome) -> bool:
        """Tell whether there are measures to store, and record the reason if there are none."""
        n = outcome.number
        fetched = not self.stamps[n] and (outcome.lasting or not outcome.reason)
        if fetched and not self._stamp(n):
            self.reasons[n] = outcome.reason or self.reasons[n]
            return False
        if outcome.reason:
            self.reasons[n] = outcome.reason
            if outcome.lasting:
                self.store.add_failure(self.paths[n], self._attempt(n), outcome.reason)
        return not outcome.reason

    @stage("Upgrading the store")
    def _accept_old_jpegs(self) -> None:
        """Keep what decoding 1 measured of JPEG files, whose pixels have not changed since."""
        old = {key: self.store.measured(key, decoding=1) for key in self.job.wanted()}
        numbers = np.flatnonzero(np.any([np.isin(self.images, one) for one in old.values()], 0))
        jpegs = self.images[[n for n in numbers.tolist() if self._is_jpeg(n)]]
        for key in old:
            self.store.accept_first_decoding(key, jpegs)
        self.store.commit()

    def _lacking(self, keys: Sequence[str]) -> BoolArray:
        lacking = np.array([~np.isin(self.images, self.store.measured(key)) for key in keys]).T
        lacking[list(self.reasons)] = False
        return lacking

    def _stamp(self, n: int) -> bool:
        try:
            self.sizes[n], self.stamps[n] = self.files[n].stamp()
        except OSError as error:
            self.reasons[n] = failure(n, error).reason
        return n not in self.reasons

    def _attempt(self, n: int) -> str:
        return f"{self.stamps[n]} {self.tools}"

    def _add_files(self, digests: dict[int, bytes]) -> list[int]:
        files = [
            (self.paths[n], self.stamps[n], one, int(self.sizes[n])) for n, one in digests.items()
        ]
        self.images[list(digests)] = images = self.store.add_files(files)
        return images

    def _is_jpeg(self, n: int) -> bool:
        with suppress(OSError), self.files[n].open() as file:
            return file.read(3) == b"\xff\xd8\xff"
        return False

    def _digest(self, n: int) -> bytes | None:
        with suppress(OSError), self.files[n].open() as file:
            return digest_of(file)
        return None  # a worker will meet the same fault, and name it
