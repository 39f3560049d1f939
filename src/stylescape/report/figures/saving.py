"""Figures as files."""

from io import BytesIO
from typing import Any

import numpy as np
import pyvips
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from stylescape.core.arrays import ByteArray
from stylescape.report.figures.look import any_script

DPI = 200
MILLIMETRES = 25.4  # an inch
SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "stylescape", "text.hinting": "none"}


def figure_pixels(figure: Figure) -> ByteArray:
    """Draw a figure as RGBA."""
    (canvas := FigureCanvasAgg(figure)).draw()
    return np.asarray(canvas.buffer_rgba())


def figure_files(figure: Figure) -> dict[str, bytes]:
    """Give a figure as PNG, and as SVG in which text stays text."""
    figure.set_dpi(DPI)
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if not axis.get_label_text():
            axis.set_label_coords(0, 0)  # or every tick would be measured to place it
    with any_script(), rc_context(SETTINGS):
        # libvips, as Matplotlib's own writer takes four times as long
        image = pyvips.Image.new_from_array(figure_pixels(figure))
        image = image.copy(xres=DPI / MILLIMETRES, yres=DPI / MILLIMETRES, interpretation="srgb")
        png = image.pngsave_buffer(compression=2, filter="none")
        FigureCanvasSVG(figure).print_svg(svg := BytesIO(), metadata={"Date": None})
    return {".png": png, ".svg": svg.getvalue()}
