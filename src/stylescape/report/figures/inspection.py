"""Every stage of one image's measurement, as a picture."""

from typing import Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.core.words import counted
from stylescape.features.family import Planes
from stylescape.features.shape.mask import shape_mask
from stylescape.features.style.entropy import WINDOW, local_entropy
from stylescape.features.style.mat import work_box
from stylescape.features.thesis.curvature import curvature, curvature_peaks, peak_threshold
from stylescape.features.thesis.frame import equalised_grey, frame
from stylescape.features.thesis.regions import MIN_AREA, Outlines
from stylescape.features.thesis.segments import segment_outlines
from stylescape.report.figures.colours import COLOURS
from stylescape.report.figures.look import new_figure

LINE, MARK = COLOURS[0], COLOURS[5]
PANEL = 4.2  # inches across
METHODS = {"slic": "SLIC", "watershed": "watershed", "felzenszwalb": "Felzenszwalb"}


def inspection_figure(image: Planes, title: str) -> Figure:
    """Draw the picture, its frame, grey, local entropy and segments, and one outline's curvature.

    The shape's mask is drawn too if the picture is plainly a silhouette.
    """
    last_row = ["curvature", "curvature", "mask" if _is_silhouette(image) else "curvature"]
    layout: Any = [["picture", "frame", "grey"], ["entropy", "segments", "outline"], last_row]
    aspect = float(np.clip(image.rgb.shape[0] / image.rgb.shape[1], 0.5, 1.3))
    height = 0.88 * PANEL * aspect
    figure = new_figure(3 * PANEL, 2 * height + 3.6)
    panels = figure.subplot_mosaic(layout, height_ratios=[height, height, 2.2])
    figure.suptitle(title, parse_math=False, fontweight="bold")

    _draw_picture(panels["picture"], image)
    rows, columns = frame(image).shape[:2]
    _show(panels["frame"], frame(image), f"Frame “{image.settings.frame}”: {columns} × {rows}")
    _show(panels["grey"], equalised_grey(image), "Equalised grey, after a 3×3 median")
    _draw_entropy(panels["entropy"], equalised_grey(image))
    _draw_segments(panels["segments"], image)
    if outlines := segment_outlines(image):
        points, bends, peaks = _example(outlines, rows, columns)
        panels["segments"].fill(*points.T, fill=False, edgecolor=MARK, linewidth=1.6)
        panels["outline"].set_box_aspect(aspect)
        _draw_outline(panels["outline"], points, peaks)
        _draw_curvature(panels["curvature"], bends, peaks)
    else:
        panels["outline"].set_title(f"No segment covers {MIN_AREA} pixels")
        panels["outline"].set_axis_off()
        panels["curvature"].set_axis_off()
    if "mask" in panels:
        _show(panels["mask"], 255 - 255 * shape_mask(image), "The shape, in black")
    return figure


def _is_silhouette(image: Planes) -> bool:
    """Say whether there is a shape, with transparency or one flat colour on each side of it."""
    mask = shape_mask(image)
    spreads = [cv2.meanStdDev(image.rgb, mask=side)[1].max() for side in (mask, mask ^ 1)]
    two_toned = max(spreads) < 0.15 * np.ptp(image.rgb, axis=(0, 1)).max()
    return bool(mask.any() and (image.alpha is not None or (two_toned and min(spreads) < 8)))


def _show(axes: Axes, pixels: ByteArray, title: str) -> None:
    axes.imshow(pixels, cmap="gray", vmin=0, vmax=255)
    _caption(axes, title)


def _caption(axes: Axes, title: str) -> None:
    axes.set(title=title, xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="0.7")


def _draw_picture(axes: Axes, image: Planes) -> None:
    top, bottom, left, right = work_box(image)
    height, width = image.rgb.shape[:2]
    if (bottom - top, right - left) == (height, width):
        _show(axes, image.rgb, "The picture: no mat found")
        return
    _show(axes, image.rgb, "The set “style” trims the hatched mat")
    hatched = Rectangle((-0.5, -0.5), width, height, fill=False, hatch="///", edgecolor=MARK)
    axes.add_patch(hatched)
    inside = (left - 0.5, right - 0.5, bottom - 0.5, top - 0.5)
    axes.imshow(image.rgb[top:bottom, left:right], extent=inside, zorder=2)
    corner, size = (inside[0], inside[3]), (right - left, bottom - top)
    axes.add_patch(Rectangle(corner, *size, fill=False, edgecolor=MARK, linewidth=1.6, zorder=3))
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))


def _draw_entropy(axes: Axes, grey: ByteArray) -> None:
    shown = axes.imshow(local_entropy(grey), cmap="magma", vmin=0, vmax=2 * np.log2(WINDOW))
    _caption(axes, f"Local entropy in {WINDOW}×{WINDOW} windows")
    axes.figure.colorbar(shown, cax=axes.inset_axes((1.02, 0, 0.03, 1)), label="bits")


def _draw_segments(axes: Axes, image: Planes) -> None:
    """Paint each segment in its mean colour, the large under the small that fill their holes."""
    rgb, outlines = frame(image), segment_outlines(image)
    polygons = outlines.split(outlines.points)
    ordered = [polygons[index] for index in np.argsort(-outlines.areas)]
    owner = np.zeros(rgb.shape[:2], np.int32)
    for number, polygon in enumerate(ordered, 1):
        cv2.fillPoly(owner, [polygon.astype(np.int32)], number)
    sums = [np.bincount(owner.ravel(), c.ravel(), len(ordered) + 1) for c in cv2.split(rgb)]
    counts = np.bincount(owner.ravel(), minlength=len(ordered) + 1)
    colours = np.transpose(sums / np.maximum(counts, 1))[1:] / 255
    edges = ["black" if colour.mean() > 0.5 else "white" for colour in colours]
    count = counted(len(outlines), "segment")
    _show(axes, np.full_like(rgb, 190), f"{count}, by {METHODS[image.settings.segmentation]}")
    patches = PolyCollection(ordered, facecolors=colours, edgecolors=edges, linewidths=0.35)
    axes.add_collection(patches, autolim=False)
    axes.set_autoscale_on(False)


def _example(
    outlines: Outlines, rows: int, columns: int
) -> tuple[FloatArray, FloatArray, IntArray]:
    """Choose a large outline that is short enough to read and keeps off the frame's edge."""
    inner = np.all((outlines.points > 0) & (outlines.points < (columns - 1, rows - 1)), axis=1)
    lengths = np.diff(outlines.bounds)
    free = np.add.reduceat(inner, outlines.bounds[:-1], dtype=int) / lengths
    chosen = np.argmax(free**8 * outlines.areas / np.maximum(lengths / 1200, 1) ** 3)
    start, end = outlines.bounds[chosen : chosen + 2]
    bends = curvature(outlines)
    peaks = curvature_peaks(outlines, bends)
    own = peaks[(start <= peaks) & (peaks < end)]
    return outlines.points[start:end], bends[start:end], own - start


def _draw_outline(axes: Axes, points: FloatArray, peaks: IntArray) -> None:
    axes.fill(*points.T, facecolor=(LINE, 0.12), edgecolor=LINE, linewidth=1)
    axes.plot(*points[peaks].T, "o", color=MARK, markersize=3.5)
    axes.plot(*points[0], "s", color="black", markerfacecolor="none", markersize=7)
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    _caption(axes, f"The marked segment: {len(peaks)} curvature peaks")


def _draw_curvature(axes: Axes, bends: FloatArray, peaks: IntArray) -> None:
    size = np.abs(bends)
    threshold = peak_threshold(size)
    axes.plot(size, color=LINE, linewidth=0.9)
    axes.plot(peaks, size[peaks], "o", color=MARK, markersize=3.5, label="peak")
    axes.axhline(threshold, color="0.4", linestyle="--", linewidth=0.8, label="threshold")
    # The tip of a spur one pixel wide bends hundreds of times as sharply as a corner.
    axes.set_yscale("symlog", linthresh=0.1)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(title="Its curvature", xlabel="Contour point, clockwise from the small square")
    axes.set(ylabel="|k|, 1/pixels", xlim=(0, len(size)), ylim=(0, 1.5 * max(size.max(), 0.1)))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderpad=0)
