"""Points on the strongest edges, and a way to look along and across them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.features.family import Planes, plane
from stylescape.features.style.canvas import Slope, slopes
from stylescape.features.style.summaries import percentiles

MOST_POINTS = 5000
STRAIGHT = 0.97  # the cosine of 14°


@dataclass(frozen=True)
class EdgePoints:
    """The contours at one scale. All but ``lengths`` have one entry for each point."""

    slope: Slope
    lengths: IntArray  # of each contour, in pixels
    x: FloatArray
    y: FloatArray
    across: FloatArray  # with `down`, the unit vector toward the light side
    down: FloatArray
    strength: FloatArray
    contour: IntArray  # its place in `lengths`

    def beside(self, values: FloatArray, gaps: Sequence[int]) -> FloatArray:
        """Read a plane so many pixels to the light side of each point: (gaps, points)."""
        steps = np.array(gaps, np.float32)[:, None]
        xs, ys = self.x + steps * self.across, self.y + steps * self.down
        return _read(values, xs, ys, cv2.INTER_LINEAR)

    def turns(self, steps: Sequence[int], *, along: bool) -> tuple[FloatArray, ...]:
        """Compare the edges so many pixels along, or beside, each point with its own.

        Returns
        -------
        cosines and sines of the angle between them, and their strengths : each (steps, points)
        """
        lengths = np.array(steps, np.float32)[:, None]
        right, down = (-self.down, self.across) if along else (self.across, self.down)
        xs, ys = self.x + lengths * right, self.y + lengths * down
        dx, dy, size = (_read(values, xs, ys, cv2.INTER_NEAREST) for values in self.slope)
        dx /= size
        dy /= size
        return dx * self.across + dy * self.down, dy * self.across - dx * self.down, size


@plane
def edge_points(image: Planes) -> list[EdgePoints | None]:
    """Trace the contours at the first three scales; None where there are none."""
    return [_canny_points(slope) for slope in slopes(image)[:3]]


def _canny_points(slope: Slope) -> EdgePoints | None:
    # Canny's thresholds are percentiles, so a dim scan has the contours of a bright one.
    low, high = percentiles(slope.size[::3, ::3], [92, 97])
    whole = [(values * np.float32(32)).astype(np.int16) for values in slope[:2]]
    # Just under 32, so that a pattern whose edges are all equal keeps them.
    edges = cv2.Canny(*whole, 31 * low, 31 * high, L2gradient=True)
    points = np.flatnonzero(edges > 0)
    if not len(points):
        return None
    contours = cv2.connectedComponents(edges)[1].take(points)
    lengths, step = np.bincount(contours)[1:], 1 + len(points) // MOST_POINTS
    points = points[::step]
    dx, dy, size = (values.take(points) for values in slope)
    y, x = (values.astype(np.float32) for values in np.divmod(points, edges.shape[1]))
    return EdgePoints(slope, lengths, x, y, dx / size, dy / size, size, contours[::step] - 1)


def _read(values: FloatArray, xs: FloatArray, ys: FloatArray, interpolation: int) -> FloatArray:
    return np.asarray(cv2.remap(values, xs, ys, interpolation, borderMode=cv2.BORDER_REPLICATE))
