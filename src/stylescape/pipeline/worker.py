"""What a worker does, here or on a cluster: files in, measures out."""

import ctypes
import os
import platform
import socket
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from stylescape.core.errors import InputError
from stylescape.core.files import digest_of
from stylescape.core.settings import FeatureSettings
from stylescape.core.version import __version__
from stylescape.features.catalog import families_of
from stylescape.features.family import Family, Planes
from stylescape.images.decode import MissingDecoder, Picture, UnreadableImage, decode
from stylescape.pipeline import derivatives
from stylescape.pipeline.watchdog import deadline
from stylescape.sources.source import ImageFile

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def this_process() -> str:
    """Name this process among those of all machines."""
    return f"{socket.gethostname()}:{os.getpid()}"


@cache
def keyed_families(settings: FeatureSettings) -> dict[str, Family]:
    """Give the chosen families in order, by their keys in the store."""
    return {family.key(settings): family for family in families_of(settings.features, settings)}


@dataclass(frozen=True)
class Job:
    """What all the files of a run share."""

    settings: FeatureSettings
    timeout: float
    picture_size: int | None = None  # None where only features are wanted
    version: str = field(default_factory=lambda: __version__)
    caller: str = field(default_factory=this_process)
    held: bool = False  # the caller holds the models, so workers only prepare pictures for them
    shelf: str = ""  # where workers that see it leave the large pictures

    def wanted(self) -> tuple[str, ...]:
        """List every measure that an image needs."""
        pictures = derivatives.keys(self.picture_size) if self.picture_size else ()
        return (*keyed_families(self.settings), *pictures)


@dataclass(frozen=True, slots=True)
class Task:
    """One file, and the measures that it lacks."""

    number: int
    file: ImageFile
    keys: tuple[str, ...]


@dataclass
class Outcome:
    """A file's measures, or the reason why there are none."""

    number: int
    digest: bytes = b""
    values: dict[str, bytes] = field(default_factory=dict)
    reason: str = ""
    lasting: bool = False  # the same attempt would fail again
    prepared: dict[str, Any] = field(default_factory=dict)  # what `finish` makes values of
    unseen: bool = False  # the worker found no such file
    fetched: bytes | Exception = b""  # what its link gave a worker on another machine


def measure_files(job: Job, tasks: Sequence[Task]) -> list[Outcome]:
    """Measure a batch of files. A bad file is an outcome, not an error."""
    if job.version != __version__ or not {k for task in tasks for k in task.keys} <= {
        *job.wanted()
    }:
        raise InputError(
            f"The worker {this_process()} runs another version of stylescape ({__version__}; "
            f"this run has {job.version}). Install the same one on every machine."
        )
    if job.caller != this_process():
        _prepare_process()
    outcomes = [_measure(job, task) for task in tasks]
    finish(job, outcomes, models=not job.held)
    return outcomes


def finish(job: Job, outcomes: Sequence[Outcome], *, models: bool = True) -> None:
    """Turn what was prepared into values; without ``models``, only what needs none."""
    for key, family in keyed_families(job.settings).items():
        if family.finish and not models:
            continue
        ready = [outcome for outcome in outcomes if key in outcome.prepared]
        rows: Any = [outcome.prepared.pop(key) for outcome in ready]
        if family.finish and ready:
            rows = family.finish(rows)
        for outcome, row in zip(ready, rows, strict=True):
            outcome.values[key] = np.asarray(row, "<f8").tobytes()
            if not np.isfinite(row).all():
                outcome.reason = f"its {family.name} features are not finite"


def rehearse() -> None:
    """Load the kernels and tables that the first image would wait for, with default settings."""
    _prepare_process()
    image = Planes(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8))
    for family in keyed_families(image.settings).values():
        family.measure(image)


@cache
def _prepare_process() -> None:
    """Hold a worker to one thread, and let it keep the memory that each image needs again."""
    cv2.setNumThreads(0)  # 1 would wait, in a forked process, for threads that it does not have
    threadpool_limits(1)
    if platform.libc_ver()[0] == "glibc":  # under Dask's own setting, faults take most of the time
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 128 << 20)


def _measure(job: Job, task: Task) -> Outcome:
    try:
        digest, picture = _load(job, task.file)
        image = Planes(picture.rgb, picture.alpha, job.settings)
        families = keyed_families(job.settings)
        values = {key: families[key].measure(image) for key in task.keys if key in families}
        outcome = Outcome(task.number, digest, prepared=values)
        if job.picture_size and len(values) < len(task.keys):
            outcome.values = derivatives.derive(picture, job.picture_size)
    except InputError:
        raise
    except Exception as error:
        return failure(task.number, error)
    return outcome


def _load(job: Job, image: ImageFile) -> tuple[bytes, Picture]:
    guard = nullcontext() if job.caller == this_process() else deadline(job.timeout)
    with guard, image.open() as file:
        return digest_of(file), decode(file)


def failure(number: int, error: Exception) -> Outcome:
    """Put an error into the words of skipped.csv, which name no absolute path."""
    if isinstance(error, UnreadableImage):
        return Outcome(number, reason=str(error), lasting=not isinstance(error, MissingDecoder))
    if isinstance(error, OSError):
        reason = f"could not be read: {error.strerror or type(error).__name__}"
        return Outcome(number, reason=reason, unseen=isinstance(error, FileNotFoundError))
    if isinstance(error, MemoryError):
        return Outcome(number, reason="there was not enough memory to measure it")
    return Outcome(number, reason=f"could not be measured: {error!r}")
