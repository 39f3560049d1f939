"""Read a PNG by rows, with libvips, where Pillow would lose depth, memory or time."""

import io
import struct
from contextlib import suppress
from typing import IO, Any

from PIL import Image

from stylescape.images.orientation import orientation_of
from stylescape.images.scans import Scan, by_rows, is_large

_DEPTH = 24  # the place of the bit depth in the file
_PHOTOGRAPH_BYTES = 4_000_000  # flat art is smaller, and Pillow is the quicker at that
_NOTES = (b"eXIf", b"tEXt", b"zTXt", b"iTXt")  # any of these may hold the orientation


def is_scan(source: IO[bytes], head: bytes, header: Image.Image) -> bool:
    """Tell whether a PNG is large, or a photograph, or of 16 bits, of which Pillow keeps 8."""
    colour = header.mode in ("RGB", "RGBA")
    photograph = colour and source.seek(0, io.SEEK_END) > _PHOTOGRAPH_BYTES
    return photograph or head[_DEPTH] == 16 or is_large(*header.size)


def png_scan(source: IO[bytes], header: Image.Image) -> Scan:
    """Describe the samples of a file that Pillow has opened, and not loaded."""
    read = by_rows(source, "pngload")
    bands = read().bands
    _read_notes(source, header)
    return Scan(
        read,
        "RGB" if bands >= 3 else "L",
        alpha=None if bands % 2 else bands - 1,
        profile=header.info.get("icc_profile"),
        orientation=orientation_of(header),
    )


def _read_notes(source: IO[bytes], header: Any) -> None:
    """Give the header those that follow the pixels, as loading them would."""
    place, past = source.seek(8), False
    while len(start := source.read(8)) == 8:
        length, kind = struct.unpack(">I4s", start)
        past |= kind == b"IDAT"
        if kind == b"IEND":
            break
        if past and kind in _NOTES:
            with suppress(OSError, SyntaxError, ValueError):
                header.png.call(kind, place + 8, length)
        place = source.seek(place + length + 12)
