"""Keeps what was fetched, and why the rest was not, so that nothing is fetched twice."""

import json
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from stylescape.core.errors import InputError
from stylescape.core.settings import FetchSettings
from stylescape.sources.web.addresses import digest
from stylescape.sources.web.client import FetchError

CACHE_NAME = ".stylescape.fetched"  # in an output folder
VITAL_SHARE = 0.25  # a host with less of a collection is done without while it is down
MISSING_FOR = 24 * 3600  # seconds after which a 404 is asked about again


@dataclass(frozen=True)
class Cache:
    """A folder with a file for each link, named by a digest of the link's identity."""

    folder: Path
    settings: FetchSettings
    lasting: bool = True  # or else it ends with the command, and keeps no picture once measured

    def path(self, key: str) -> Path:
        """Give the place of what a link gave."""
        name = digest(key)[:32]
        return self.folder / name[:2] / name[2:]

    def lacks(self, key: str) -> bool:
        """Tell whether this run is to fetch a link."""
        return self.settings.refresh or not self.path(key).exists()

    @contextmanager
    def writing(self, key: str) -> Iterator[BinaryIO]:
        """Give a file that is kept whole or not at all."""
        with self._drafting(self.path(key)) as file:
            yield file
        self._failure_path(key).unlink(missing_ok=True)

    def drop_drafts(self) -> None:
        """Remove what a killed run left half fetched. Only the folder's holder may."""
        for draft in self.folder.glob("*.draft"):
            draft.unlink(missing_ok=True)

    def failed_before(self, key: str) -> bool:
        """Tell whether an earlier run failed in passing. Raise a lasting failure again."""
        earlier = self._failure(key)
        if earlier and earlier.kind == "lasting" and not self.settings.refresh:
            age = time.time() - self._failure_path(key).stat().st_mtime
            if earlier.status != 404 or age < MISSING_FOR:
                raise earlier
        return bool(earlier)

    def reason_to_skip(self, key: str, error: FetchError, share: float) -> str:
        """Record a failure. Give "" if an earlier copy serves, and stop if a vital host is down.

        Parameters
        ----------
        share : how much of the collection is on this link's host
        """
        earlier, kept = self._failure(key), self.path(key)
        if error.kind == "down" and earlier and not self.settings.refresh:
            return earlier.reason  # so a rerun works offline, and gives the same outputs
        if error.kind == "down" and share > VITAL_SHARE:
            raise InputError(
                f"Stopped, since {error.reason}. Nothing fetched or measured so far is lost: "
                "check the address and your connection, and run the same command again."
            )
        if error.kind != "lasting" and kept.exists():
            return ""
        kept.unlink(missing_ok=True)
        with self._drafting(self._failure_path(key)) as file:
            file.write(json.dumps(error.args).encode())
        return error.reason

    def _failure_path(self, key: str) -> Path:
        return self.path(key).with_suffix(".failed")

    def _failure(self, key: str) -> FetchError | None:
        with suppress(OSError, ValueError):
            return FetchError(*json.loads(self._failure_path(key).read_bytes()))
        return None

    @contextmanager
    def _drafting(self, path: Path) -> Iterator[BinaryIO]:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}.draft"  # two canvases may share a picture
        try:
            with draft.open("w+b") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            path.parent.mkdir(exist_ok=True)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
