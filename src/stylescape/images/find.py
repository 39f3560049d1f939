"""Find the images under a folder."""

import fnmatch
import os
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from stylescape.core.errors import InputError
from stylescape.core.files import IMAGE_SUFFIXES
from stylescape.core.outputs import MANIFEST_NAME, PICTURE_FOLDERS

_READABLE = re.compile(IMAGE_SUFFIXES)
_RAW = re.compile(r"3fr|arw|cr[23w]|dng|fff|iiq|nef|nrw|orf|pef|raf|raw|rw2|srw|x3f")
_UNREADABLE = re.compile(r"eps|exr|ico|jxl|pcx|psb|svg|xcf")
_LITTER_FOLDERS = {"__MACOSX", "@eaDir", "#recycle", "$RECYCLE.BIN", "System Volume Information"}


def find_images(
    folder: Path,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> tuple[list[str], list[tuple[str, str]]]:
    """List the images at any depth, by their extensions.

    Hidden files and our own pages and figures are passed over. A folder is
    entered once: by its own name if it lies inside, or else by the first link to it.

    Parameters
    ----------
    include, exclude : glob patterns, in any case, for a file or a folder at any depth

    Returns
    -------
    The sorted paths, relative and with "/", and (path, reason) for what cannot be read.
    """
    if not folder.is_dir():
        cause = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {cause}. Give a folder of images.")
    included, excluded = _matcher(include, folder), _matcher(exclude, folder)
    root = folder.resolve()
    entered = set(root.parents)  # a link upward is a loop, not a way to the folder's neighbours
    found: list[str] = []
    skipped: list[tuple[str, str]] = []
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
            skipped.append((prefix[:-1], f"the folder cannot be opened: {error.strerror}"))
            continue
        if any(entry.name == MANIFEST_NAME for entry in entries):
            entries = [entry for entry in entries if entry.name not in PICTURE_FOLDERS]
        for entry in entries:
            path = prefix + entry.name
            if entry.name[0] == "." or entry.name in _LITTER_FOLDERS or excluded(path):
                continue
            if entry.is_symlink() and not os.access(entry, os.F_OK):
                skipped.append((path, "a link to something that is not there"))
            elif entry.is_dir():
                # Links wait until every real folder has been entered under its own name.
                queue = waiting.append if entry.is_symlink() else waiting.appendleft
                queue((Path(entry), path + "/"))
            elif entry.is_file() and (not include or included(path)):
                suffix = entry.name.rpartition(".")[2].lower() if "." in entry.name else ""
                if not (_READABLE.fullmatch(suffix) if suffix else _begins_as_image(entry)):
                    if reason := _why_unreadable(suffix):
                        skipped.append((path, reason))
                elif _printable(path) != path:
                    skipped.append((path, "its name is not valid UTF-8; rename it"))
                else:
                    found.append(path)
    return sorted(found), sorted((_printable(path), reason) for path, reason in skipped)


def _begins_as_image(entry: os.DirEntry[str]) -> bool:
    """Recognise a download that was saved with no extension."""
    with suppress(OSError), Path(entry).open("rb") as file:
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


def _matcher(patterns: Sequence[str], folder: Path) -> Callable[[str], bool]:
    """Make a test of whether a pattern names a path or one of the folders it lies in."""
    if not patterns:
        return lambda path: False
    forms = []
    for typed in patterns:
        pattern = _plain(typed.replace("\\", "/")).removeprefix("./")
        # A shell completes the name with the image folder in front.
        inner = pattern.removeprefix(_plain(folder.as_posix()) + "/")
        for text in {pattern.strip("/"), inner.strip("/")}:
            literal = text.replace("[", "[[]")  # "scans [old]" is more often a name than a set
            for glob in {text, literal, text.replace("**/", "")}:
                forms += [fnmatch.translate(f"*/{glob}/*")]
    match = re.compile("|".join(forms)).match
    return lambda path: match(f"/{_plain(path)}/") is not None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()
