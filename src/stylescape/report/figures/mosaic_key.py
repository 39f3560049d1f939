"""The key under the mosaic."""

from typing import Any

from matplotlib.figure import Figure

from stylescape.core.arrays import FloatArray
from stylescape.report.figures.colours import GREY
from stylescape.report.figures.lettering import literal_text, short
from stylescape.report.figures.look import new_figure

WIDTH, LINE = 12, 0.24  # inches
COLUMNS, MOST_KEYED = 2, 60


def key_figure(names: list[str], tints: FloatArray, pixels: int) -> Figure:
    """Draw each cluster's number, colour and name, as a strip of about so many pixels across."""
    shown = names[:MOST_KEYED]
    rows = -(-len(shown) // COLUMNS)
    height = LINE * (rows + 2)
    figure = new_figure(WIDTH, height, by_hand=True)
    figure.set_dpi(max(pixels / WIDTH, 30) + 1e-6)  # older Matplotlibs cut 119.999 pixels to 119
    caption = (
        "Each cell shows the most typical of the works that fall there, and neighbours look alike. "
        "Lines part the clusters; in brackets, their works."
    )
    caption += f" All {len(names)} are in clusters.csv." * (len(names) > len(shown))
    look: dict[str, Any] = literal_text() | {"va": "center"}
    figure.text(0.01, 1 - 0.8 * LINE / height, caption, color=GREY, **look)
    for number, name in enumerate(shown):
        column, row = divmod(number, rows)
        x, y = 0.015 + column / COLUMNS, 1 - (row + 1.9) * LINE / height
        box = {"facecolor": tints[number], "edgecolor": GREY, "linewidth": 0.5, "pad": 2}
        figure.text(x, y, f"{number:\N{FIGURE SPACE}>2}", bbox=box, **look)
        figure.text(x + 0.024, y, short(name, 92), **look)
    return figure
