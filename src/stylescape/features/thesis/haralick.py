"""Haralick's texture measures (Haralick, Shanmugam and Dinstein, IEEE Trans. SMC 3, 1973)."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.kernels import kernel
from stylescape.features.family import Planes
from stylescape.features.thesis.correlation import maximal_correlation
from stylescape.features.thesis.entropy import shannon_entropy
from stylescape.features.thesis.frame import equalised_grey

# (dx, dy) with y downwards, so that (1, 1) falls to the right.
DIRECTIONS = {"horizontal": (1, 0), "falling": (1, 1), "vertical": (0, 1), "rising": (-1, 1)}

_SMOOTH, _ROUGH = "a smooth surface", "a rough surface"
_EDGES = "hard edges", "soft edges"
# name: unit, meaning, and the phrases for high and low
_MEASURES = {
    "uniformity": ("", "How far a few pairs of tones dominate", "flat areas", "no flat areas"),
    "contrast": ("levels²", "Mean squared difference of tone", *_EDGES),
    "correlation": ("", "Correlation of tone", _SMOOTH, _ROUGH),
    "variance": ("levels²", "Variance of tone", "", ""),
    "homogeneity": ("", "Mean of 1 / (1 + squared difference of tone)", _SMOOTH, _ROUGH),
    "sum_average": ("levels", "Mean of the summed tones", "", ""),
    "sum_variance": ("levels²", "Variance of the summed tones", "", ""),
    "sum_entropy": ("bits", "Entropy of the summed tones", "varied tones", "few tones"),
    "entropy": ("bits", "Entropy of the pairs of tones", "intricate texture", "plain texture"),
    "difference_variance": ("levels²", "Variance of the size of steps in tone", *_EDGES),
    "difference_entropy": ("bits", "Entropy of the size of steps in tone", _ROUGH, _SMOOTH),
    "information_1": ("", "Minus the share of information held in common", _ROUGH, _SMOOTH),
    "information_2": ("", "Information held in common, scaled as a correlation", _SMOOTH, _ROUGH),
    "maximal_correlation": ("", "Greatest correlation that recoding the tones can give", "", ""),
}
COLUMNS = [
    Column(
        f"haralick_{name}_{direction}",
        f"Texture {name.replace('_', ' ')}, {direction}",
        unit,
        f"{meaning}, over {direction} pairs of pixels in equalised grey (Haralick's f{number}).",
        high,
        low,
    )
    for direction in DIRECTIONS
    for number, (name, (unit, meaning, high, low)) in enumerate(_MEASURES.items(), 1)
]


def measure(image: Planes) -> FloatArray:
    """Measure the 14 features in each of the four directions."""
    grey = equalised_grey(image)
    return np.concatenate([haralick(cooccurrence(grey, *step)) for step in DIRECTIONS.values()])


def cooccurrence(grey: ByteArray, dx: int, dy: int) -> IntArray:
    """Count the pairs of levels that lie (dx, dy ≥ 0) apart, both ways round: (256, 256)."""
    width, left, right = grey.shape[1], max(-dx, 0), max(dx, 0)
    counts, codes = np.zeros((256, 256), np.int32), np.empty(width - abs(dx), np.uint16)
    _count_pairs(np.ascontiguousarray(grey), left, right, dy, codes, counts.ravel())
    symmetric: IntArray = cv2.add(counts, cv2.transpose(counts))
    return symmetric


def haralick(counts: IntArray) -> FloatArray:
    """Compute f1 to f14 of a symmetric co-occurrence matrix, with logarithms to base 2.

    Symmetry makes both marginals equal, so that HXY1 = HXY2 = 2 HX.
    """
    totals = counts.sum(axis=0).astype(float)
    levels = np.flatnonzero(totals)
    tones = totals[levels] / totals.sum()
    pairs, sums, steps = np.empty((len(levels), len(levels))), np.zeros(511), np.zeros(256)
    _share_out(counts, levels, totals.sum(), pairs, sums, steps)
    squared_steps = np.arange(len(steps)) ** 2

    contrast = steps @ squared_steps
    sum_variance = _variance(sums)
    variance = (sum_variance + contrast) / 4
    tone_entropy, pair_entropy = shannon_entropy(tones), shannon_entropy(pairs)
    shared = max(2 * tone_entropy - pair_entropy, 0)
    return np.array(
        [
            np.square(pairs).sum(),
            contrast,
            1 - contrast / (2 * variance) if variance else 1,
            variance,
            steps @ (1 / (1 + squared_steps)),
            sums @ np.arange(len(sums)),
            sum_variance,
            shannon_entropy(sums),
            pair_entropy,
            _variance(steps),
            shannon_entropy(steps),
            -shared / tone_entropy if tone_entropy else 0,
            np.sqrt(1 - np.exp(-2 * shared)),
            maximal_correlation(pairs),
        ]
    )


def _variance(shares: FloatArray) -> float:
    """The variance of the values 0, 1, 2 … that have these shares."""
    values = np.arange(len(shares))
    return float(shares @ (values - shares @ values) ** 2)


@kernel
def _count_pairs(
    grey: ByteArray, left: int, right: int, dy: int, codes: IntArray, counts: IntArray
) -> None:
    """Count in four parts of a row by turns: neighbours would wait for the same counter."""
    quarter = len(codes) // 4
    for y in range(len(grey) - dy):
        first, second = grey[y, left:], grey[y + dy, right:]
        for x in range(len(codes)):
            codes[x] = first[x] * 256 + second[x]
        for x in range(quarter):
            for part in range(4):
                counts[codes[np.uint64(x + part * quarter)]] += 1
        for code in codes[4 * quarter :]:
            counts[code] += 1


@kernel
def _share_out(
    counts: IntArray,
    levels: IntArray,
    total: float,
    pairs: FloatArray,
    sums: FloatArray,
    steps: FloatArray,
) -> None:
    """Give each pair of occupied levels its share, and add that up by sum and by difference."""
    for i, first in enumerate(levels):
        for j, second in enumerate(levels):
            pairs[i, j] = share = counts[np.uint64(first), np.uint64(second)] / total
            sums[np.uint64(first + second)] += share
            steps[np.uint64(abs(first - second))] += share
