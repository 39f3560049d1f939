"""Undo PNG's row filters (ISO 15948, section 9), for many rows at once.

Each pixel depends on those to its left and above it, so libraries go byte by byte, which takes
them longer than inflating does. The pixels of a rising diagonal are independent of each other.
"""

import numpy as np

from stylescape.core.arrays import ByteArray, IntArray
from stylescape.core.kernels import kernel

SPARE = 2  # bytes that must follow the last row: a pixel is read as a whole word
_ROWS = _STEPS = 64  # pixels on a diagonal, and diagonals in a tile: no fewer than those
_SUB, _UP, _AVERAGE, _PAETH = 1, 2, 3, 4


def unfiltered(data: ByteArray, height: int, width: int, size: int) -> ByteArray:
    """Rebuild pixels of ``size`` bytes from rows that each begin with their filter's number.

    Returns
    -------
    (height, width, ``size`` rounded up to a power of two); the bytes added mean nothing
    """
    word, stride = np.dtype(f"u{1 << (size - 1).bit_length()}"), 1 + width * size
    filters = data[: height * stride : stride]
    if filters.max() > _PAETH:
        raise ValueError("unknown filter")
    stored = np.ndarray((height, width), word, data, 1, (stride, size))
    pixels, tile = np.empty((height, width), word), np.empty((2 + _STEPS, 1 + _ROWS), word)
    by_byte = np.pad(filters, (0, _ROWS)).repeat(word.itemsize)
    _sweep(stored, by_byte, tile, tile.view(np.uint8).ravel(), pixels)
    return pixels[..., None].view(np.uint8)


@kernel
def _sweep(
    stored: IntArray, filters: ByteArray, tile: IntArray, lanes: ByteArray, pixels: IntArray
) -> None:
    """Move a tile along each band of rows; ``lanes`` are its bytes.

    Its lines are diagonals, which begin in the row above the band. The first two are done.
    """
    (height, width), size = stored.shape, stored.itemsize
    for top in range(0, height, _ROWS):
        rows, kinds = min(_ROWS, height - top), filters[top * size : (top + _ROWS) * size]
        tile.fill(0)
        for left in range(0, width + rows - 1, _STEPS):
            for step in range(min(_STEPS + 1, width - left) if top else 0):
                tile[step + 1, 0] = pixels[top - 1, left + step]
            for row in range(rows):
                for x in range(max(left - row, 0), min(left - row + _STEPS, width)):
                    tile[np.uint64(x - left + row + 2), row + 1] = stored[top + row, np.uint64(x)]
            _add_predictions(kinds, lanes, size)
            for row in range(rows):
                for x in range(max(left - row, 0), min(left - row + _STEPS, width)):
                    pixels[top + row, np.uint64(x)] = tile[np.uint64(x - left + row + 2), row + 1]
            for i in range(1 + _ROWS):
                tile[0, i], tile[1, i] = tile[_STEPS, i], tile[_STEPS + 1, i]


@kernel
def _add_predictions(kinds: ByteArray, lanes: ByteArray, size: int) -> None:
    """Finish a tile's diagonals in turn. Paeth takes the neighbour nearest left + up − corner."""
    line = len(kinds) + size
    for start in range(0, _STEPS * line, line):
        corners, ups = lanes[start:], lanes[start + line :]
        lefts, own = ups[size:], ups[line + size :]
        for i in range(len(kinds)):
            kind, left, up, corner = kinds[i], lefts[i], ups[i], corners[i]
            low, high = min(left, up), max(left, up)
            pivot = np.int16(3 * np.int16(corner) - np.int16(left) - np.int16(up))
            nearest = low if pivot >= np.int16(high) else corner
            nearest = high if pivot <= np.int16(low) else nearest
            mean = np.uint8((left + up) >> 1)
            # Products, since a chain of choices compiles to branches.
            own[i] += (
                left * (kind == _SUB)
                + up * (kind == _UP)
                + mean * (kind == _AVERAGE)
                + nearest * (kind == _PAETH)
            )
