"""The record of the files that we made in an output folder, which are all that we may replace."""

import json
import math
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from time import time

from stylescape.core.errors import InputError
from stylescape.core.files import digest_of, replacing_file
from stylescape.core.outputs import MANIFEST_NAME
from stylescape.core.progress import stage

READERS = 4
RESTED_SECONDS = 6  # a file this old shows any further change in its date, on any drive
Signature = tuple[int, int, str]  # size, modification time, digest


def top_of(name: str) -> str:
    """Give the file or folder, at the top of an output folder, that a relative path leads into."""
    return name.partition("/")[0]


def _signature(path: Path) -> Signature:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, digest_of(path)[:8].hex()


@contextmanager
def recording(folder: Path) -> Iterator[dict[str, Signature]]:
    """Give the signatures of a folder's files, which are complete when the writing ends.

    A long run's files are read as they come, while the system's cache still has them.
    """
    files: dict[str, Signature] = {}
    ended = threading.Event()

    def changed(before: float) -> Iterator[str]:
        for name in _names(folder):
            status = (folder / name).stat()
            known = files.get(name, ())[:2] == (status.st_size, status.st_mtime_ns)
            if not known and status.st_mtime < before:
                yield name

    def watch() -> None:
        while not ended.wait(RESTED_SECONDS):
            with suppress(OSError):  # a temporary file is gone
                for name in takewhile(
                    lambda _: not ended.is_set(), changed(time() - RESTED_SECONDS)
                ):
                    files[name] = _signature(folder / name)

    with ThreadPoolExecutor(READERS) as readers:
        watching = readers.submit(watch)
        try:
            yield files
        finally:
            ended.set()
        with stage("Listing the outputs"):
            watching.result()
            names = list(changed(math.inf))
            files |= zip(names, readers.map(_signature, map(folder.joinpath, names)), strict=True)
    for name in files.keys() - _names(folder):
        del files[name]


def _names(folder: Path) -> list[str]:
    found = ((Path(parent).relative_to(folder), names) for parent, _, names in os.walk(folder))
    return [(inside / name).as_posix() for inside, names in found for name in names]


@dataclass
class Manifest:
    """What a command last wrote."""

    command: str
    fingerprint: str = ""  # of everything that the outputs were made from
    files: dict[str, Signature] = field(default_factory=dict)  # by relative path, with "/"

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        """Read a folder's manifest, if it has one."""
        path = folder / MANIFEST_NAME
        try:
            return cls(**json.loads(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}: damaged. Choose another output folder.") from error

    def write(self, folder: Path) -> None:
        """Replace the folder's manifest, whole or not at all."""
        with replacing_file(folder / MANIFEST_NAME) as draft:
            draft.write_text(json.dumps(vars(self)))

    def entries(self) -> set[str]:
        """List the files and folders that we made at the top of the folder."""
        return set(map(top_of, self.files))

    def holds(self, folder: Path, name: str) -> bool:
        """Tell whether a file is there, and just as we wrote it."""
        if name not in self.files or not (path := folder / name).is_file():
            return False
        status, (size, date, digest) = path.stat(), self.files[name]
        # A copy of the folder has other times.
        return (status.st_size, status.st_mtime_ns) == (size, date) or _signature(path)[2] == digest
