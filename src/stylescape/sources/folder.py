"""Images on this machine, under a folder."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from stylescape.core.errors import InputError
from stylescape.core.files import IMAGE_SUFFIXES, PathLike, as_path, stamp_of
from stylescape.core.outputs import EDITED, MANIFEST_NAME, PAGE_FOLDER, PICTURE_FOLDERS
from stylescape.core.progress import stage
from stylescape.core.settings import SourceSettings
from stylescape.sources.patterns import matcher
from stylescape.sources.source import Skipped, Source

_READABLE = re.compile(IMAGE_SUFFIXES)
_RAW = re.compile(r"3fr|arw|cr[23w]|dng|fff|iiq|nef|nrw|orf|pef|raf|raw|rw2|srw|x3f")
_UNREADABLE = re.compile(r"eps|exr|ico|jxl|pcx|psb|svg|xcf")
_LITTER_FOLDERS = {"__MACOSX", "@eaDir", "#recycle", "$RECYCLE.BIN", "System Volume Information"}
_PAGE_PICTURES = {"data", "thumbnails", "previews", "icon.svg"}


@dataclass(frozen=True, slots=True)
class LocalFile:
    """A file, by its absolute path."""

    path: str

    def __str__(self) -> str:
        return self.path

    def open(self) -> BinaryIO:
        return Path(self.path).open("rb")

    def stamp(self) -> tuple[int, str]:
        status = os.stat(self.path)  # noqa: PTH116 (a Path takes longer to make than this)
        return status.st_size, stamp_of(status)


def list_folder(typed: PathLike, settings: SourceSettings) -> Source | None:
    """List a folder's images, and refuse a folder that has none."""
    if not (folder := as_path(typed)).is_dir():
        return None
    paths, skipped = find_images(folder, include=settings.include, exclude=settings.exclude)
    if not paths and not skipped:
        filtered = settings.include or settings.exclude
        hint = "Check --include and --exclude." if filtered else "Is its drive connected?"
        raise InputError(f"{folder}: no images found. {hint}")
    root = os.path.join(folder.absolute(), "")  # noqa: PTH118
    return Source(folder.resolve().name, paths, lambda path: LocalFile(root + path), skipped)


@stage("Listing the images")
def find_images(
    folder: Path,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> tuple[list[str], Skipped]:
    """List the images at any depth, by their extensions.

    Hidden files and our own pages and figures are passed over. A folder is
    entered once: by its own name if it lies inside, or else by the first link to it.

    Parameters
    ----------
    include, exclude : glob patterns, in any case, for a file or a folder at any depth.
        A name that matches nothing is refused, and a wildcard is reported.

    Returns
    -------
    The sorted paths, relative and with "/", and (path, reason) for what cannot be read.
    """
    entries = list(_walk(folder))
    present = [path for path, _ in entries]
    included = matcher("--include", include, folder, present)
    excluded = matcher("--exclude", exclude, folder, present)
    found: list[str] = []
    skipped: Skipped = []
    for path, entry in entries:
        if entry is False or excluded(path):
            continue
        if isinstance(entry, str):
            skipped.append((path, entry))
        elif not include or included(path):
            _, dot, suffix = path.rpartition("/")[2].lower().rpartition(".")
            suffix = suffix if dot else ""
            if not (_READABLE.fullmatch(suffix) if suffix else _begins_as_image(folder / path)):
                if reason := _why_unreadable(suffix):
                    skipped.append((path, reason))
            elif not path.isascii() and _printable(path) != path:
                skipped.append((path, "its name is not valid UTF-8; rename it"))
            else:
                found.append(path)
    return sorted(found), sorted((_printable(path), reason) for path, reason in skipped)


def _walk(folder: Path) -> Iterator[tuple[str, bool | str]]:
    """Give every path, with whether it is a file to look at, or why it cannot be opened."""
    # A link upward is a loop, not a way to the folder's neighbours.
    entered = set(folder.resolve().parents)
    waiting = deque([(folder, "")])
    while waiting:
        place, prefix = waiting.popleft()
        try:
            real = place.resolve()
            if real in entered:
                continue
            entered.add(real)
            with os.scandir(place) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            if not prefix:
                raise InputError(f"{folder} cannot be opened: {error.strerror}.") from error
            yield prefix[:-1], f"the folder cannot be opened: {error.strerror}"
            continue
        passed = _LITTER_FOLDERS | _ours(place, {entry.name for entry in entries})
        for entry in entries:
            path = prefix + entry.name
            if entry.name[0] == "." or entry.name in passed:
                yield path, False
            elif entry.is_symlink() and not os.access(entry, os.F_OK):
                yield path, "a link to something that is not there"
            else:
                yield path, entry.is_file()
                if entry.is_dir():
                    # Links wait until every real folder has been entered under its own name.
                    queue = waiting.append if entry.is_symlink() else waiting.appendleft
                    queue((Path(entry), path + "/"))


def _ours(place: Path, names: set[str]) -> set[str]:
    """Pick out the pictures of an output folder or of a page, also in a copy by another name."""
    ours = {name for name in names if name.startswith(PAGE_FOLDER + EDITED)}
    if MANIFEST_NAME in names or ("methods.txt" in names and _is_page(place / PAGE_FOLDER)):
        ours |= set(PICTURE_FOLDERS)
    return ours | _PAGE_PICTURES if "data" in names and _is_page(place) else ours


def _is_page(folder: Path) -> bool:
    with suppress(OSError), (folder / "data" / "study.js").open("rb") as file:
        return b"receive(" in file.read(16)
    return False


def _begins_as_image(path: Path) -> bool:
    """Recognise a download that was saved with no extension."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(4).startswith((b"\xff\xd8\xff", b"\x89PNG"))
    return False


def _why_unreadable(suffix: str) -> str | None:
    if _RAW.fullmatch(suffix):
        return "a camera raw file; export it as TIFF or JPEG"
    if _UNREADABLE.fullmatch(suffix):
        return f"{suffix.upper()} files are not read; export it as PNG, TIFF or JPEG"
    return None


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
