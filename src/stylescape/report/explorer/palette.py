"""Colours for categories: none is used twice, and neighbours on the map get unlike ones."""

from functools import cache
from itertools import compress

import numpy as np

from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.report.figures.colours import COLOURS

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets are made for colour blindness.
FIRST = (
    *COLOURS[:-1],  # all but black
    *("#6A5ACD", "#999933", "#882255", "#44AA99", "#8C6D46", "#AA4499"),
)
SIZE = 256  # beyond this many categories no eye could tell them apart, and colours repeat
LIGHTNESS = (35, 74)  # seen on both light and dark paper
CHROMA = (18, 75)  # neither the grey of an unknown value nor garish
TINT = 0.36  # the map shows a cluster's colour at about this strength
CLEAR, DISTINCT = 24, 15  # tints' distances in CIELAB: wanted between neighbours, and between any
SPARE = 12  # so that the last cluster still has a choice
_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


@cache
def palette() -> tuple[str, ...]:
    """Give FIRST, then each time the colour furthest from all before it (Glasbey et al. 2007)."""
    levels = range(0, 256, 17)
    candidates = [f"#{r:02X}{g:02X}{b:02X}" for r in levels for g in levels for b in levels]
    points = cielab(candidates)
    lightness, chroma = points[:, 0], np.hypot(points[:, 1], points[:, 2])
    fit = (lightness == lightness.clip(*LIGHTNESS)) & (chroma == chroma.clip(*CHROMA))
    candidates, points = list(compress(candidates, fit)), points[fit]
    gaps = np.linalg.norm(points[:, None] - cielab(list(FIRST)), axis=2).min(axis=1)
    colours = list(FIRST)
    while len(colours) < SIZE:
        furthest = gaps.argmax()
        colours.append(candidates[furthest])
        steps = points - points[furthest]
        gaps = np.minimum(gaps, np.sqrt(np.einsum("ij,ij->i", steps, steps)))
    return tuple(colours)


def cluster_colours(clustered: ClusteredMap, labels: IntArray) -> list[str]:
    """Give each cluster the first free colour that is clear of the others, or the clearest."""
    count = labels.max() + 1
    colours = palette()[: count + SPARE]
    points = cielab(list(colours), TINT)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    borders = np.unique(np.sort(labels[clustered.grid.edges()], axis=1), axis=0)
    chosen, uses = np.zeros(count, int), np.zeros(len(colours), int)
    for cluster in range(count):
        earlier = borders[(borders[:, 1] == cluster) & (borders[:, 0] < cluster), 0]
        clearance = (apart[chosen[earlier]] / CLEAR).min(axis=0, initial=1)
        clearance += (apart[uses > 0] / DISTINCT).min(axis=0, initial=1) / 2
        chosen[cluster] = np.where(uses == uses.min(), clearance, -1).argmax()
        uses[chosen[cluster]] += 1
    return [colours[place] for place in chosen]


def cielab(colours: list[str], strength: float = 1) -> FloatArray:
    """Turn #rrggbb, mixed with white, into (colours, 3) of lightness, a and b."""
    rgb = 1 - strength * (1 - channels(colours) / 255)
    xyz = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92) @ _XYZ.T
    xyz /= _XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def channels(colours: list[str]) -> ByteArray:
    """Turn #rrggbb into (colours, 3) of red, green and blue."""
    return np.frombuffer(bytes.fromhex("".join(colours).replace("#", "")), np.uint8).reshape(-1, 3)
