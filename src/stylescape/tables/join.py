"""Match the file names in a table to the images that were found."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

_SUFFIX = re.compile(
    r"\.(jp[a-z2]{1,2}|jfif|j2k|a?png|tiff?|webp|avif|hei[cf]|gif|bmp|p.m|psd|tga)$"
)


@dataclass
class Join:
    """Which rows name which images. Both are given by their places."""

    rows: dict[int, list[int]] = field(default_factory=dict)  # for each image that has any
    doubtful: dict[int, list[int]] = field(default_factory=dict)  # a row's candidate images


def join_names(paths: Sequence[str], names: Sequence[str], folder: str = "") -> Join:
    """Give each image the rows that name it best.

    The closest kind of match is tried first, and an image that has its row is out of the running:
    the exact path; the path in another case or Unicode form; with `folder`, the name of the image
    folder, or any others in front; with folders missing; then the same without the extension.
    """
    join = Join()
    exact = {path: image for image, path in enumerate(paths)}
    waiting = {}
    for row, name in enumerate(names):
        if name in exact:
            join.rows.setdefault(exact[name], []).append(row)
        elif name:
            waiting[row] = _plain(name)
    if not waiting:
        return join
    plain = [_plain(path) for path in paths]
    _match(join, plain, waiting, _plain(folder))
    if waiting:
        stems = {row: _SUFFIX.sub("", name) for row, name in waiting.items()}
        _match(join, [_SUFFIX.sub("", path) for path in plain], stems, _plain(folder))
    return join


def stem(name: str) -> str:
    """Reduce a path to what every way of writing it keeps."""
    return _SUFFIX.sub("", _plain(name).rpartition("/")[2])


def _plain(name: str) -> str:
    if "://" in name:
        name = unquote(name.partition("?")[0])
    name = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").replace("\xa0", " ")
    return name.strip(' "').removeprefix("./").replace("//", "/")


def _tails(path: str) -> Iterator[str]:
    """Give a path without its first folder, then without its second too, and so on."""
    while "/" in path:
        path = path.partition("/")[2]
        yield path


def _match(join: Join, paths: list[str], waiting: dict[int, str], folder: str) -> None:
    """Settle the waiting rows that fit any image, and take them off the list."""
    whole: dict[str, list[int]] = {}
    ends: dict[str, list[int]] = {}
    for image, path in enumerate(paths):
        whole.setdefault(path, []).append(image)
        for tail in _tails(path):
            ends.setdefault(tail, []).append(image)
    for fits in (
        whole.get,
        lambda name: whole.get(f"/{name}".rpartition(f"/{folder}/")[2]),
        lambda name: next(filter(None, map(whole.get, _tails(name))), None),
        ends.get,
    ):
        fitting = {row: images for row, name in waiting.items() if (images := fits(name))}
        free = [(row, images[0]) for row, images in fitting.items() if len(images) == 1]
        free = [(row, image) for row, image in free if image not in join.rows]
        for row, image in free:
            join.rows.setdefault(image, []).append(row)
        for row, images in fitting.items():
            del waiting[row]
            if len(images) > 1:
                join.doubtful[row] = images
