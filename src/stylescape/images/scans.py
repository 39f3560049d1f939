"""Reduce a large PNG or TIFF as it is read, a few rows at a time, with libvips."""

import logging

import numpy as np
from PIL import ExifTags, Image

_LARGE = 12_000_000  # pixels; Pillow would hold four bytes for each
_CODECS = {None, "raw", "packbits", "tiff_lzw", "tiff_adobe_deflate", "tiff_deflate", "group4"}
_MODES = {"1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16", "I;16B"}

logging.getLogger("pyvips").addHandler(logging.NullHandler())  # it remarks on every private tag


def is_scan(image: Image.Image) -> bool:
    """Tell from its header whether an image is one for `shrunk`."""
    return (
        image.format in ("PNG", "TIFF")
        and image.width * image.height > _LARGE
        and image.mode in _MODES
        and image.info.get("compression") in _CODECS
    )


def shrunk(path: str, header: Image.Image, factor: int) -> tuple[Image.Image, tuple[int, int]]:
    """Average squares of `factor` pixels; give the result, not yet upright, and the stored size."""
    import pyvips

    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)
    load = pyvips.Image.pngload if header.format == "PNG" else pyvips.Image.tiffload
    scan = load(path, access="sequential", fail_on="error", unlimited=True)
    size = scan.width, scan.height
    orientation = scan.get("orientation") if scan.get_typeof("orientation") else 1
    colours = 4 if header.mode == "CMYK" else 3 if scan.bands >= 3 else 1
    transparent = header.has_transparency_data and scan.bands > colours
    depth = scan.format
    if scan.bands > colours + transparent:  # a saved selection, or a spot colour
        scan = scan[: colours + transparent]
    if transparent:  # or the colours under clear pixels would bleed into the edges
        scan = (scan.premultiply().shrink(factor, factor, ceil=True).unpremultiply() + 0.5).cast(
            depth
        )
    else:
        scan = scan.shrink(factor, factor, ceil=True)
    pixels = scan.numpy()
    if depth == "ushort" and scan.bands > 1:
        pixels = (pixels >> 8).astype(np.uint8)
    if colours == 4:
        image = Image.frombytes("CMYK", (scan.width, scan.height), pixels.tobytes())
    else:
        image = Image.fromarray(pixels)
    image.info["icc_profile"] = header.info.get("icc_profile")
    image.getexif()[ExifTags.Base.Orientation] = orientation
    return image, size
