"""Decode a file to an upright sRGB picture."""

import errno
import io
import math
import operator
import re
import warnings
from dataclasses import dataclass
from typing import IO, cast

from PIL import (
    ExifTags,
    Image,
    Jpeg2KImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    UnidentifiedImageError,
)

from stylescape.core.arrays import ByteArray
from stylescape.images.colour import eight_bit, to_srgb
from stylescape.images.scans import is_scan, shrunk

MAX_PIXELS = 1_000_000_000  # for kinds that are reduced as they are read
MAX_WHOLE_PIXELS = 300_000_000  # for kinds that must first be held whole
_SHORT_SIDE = 800  # what both frames need
_KEPT_PIXELS, _KEPT_SIDE = 24_000_000, 32_000  # bounds on a scroll or a frieze
# Named, so that a file's content can never choose a plugin that runs an outside program.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000", "PSD", "TGA")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# The number of levels is the eighth byte after the COD marker (ITU-T T.800, A.6.1).
_CODING_STYLE = re.compile(rb"\xff\x4f\xff\x51.*?\xff\x52\0.{6}(.)", re.DOTALL)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_CUT_SHORT = "the file is cut short"
_TOO_LARGE = (
    f"larger than the limit ({MAX_PIXELS // 10**6:,} megapixels for a plain JPEG, PNG or TIFF, "
    f"{MAX_WHOLE_PIXELS // 10**6} for other kinds); save a smaller copy"
)

# Pillow's own limits, which can only be set for the process, are below an ordinary scan and
# below the editing history that Photoshop leaves in a PNG.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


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
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module=r"PIL\.")
            return _picture(*_load(cast(IO[bytes], source), head))
    except (ImportError, MemoryError, UnreadableImage):
        raise
    except Exception as error:  # decoders raise every kind of error on a damaged file
        # A damaged offset makes `seek` fail with EINVAL; any other number is the disk's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise UnreadableImage(_cause(error, head)) from error


def _formats(head: bytes) -> tuple[str, ...]:
    if head[4:8] != b"ftyp" or head[8:12] not in _HEIC_BRANDS or b"avif" in head:
        return _FORMATS
    try:
        import pillow_heif
    except ImportError:
        raise MissingDecoder(
            'HEIC needs the extra "heic": run pip install ".[heic]" in your clone of stylescape'
        ) from None
    pillow_heif.register_heif_opener()
    return ("HEIF",)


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


def _load(source: IO[bytes], head: bytes) -> tuple[Image.Image, tuple[int, int]]:
    """Load an image at the least size that its format can give; also give its full size."""
    path = getattr(source, "name", None)
    try:
        image = Image.open(source, formats=_formats(head))
    except UnidentifiedImageError:
        if isinstance(path, str) and head.startswith(tuple(TiffImagePlugin.PREFIXES)):
            return shrunk(path, None, _reduction)
        raise
    if isinstance(path, str) and is_scan(image):
        return shrunk(path, image, _reduction)
    size = width, height = image.size
    by_rows = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
    factor = _reduction(width, height, MAX_PIXELS if by_rows else MAX_WHOLE_PIXELS)
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        _check_strips(image, source.seek(0, io.SEEK_END))
    if factor > 1 and isinstance(image, Jpeg2KImagePlugin.Jpeg2KImageFile):
        _load_coarse(image, factor)
    elif factor > 1:
        image.draft(None, (max(1, width // factor), max(1, height // factor)))
    image.load()
    return image, size


def _check_strips(image: TiffImagePlugin.TiffImageFile, length: int) -> None:
    """Find that a compressed TIFF is cut short before libtiff does, which says so on stderr."""
    tags = image.tag_v2
    starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TiffImagePlugin.TILEOFFSETS, ())
    sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(
        TiffImagePlugin.TILEBYTECOUNTS, ()
    )
    if image.use_load_libtiff and max(map(operator.add, starts, sizes), default=0) > length:
        raise UnreadableImage(_CUT_SHORT)


def _picture(image: Image.Image, size: tuple[int, int]) -> Picture:
    width, height = size
    # Asked after loading: TIFF turns itself as it loads, and a PNG's EXIF may come last.
    orientation = _orientation(image)
    profile = image.info.get("icc_profile")
    image = eight_bit(image)
    if (factor := _reduction(*image.size)) > 1:
        image = image.reduce(factor)
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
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


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # viewers show a picture whose EXIF is damaged as it is stored
        return 1
