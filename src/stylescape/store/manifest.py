"""The record of the files that we made in an output folder, which are all that we may replace."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from stylescape.core.errors import InputError
from stylescape.core.files import digest_of, replacing_file
from stylescape.core.outputs import MANIFEST_NAME
from stylescape.core.progress import stage

READERS = 4
Signature = tuple[int, int, str]  # size, modification time, digest


def top_of(name: str) -> str:
    """Give the file or folder, at the top of an output folder, that a relative path leads into."""
    return name.partition("/")[0]


def _signature(path: Path) -> Signature:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, digest_of(path)[:8].hex()


@dataclass
class Manifest:
    """What a command last wrote."""

    command: str
    fingerprint: str = ""  # of everything that the outputs were made from
    files: dict[str, Signature] = field(default_factory=dict)  # by relative path, with "/"

    @classmethod
    def of(cls, folder: Path, command: str, fingerprint: str) -> "Manifest":
        """Record every file in a folder."""
        paths = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
        names = [path.relative_to(folder).as_posix() for path in paths]
        with ThreadPoolExecutor(READERS) as readers, stage("Listing the outputs"):
            files = dict(zip(names, readers.map(_signature, paths), strict=True))
        return cls(command, fingerprint, files)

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
        status, (size, time, digest) = path.stat(), self.files[name]
        # A copy of the folder has other times.
        return (status.st_size, status.st_mtime_ns) == (size, time) or _signature(path)[2] == digest
