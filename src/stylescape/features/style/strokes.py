"""Stroke coherence: how far neighbouring marks run the same way (the structure tensor)."""

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.core.kernels import kernel
from stylescape.features.family import Family, Planes
from stylescape.features.style.canvas import SCALES, at_scales, pyramid, slope_of, tones
from stylescape.features.style.summaries import (
    length,
    mean,
    mean_between,
    mean_product,
    percentiles,
    ratio,
)

# fmt: off
KINDS = [
    Column("strength", "Strength of the strokes", "log",
           "Mean slope of log tone, which counts marks in the shadows fully",
           "bold marks", "smooth handling"),
    Column("upright", "Upright strokes", "",
           "From −1 for horizontal marks to 1 for vertical, faint and strong alike",
           "vertical strokes", "horizontal strokes"),
    Column("slant", "Slant of the strokes", "",
           "From −1 for marks that fall to the right to 1 for those that rise",
           "strokes that rise to the right", "strokes that fall to the right"),
    Column("square", "Squareness of the strokes", "",
           "From −1 for diagonal marks to 1 for those square to the frame",
           "marks parallel to the frame", "strong diagonals"),
    Column("ground", "Coherence in quiet passages", "",
           "Agreement in direction of neighbouring pixels, in the quietest 40% of the work",
           "a streaked ground", "a ground without direction"),
    Column("body", "Coherence in middling passages", "",
           "Agreement in direction of neighbouring pixels, in the next 40%",
           "{} strokes that run one way", "mottled texture"),
    Column("accents", "Coherence in strong passages", "",
           "Agreement in direction of neighbouring pixels, in the strongest 5%",
           "clean lines", "broken {} accents"),
    Column("flow", "Flow of the strokes", "",
           "Share of the agreement in direction that lasts over four times the distance",
           "long parallel strokes", "short turning strokes"),
    Column("crossing", "Right-angled strokes", "",
           "Share of the agreement in direction that lasts if right angles count as agreeing",
           "straight and right-angled strokes", "curling strokes"),
]
# fmt: on


def measure(image: Planes) -> list[float]:
    """Measure KINDS at three scales."""
    return [value for level in tones(image)[:3] for value in _strokes(level)]


def _strokes(tone: FloatArray) -> list[float]:
    cosine, sine, size = slope_of(np.log(tone + np.float32(3)))
    size += np.float32(0.0015)
    _double(cosine, sine, size)
    squareness = mean_product(cosine, cosine) - mean_product(sine, sine)
    overall = [np.log(mean(size)), mean(cosine), mean(sine), squareness]

    cosine, sine, strength = (cv2.pyrDown(values) for values in (cosine, sine, size))
    coherence = length(cosine, sine)
    quiet, middling, strong = percentiles(strength[::2], [40, 80, 95])
    passages = [(0, quiet), (quiet, middling), (strong, np.inf)]
    by_passage = [mean_between(coherence, strength, *passage) for passage in passages]

    root = np.sqrt(strength)
    agreement = mean_product(coherence, root)
    weighted = cosine * root, sine * root
    _double(cosine, sine, np.sqrt((coherence + np.float32(1e-3)) / root))
    lasting = [
        ratio(mean(length(pyramid(x, 3)[-1], pyramid(y, 3)[-1])), agreement)
        for x, y in (weighted, (cosine, sine))
    ]
    return [*overall, *by_passage, *lasting]


@kernel
def _double(x: FloatArray, y: FloatArray, size: FloatArray) -> None:
    """Square (x + iy) / size in place, so that opposite directions add up instead of cancelling."""
    for row in range(len(x)):
        for i in range(x.shape[1]):
            real, imaginary = x[row, i] / size[row, i], y[row, i] / size[row, i]
            x[row, i] = real * real - imaginary * imaginary
            y[row, i] = (real + real) * imaginary


FAMILY = Family("strokes", at_scales("strokes", KINDS, SCALES[:3]), measure)
