"""Cut the frame into segments, by the method that the settings name."""

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.features.family import Planes, plane
from stylescape.features.thesis.frame import frame
from stylescape.features.thesis.lab import smooth_lab
from stylescape.features.thesis.slic import slic
from stylescape.features.thesis.tracing import MIN_AREA, trace_outlines

WATERSHED_SIGMA = 8  # pixels; with the next, it gives about as many segments as SLIC does
FELZENSZWALB_SCALE = 500


@plane
def segment_outlines(image: Planes) -> list[FloatArray]:
    """Segment the frame, and give each segment's outline as (points, 2) of (x, y)."""
    rgb, method = frame(image), image.settings.segmentation
    if method == "slic":
        return trace_outlines(slic(smooth_lab(rgb), image.settings.slic_k))
    return trace_outlines({"watershed": _watershed, "felzenszwalb": _felzenszwalb}[method](rgb))


def _watershed(rgb):
    """Flood the colour gradient from its regional minima."""
    from skimage.segmentation import watershed

    lab = smooth_lab(rgb)
    squared = sum(cv2.Sobel(c, -1, dx, 1 - dx) ** 2 for c in lab for dx in (0, 1))
    return watershed(cv2.GaussianBlur(np.sqrt(squared), (0, 0), WATERSHED_SIGMA))


def _felzenszwalb(rgb):
    """Merge pixels along a graph (Felzenszwalb and Huttenlocher, IJCV 59, 2004)."""
    from skimage.segmentation import felzenszwalb

    return felzenszwalb(rgb, scale=FELZENSZWALB_SCALE, sigma=1, min_size=MIN_AREA)
