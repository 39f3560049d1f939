"""Our reading of a PNG's rows, against libpng's and Pillow's."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from stylescape.images import png
from stylescape.images.decode import UnreadableImage, decode
from stylescape.images.unfilter import SPARE, unfiltered

COLOURS = {1: 0, 2: 4, 3: 2, 4: 6}  # by the number of bands


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def random_rows(height, width, size, top=256):
    rng = np.random.default_rng(height * width)
    rows = rng.integers(0, top, (height, 1 + width * size), np.uint8)
    rows[:, 0] = rng.integers(0, 5, height)
    return rows


def file_of(rows, width, bands, depth=8, *, extra=b"", after=b""):
    header = struct.pack(">IIBB3x", width, len(rows), depth, COLOURS[bands])
    stream = zlib.compress(rows.tobytes() + extra, 1)
    pixels = b"".join(chunk(b"IDAT", stream[at : at + 999]) for at in range(0, len(stream), 999))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + pixels + after + chunk(b"IEND")


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("bands", COLOURS)
def test_any_mix_of_filters_is_undone_as_libpng_does(bands, depth):
    size = bands * depth // 8
    for height, width in [(1, 1), (1, 200), (200, 1), (64, 64), (65, 63), (130, 129)]:
        for top in (3, 256):  # small steps make Paeth's ties
            rows = random_rows(height, width, size, top)
            ours = unfiltered(np.pad(rows.ravel(), (0, SPARE)), height, width, size)
            theirs = imagecodecs.png_decode(file_of(rows, width, bands, depth))
            assert ours[..., :size].tobytes() == theirs.astype(f">u{depth // 8}").tobytes()


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("bands", COLOURS)
@pytest.mark.parametrize("large", [False, True])
def test_the_picture_is_the_same_by_either_decoder(monkeypatch, bands, depth, large):
    exif = Image.Exif()
    exif[0x0112] = 6
    text = f"\nexif\n{len(exif.tobytes())}\n{exif.tobytes().hex()}".encode()
    note = chunk(b"tEXt", b"Raw profile type exif\0" + text)  # as ImageMagick writes it
    data = file_of(random_rows(50, 71, bands * depth // 8), 71, bands, depth, after=note)
    monkeypatch.setattr("stylescape.images.decode._SHORT_SIDE", 16)
    if large:
        monkeypatch.setattr("stylescape.images.scans._LARGE", 0)
    ours = decode(io.BytesIO(data))
    monkeypatch.setattr(png, "_WHOLE_BYTES", 0)
    theirs = decode(io.BytesIO(data))
    assert (ours.width, ours.height) == (theirs.width, theirs.height) == (50, 71)
    assert np.array_equal(ours.rgb, theirs.rgb)
    assert np.array_equal(ours.alpha, theirs.alpha)


def test_surplus_data_is_passed_over_and_an_unknown_filter_is_not():
    rows = random_rows(20, 30, 3)
    sound = decode(io.BytesIO(file_of(rows, 30, 3))).rgb
    assert np.array_equal(decode(io.BytesIO(file_of(rows, 30, 3, extra=bytes(99)))).rgb, sound)
    rows[7, 0] = 5
    with pytest.raises(UnreadableImage, match="damaged"):
        decode(io.BytesIO(file_of(rows, 30, 3)))
