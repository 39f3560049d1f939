"""An output folder: one run at a time, outputs replaced whole, and users' files never lost.

New outputs are written to ``new`` in a hidden work folder, and the last ones are moved to ``old``
there. A manifest in the work folder then marks the point of no return: whenever the process stops,
`_settle` undoes the swap if that mark is absent, and finishes it if not.
"""

import itertools
import logging
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stylescape.core.errors import InputError
from stylescape.core.files import move
from stylescape.core.outputs import MANIFEST_NAME
from stylescape.store.manifest import Manifest

log = logging.getLogger("stylescape")

LOCK_NAME = ".stylescape.lock"
WORK_NAME = ".stylescape.work"


@contextmanager
def claim(path: Path, command: str, entries: Collection[str]) -> Iterator["OutputFolder"]:
    """Check and lock the folder in which a command may write these files and folders."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        if not (path / LOCK_NAME).exists():  # so that a refusal leaves no trace
            _manifest_of(path, command, entries)
        lock = FileLock(path / LOCK_NAME, blocking=False).acquire()
    except Timeout:
        raise InputError(f"{path}: another run is writing here. Wait, or stop it.") from None
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{path}: a file is in the way. Name a folder with -o.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from error
    with lock:
        _settle(path)
        manifest = _manifest_of(path, command, entries)
        if not manifest.files:
            manifest.write(path)
        yield OutputFolder(path, manifest)


def _manifest_of(path: Path, command: str, entries: Collection[str]) -> Manifest:
    manifest = Manifest.read(path)
    if manifest is None or not manifest.files:
        manifest = Manifest(command)
    if manifest.command != command:
        raise InputError(
            f"{path}: holds the results of `stylescape {manifest.command}`. "
            "Choose another folder with -o."
        )
    _refuse_foreign(path, manifest, entries)
    return manifest


def _refuse_foreign(path: Path, manifest: Manifest, entries: Collection[str]) -> None:
    ours = manifest.entries()
    for entry in sorted(entries):
        if (path / entry).is_symlink() or (entry not in ours and (path / entry).exists()):
            raise InputError(
                f"{path / entry}: already there, and not made by stylescape. "
                "Move it, or choose another folder with -o."
            )


class OutputFolder:
    """A folder that this process has claimed."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self._manifest = path, manifest

    def is_current(self, fingerprint: str) -> bool:
        """Tell whether the outputs were made from these inputs, and are all still as made."""
        manifest = self._manifest
        same = manifest.fingerprint == fingerprint
        return same and all(manifest.holds(self.path, name) for name in manifest.files)

    @contextmanager
    def replacing(self, fingerprint: str = "") -> Iterator[Path]:
        """Give an empty folder to write in; its content then takes the last outputs' place."""
        work, last = self.path / WORK_NAME, self._manifest
        (work / "new").mkdir(parents=True)
        (work / "old").mkdir()
        try:
            yield work / "new"
            coming = Manifest.of(work / "new", last.command, fingerprint)
            _refuse_foreign(self.path, last, coming.entries())
            for entry in sorted(last.entries()):
                with suppress(FileNotFoundError):
                    move(self.path / entry, work / "old" / entry)
            coming.write(work)
            self._manifest = coming
        finally:
            _settle(self.path)


def _settle(path: Path) -> None:
    """Undo or finish any swap of outputs, and remove the work folder."""
    work = path / WORK_NAME
    marked = (work / MANIFEST_NAME).exists()
    for entry in sorted((work / ("new" if marked else "old")).glob("*")):
        move(entry, path / entry.name)
    if marked:
        if (work / "old").exists():
            last = Manifest.read(path) or Manifest("")
            folders = {name.rpartition("/")[0] for name in last.files}
            folders |= {parent.as_posix() for name in folders for parent in Path(name).parents}
            _salvage(work / "old", "", path, last, folders)
            shutil.rmtree(work / "old")
        move(work / MANIFEST_NAME, path / MANIFEST_NAME)
    with suppress(FileNotFoundError):
        shutil.rmtree(work)


def _salvage(old: Path, folder: str, path: Path, last: Manifest, folders: set[str]) -> None:
    """Move what a user added or edited from a folder of the last outputs into the new ones."""
    for entry in list(os.scandir(old / folder)):
        name = f"{folder}/{entry.name}".lstrip("/")
        if name in folders and entry.is_dir(follow_symlinks=False):
            _salvage(old, name, path, last, folders)
        elif not last.holds(old, name):
            kept = wanted = path / name
            if name in last.files or os.path.lexists(wanted):
                free = (wanted.with_stem(f"{wanted.stem}.edited-{n}") for n in itertools.count(1))
                kept = next(other for other in free if not os.path.lexists(other))
                log.warning("%s was edited, so it is kept as %s.", name, kept.name)
            kept.parent.mkdir(parents=True, exist_ok=True)
            move(old / name, kept)
