"""An output folder: one run at a time, outputs replaced whole, and users' files never lost."""

import itertools
import logging
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stylescape.core.errors import InputError
from stylescape.store.manifest import Manifest, files_under, signature

log = logging.getLogger("stylescape")

LOCK_NAME = ".stylescape.lock"
WORK_NAME = ".stylescape.work"


@contextmanager
def claim(path: Path, command: str, entries: Collection[str]) -> Iterator["OutputFolder"]:
    """Check and lock the folder in which a command may write these files and folders."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        _manifest_of(path, command, entries)  # before the lock, so that a refusal leaves no trace
        lock = FileLock(path / LOCK_NAME, blocking=False).acquire()
    except Timeout:
        raise InputError(f"{path}: another run is writing here. Wait, or stop it.") from None
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{path}: a file is in the way. Name a folder with -o.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from error
    with lock:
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
    for entry in sorted({*entries} - manifest.entries()):
        if (path / entry).exists():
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
        work = self.path / WORK_NAME
        self._clear(work)
        (work / "new").mkdir(parents=True)
        (work / "old").mkdir()
        try:
            yield work / "new"
            self._swap(work / "new", work / "old", fingerprint)
        finally:
            self._clear(work)

    def _clear(self, work: Path) -> None:
        # A swap that was cut short may have moved a folder, with a user's files in it, aside.
        for moved in (work / "old").glob("*"):
            if (work / "new" / moved.name).exists() and not (self.path / moved.name).exists():
                moved.rename(self.path / moved.name)
        with suppress(FileNotFoundError):
            shutil.rmtree(work)

    def _swap(self, new: Path, old: Path, fingerprint: str) -> None:
        last = self._manifest
        made = {name: [signature(new / name)] for name in files_under(new)}
        coming = Manifest(last.command, fingerprint, made)
        _refuse_foreign(self.path, last, coming.entries())
        for entry in last.entries():
            for name in files_under(self.path, entry):
                if not last.holds(self.path, name):
                    self._keep(name, new, aside=name in made or name in last.files)
        names = last.files.keys() | made.keys()
        both = {name: last.files.get(name, []) + made.get(name, []) for name in names}
        Manifest(last.command, "", both).write(self.path)
        arriving = {entry.name for entry in new.iterdir()}
        for entry in sorted(last.entries() | arriving):
            if (self.path / entry).is_dir() or entry not in arriving:
                with suppress(FileNotFoundError):
                    (self.path / entry).rename(old / entry)
            if entry in arriving:
                _replace(new / entry, self.path / entry)
        coming.write(self.path)
        self._manifest = coming

    def _keep(self, name: str, new: Path, *, aside: bool) -> None:
        """Keep a file that a user added or edited; ``aside``, under another name."""
        kept = path = Path(name)
        if aside:
            free = (path.with_stem(f"{path.stem}.edited-{n}") for n in itertools.count(1))
            kept = next(p for p in free if not (self.path / p).exists() and not (new / p).exists())
            log.warning("%s was edited, so it is kept as %s.", name, kept.as_posix())
            _replace(self.path / path, self.path / kept)
        if len(kept.parts) > 1:  # its folder is about to be replaced
            (new / kept).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.path / kept, new / kept, follow_symlinks=False)


def _replace(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except PermissionError as error:  # Windows locks a file that a spreadsheet has open
        raise InputError(f"{target}: cannot be replaced. Close it, and run again.") from error


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Give a name to write one file under; it then takes ``path``'s place, whole."""
    draft = path.with_name(f".{path.stem}.stylescape{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from error
    try:
        yield draft
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
