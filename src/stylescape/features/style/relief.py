"""Tone read as a landscape: its slopes, ridges and hollows, and how its level lines bend."""

from typing import NamedTuple

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.core.kernels import kernel
from stylescape.features.family import Family, Planes, plane
from stylescape.features.style.canvas import SCALES, at_scales, tones
from stylescape.features.style.summaries import correlation, ratio

# fmt: off
KINDS = [
    Column("bend", "Bend of the forms", "", "Mean curvature of the lines of equal tone",
           "small rounded forms", "sweeping forms"),
    Column("taper", "Taper of the forms", "",
           "How fast lines of equal tone draw together, over their curvature",
           "tapering forms", "forms of even width"),
    Column("crispness", "Crispness of the forms", "",
           "Change of slope across the lines of equal tone, over their curvature",
           "crisp lines and edges", "soft {} dabs"),
    Column("convex", "Light forms against dark ones", "",
           "Positive where edges curve round the lights, negative where round the darks",
           "light forms on dark", "dark forms on light"),
    Column("crest", "Sharpness of the lights", "",
           "Positive where edges turn more sharply at their light end than at their dark end",
           "sharp highlights", "sharp dark accents"),
    Column("dots", "Dabs against crossing lines", "r",
           "Correlation of the bend along and across the lines of equal tone",
           "{} dots and dabs", "crossing {} lines"),
]
# fmt: on


class Derivatives(NamedTuple):
    """Of slightly blurred tone, for each pixel."""

    x: FloatArray
    y: FloatArray
    xx: FloatArray
    yy: FloatArray
    xy: FloatArray


@plane
def derivatives(image: Planes) -> list[Derivatives]:
    """Give the first and second derivatives at four scales, the minute one on the fine grid."""
    found: list[Derivatives] = []
    for level in tones(image)[:4]:
        soft, step = cv2.GaussianBlur(level, (5, 5), 0.8), 1 if found else 2
        padded = cv2.copyMakeBorder(soft, 1, 1, 1, 1, cv2.BORDER_REFLECT_101)
        columns = [padded[:, left : left + soft.shape[1] : step].copy() for left in range(3)]
        planes = np.empty((5, *soft[::step, ::step].shape), np.float32)
        _sobel(*columns, step, *planes)
        found.append(Derivatives(*planes))
    return found


def measure(image: Planes) -> list[float]:
    """Measure KINDS at three scales."""
    return [value for level in derivatives(image)[:3] for value in _relief(level)]


def _relief(level: Derivatives) -> list[float]:
    along, across = np.empty((2, level.x.size), np.float32)
    sums = _turn(*(values.ravel() for values in level), along, across)
    slope, bend, twist, turn, convex, of_bend, crest, of_turn = np.divide(sums, len(along))
    return [
        ratio(bend, slope),
        ratio(twist, bend),
        ratio(turn, bend),
        -ratio(convex, of_bend),
        -ratio(crest, of_turn),
        correlation(along, across),
    ]


@kernel
def _sobel(
    left: FloatArray, middle: FloatArray, right: FloatArray, step: int, *planes: FloatArray
) -> None:
    """Apply Sobel's five operators at once, and only to every ``step``th row."""
    x, y, xx, yy, xy = planes
    quarter, eighth = np.float32(1 / 4), np.float32(1 / 8)
    for row in range(len(x)):
        up, at, down = step * row, step * row + 1, step * row + 2
        for i in range(x.shape[1]):
            a, b, c = left[up, i], middle[up, i], right[up, i]
            d, e, f = left[at, i], middle[at, i], right[at, i]
            g, h, k = left[down, i], middle[down, i], right[down, i]
            x[row, i] = eighth * ((c - a) + (f - d) + (f - d) + (k - g))
            y[row, i] = eighth * ((g - a) + (h - b) + (h - b) + (k - c))
            corners, cross = (a - e) + (c - e) + (g - e) + (k - e), (d - b) + (f - h)
            xx[row, i] = quarter * (corners + cross + cross)
            yy[row, i] = quarter * (corners - cross - cross)
            xy[row, i] = quarter * ((k - g) - (c - a))


@kernel(fastmath={"reassoc", "contract"})
def _turn(*planes: FloatArray) -> tuple[np.float32, ...]:
    """Turn the second derivatives into the frame of the gradient, and sum what `_relief` names."""
    x, y, xx, yy, xy, alongs, acrosses = planes
    slopes = bends = twists = turns = convex = of_bend = crest = of_turn = np.float32(0)
    for i in range(len(x)):
        x2, y2, both = x[i] * x[i], y[i] * y[i], x[i] * y[i]
        steep = x2 + y2 + np.float32(0.01)
        alongs[i] = along = (xx[i] * y2 - np.float32(2) * xy[i] * both + yy[i] * x2) / steep
        acrosses[i] = across = xx[i] + yy[i] - along
        twists += abs(xy[i] * (x2 - y2) + both * (yy[i] - xx[i])) / steep
        slope = np.sqrt(steep)
        slopes, bends, turns = slopes + slope, bends + abs(along), turns + abs(across)
        convex, of_bend = convex + along * slope, of_bend + abs(along) * slope
        crest, of_turn = crest + across * slope, of_turn + abs(across) * slope
    return slopes, bends, twists, turns, convex, of_bend, crest, of_turn


FAMILY = Family("relief", at_scales("relief", KINDS, SCALES[:3]), measure)
