"""Points on the strongest edges, and a way to look along and across them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.kernels import kernel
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
        return np.asarray(cv2.remap(values, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))

    def turns(self, steps: Sequence[int], *, along: bool) -> tuple[FloatArray, ...]:
        """Compare the edges so many pixels along, or beside, each point with its own.

        Returns
        -------
        cosines and sines of the angle between them, and their strengths : each (steps, points)
        """
        right, down = (-self.down, self.across) if along else (self.across, self.down)
        found = np.empty((3, len(steps), len(self.x)), np.float32)
        points = self.x, self.y, self.across, self.down, right, down
        _compare(np.array(steps, np.float32), points, tuple(self.slope), found)
        return tuple(found)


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


@kernel
def _compare(
    steps: FloatArray,
    points: tuple[FloatArray, ...],
    slope: tuple[FloatArray, ...],
    found: FloatArray,
) -> None:
    """Read the slope at the pixel nearest to where each step leads, in the point's own frame."""
    xs, ys, across, down, step_x, step_y = points
    dxs, dys, sizes = slope
    for n, step in enumerate(steps):
        for i in range(len(xs)):
            x = np.uint64(min(max(int(np.rint(xs[i] + step * step_x[i])), 0), sizes.shape[1] - 1))
            y = np.uint64(min(max(int(np.rint(ys[i] + step * step_y[i])), 0), sizes.shape[0] - 1))
            dx, dy = dxs[y, x] / sizes[y, x], dys[y, x] / sizes[y, x]
            found[0, n, i] = dx * across[i] + dy * down[i]
            found[1, n, i] = dy * across[i] - dx * down[i]
            found[2, n, i] = sizes[y, x]
