"""How works and groups are marked in scatter plots."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.history.evolution import Evolution
from stylescape.report.figures.colours import COLOURS, GREY
from stylescape.report.figures.lettering import literal_text, short, widths
from stylescape.report.figures.look import panel

SHAPES = "os^Dv"  # with six colours, thirty groups each get a mark of their own
MOST_MARKED = 30
MOST_VECTOR = 2_000


class Marks:
    """A colour and a shape for each of a few groups; for many, a colour for their place in time."""

    def __init__(self, evolution: Evolution) -> None:
        self.names = [short(name) for name in evolution.states.index]
        self.few = len(self.names) <= MOST_MARKED
        self.dated = int(evolution.states["position"].count())
        self.labels = evolution.states.index.get_indexer(evolution.attributions["group"])

    def style(self, group: int) -> dict[str, Any]:
        """Give the mark of one of a few groups, or of the works without one."""
        if group < 0:
            return {"color": GREY, "marker": "X", "linestyle": ""}
        return {"color": COLOURS[group % 6], "marker": SHAPES[group % 5], "linestyle": ""}

    def colours(self, groups: IntArray) -> FloatArray:
        """Give the colours of some of many groups."""
        shades = colormaps["viridis"](groups / max(self.dated - 1, 1))
        shades[(groups < 0) | (groups >= self.dated)] = (0.6, 0.6, 0.6, 1)
        return shades

    def draw(self, axes: Axes, points: FloatArray, size: float) -> None:
        """Draw the works, or the first of them, at these points."""
        labels = self.labels[: len(points)]
        size *= np.clip((500 / len(points)) ** 0.3, 0.3, 1)
        common: dict[str, Any] = {"alpha": 0.6, "rasterized": len(points) > MOST_VECTOR}
        if not self.few:
            x, y = points.T
            axes.scatter(x, y, size**2, self.colours(labels), linewidths=0, **common)
            return
        for group in np.unique(labels):
            own = points[labels == group].T
            axes.plot(*own, markersize=size, markeredgewidth=0, **self.style(group), **common)

    def key_width(self) -> float:
        """Give the room that `key` needs at the right of a figure, in inches."""
        shown = [*self.names, "No group"] if self.few else self._ends()
        return float(widths(shown).max(initial=0)) / 72 + 0.55

    def _ends(self) -> list[str]:
        return [self.names[0], self.names[self.dated - 1]] if self.dated else []

    def key(self, figure: Figure) -> None:
        """Explain the marks at the right of a figure."""
        width, height = figure.get_size_inches()
        if self.few:
            groups = [*range(len(self.names)), *[-1] * bool((self.labels < 0).any())]
            legend = figure.legend(
                [Line2D([], [], markersize=5, **self.style(group)) for group in groups],
                [[*self.names, "No group"][group] for group in groups],
                loc="center right",
                frameon=False,
                fontsize=8,
                handletextpad=0.2,
                labelspacing=0.3,
            )
            for text in legend.get_texts():
                text.set(**literal_text())
        elif self.dated:
            strip = panel(figure, width - self.key_width() + 0.2, height / 4, 0.12, height / 2)
            strip.imshow(np.arange(256)[:, None], aspect="auto", extent=(0, 1, 1, 0))
            strip.set(xticks=[], frame_on=False)
            strip.yaxis.tick_right()
            strip.set_yticks([0, 1], self._ends(), **literal_text())
            strip.text(1.6, 0.5, "Groups in time order", rotation=270, va="center", fontsize=8)
