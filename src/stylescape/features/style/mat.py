"""Find the work inside a plain mat or a scanner's border.

A mat is flat and ends at a straight edge along the whole work. A painted ground, dark or light,
ends wherever a figure begins, so it is kept.
"""

import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray
from stylescape.features.family import Planes, plane

SAMPLES = 96  # points looked at along each line
TOLERANCE = 14  # levels by which a mat may stray from its colour
DEEPEST = 0.4  # of the picture, on each side
SLIVER = 0.04  # a border this thin need not go round the work
SMALLEST = 32  # pixels; a smaller picture is left whole


@plane
def work_box(image: Planes) -> tuple[int, int, int, int]:
    """Give the bounds of the work as ``rgb[top:bottom, left:right]``."""
    top, bottom, left, right = 0, image.rgb.shape[0], 0, image.rgb.shape[1]
    for _ in range(2):  # a scanner's border may lie around a mat
        above, below, before, after = _margins(image.rgb[top:bottom, left:right])
        if not above + below + before + after:
            break
        top, bottom, left, right = top + above, bottom - below, left + before, right - after
    return top, bottom, left, right


def _margins(rgb: ByteArray) -> list[int]:
    """Give the depth of the mat above, below, left and right."""
    if min(rgb.shape[:2]) < SMALLEST:
        return [0] * 4
    across = rgb.swapaxes(0, 1)
    sides = [rgb, rgb[::-1], across, across[::-1]]  # each with its outermost line first
    colours = [np.sort(_sample(side[0]), axis=0)[SAMPLES // 2] for side in sides]
    plain = [_plain_depth(side, colour) for side, colour in zip(sides, colours, strict=True)]
    depths, straight = np.zeros(4, int), np.zeros(4)
    for i in np.flatnonzero(plain):
        first, last = plain[2:] if i < 2 else plain[:2]
        beside_work = sides[i][:, first : sides[i].shape[1] - last]
        depths[i], straight[i] = _edge(beside_work, colours[i], plain[i])

    alike = np.abs(np.array(colours, int)[:, None] - colours).max(axis=2) <= 2 * TOLERANCE
    if depths.all() and alike.all() and straight.mean() > 0.6:
        kept = np.ones(4, bool)
    else:  # on fewer sides, only what a scanner leaves: a sliver, or grey on two sides
        sharp = straight > 0.8
        neutral = np.ptp(colours, axis=1) <= 2 * TOLERANCE
        thin = depths <= SLIVER * np.repeat(rgb.shape[:2], 2)
        kept = sharp & neutral & (thin | ((alike & sharp).sum(axis=1) >= 2))
    above, below, before, after = margins = (depths * kept).tolist()
    inside = rgb[above : rgb.shape[0] - below, before : rgb.shape[1] - after]
    # A flat block on a flat ground is a composition, not a picture in a mat.
    return margins if kept.any() and not _is_flat(inside) else [0] * 4


def _sample(lines: ByteArray) -> ByteArray:
    """Take evenly spaced pixels of (..., length, 3)."""
    return lines[..., (2 * np.arange(SAMPLES) + 1) * lines.shape[-2] // (2 * SAMPLES), :]


def _departure(lines: ByteArray, colour: ByteArray) -> FloatArray:
    """Say how far sampled pixels are from a colour, in the channel that differs most."""
    red, green, blue = np.moveaxis(np.abs(_sample(lines) - colour.astype(np.float32)), -1, 0)
    return np.maximum(np.maximum(red, green), blue)


def _plain_depth(side: ByteArray, colour: ByteArray) -> int:
    """Count the outer lines that keep to one colour; 0 if they never end."""
    for depth in (1, 24, int(DEEPEST * len(side))):  # most pictures are settled by a few lines
        lines = side[: min(depth, int(DEEPEST * len(side)))]
        marked = (_departure(lines, colour) > TOLERANCE).mean(axis=1) > 0.1
        if marked.any():
            return int(marked.argmax())
    return 0


def _edge(side: ByteArray, colour: ByteArray, near: int) -> tuple[int, float]:
    """Find the mat's edge, and the share of its length along which the picture steps away.

    JPEG ripples end the plain lines up to a block before the edge itself.
    """
    reach = 8 + len(side) // 200
    start = max(near - reach, 0)
    departure = _departure(side[start : near + reach + 2], colour)
    edge = int(np.diff(np.median(departure[:-2], axis=1)).argmax()) + 1
    outside, inside = departure[max(edge - 3, 0)], departure[edge + 1]
    return start + edge, float(np.mean(inside > 2 * outside + 4))


def _is_flat(rgb: ByteArray) -> bool:
    lines = _sample(rgb.swapaxes(0, 1)).swapaxes(0, 1)
    centre = rgb[len(rgb) // 2, rgb.shape[1] // 2]
    return bool(np.mean(_departure(lines, centre) > TOLERANCE / 2) < 0.05)
