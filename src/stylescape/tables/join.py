"""Match the file names in a table to the images that were found."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from stylescape.core.files import IMAGE_SUFFIXES

IMAGE_SUFFIX = re.compile(rf"\.({IMAGE_SUFFIXES})$")
_ZEROS = re.compile(r"(?<![^/])0+(?=\d+$)")


@dataclass
class Join:
    """Which rows name which images. Both are given by their places."""

    rows: dict[int, list[int]] = field(default_factory=dict)  # for each image that has any
    doubtful: dict[int, list[int]] = field(default_factory=dict)  # a row's candidate images


def join_names(paths: Sequence[str], names: Sequence[str], folder: str = "") -> Join:
    """Give each image the rows that name it best.

    The closest kind of match is tried first, and an image that has its row is out of the running:
    the exact path; the path in another case or Unicode form; with folders in front, which end in
    `folder` if any row's do; with folders missing; then the same without the extension.
    """
    join = Join()
    exact = {path: image for image, path in enumerate(paths)}
    waiting = {}
    for row, name in enumerate(names):
        if name in exact:
            join.rows.setdefault(exact[name], []).append(row)
        elif name:
            waiting[row] = name
    folder = _plain(folder)
    if not any(f"/{folder}/" in f"/{_plain(name)}" for name in waiting.values()):
        folder = ""
    spellings: Sequence[str] = paths
    for loosen in (_plain, _without_extension, _without_zeros):
        if waiting:
            spellings = [loosen(path) for path in spellings]
            waiting = {row: loosen(name) for row, name in waiting.items()}
            _match(join, spellings, waiting, folder)
    return join


def stem(name: str) -> str:
    """Reduce a path to what every way of writing it keeps."""
    return _without_zeros(_without_extension(_plain(name).rpartition("/")[2]))


def _without_extension(name: str) -> str:
    return IMAGE_SUFFIX.sub("", name)


def _without_zeros(name: str) -> str:
    """A spreadsheet turns the id 007 into 7."""
    return _ZEROS.sub("", name)


def _plain(name: str) -> str:
    if "://" in name:
        name = unquote(re.sub(r"^.*?://[^/]*/|\?.*", "", name))
    name = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").replace("\xa0", " ")
    return name.strip(' "').removeprefix("./").replace("//", "/")


def _tails(path: str) -> Iterator[str]:
    """Give a path without its first folder, then without its second too, and so on."""
    while "/" in path:
        path = path.partition("/")[2]
        yield path


def _match(join: Join, paths: Sequence[str], waiting: dict[int, str], folder: str) -> None:
    """Settle the waiting rows that fit any image, and take them off the list."""
    whole: dict[str, list[int]] = {}
    ends: dict[str, list[int]] = {}
    for image, path in enumerate(paths):
        whole.setdefault(path, []).append(image)
        for tail in _tails(path):
            ends.setdefault(tail, []).append(image)

    def longer(name: str) -> list[int] | None:
        tails = (
            tail for tail in _tails(name) if not folder or f"/{name}".endswith(f"/{folder}/{tail}")
        )
        return next(filter(None, map(whole.get, tails)), None)

    for fits in (whole.get, longer, ends.get):
        fitting = {row: images for row, name in waiting.items() if (images := fits(name))}
        free = [(row, images[0]) for row, images in fitting.items() if len(images) == 1]
        free = [(row, image) for row, image in free if image not in join.rows]
        for row, image in free:
            join.rows.setdefault(image, []).append(row)
        for row, images in fitting.items():
            del waiting[row]
            if len(images) > 1:
                join.doubtful[row] = images
