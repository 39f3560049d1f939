"""A PNG's picture does not depend on which library reads it."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from stylescape.images import png
from stylescape.images.decode import decode


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@pytest.mark.parametrize("kind", ["RGB", "RGBA", "keyed", "no end"])
def test_a_photograph_is_the_same_by_either_decoder(monkeypatch, kind):
    pixels = np.random.default_rng(0).integers(0, 2, (50, 71, 3 + (kind == "RGBA")), np.uint8) * 99
    options = {"transparency": (0, 0, 99)} if kind == "keyed" else {}
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", **options)
    exif = Image.Exif()
    exif[0x0112] = 6
    text = f"\nexif\n{len(exif.tobytes())}\n{exif.tobytes().hex()}".encode()
    note = chunk(b"tEXt", b"Raw profile type exif\0" + text)  # last, as ImageMagick writes it
    data = file.getvalue()[:-12] + note + (b"" if kind == "no end" else chunk(b"IEND"))
    monkeypatch.setattr("stylescape.images.decode._SHORT_SIDE", 16)
    pillows = decode(io.BytesIO(data))
    monkeypatch.setattr(png, "_PHOTOGRAPH_BYTES", 0)
    streamed = decode(io.BytesIO(data))
    assert (streamed.width, streamed.height) == (pillows.width, pillows.height) == (50, 71)
    assert np.array_equal(streamed.rgb, pillows.rgb)
    assert np.array_equal(streamed.alpha, pillows.alpha)
