"""What the two ends of an axis look like, in the words that the page uses."""

from textwrap import fill
from typing import Any

from matplotlib.axes import Axes

from stylescape.core.column import Column
from stylescape.report.figures.colours import GREY
from stylescape.report.figures.lettering import literal_text


def word_ends(axes: Axes, x: Column | None, y: Column | None, letters: int) -> None:
    """Write the ends' words beyond each axis's label, in lines of so many letters."""
    look: dict[str, Any] = literal_text() | {"color": GREY, "fontsize": 7.5}
    for column, upright in ((x, False), (y, True)):
        if not (column and column.high and column.low):
            continue
        label = (axes.yaxis if upright else axes.xaxis).label
        for end, words in enumerate([f"← {column.low}", f"{column.high} →"]):
            axes.annotate(
                fill(words, letters),
                (0, end) if upright else (end, 0),
                (-2, 0) if upright else (0, -2),
                xycoords=(label, axes) if upright else (axes, label),
                textcoords="offset points",
                rotation=90 * upright,
                rotation_mode="anchor",
                ha=("left", "right")[end],
                va="bottom" if upright else "top",
                annotation_clip=False,
                **look,
            )
