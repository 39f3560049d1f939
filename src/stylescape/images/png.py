"""Read a PNG: plain grey and colour by libdeflate, whole, and other large or deep kinds by rows.

Pillow reads the rest. It would keep only the high byte of 16 bits.
"""

import io
import struct
from contextlib import suppress
from typing import IO, Any

import cv2
import numpy as np
from PIL import Image

from stylescape.core.arrays import ByteArray
from stylescape.images.orientation import orientation_of
from stylescape.images.scans import Scan, by_rows, held, is_large, shrunk
from stylescape.images.unfilter import SPARE, unfiltered

_DEPTH, _COLOUR = 24, 25  # places in the file
_BANDS = {0: 1, 2: 3, 4: 2, 6: 4}  # by the type of colour
_WHOLE_BYTES = 80_000_000  # of samples; reading them whole takes about three times as much memory
_NOTES = (b"eXIf", b"tEXt", b"zTXt", b"iTXt")  # any of these may hold the orientation


def load_png(
    source: IO[bytes], head: bytes, header: Image.Image, factor: int
) -> Image.Image | None:
    """Load a file that Pillow has opened; None for one that is left to Pillow.

    It may come averaged in squares of ``factor``.
    """
    samples = _samples(source, head, header)
    if head[_DEPTH] < 16 and not is_large(*header.size):
        return None if samples is None else _image(samples, header, factor)
    if samples is None:
        _walk(source, header)
    elif header.mode == "RGB":
        stripped = cv2.cvtColor(samples.view(f"u{samples.itemsize}"), cv2.COLOR_RGBA2RGB)
        samples = stripped.view(samples.dtype)
    read = by_rows(source, "pngload") if samples is None else held(samples)
    bands = read().bands
    scan = Scan(
        read,
        "RGB" if bands >= 3 else "L",
        alpha=None if bands % 2 else bands - 1,
        profile=header.info.get("icc_profile"),
        orientation=orientation_of(header),
    )
    return shrunk(scan, factor)


def _samples(source: IO[bytes], head: bytes, header: Image.Image) -> np.ndarray | None:
    """Give (height, width, bands), with a spare band after RGB.

    None for another kind of PNG, and for damage, which the other decoders name or pass over.
    """
    from imagecodecs import DeflateError, deflate_decode

    (width, height), bands = header.size, _BANDS.get(head[_COLOUR], 0)
    size = bands * (head[_DEPTH] // 8)
    length, stored = height * (1 + width * size), source.seek(0, io.SEEK_END)
    plain = size and not header.info.keys() & {"interlace", "transparency"}
    if not plain or max(length, stored) > _WHOLE_BYTES:
        return None
    stream, rows = np.empty(stored, np.uint8), np.empty(length + SPARE, np.uint8)
    try:
        if len(deflate_decode(stream[: _walk(source, header, stream.data)], out=rows)) != length:
            return None
        del stream
        return unfiltered(rows, height, width, size).view(f">u{size // bands}")
    except (DeflateError, ValueError):
        return None


def _image(samples: ByteArray, header: Image.Image, factor: int) -> Image.Image:
    """Lend bytes to Pillow, which also keeps RGB in four."""
    mode = "RGBX" if header.mode == "RGB" else header.mode
    image = Image.frombuffer(mode, header.size, samples, "raw", mode, 0, 1)
    image = image.reduce(factor).convert(header.mode)
    image.info = header.info
    return image


def _walk(source: Any, header: Any, stream: memoryview | None = None) -> int:
    """Give the header the notes that follow the pixels, as loading it would.

    The compressed pixels are gathered in ``stream``, if there is one; returns their length.
    """
    place, filled, past = source.seek(8), 0, False
    while len(start := source.read(8)) == 8:
        length, kind = struct.unpack(">I4s", start)
        past |= kind == b"IDAT"
        if kind == b"IEND":
            break
        if kind == b"IDAT" and stream is not None:
            filled += source.readinto(stream[filled : filled + length])
        elif past and kind in _NOTES:
            with suppress(OSError, SyntaxError, ValueError):
                header.png.call(kind, place + 8, length)
        place = source.seek(place + length + 12)
    return filled
