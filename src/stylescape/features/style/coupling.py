"""What goes with what across the surface: light, colour, detail and kinds of mark.

Each value is an entry of the logarithm of the maps' correlation matrix, after the region
covariance of Tuzel, Porikli and Meer (ECCV 2006). It reads as a correlation with the other maps
allowed for.
"""

from itertools import combinations

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.core.kernels import kernel
from stylescape.features.family import Family, Planes
from stylescape.features.style.canvas import SCALES, lab
from stylescape.features.style.relief import derivatives
from stylescape.features.style.summaries import FLAT

COLOURS = ("light", "red", "yellow")
MAPS = (
    *COLOURS,
    "red detail",
    "yellow detail",
    *(f"{scale} detail" for scale in SCALES[:4]),
    *(f"{scale} {mark}" for scale in SCALES[:2] for mark in ("highlights", "edges")),
)
RIDGE = 0.02  # keeps the logarithm finite where maps are flat or equal
# Where each colour map is high and low, and what a map shows if its name does not say.
PLACES = {
    "light": ("the lights", "the darks"),
    "red": ("the reds", "the greens and greys"),
    "yellow": ("the warm passages", "the cool passages"),
}
NOUNS = {"red detail": "flecks of red and green", "yellow detail": "flecks of yellow and blue"}


def _column(one: str, other: str) -> Column:
    first, second = (NOUNS.get(name, name) for name in (one, other))
    placed = one in PLACES and other not in PLACES
    high, low = (f"{second} in {place}" for place in PLACES[one]) if placed else ("", "")
    return Column(
        f"coupling_{one}_with_{other}".replace(" ", "_"),
        high.capitalize() or f"Overlap of {first} with {second}",
        "",
        f"How far {first} and {second} fall in the same places, with the other maps allowed for.",
        high,
        low,
    )


COLUMNS = [_column(one, other) for one, other in combinations(MAPS, 2)]


def measure(image: Planes) -> FloatArray:
    """Measure COLUMNS."""
    maps = np.array([values.ravel() for values in _maps(image)])
    maps -= maps.mean(axis=1, keepdims=True)
    covariance = (maps @ maps.T).astype(np.float64) / maps.shape[1]
    spreads = np.sqrt(covariance.diagonal() + FLAT)
    values, vectors = np.linalg.eigh(covariance / np.outer(spreads, spreads))
    logarithm = (vectors * np.log(values + RIDGE)) @ vectors.T
    return np.asarray(logarithm[np.triu_indices(len(MAPS), 1)])


def _maps(image: Planes) -> list[FloatArray]:
    """Give MAPS at the medium scale."""
    light, red, yellow = lab(image)
    tints = [cv2.absdiff(axis, cv2.blur(axis, (5, 5))) for axis in (red, yellow)]
    details, marks = [], []
    for level in derivatives(image):
        detail, highlights, edges = np.empty((3, *level.x.shape), np.float32)
        _marks(*(values.ravel() for values in (*level, detail, highlights, edges)))
        details.append(np.log(detail, out=detail))
        marks += [highlights, edges]
    tints = [np.log(cv2.blur(tint, (3, 3)) + np.float32(0.1)) for tint in tints]
    maps = [np.log(light + np.float32(5)), red, yellow, *tints, *details, *marks[:4]]
    size = details[2].shape[::-1]
    return [cv2.resize(values, size, interpolation=cv2.INTER_AREA) for values in maps]


@kernel
def _marks(*planes: FloatArray) -> None:
    """Give the amount of detail, and the shares of it that are highlights and edges."""
    x, y, xx, yy, xy, details, highlights, edges = planes
    for i in range(len(x)):
        slope, hollow = np.sqrt(x[i] * x[i] + y[i] * y[i]), xx[i] + yy[i]
        stretch, shear = xx[i] - yy[i], xy[i] + xy[i]
        saddle = np.sqrt(stretch * stretch + shear * shear)
        details[i] = detail = slope + slope + abs(hollow) + saddle + np.float32(0.3)
        highlights[i], edges[i] = -hollow / detail, slope / detail


FAMILY = Family("coupling", COLUMNS, measure)
