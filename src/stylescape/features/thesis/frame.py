"""Bring a picture to the size at which the 100 features are measured, and to grey."""

from functools import cache

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.features.family import Planes, plane

SIDE = 800
MAX_ASPECT = 64  # a longer strip is squeezed, so that its frame is 100 pixels across
ANTIALIAS = 0.35  # Gaussian width that leaves about the fine detail that Lanczos's filter does


@plane
def frame(image: Planes) -> ByteArray:
    """Scale the picture, or under ``thesis`` its top-left square, to about 800² pixels."""
    if image.settings.frame == "thesis":
        side = min(image.rgb.shape[:2])
        return _resize(image.rgb[:side, :side], SIDE, SIDE)
    return _resize(image.rgb, *whole_shape(*image.rgb.shape[:2]))


@plane
def equalised_grey(image: Planes) -> ByteArray:
    """Equalise the frame's grey histogram, then take a 3×3 median."""
    grey = cv2.cvtColor(frame(image), cv2.COLOR_RGB2GRAY)
    smoothed: ByteArray = cv2.medianBlur(cv2.equalizeHist(grey), 3)
    return smoothed


def whole_shape(height: int, width: int) -> tuple[int, int]:
    """Choose the (height, width) of about 800² pixels that is nearest to a picture's aspect."""
    aspect = min(max(height, width) / min(height, width), MAX_ASPECT)
    shapes = _fast_shapes()
    misfit = np.abs(np.log(shapes[:, 1] / shapes[:, 0] / aspect))
    short, long = shapes[misfit.argmin()].tolist()
    return (short, long) if height < width else (long, short)


@cache
def _fast_shapes() -> IntArray:
    """List even (short, long) sides that give nearly 800² pixels and a fast Fourier transform."""
    sides = np.arange(100, SIDE**2 // 100 + 1, 2)
    rest = sides
    for prime in (2, 3, 5, 7, 11):
        rest = rest // np.gcd(rest, prime**12)
    sides = sides[rest == 1]
    near = np.abs(np.outer(sides, sides) / SIDE**2 - 1) < 0.015
    return sides[np.argwhere(np.triu(near))]


def _resize(rgb: ByteArray, height: int, width: int) -> ByteArray:
    """Interpolate cubically, after blurring away what a smaller picture cannot hold.

    OpenCV's area filter would be slower, and would make a picture just above the frame's
    size much softer than one just below it.
    """
    shrink = np.maximum(np.divide(rgb.shape[:2], (height, width)), 1)
    if shrink.max() > 1:
        down, across = (_gaussian(ANTIALIAS**2 * (factor**2 - 1)) for factor in shrink)
        rgb = cv2.sepFilter2D(rgb, -1, across, down)
    resized: ByteArray = cv2.resize(rgb, (width, height), interpolation=cv2.INTER_CUBIC)
    return resized


def _gaussian(variance: float) -> FloatArray:
    """Give taps of this variance; the samples of a narrow Gaussian would have less."""
    if variance < 0.5:
        return np.array([variance / 2, 1 - variance, variance / 2])
    return cv2.getGaussianKernel(2 * int(np.ceil(2.5 * variance**0.5)) + 1, variance**0.5)
