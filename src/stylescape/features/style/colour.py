"""Colour in CIELAB: chroma, variety, and how colour follows light."""

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.features.family import Family, Planes
from stylescape.features.style.canvas import lab
from stylescape.features.style.summaries import (
    correlation,
    entropy,
    histogram,
    mean_between,
    percentiles,
)

ZONES = {"shadows": "darkest 30%", "midtones": "middle 55%", "lights": "lightest 15%"}

# fmt: off
OF_ZONES = [
    Column(f"colour_{zone}_{name}", f"{name.capitalize()} of the {zone}", unit,
           f"Mean {unit} in the {part} of the work.", f"{high} {zone}", f"{low} {zone}")
    for zone, part in ZONES.items()
    for name, unit, high, low in [("redness", "a*", "reddish", "greenish"),
                                  ("yellowness", "b*", "golden", "bluish"),
                                  ("chroma", "C*", "coloured", "grey")]
]
COLUMNS = [
    Column("colour_chroma_mean", "Mean chroma", "C*", "Distance from grey.",
           "vivid colour", "muted colour"),
    Column("colour_chroma_spread", "Spread of chroma", "C*", "Its standard deviation.",
           "vivid colour beside greys", "colour of even strength"),
    Column("colour_chroma_low", "Dullest colour", "C*", "The 10th percentile of chroma.",
           "colour everywhere", "neutral greys"),
    Column("colour_chroma_high", "Strongest colour", "C*", "The 99th percentile of chroma.",
           "accents of pure colour", "no pure colour"),
    Column("colour_saturation", "Mean saturation", "", "Chroma over (lightness + 10).",
           "rich colour", "chalky colour"),
    Column("colour_red_green_spread", "Red–green spread", "a*", "Standard deviation of a*.",
           "red against green", "little play of red against green"),
    Column("colour_yellow_blue_spread", "Yellow–blue spread", "b*", "Standard deviation of b*.",
           "yellow against blue", "little play of yellow against blue"),
    Column("colour_red_with_yellow", "Browns or green–violet", "r", "Correlation of a* and b*.",
           "browns and oranges", "greens against violets"),
    Column("colour_light_with_red", "Lightness of the reds", "r", "Correlation of L* and a*.",
           "reds lighter than the rest", "reds darker than the rest"),
    Column("colour_light_with_yellow", "Warmth of the light", "r", "Correlation of L* and b*.",
           "light that turns golden", "light that turns cool"),
    Column("colour_light_with_chroma", "Colour in the light", "r", "Correlation of L* and chroma.",
           "colour in the lights", "colour in the darks"),
    Column("colour_palette_entropy", "Breadth of the palette", "bits",
           "Entropy of the cells of an 8×16×16 CIELAB grid.",
           "a wide palette", "a narrow palette"),
    Column("colour_palette_ground", "Share of the commonest colour", "share",
           "Area in the fullest cell of that grid.", "one dominant colour", "no dominant colour"),
    Column("colour_hue_entropy", "Variety of hues", "bits",
           "Entropy of 36 hues, weighted by chroma.", "many hues", "nearly one hue"),
    Column("colour_hue_unity", "Unity of hue", "",
           "Length of the mean colour over the mean chroma; 0 where complementaries balance.",
           "one colour cast", "complementary colours"),
    *OF_ZONES,
]
# fmt: on


def measure(image: Planes) -> list[float]:
    """Measure COLUMNS."""
    planes = lab(image)
    light, red, yellow = planes.reshape(3, -1)
    chroma, angle = (x.ravel() for x in cv2.cartToPolar(*planes[1:], angleInDegrees=True))
    grid = [0, 100.1, -100, 108, -100, 108]
    palette = cv2.calcHist(list(planes), [0, 1, 2], None, [8, 16, 16], grid)
    return [
        chroma.mean(),
        chroma.std(),
        *percentiles(chroma, [10, 99]),
        np.mean(chroma / (light + 10)),
        red.std(),
        yellow.std(),
        correlation(red, yellow),
        *(correlation(light, other) for other in (red, yellow, chroma)),
        entropy(palette),
        palette.max() / light.size,
        entropy(histogram(angle * 0.0999, chroma, 36)),
        np.hypot(red.mean(), yellow.mean()) / (chroma.mean() + 0.1),
        *(mean_between(x, light, *zone) for zone in _zones(light) for x in (red, yellow, chroma)),
    ]


def contributions(image: Planes) -> list[FloatArray]:
    """Give the plane that each of OF_ZONES is the mean of; NaN outside its zone."""
    light, red, yellow = lab(image)
    planes = red, yellow, np.hypot(red, yellow)
    zones = [(low <= light) & (light <= high) for low, high in _zones(light)]
    return [np.where(zone, values, np.nan) for zone in zones for values in planes]


def _zones(light: FloatArray) -> list[tuple[float, float]]:
    dark, bright = percentiles(light, [30, 85])
    return [(-np.inf, dark), (dark, bright), (bright, np.inf)]


FAMILY = Family("colour", COLUMNS, measure)
