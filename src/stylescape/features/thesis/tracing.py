"""Trace the outlines of a label picture's connected regions."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.core.kernels import kernel

MIN_AREA = 250


def trace_outlines(labels: IntArray) -> list[FloatArray]:
    """Trace every 4-connected region that covers MIN_AREA pixels once its holes are filled.

    Parameters
    ----------
    labels : (height, width), none negative

    Returns
    -------
    For each region, (points, 2) of (x, y): the middle of every pixel edge on its outside,
    clockwise as drawn. This is the contour that marching squares finds.
    """
    padded = cv2.copyMakeBorder(
        labels.astype(np.int32, copy=False), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=-1
    )
    pixels, width = padded.ravel(), padded.shape[1]
    # Each outline has pixels whose left edge is on it.
    starts = np.flatnonzero(pixels[1:] != pixels[:-1]) + 1
    starts = starts[pixels[starts] >= 0]
    edges = 2 * len(starts) + 2 * np.count_nonzero(pixels[width:] != pixels[:-width])
    points = np.empty((edges, 2), np.float32)
    ends = np.zeros(len(starts) + 1, np.int64)
    count = _follow_edges(pixels, width, starts, np.zeros(len(pixels), np.uint8), points, ends)
    return [points[ends[i] : ends[i + 1]] for i in range(count)]


@kernel
def _follow_edges(
    pixels: IntArray,
    width: int,
    starts: IntArray,
    seen: ByteArray,
    points: FloatArray,
    ends: IntArray,
) -> int:
    """Walk round every boundary with its region on the right; keep the large clockwise ones.

    The walk gives the enclosed area as it goes, and a hole's is negative, so that regions
    need neither labelling nor filling. Returns how many outlines were kept.
    """
    kept = 0
    for start in starts:
        if seen[start]:
            continue
        label, at, end = pixels[start], start, ends[kept]
        x, y, dx, dy, area = start % width - 1, start // width - 1, 0, -1, 0
        while True:
            points[end, 0], points[end, 1] = x + 0.5 * dy, y - 0.5 * dx
            end += 1
            area += dy * x + (dy > 0)
            seen[at] |= dy < 0
            ahead = at + dy * width + dx
            left = ahead - dx * width + dy
            if pixels[ahead] != label:
                dx, dy = -dy, dx
            elif pixels[left] != label:
                at, x, y = ahead, x + dx, y + dy
            else:
                at, x, y, dx, dy = left, x + dx + dy, y + dy - dx, dy, -dx
            if at == start and dy < 0:
                break
        if area >= MIN_AREA:
            kept += 1
            ends[kept] = end
    return kept
