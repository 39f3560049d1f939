"""Axes to draw on: the caller's own, or those of a new figure."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stylescape.core.errors import InputError
from stylescape.report.figures.look import AnyScriptFigure, panel

Panels = Any  # None, an Axes, or a list or array of them


class NotebookFigure(AnyScriptFigure):
    """A figure that shows in a notebook which has not yet imported pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(file := BytesIO(), format="png")
        return file.getvalue()


def panels(
    given: Panels, count: int, size: tuple[float, float], margins: tuple[float, ...]
) -> tuple[Figure, list[Axes]]:
    """Give so many Axes and their figure.

    New ones have this size, and these margins at the left, bottom, right and top, in inches.
    """
    if given is None:
        across = 2 if count == 4 else min(count, 3)
        down = -(-count // across)
        width, height = np.add(size, margins[:2]) + margins[2:]
        figure = NotebookFigure(figsize=(width * across, height * down))
        corners = [(at % across * width, (down - 1 - at // across) * height) for at in range(count)]
        return figure, [panel(figure, x + margins[0], y + margins[1], *size) for x, y in corners]
    every = list(np.ravel(given))
    if len(every) < count:
        raise InputError(f"This plot needs {count} Axes, and ax holds {len(every)}.")
    return every[0].figure, every[:count]
