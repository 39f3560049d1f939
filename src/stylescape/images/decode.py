"""Decode a file to an upright sRGB picture."""

import errno
import io
import math
import re
import warnings
from dataclasses import dataclass
from typing import IO, cast

import cv2
import numpy as np
from PIL import Image, ImageFile, Jpeg2KImagePlugin, TiffImagePlugin, UnidentifiedImageError

from stylescape.core.arrays import ByteArray
from stylescape.images import jpeg
from stylescape.images.colour import eight_bit, to_srgb
from stylescape.images.orientation import TURNS, orientation_of
from stylescape.images.overrides import pillow_overrides
from stylescape.images.png import is_scan, png_scan
from stylescape.images.scans import Scan, held, shrunk

MAX_PIXELS = 1_000_000_000  # for kinds that are reduced as they are read
MAX_WHOLE_PIXELS = 300_000_000  # for kinds that must first be held whole
_SHORT_SIDE = 800  # what both frames need
_KEPT_PIXELS, _KEPT_SIDE = 24_000_000, 32_000  # bounds on a scroll or a frieze
# Named, so that a file's content can never choose a plugin that runs an outside program.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000", "PSD", "TGA")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# The number of levels is the eighth byte after the COD marker (ITU-T T.800, A.6.1).
_CODING_STYLE = re.compile(rb"\xff\x4f\xff\x51.*?\xff\x52\0.{6}(.)", re.DOTALL)
_CUT_SHORT = "the file is cut short"
_TOO_LARGE = (
    f"larger than the limit ({MAX_PIXELS // 10**6:,} megapixels for a plain JPEG, PNG or TIFF, "
    f"{MAX_WHOLE_PIXELS // 10**6} for other kinds); save a smaller copy"
)

Loaded = tuple[Image.Image, tuple[int, int]]  # perhaps reduced; and the full size


class UnreadableImage(Exception):
    """A file that will never decode. The message gives the cause in plain words."""


class MissingDecoder(UnreadableImage):
    """A file that would decode if a library were installed."""


@dataclass(frozen=True)
class Picture:
    """A whole image, upright and in sRGB. A large one is reduced; a small one never enlarged."""

    rgb: ByteArray  # (height, width, 3), with any transparency flattened so that a shape shows
    alpha: ByteArray | None  # (height, width), where some of it is transparent
    width: int  # of the upright original
    height: int


def decode(source: io.BufferedIOBase | IO[bytes]) -> Picture:
    """Decode an open binary file: its first frame, if it has several.

    Raises
    ------
    UnreadableImage : the fault is in the file
    OSError, MemoryError : the fault is in the machine, and may pass
    """
    source.seek(0)
    head = source.read(64)
    source.seek(0)
    try:
        with pillow_overrides(MAX_PIXELS), warnings.catch_warnings():
            warnings.filterwarnings("ignore", module=r"PIL\.")
            return _picture(*_load(cast(IO[bytes], source), head))
    except (ImportError, MemoryError, UnreadableImage):
        raise
    except Exception as error:  # decoders raise every kind of error on a damaged file
        # A damaged offset makes `seek` fail with EINVAL; any other number is the disk's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise UnreadableImage(_cause(error, head)) from error


def _open(source: IO[bytes], head: bytes) -> ImageFile.ImageFile:
    if head[4:8] != b"ftyp" or head[8:12] not in _HEIC_BRANDS or b"avif" in head:
        return Image.open(source, formats=_FORMATS)
    try:
        import pillow_heif
    except ImportError:
        raise MissingDecoder(
            'HEIC needs the extra "heic": run pip install ".[heic]" in your clone of stylescape'
        ) from None
    return pillow_heif.HeifImageFile(
        source
    )  # not registered, which would change the caller's Pillow


def _cause(error: Exception, head: bytes) -> str:
    if not head:
        return "the file is empty"
    if isinstance(error, Image.DecompressionBombError):
        return _TOO_LARGE
    if isinstance(error, UnidentifiedImageError):
        if head.isascii() and b"\0" not in head:
            return "the file holds text, not an image"
        return "not an image of a kind that can be read, or cut short or damaged in its header"
    if "truncated" in str(error).lower():
        return _CUT_SHORT
    return "the file is damaged, cut short, or of a rare kind"


def _load(source: IO[bytes], head: bytes) -> Loaded:
    """Load an image at the least size that its format can give."""
    if head.startswith(tuple(TiffImagePlugin.PREFIXES)):
        return _load_tiff(source, head)
    image = _open(source, head)
    size = width, height = image.size
    if image.format == "PNG" and is_scan(source, head, image):
        factor = _reduction(*size)
        return shrunk(png_scan(source, image), factor), size
    if image.format in ("JPEG", "MPO"):
        return _load_jpeg(source, image), size
    factor = _reduction(width, height, MAX_WHOLE_PIXELS)
    if factor > 1 and isinstance(image, Jpeg2KImagePlugin.Jpeg2KImageFile):
        _load_coarse(image, factor)
    else:
        _load_draft(image, factor)
    if scan := _deep_scan(source, image):
        return shrunk(scan, _reduction(scan.read().width, scan.read().height)), size
    return image, size


def _load_draft(image: Image.Image, factor: int) -> Image.Image:
    if factor > 1:
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
    image.load()
    return image


def _load_jpeg(source: IO[bytes], image: Image.Image) -> Image.Image:
    limit = MAX_WHOLE_PIXELS if image.info.get("progressive") else MAX_PIXELS
    factor = _reduction(*image.size, limit)
    try:
        return _load_draft(image, factor)
    except OSError as error:
        source.seek(0)
        if error.errno or not (scans := jpeg.through_last_scan(source.read())):
            raise
    ended, filled = (
        _load_draft(Image.open(io.BytesIO(scans + rest + jpeg.END), formats=["JPEG"]), factor)
        for rest in (b"", jpeg.FILLER)
    )
    if ended.tobytes() != filled.tobytes():
        raise UnreadableImage(_CUT_SHORT)
    return ended


def _load_tiff(source: IO[bytes], head: bytes) -> Loaded:
    from stylescape.images.tiff import Tiff

    tiff = Tiff(source)
    factor = _reduction(*tiff.size, MAX_PIXELS if tiff.by_rows else MAX_WHOLE_PIXELS)
    if tiff.is_cut_short:
        raise UnreadableImage(_CUT_SHORT)
    if scan := tiff.scan():
        return shrunk(scan, factor), tiff.size
    palette, image = tiff.byte_palette, _open(source, head)
    image.load()
    if palette:
        image.putpalette(palette)
    return image, image.size


def _deep_scan(source: IO[bytes], image: Image.Image) -> Scan | None:
    """Give the samples of a loaded image if they are deeper than bytes."""
    profile = image.info.get("icc_profile")
    if image.mode[0] in "IF":
        return Scan(held(np.asarray(image)), "L", profile=profile)
    # Pillow keeps the high byte of deep colour, which leaves little of 12 bits in 16.
    if (
        image.format in ("PPM", "JPEG2000")
        and image.mode == "RGB"
        and np.max(image.getextrema()) <= 16
    ):
        source.seek(0)
        samples = cv2.imdecode(np.frombuffer(source.read(), np.uint8), cv2.IMREAD_UNCHANGED)
        if samples is not None and samples.dtype == np.uint16:
            return Scan(held(samples[..., ::-1]), "RGB", profile=profile)
    return None


def _picture(image: Image.Image, size: tuple[int, int]) -> Picture:
    width, height = size
    # Asked after loading: TIFF turns itself as it loads, and a PNG's EXIF may come last.
    orientation = orientation_of(image)
    profile = image.info.get("icc_profile")
    image = eight_bit(image)
    if (factor := _reduction(*image.size)) > 1:
        image = image.reduce(factor)
    if orientation in TURNS:
        image = image.transpose(TURNS[orientation])
        if orientation >= 5:
            width, height = height, width
    return Picture(*to_srgb(image, profile), width, height)


def _load_coarse(image: Jpeg2KImagePlugin.Jpeg2KImageFile, factor: int) -> None:
    """Decode a JPEG 2000 file without its finest levels, which cost nearly all the time."""
    assert image.fp is not None
    image.fp.seek(0)
    style = _CODING_STYLE.search(image.fp.read(2**20))
    levels = min(factor.bit_length() - 1, style[1][0]) if style else 0
    image.reduce = levels
    # The decoder rounds the reduced size up and Pillow to the nearest, so make them agree.
    step = 2**levels
    image._size = math.ceil(image.width / step) * step, math.ceil(image.height / step) * step
    image.load()
    image.reduce = 0  # and it is a method again


def _reduction(width: int, height: int, limit: int = MAX_PIXELS) -> int:
    """The largest whole factor that leaves both frames their pixels."""
    if width * height > limit:
        raise UnreadableImage(f"{width:,} × {height:,} pixels is {_TOO_LARGE}")
    return max(
        min(width, height) // _SHORT_SIDE,
        math.ceil(math.sqrt(width * height / _KEPT_PIXELS)),
        math.ceil(max(width, height) / _KEPT_SIDE),
    )
