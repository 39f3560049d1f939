"""Pictures that a large cluster's workers write beside the store, which keeps only their places."""

import os
import struct
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from zlib import crc32

SHELF_NAME = "study.pictures"
MARK = b"stylescape shelf"
PLACE = struct.Struct("<16s16s16sQII")  # MARK, folder, file, offset, length, CRC-32


@contextmanager
def new_shelf(store: Path) -> Iterator[str]:
    """Make a folder for one run. A worker that finds its random name shares this disk."""
    folder = store.absolute().with_name(SHELF_NAME) / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        yield str(folder)
    finally:
        with suppress(OSError):  # unless they were used
            folder.rmdir()
            folder.parent.rmdir()


def shelved(shelf: str, pictures: Sequence[bytes]) -> Sequence[bytes]:
    """Write pictures into one file and give their places; or themselves, if it cannot be done."""
    path = Path(shelf, uuid.uuid4().hex)
    try:
        with path.open("xb") as file:
            file.writelines(pictures)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        return pictures
    names = MARK, bytes.fromhex(path.parent.name), bytes.fromhex(path.name)
    offsets = accumulate(map(len, pictures), initial=0)
    return [
        PLACE.pack(*names, offset, len(picture), crc32(picture))
        for picture, offset in zip(pictures, offsets, strict=False)
    ]


def unshelved(store: Path, value: bytes) -> bytes | None:
    """Give a stored value, or the picture whose place it is; None if that is lost or changed."""
    if len(value) != PLACE.size or not value.startswith(MARK):
        return value
    _, folder, name, offset, length, expected = PLACE.unpack(value)
    path = store.with_name(SHELF_NAME) / folder.hex() / name.hex()
    with suppress(FileNotFoundError), path.open("rb") as file:
        file.seek(offset)
        if crc32(picture := file.read(length)) == expected:
            return picture
    return None
