"""The curvature of closed outlines, and its peaks."""

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.features.thesis.tracing import Outlines

SIGMA = 4  # contour points
GAMMA = 2  # a peak exceeds this many times its outline's median |curvature|
FLOOR = 0.05  # and this, in 1/pixels: the steps of a digitised circle stay below it

_REACH = 5 * SIGMA  # the Gaussian is nil beyond it, and every outline is longer


def curvature(outlines: Outlines) -> FloatArray:
    """Measure k = (x′y″ − y′x″) / (x′² + y′²)^(3/2), which is positive where a region bulges.

    The derivatives are those of the Fourier domain under the Gaussian exp(−2π²σ²f²). They
    are applied as the equal circular convolutions, which suit outlines of any length.

    Returns
    -------
    (points,) in 1/pixels
    """
    parts = []
    for points in outlines.split(outlines.points):
        parts += [points[-_REACH:], points, points[:_REACH]]
    # Steps lose no precision to the outline's place in the picture, as coordinates would.
    wrapped = np.ascontiguousarray(np.concatenate(parts).T)
    steps = np.diff(wrapped)
    (dx, dy), (ddx, ddy) = (
        cv2.sepFilter2D(steps, -1, _derivative_taps(order), np.ones(1)) for order in (1, 2)
    )
    speed = np.maximum(dx * dx + dy * dy, 1e-6)
    bends = (dx * ddy - dy * ddx) / (speed * np.sqrt(speed))
    runs = zip(outlines.bounds[:-1].tolist(), outlines.bounds[1:].tolist(), strict=True)
    shifts = range(_REACH, len(bends), 2 * _REACH)
    return np.concatenate([bends[a + s : b + s] for (a, b), s in zip(runs, shifts, strict=False)])


def curvature_peaks(outlines: Outlines, bends: FloatArray) -> IntArray:
    """Find the local maxima of |curvature| that stand out on their outline, as indices of points."""
    size = np.abs(bends)
    thresholds = np.array([peak_threshold(part) for part in outlines.split(size)])
    first, last = outlines.bounds[:-1], outlines.bounds[1:] - 1
    before, after = np.roll(size, 1), np.roll(size, -1)
    before[first], after[last] = size[last], size[first]
    high = size > np.repeat(thresholds, np.diff(outlines.bounds))
    # A right angle has two equal highest points; the first of them counts.
    return np.flatnonzero(high & (size > before) & (size >= after))


def peak_threshold(size: FloatArray) -> float:
    """Give the |curvature| that a peak must exceed, from that of a whole outline."""
    # An outline has an even number of points. Sorting is far quicker here than np.median.
    ordered, middle = np.sort(size), len(size) // 2
    return max(GAMMA * float(ordered[middle - 1] + ordered[middle]) / 2, FLOOR)


def _derivative_taps(order: int) -> FloatArray:
    """Give the weights that turn the steps around a point into a smoothed derivative there."""
    frequency = 2j * np.pi * np.fft.fftfreq(2 * _REACH + 1)
    response = frequency**order * np.exp((SIGMA * frequency) ** 2 / 2)
    of_points = np.fft.fftshift(np.fft.ifft(response).real)
    return np.cumsum(of_points)[-2::-1]
