"""The work at one modest size, so that measures describe it and not its scan."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray
from stylescape.core.column import Column
from stylescape.features.family import Planes, plane
from stylescape.features.style.mat import work_box
from stylescape.features.style.summaries import length

SIDE = 384  # of a square with the canvas's area
SCALES = ("minute", "fine", "medium", "coarse", "broad")  # each half the size of the one before
ADJECTIVES = dict(zip(SCALES, ("fine", "fine", "small", "broad", "broad"), strict=True))
STEP = 2 ** (len(SCALES) - 1)  # sides are multiples of this, so every halving is exact
MAX_ASPECT = 16


class Slope(NamedTuple):
    """The gradient of tone for each pixel, rightward and downward, and its length."""

    dx: FloatArray
    dy: FloatArray
    size: FloatArray  # never 0


@plane
def canvas(image: Planes) -> ByteArray:
    """Give the work without its mat, in sRGB at its own aspect and about SIDE² pixels."""
    top, bottom, left, right = work_box(image)
    work = image.rgb[top:bottom, left:right]
    stretch = np.clip(work.shape[1] / work.shape[0], 1 / MAX_ASPECT, MAX_ASPECT) ** 0.5
    width, height = (STEP * round(SIDE * factor / STEP) for factor in (stretch, 1 / stretch))
    if work.shape[1] < width:
        return np.asarray(cv2.resize(work, (width, height), interpolation=cv2.INTER_CUBIC))
    # Going by way of twice the size averages much as an area reduction does, and far faster.
    while work.shape[1] >= 4 * width and work.shape[0] >= 4 * height:
        work = _halve(work[: work.shape[0] // 2 * 2, : work.shape[1] // 2 * 2])
    return _halve(cv2.resize(work, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR))


@plane
def greys(image: Planes) -> list[ByteArray]:
    """Give the grey levels at the first three SCALES."""
    minute = cv2.cvtColor(canvas(image), cv2.COLOR_RGB2GRAY)
    fine = _halve(minute)
    return [minute, fine, _halve(fine)]


@plane
def tones(image: Planes) -> list[FloatArray]:
    """Give a Gaussian pyramid of grey from 0 to 100: each of SCALES, and two more."""
    return pyramid(greys(image)[0] * np.float32(100 / 255), len(SCALES) + 2)


@plane
def slopes(image: Planes) -> list[Slope]:
    """Give the gradients of `tones` at the first four SCALES."""
    return [slope_of(level) for level in tones(image)[:4]]


@plane
def lab(image: Planes) -> FloatArray:
    """Give CIELAB as (3, height, width), at the fine scale."""
    packed = cv2.cvtColor(_halve(canvas(image)), cv2.COLOR_RGB2Lab)
    planes: FloatArray = np.array(cv2.split(packed), np.float32)
    planes[0] *= 100 / 255
    planes[1:] -= 128
    return planes


def slope_of(values: FloatArray) -> Slope:
    """Differentiate a plane by Scharr's operator, which favours no direction."""
    dx, dy = (cv2.Scharr(values, -1, x, 1 - x, scale=1 / 32) for x in (1, 0))
    return Slope(dx, dy, length(dx, dy) + np.float32(1e-4))


def pyramid(values: FloatArray, depth: int) -> list[FloatArray]:
    """Blur and halve a plane until there are ``depth`` levels."""
    levels = [values]
    for _ in range(depth - 1):
        levels.append(cv2.pyrDown(levels[-1]))
    return levels


def at_scales(family: str, kinds: Sequence[Column], scales: Sequence[str]) -> list[Column]:
    """Repeat columns for each scale; "{}" in a phrase stands for the scale's adjective."""
    return [
        Column(
            f"{family}_{kind.name}_{scale}",
            f"{kind.label}, {scale} scale",
            kind.unit,
            f"{kind.meaning}, with the work about {SIDE >> SCALES.index(scale)} pixels across.",
            kind.high.format(ADJECTIVES[scale]),
            kind.low.format(ADJECTIVES[scale]),
        )
        for scale in scales
        for kind in kinds
    ]


def _halve(pixels: ByteArray) -> ByteArray:
    return np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
