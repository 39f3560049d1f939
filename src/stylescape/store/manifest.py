"""The record of the files that we made in an output folder, which are all that we may replace."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from stylescape.core.errors import InputError
from stylescape.core.outputs import MANIFEST_NAME

Signature = tuple[int, int, str]  # size, modification time, digest


def files_under(folder: Path, entry: str = "") -> Iterator[str]:
    """List the files of an entry of a folder, relative to that folder and with "/"."""
    if (folder / entry).is_file():
        yield entry
    for parent, _, names in os.walk(folder / entry):
        prefix = Path(parent).relative_to(folder).as_posix()
        yield from (name if prefix == "." else f"{prefix}/{name}" for name in names)


def signature(path: Path) -> Signature:
    """Describe a file so that a change to it shows."""
    status = path.stat()
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return status.st_size, status.st_mtime_ns, digest


@dataclass
class Manifest:
    """What a command last wrote. While outputs are being swapped, a file has two signatures."""

    command: str
    fingerprint: str = ""  # of everything that the outputs were made from
    files: dict[str, list[Signature]] = field(default_factory=dict)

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
        draft = folder / f"{MANIFEST_NAME}.new"
        with draft.open("w") as file:
            file.write(json.dumps(vars(self)))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(folder / MANIFEST_NAME)

    def entries(self) -> set[str]:
        """List the files and folders that we made at the top of the folder."""
        return {name.partition("/")[0] for name in self.files}

    def holds(self, folder: Path, name: str) -> bool:
        """Tell whether a file is there, and just as we wrote it."""
        if name not in self.files or not (path := folder / name).is_file():
            return False
        status, ours = path.stat(), self.files[name]
        if any((status.st_size, status.st_mtime_ns) == (size, time) for size, time, _ in ours):
            return True
        return signature(path)[2] in {digest for *_, digest in ours}  # as in a copied folder
