"""Where in a picture a trait is strong."""

from textwrap import fill

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stylescape.core.arrays import ByteArray
from stylescape.features.overlays.locate import Overlay
from stylescape.report.figures.colours import GREY
from stylescape.report.figures.lettering import short
from stylescape.report.figures.look import new_figure

OUTLINED = 0.6  # the strength that a line is drawn round
VEIL, VEILED = 0.78, 225  # how far the weakest passages fade, and to what grey
LINE = "#FF3D00"
HOW = "Outlined, and in colour: where the trait is strongest in that work. The rest is veiled."


def draw_picture(axes: Axes, rgb: ByteArray) -> None:
    """Show a picture with no axes."""
    axes.imshow(rgb)
    axes.set_axis_off()


def draw_overlay(axes: Axes, overlay: Overlay, *, high: bool) -> None:
    """Leave a picture as it is where one end of a trait is strong, and veil it elsewhere."""
    strength = overlay.strength(high=high)
    clear = np.interp(strength, [OUTLINED - 0.25, OUTLINED], [0, 1])[..., None]
    grey = cv2.cvtColor(overlay.rgb, cv2.COLOR_RGB2GRAY)[..., None]
    veiled = (1 - VEIL) * grey + VEIL * VEILED
    draw_picture(axes, (clear * overlay.rgb + (1 - clear) * veiled).astype(np.uint8))
    if strength.min() < OUTLINED < strength.max():
        axes.contour(strength, [OUTLINED], colors=LINE, linewidths=0.9)


def trait_figure(overlay: Overlay, value: float, title: str, ends: list[bool]) -> Figure:
    """Draw a work beside the places of a trait's high end, its low end, or both."""
    column, count = overlay.column, 1 + len(ends)
    aspect = float(np.clip(overlay.rgb.shape[0] / overlay.rgb.shape[1], 0.3, 1.6))
    figure = new_figure(4.4 * count, 4.3 * aspect + 1.4)
    whole, *others = figure.subplots(1, count)
    measured = f"{column.label}: {value:.3g} {column.unit}".strip()
    figure.suptitle(f"{short(title, 40)}. {measured}", parse_math=False, fontweight="bold")
    draw_picture(whole, overlay.rgb)
    whole.set_title("The work, as it is measured")
    for axes, high in zip(others, ends, strict=True):
        draw_overlay(axes, overlay, high=high)
        words = column.phrase(high=high)
        axes.set_title(fill(words[0].upper() + words[1:], 44))
    figure.supxlabel(f"{fill(column.meaning, 64 * count)}\n{HOW}", fontsize=9, color=GREY)
    return figure
