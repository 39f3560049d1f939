"""Works as points: in the space of the indices, and on the best pairs of features."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.history.evolution import Evolution
from stylescape.report.figures.choice import Ends
from stylescape.report.figures.colours import GREY
from stylescape.report.figures.ends import word_ends
from stylescape.report.figures.lettering import label_points, literal_text, short
from stylescape.report.figures.look import new_figure, panel
from stylescape.report.figures.marks import Marks

MOST_NAMED = 16  # among many groups
ERAS = 12  # the points of the path through many groups
SPACES = {
    "lda": "Discriminant axes, in deviations within groups; each work placed by a fit without it",
    "pca": "Principal components",
    "pair": "A pair of features",
    "all": "All features",
}


def space_figure(evolution: Evolution, ends: Ends) -> Figure:
    """Draw the works, their groups' prototypes, and the path through those in time."""
    marks = Marks(evolution)
    keyed = not marks.few or (marks.labels < 0).any()
    figure = new_figure(7.15 + keyed * marks.key_width(), 6.15, by_hand=True)
    axes = panel(figure, 0.9, 0.7, 6.1, 4.85)
    points = evolution.drawn(evolution.coordinates)
    prototypes = evolution.drawn(evolution.prototypes)
    marks.draw(axes, points, 4)
    if marks.few:
        named = np.arange(len(prototypes))
        for group, point in enumerate(prototypes):
            axes.plot(*point, markersize=9, markeredgecolor="black", zorder=5, **marks.style(group))
        caption = "Large marks are the groups' prototypes"
        positions = evolution.states["position"].dropna()
        if _path(axes, prototypes[: marks.dated], positions.duplicated(keep=False).to_numpy()):
            caption += "; arrows follow time"
    else:
        runs = np.array_split(np.arange(len(prototypes)), MOST_NAMED)
        named = np.array([run[evolution.states["works"].iloc[run].argmax()] for run in runs])
        x, y = prototypes[named].T
        axes.scatter(x, y, 36, marks.colours(named), edgecolors="black", zorder=5)
        caption = f"{len(named)} of {len(prototypes):,} groups are named"
        if marks.dated > ERAS:
            eras = np.array(
                [era.mean(0) for era in np.array_split(prototypes[: marks.dated], ERAS)]
            )
            _path(axes, eras, np.zeros(ERAS, bool))
            caption += f"; arrows join the means of {ERAS} successive runs of groups"
    if keyed:
        marks.key(figure)

    names = [
        short(ends[name].label if name in ends else name, 70) for name in evolution.coordinates
    ]
    if evolution.space == "all" and len(names) > 2:
        names = ["First principal component", "Second principal component"]
    axes.set_xlabel(names[0], **literal_text())
    axes.set_ylabel(names[1], **literal_text())
    word_ends(axes, ends.get(0), ends.get(1), 48)
    title = SPACES[evolution.space]
    if evolution.nothing_found:
        title += " (no difference found)"
    if evolution.dimensions != 2:
        caption += f". Measured on {evolution.dimensions} ax{'ie'[evolution.dimensions > 1]}s"
    axes.set_title(title, fontsize=9, loc="left", y=1, pad=22)
    axes.text(0, 1.02, f"{caption}.", fontsize=8, color=GREY, transform=axes.transAxes)
    axes.margins(0.08)
    axes.autoscale_view()
    axes.set_autoscale_on(False)
    label_points(axes, prototypes[named], [marks.names[group] for group in named], points[:500])
    return figure


def _path(axes: Axes, points: FloatArray, tied: BoolArray) -> bool:
    """Draw an arrow for each move whose direction is known; tell whether there was any."""
    known = np.flatnonzero(~(tied[:-1] | tied[1:]))
    arrow = {"arrowstyle": "-|>", "color": "#222222", "lw": 0.9, "shrinkA": 4, "shrinkB": 5}
    axes.update_datalim(points)
    for move in known:
        axes.annotate("", points[move + 1], points[move], arrowprops=arrow, zorder=4.5)
    return len(known) > 0


def pairs_figure(evolution: Evolution, features: pd.DataFrame, ends: Ends) -> Figure:
    """Draw the works on the pairs of features that best separate the groups."""
    marks, best = Marks(evolution), evolution.pairs
    across, down = min(len(best), 3), -(-len(best) // 3)
    side = 3.3 if len(best) > 3 or len(marks.names) < 14 else 5
    figure = new_figure(side * across + marks.key_width(), side * down + 0.1, by_hand=True)
    for place, (a, b, alpha) in enumerate(best.itertuples(index=False)):
        row, column = divmod(place, 3)
        left, bottom = side * column + 1.15, side * (down - 1 - row) + 0.95
        axes = panel(figure, left, bottom, side - 1.25, side - 1.25)
        marks.draw(axes, features[[a, b]].to_numpy(float, na_value=np.nan), 3.2)
        axes.locator_params(nbins=3)
        axes.ticklabel_format(scilimits=(-3, 4))
        for axis, name in ((axes.xaxis, a), (axes.yaxis, b)):
            axis.set_label_text(fill(short(ends[name].label, 56), 30), **literal_text())
            axis.get_offset_text().set_fontsize(7)
        word_ends(axes, ends[a], ends[b], 18)
        axes.set_title(f"α = {alpha:.3g}", fontsize=9, y=1)
    marks.key(figure)
    return figure
