"""Bring samples of any depth to bytes with libvips, and reduce a large scan as it is read."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image

from stylescape.images.depth import Vips, byte_scale

_LARGE = 12_000_000  # pixels; Pillow would hold four bytes for each

logging.getLogger("pyvips").addHandler(logging.NullHandler())  # it remarks on every private tag


@dataclass(frozen=True)
class Scan:
    """A file's samples, not yet read, and what they mean."""

    read: Callable[[], Vips]
    mode: str  # of the first bands: L, RGB, CMYK or LAB
    alpha: int | None = None  # its band; any other is a saved selection or a spot colour
    bits: int | None = None  # in use, if the file says
    white_is_zero: bool = False
    premultiplied: bool = False
    profile: bytes | None = None
    orientation: int = 1


def is_large(width: int, height: int) -> bool:
    """Tell whether an image is too large to be held whole where that can be avoided."""
    return width * height > _LARGE


def by_rows(source: IO[bytes], loader: str) -> Callable[[], Vips]:
    """Give a function that opens a file with a loader of libvips, such as "pngload"."""
    options = {"access": "sequential", "fail_on": "error", "unlimited": True}
    if isinstance(path := getattr(source, "name", None), str):
        return partial(getattr(_vips().Image, loader), path, **options)
    source.seek(0)
    return partial(getattr(_vips().Image, f"{loader}_buffer"), source.read(), **options)


def held(samples: np.ndarray, interpretation: str = "multiband") -> Callable[[], Vips]:
    """Give the like of `by_rows` for samples (height, width[, bands]) that are in memory."""
    kind = samples.dtype.newbyteorder("=")
    if kind.name in ("float16", "int64", "uint64"):  # which libvips lacks
        kind = np.dtype(np.float32)
    image = _vips().Image.new_from_array(np.ascontiguousarray(samples, kind))
    return partial(image.copy, interpretation=interpretation)


def shrunk(scan: Scan, factor: int) -> Image.Image:
    """Read a scan as bytes, not yet upright. A large one is averaged in squares of ``factor``."""
    alpha = scan.alpha if scan.mode in ("L", "RGB") else None
    pixels = _bytes(scan, alpha)
    if is_large(pixels.width, pixels.height):
        if alpha is None:
            pixels = pixels.shrink(factor, factor, ceil=True)
        else:  # weighted, or the colours under clear pixels would bleed into the edges
            pixels = pixels.premultiply(max_alpha=255).shrink(factor, factor, ceil=True)
            pixels = pixels.unpremultiply(max_alpha=255).rint().cast("uchar")
    if scan.mode == "LAB":  # Pillow takes a and b as signed bytes
        pixels ^= [0, 128, 128]
    mode = scan.mode if alpha is None else f"{scan.mode}A"
    image = Image.frombytes(mode, (pixels.width, pixels.height), pixels.write_to_memory())
    image.info["icc_profile"] = scan.profile
    image.getexif()[ExifTags.Base.Orientation] = scan.orientation
    return image


def _bytes(scan: Scan, alpha: int | None) -> Vips:
    samples = scan.read()
    if scan.mode == "LAB":
        lab = samples[:3].colourspace("lab")
        return (lab * [2.55, 1, 1] + [0, 128, 128]).rint().cast("uchar")
    count = Image.getmodebands(scan.mode)
    if samples.format == "uchar" and alpha == count == samples.bands - 1 and not scan.white_is_zero:
        alpha, count = None, count + 1  # bytes need no scale of their own, so the bands stay joined
    pixels = byte_scale(lambda: _first(scan.read(), count), scan.bits)(_first(samples, count))
    if scan.white_is_zero:
        pixels = pixels.invert()
    if alpha is not None:
        pixels = pixels.bandjoin(byte_scale(lambda: scan.read()[alpha], scan.bits)(samples[alpha]))
    if scan.premultiplied and pixels.bands > Image.getmodebands(scan.mode):
        return pixels.unpremultiply(max_alpha=255).rint().cast("uchar")
    return pixels


def _first(samples: Vips, count: int) -> Vips:
    """Take bands, which libvips copies one sample at a time even if they are all there is."""
    return samples if samples.bands == count else samples[:count]


def _vips() -> Any:
    try:
        import pyvips
    except OSError as error:  # its library is missing, which is no fault of the file's
        raise ImportError(error) from error

    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)
    return pyvips
