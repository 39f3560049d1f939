"""An output folder: one run at a time, outputs replaced whole, and users' files never lost.

New outputs are written to ``new`` in a hidden work folder. A manifest in the work folder then marks
the point of no return: whenever the process stops, `_settle` drops the new outputs if that mark is
absent, and finishes the swap if not. Each output trades places with its successor in one step, so
it is always there, whole. On a drive that cannot do that, it is moved to ``old`` just before.
"""

import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from filelock import FileLock, Timeout

from stylescape.core.errors import InputError
from stylescape.core.files import exchange, move
from stylescape.core.outputs import MANIFEST_NAME
from stylescape.store.keeping import Keeper
from stylescape.store.manifest import Manifest, recording, top_of

LOCK_NAME = ".stylescape.lock"
WORK_NAME = ".stylescape.work"


@contextmanager
def claim(path: Path, command: str, entries: Collection[str]) -> Iterator["OutputFolder"]:
    """Check and lock the folder in which a command may write these files and folders."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        if not any((path / name).exists() for name in (LOCK_NAME, WORK_NAME)):
            _manifest_of(path, command, entries)  # so that a refusal leaves no trace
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
    def replacing(
        self, fingerprint: str = "", commit: Callable[[], None] = lambda: None
    ) -> Iterator[Path]:
        """Give an empty folder to write in; its content then takes the last outputs' place.

        ``commit`` is called at the point of no return.
        """
        work, last = self.path / WORK_NAME, self._manifest
        (work / "new").mkdir(parents=True)
        (work / "old").mkdir()
        try:
            with recording(work / "new") as files:
                yield work / "new"
            coming = Manifest(last.command, fingerprint, files)
            _refuse_foreign(self.path, last, coming.entries())
            for output in (self.path / entry for entry in last.entries()):
                if output.exists():
                    move(output, output)  # a locked file is met before anything has changed
            coming.write(work)
            self._manifest = coming
            commit()
            _settle(self.path)
        finally:
            _settle(self.path)  # again, since Ctrl-C may have come in the midst of it


def _settle(path: Path) -> None:
    """Drop or finish any swap of outputs, and remove the work folder."""
    work = path / WORK_NAME
    if coming := Manifest.read(work):
        _swap(path, Manifest.read(path) or Manifest(""), coming)
        move(work / MANIFEST_NAME, path / MANIFEST_NAME)
    for entry in (work / "old").glob("*"):  # the first release put them there before the mark
        move(entry, path / entry.name)
    if work.exists():
        shutil.rmtree(work)


def _swap(path: Path, last: Manifest, coming: Manifest) -> None:
    """Put in place the new outputs that are not yet. Any step of this may be done twice."""
    new, old = path / WORK_NAME / "new", path / WORK_NAME / "old"
    keeper = Keeper(path, last, coming)
    names = sorted(last.files.keys() | coming.files.keys(), key=top_of)
    inside = {entry: list(some) for entry, some in groupby(names, top_of)}
    waiting = [entry for entry in sorted(coming.entries()) if _waits(new, inside[entry], coming)]
    for entry in waiting:
        keeper.carry(entry, new)
    for entry in [*waiting, *sorted(last.entries() - coming.entries())]:
        present = os.path.lexists(path / entry)
        if present and entry in waiting and exchange(new / entry, path / entry):
            continue
        if present and not os.path.lexists(old / entry):
            old.mkdir(exist_ok=True)
            move(path / entry, old / entry)
        if entry in waiting:
            move(new / entry, path / entry)
    for retired in filter(Path.exists, (old, new)):
        keeper.salvage(retired)
        shutil.rmtree(retired)


def _waits(new: Path, names: list[str], coming: Manifest) -> bool:
    """Tell a new output from the last one, which lies in the same place once they have traded."""
    return all(
        coming.holds(new, name) if name in coming.files else not (new / name).exists()
        for name in names
    )
