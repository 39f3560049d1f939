"""Reduce a PNG or TIFF as it is read, a few rows at a time, with libvips."""

import logging
from collections.abc import Callable

import numpy as np
from PIL import ExifTags, Image

_LARGE = 12_000_000  # pixels; Pillow would hold four bytes for each
_CODECS = {
    None,
    "raw",
    "packbits",
    "tiff_lzw",
    "tiff_adobe_deflate",
    "tiff_deflate",
    "group4",
    "jpeg",
}

logging.getLogger("pyvips").addHandler(logging.NullHandler())  # it remarks on every private tag


def is_scan(header: Image.Image) -> bool:
    """Tell whether an image that Pillow has opened is better left to `shrunk`."""
    return (
        header.format in ("PNG", "TIFF")
        and header.width * header.height > _LARGE
        and header.mode not in ("I", "F", "LAB")  # libvips fails on 8-bit Lab
        and header.info.get("compression") in _CODECS
    )


def shrunk(
    path: str, header: Image.Image | None, reduction: Callable[[int, int], int]
) -> tuple[Image.Image, tuple[int, int]]:
    """Average squares of pixels, and give the result, not yet upright, with the stored size.

    Parameters
    ----------
    header : the file as Pillow opened it; None for a TIFF that it cannot, such as 16-bit Lab
    reduction : the side of those squares, from the stored width and height
    """
    try:
        import pyvips
    except OSError as error:  # its library is missing, which is no fault of the file's
        raise ImportError(error) from error

    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)
    load = pyvips.Image.pngload if header and header.format == "PNG" else pyvips.Image.tiffload
    scan = load(path, access="sequential", fail_on="error", unlimited=True)
    size = scan.width, scan.height
    factor = reduction(*size)
    fields = {
        name: scan.get(name)
        for name in ("orientation", "icc-profile-data")
        if scan.get_typeof(name)
    }
    lab, cmyk = scan.interpretation.startswith("lab"), scan.interpretation == "cmyk"
    if lab:
        scan = scan.colourspace("lab")
    colours = 4 if cmyk else 3 if scan.bands >= 3 else 1
    alpha = (
        scan.bands > colours and not (lab or cmyk) and (not header or header.has_transparency_data)
    )
    if scan.bands > colours + alpha:  # a saved selection, or a spot colour
        scan = scan[: colours + alpha]
    if alpha:  # weighted, or the colours under clear pixels would bleed into the edges
        depth = scan.format
        scan = scan.premultiply().shrink(factor, factor, ceil=True).unpremultiply()
        scan = scan.rint().cast(depth) if depth.startswith("u") else scan
    else:
        scan = scan.shrink(factor, factor, ceil=True)
    image = _as_image(scan.numpy(), "LAB" if lab else "CMYK" if cmyk else None)
    image.info["icc_profile"] = fields.get("icc-profile-data")
    image.getexif()[ExifTags.Base.Orientation] = fields.get("orientation", 1)
    return image, size


def _as_image(pixels: np.ndarray, mode: str | None) -> Image.Image:
    if mode == "LAB":  # Pillow takes a and b as signed bytes
        pixels = np.rint(pixels * (2.55, 1, 1)).clip(None, (255, 127, 127)).astype(np.int16)
    elif pixels.dtype.kind == "f":
        pixels = np.rint(np.nan_to_num(pixels).clip(0, 1) * 255)
    elif pixels.ndim == 2:  # deep grey is scaled as when Pillow reads it
        return Image.fromarray(pixels)
    else:
        pixels = pixels >> 8 * (pixels.itemsize - 1)
    pixels = pixels.astype(np.uint8)
    if mode:
        return Image.frombytes(mode, pixels.shape[1::-1], pixels.tobytes())
    return Image.fromarray(pixels)
