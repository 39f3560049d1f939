"""The size, shape and corners of a picture's segments."""

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.features.family import Planes
from stylescape.features.thesis.curvature import curvature, curvature_peaks
from stylescape.features.thesis.segments import segment_outlines

COLUMNS = [
    Column(
        "outline_peak_distance_mean",
        "Distance between corners",
        "pixels",
        "Mean straight distance between successive curvature peaks, averaged over segments.",
        "corners far apart",
        "corners close together",
    ),
    Column(
        "outline_peak_distance_std",
        "Spread of distance between corners",
        "pixels",
        "Spread of the straight distance between successive peaks, averaged over segments.",
        "unevenly spaced corners",
        "evenly spaced corners",
    ),
    Column(
        "outline_peak_arc_mean",
        "Contour between corners",
        "contour points",
        "Mean length of contour between successive curvature peaks, averaged over segments.",
        "long unbroken contours",
        "short broken contours",
    ),
    Column(
        "outline_peak_arc_std",
        "Spread of contour between corners",
        "contour points",
        "Spread of the length of contour between successive peaks, averaged over segments.",
        "unevenly spaced corners",
        "evenly spaced corners",
    ),
    Column(
        "outline_peaks",
        "Corners per segment",
        "peaks",
        "Number of curvature peaks on a segment's outline, averaged over segments.",
        "shapes with many corners",
        "shapes with few corners",
    ),
    Column(
        "outline_perimeter",
        "Segment perimeter",
        "contour points",
        "Length of a segment's outline, averaged over segments.",
        "long outlines",
        "short outlines",
    ),
    Column(
        "outline_area",
        "Segment area",
        "pixels²",
        "Area of a segment with its holes filled, averaged over segments.",
        "large shapes",
        "small shapes",
    ),
    Column(
        "outline_raggedness",
        "Segment raggedness",
        "",
        "Perimeter squared over area, averaged over segments; 16 for an upright square.",
        "ragged or thin shapes",
        "compact shapes",
    ),
    Column(
        "outline_segments",
        "Number of segments",
        "segments",
        "Number of connected patches of like colour that cover at least 250 pixels.",
        "many separate patches",
        "few broad masses",
    ),
    Column(
        "outline_hull_area",
        "Segment hull area",
        "pixels²",
        "Area of a segment's convex hull, averaged over segments.",
        "far-reaching shapes",
        "small shapes",
    ),
    Column(
        "outline_hull_ratio",
        "Segment concavity",
        "",
        "Area of the convex hull over the segment's own, averaged over segments.",
        "branching, hollowed shapes",
        "convex shapes",
    ),
]


def measure(image: Planes) -> FloatArray:
    return outline_statistics(segment_outlines(image))


def outline_statistics(outlines):
    if not outlines:
        return np.zeros(len(COLUMNS))
    rows = []
    for o in outlines:
        peaks = curvature_peaks(curvature(o))
        chords = arcs = np.zeros(1)
        if len(peaks) > 1:
            chords = np.hypot(*(o[peaks] - o[np.roll(peaks, 1)]).T.astype(float))
            arcs = (peaks - np.roll(peaks, 1)) % len(o)
        area, hull = cv2.contourArea(o) + 0.5, cv2.contourArea(cv2.convexHull(o)) + 0.5
        rows.append(
            [
                chords.mean(),
                chords.std(),
                arcs.mean(),
                arcs.std(),
                len(peaks),
                len(o),
                area,
                len(o) ** 2 / area,
                len(outlines),
                hull,
                hull / area,
            ]
        )
    return np.mean(rows, axis=0)
