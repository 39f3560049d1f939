"""Groups against groups: how they are confused, and how they overlap."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stylescape.core.arrays import FloatArray
from stylescape.groups.validation import Validation
from stylescape.history.evolution import Evolution
from stylescape.report.figures.choice import MOST_CELLS
from stylescape.report.figures.lettering import evenly, literal_text
from stylescape.report.figures.look import new_figure, panel

MOST_NAMED = 30
MOST_NUMBERED = 16


def confusion_figure(validation: Validation, confound: Validation | None) -> Figure:
    """Draw the mean confusion matrix, under the accuracy and what the files alone give."""
    shares, names = validation.confusion.to_numpy(), validation.confusion.index
    title = f"Accuracy {validation}"
    if confound:
        title += f"\nFrom pixel size and bytes per pixel alone: {confound.accuracy:.1%}"
    key = "Share of a group's test works (%)"
    if (run := -(-len(shares) // MOST_CELLS)) > 1:
        starts = np.arange(0, len(shares), run)
        shares = np.add.reduceat(np.add.reduceat(shares, starts, axis=0), starts, axis=1)
        shares, names = shares / shares.sum(axis=1, keepdims=True), names[starts]
        key = f"Share of test works (%), pooled over runs of {run} groups"
    figure, axes = _matrix(shares, names, title, key)
    axes.set_xlabel("Predicted group", fontsize=8)
    axes.set_ylabel("True group", fontsize=8)
    return figure


def overlap_figure(evolution: Evolution) -> Figure:
    """Draw how much each two groups overlap along the line between their prototypes."""
    names, groups = evolution.states.index, evolution.groups
    shares = np.full((len(names), len(names)), np.nan)
    a, b = names.get_indexer(groups["a"]), names.get_indexer(groups["b"])
    shares[a, b] = shares[b, a] = groups["overlap"]
    title = "Overlap of each two groups, along the line between their prototypes"
    return _matrix(shares, names, title, "Overlap (%); grey where undefined")[0]


def _matrix(shares: FloatArray, groups: pd.Index, title: str, key: str) -> tuple[Figure, Axes]:
    places, names, margin = evenly(list(groups), MOST_NAMED)
    edge, side = margin + 0.45, 4.6
    figure = new_figure(edge + side + 0.95, edge + side + 0.55, by_hand=True)
    axes = panel(figure, edge, edge, side, side)
    percents = 100 * shares
    top = max(float(np.nanmax(percents)), 1)
    shades = colormaps["Blues"].with_extremes(bad="#dddddd")
    picture = axes.imshow(percents, shades, vmin=0, vmax=top, interpolation="none")
    axes.set_xticks(places, names, rotation=90, **literal_text())
    axes.set_yticks(places, names, **literal_text())
    axes.set_frame_on(False)
    axes.set_title(title, fontsize=9, loc="left", y=1)
    for row, column in np.argwhere(percents >= 4.5) if len(groups) <= MOST_NUMBERED else ():
        value = percents[row, column]
        colour = "white" if value > 0.6 * top else "black"
        axes.text(column, row, f"{value:.0f}", ha="center", va="center", fontsize=8, color=colour)
    strip = panel(figure, edge + side + 0.15, edge, 0.12, side)
    figure.colorbar(picture, cax=strip).set_label(key, fontsize=8)
    return figure, axes
