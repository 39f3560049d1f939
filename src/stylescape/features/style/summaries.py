"""Statistics of planes that stay finite on a flat picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from stylescape.core.arrays import ByteArray, FloatArray
from stylescape.core.kernels import kernel
from stylescape.features.thesis.entropy import shannon_entropy

FLAT = 1e-4  # a mean this small is rounding


def mean_product(a: FloatArray, b: FloatArray) -> float:
    """Give the mean of a × b."""
    return float(a.ravel() @ b.ravel()) / a.size


def mean(values: FloatArray) -> float:
    """Give the mean of a plane, several times as fast as NumPy does."""
    return float(cv2.mean(values)[0])


def length(x: FloatArray, y: FloatArray) -> FloatArray:
    """Give the length of vectors. OpenCV's last digit depends on where an array lies in memory."""
    lengths = np.empty(x.shape, np.float32)
    _length(x.ravel(), y.ravel(), lengths.ravel())
    return lengths


def ratio(part: float, whole: float) -> float:
    """Divide two means; 0 where both vanish."""
    return part / (whole + FLAT)


def correlation(a: FloatArray, b: FloatArray) -> float:
    """Give Pearson's r of two planes; it falls to 0 as either becomes flat."""
    return float(_correlation(a.ravel(), b.ravel()))


def mean_between(values: FloatArray, key: FloatArray, low: float, high: float) -> float:
    """Give the mean of a plane where another lies within bounds, as it must somewhere."""
    return float(_mean_between(values.ravel(), key.ravel(), np.float32(low), np.float32(high)))


def histogram(bins: FloatArray, weights: FloatArray, size: int) -> FloatArray:
    """Add up weights by the whole part of ``bins``, which must lie from 0 to below ``size``."""
    sums = np.zeros(size)
    _add_up(bins.ravel(), weights.ravel(), sums)
    return sums


def entropy(counts: ArrayLike) -> float:
    """Give the Shannon entropy of a histogram in bits; 0 for an empty one."""
    filled = np.asarray(counts, np.float64)
    return shannon_entropy(filled[filled > 0] / filled.sum())


def percentiles(values: FloatArray, ranks: Sequence[float]) -> list[float]:
    """Give percentiles by a sort, which beats `numpy.percentile` at these sizes."""
    ordered = np.sort(values, axis=None)
    return [float(ordered[round(rank * (ordered.size - 1) / 100)]) for rank in ranks]


def code_shares(bits: Sequence[ArrayLike]) -> FloatArray:
    """Read up to eight planes of truth values as a binary number, and give each number's share."""
    codes: ByteArray = np.zeros_like(bits[0], np.uint8)
    for bit in bits:
        codes += codes
        codes += np.asarray(bit).view(np.uint8)
    size = 1 << len(bits)
    counts: FloatArray = cv2.calcHist([codes], [0], None, [size], [0, size]).ravel()
    return counts.astype(np.float64) / codes.size


@kernel
def _length(x: FloatArray, y: FloatArray, lengths: FloatArray) -> None:
    for i in range(len(lengths)):
        lengths[i] = np.sqrt(x[i] * x[i] + y[i] * y[i])


@kernel(fastmath=True)
def _correlation(first: FloatArray, second: FloatArray) -> float:
    a = b = aa = bb = ab = 0.0
    for i in range(len(first)):
        x, y = np.float64(first[i] - first[0]), np.float64(second[i] - second[0])
        a, b, aa, bb, ab = a + x, b + y, aa + x * x, bb + y * y, ab + x * y
    n = len(first)
    spreads = (aa / n - (a / n) ** 2 + FLAT) * (bb / n - (b / n) ** 2 + FLAT)
    return (ab / n - a * b / n**2) / np.sqrt(spreads)


@kernel(fastmath={"reassoc"})
def _mean_between(values: FloatArray, key: FloatArray, low: float, high: float) -> float:
    total = count = np.float64(0)
    for i in range(len(values)):
        within = np.float32((low <= key[i]) & (key[i] <= high))
        total, count = total + values[i] * within, count + within
    return total / count


@kernel
def _add_up(bins: FloatArray, weights: FloatArray, sums: FloatArray) -> None:
    for i in range(len(bins)):
        sums[np.uint32(bins[i])] += weights[i]
