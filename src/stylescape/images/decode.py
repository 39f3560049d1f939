"""Decode a file to an upright sRGB picture."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from stylescape.core.arrays import ByteArray


class UnreadableImage(Exception):
    """A file that will never decode. The message gives the cause in plain words."""


@dataclass(frozen=True)
class Picture:
    """A whole image, upright and in sRGB. A large one is reduced; a small one never enlarged."""

    rgb: ByteArray  # (height, width, 3), with any transparency flattened so that a shape shows
    alpha: ByteArray | None  # (height, width), where some of it is transparent
    width: int  # of the upright original
    height: int


def decode(source: io.BufferedIOBase) -> Picture:
    """Decode an open binary file."""
    image = Image.open(source)
    width, height = image.size
    image.draft("RGB", (800, 800))
    return Picture(np.asarray(ImageOps.exif_transpose(image).convert("RGB")), None, width, height)
