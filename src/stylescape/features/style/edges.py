"""The directions of edges, and the side from which forms are lit."""

import cv2
import numpy as np

from stylescape.core.column import Column
from stylescape.features.family import Family, Planes
from stylescape.features.style.canvas import SCALES, Slope, at_scales, slopes
from stylescape.features.style.summaries import entropy, histogram, mean, mean_product, ratio

# fmt: off
KINDS = [
    Column("vertical", "Vertical edges", "share", "Edge strength within 10° of the vertical",
           "strong verticals", "few verticals"),
    Column("horizontal", "Horizontal edges", "share", "Edge strength within 10° of the horizontal",
           "strong horizontals", "few horizontals"),
    Column("rising", "Rising diagonals", "share",
           "Edge strength within 30° of the diagonal that rises to the right",
           "strong rising diagonals", "few rising diagonals"),
    Column("falling", "Falling diagonals", "share",
           "Edge strength within 30° of the diagonal that falls to the right",
           "strong falling diagonals", "few falling diagonals"),
    Column("entropy", "Variety of edge directions", "bits", "Entropy of 36 directions",
           "edges in every direction", "a few dominant directions"),
    Column("fade_left", "Fading to the left", "",
           "Positive where tone rises slowly and drops sharply from left to right",
           "forms lit from the right", "forms lit from the left"),
    Column("fade_up", "Fading upward", "",
           "Positive where tone rises slowly and drops sharply from top to bottom",
           "forms that fade upward", "forms lit from above"),
    Column("left_light", "Light from the left", "",
           "Positive where more of the area darkens to the right than to the left",
           "light from the left", "light from the right"),
    Column("top_light", "Light from above", "",
           "Positive where more of the area darkens downward than upward",
           "light from above", "light from below"),
]
# fmt: on

# A gradient's angle in degrees, with y downward; the edge runs at right angles to it.
_ANGLES = np.arange(180) + 0.5
_DIRECTIONS = np.array(
    [
        np.maximum(0, 1 - np.abs((_ANGLES - centre + 90) % 180 - 90) / reach)
        for centre, reach in [(0, 10), (90, 10), (45, 30), (135, 30)]
    ]
)


def measure(image: Planes) -> list[float]:
    """Measure KINDS at four scales."""
    return [value for slope in slopes(image) for value in _directions(slope) + _lighting(slope)]


def _directions(slope: Slope) -> list[float]:
    stride = 2 if slope.size.size > 100_000 else 1
    dx, dy, size = (values[::stride] for values in slope)
    degrees = cv2.phase(dx, dy, angleInDegrees=True)
    strengths = histogram(degrees, size, 540).reshape(3, 180).sum(axis=0)
    shares = (strengths + size.size * 1e-4) / (strengths + size.size * 1e-4).sum()
    return [*_DIRECTIONS @ shares, entropy(shares.reshape(36, 5).sum(axis=1))]


def _lighting(slope: Slope) -> list[float]:
    """A lit form begins with a sharp step up and then fades, which skews the gradients."""
    dx, dy, size = slope
    power = mean_product(size, size)
    skews = [-ratio(mean_product(along, size), power) for along in (dx, dy)]
    return [*skews, -mean(dx / size), -mean(dy / size)]


FAMILY = Family("edges", at_scales("edges", KINDS, SCALES[:4]), measure)
