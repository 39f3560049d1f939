"""Groups in sequence: the indices over time, and each group's grey levels."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stylescape.history.evolution import Evolution
from stylescape.report.figures.colours import COLOURS, GREY
from stylescape.report.figures.lettering import evenly, literal_text
from stylescape.report.figures.look import new_figure, panel

MOST_NAMED = 30
MOST_SEPARATE = 60  # moves with a bar each
SHUFFLED = "#e3e3e3"
INDICES = {
    "opposition": "Opposition W",
    "innovation": "Innovation s",
    "counter_dialectics": "Counter-dialectics d",
    "length": "Length of the move",
}


def indices_figure(evolution: Evolution) -> Figure:
    """Draw each index at the group that a move, or a triad, arrives at."""
    moves = evolution.moves
    tables = {name: evolution.triads if name in evolution.triads else moves for name in INDICES}
    tables = {name: table for name, table in tables.items() if table[name].notna().any()}
    places, names, margin = evenly([moves["from"].iloc[0], *moves["to"]], MOST_NAMED)
    slanted = len(names) <= 16
    bottom = (0.75 * margin if slanted else margin) + 0.3
    left = max(0.75, 0.75 * margin * slanted)
    figure = new_figure(left + 6.2, bottom + 1.45 * len(tables) + 0.4, by_hand=True)
    for row, (name, table) in enumerate(reversed(tables.items())):
        axes = panel(figure, left, bottom + 1.45 * row, 6, 1.28)
        _index(axes, table.set_axis(range(len(moves) + 1 - len(table), len(moves) + 1)), name)
        axes.set(xlim=(-0.5, len(moves) + 0.5), xticks=[])
        if len(moves) < MOST_NAMED:
            axes.vlines(places, *axes.get_ylim(), colors="#eeeeee", linewidths=0.6, zorder=0)
        if row == 0:
            slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
            turn: dict[str, Any] = slant if slanted else {"rotation": 90}
            axes.set_xticks(places, names, **literal_text(), **turn)
    caption = "Each move stands at the group that it reaches."
    if len(moves) > MOST_SEPARATE:
        caption += " The line is a running median."
    elif moves["length_low"].notna().any():
        caption += " Bars: 95% intervals. Hollow marks mean little."
    if moves["length_shuffled_low"].notna().any():
        caption += "\nGrey: the range that 95% of random orders of the groups give at that place."
    axes.text(0, 1.1, caption, fontsize=8, color=GREY, transform=axes.transAxes)
    return figure


def _index(axes: Axes, table: pd.DataFrame, name: str) -> None:
    colour = COLOURS[(0, 5, 2, 3)[list(INDICES).index(name)]]
    values, low, high = table[name], table[f"{name}_low"], table[f"{name}_high"]
    doubtful = (table["note"] != "") & (name != "length")
    sound = values.mask(doubtful) if values[~doubtful].notna().any() else values
    floor, ceiling = table[f"{name}_shuffled_low"], table[f"{name}_shuffled_high"]
    if len(table) > MOST_SEPARATE:
        axes.fill_between(table.index, floor, ceiling, color=SHUFFLED, linewidth=0, zorder=0.5)
        axes.plot(values, ".", color=colour, markersize=2, alpha=0.5)
        running = values.rolling(len(table) // 25 + 1, center=True, min_periods=1).median()
        axes.plot(running, color="black", linewidth=1)
        shown = values.quantile([0.01, 0.99])
    else:
        axes.bar(table.index, ceiling - floor, 0.5, floor, color=SHUFFLED, zorder=0.5)
        axes.vlines(table.index, low, high, colors=colour, linewidths=1.2)
        axes.plot(values, color=colour, linewidth=0.6, alpha=0.5)
        axes.plot(values.mask(doubtful), "o", color=colour, markersize=4.5)
        axes.plot(values.where(doubtful), "o", color=colour, markersize=4.5, mfc="white")
        # A ratio with noise for its denominator may be huge, and must not flatten the rest.
        reach = 3 * max(sound.abs().max(), 1) if name == "opposition" else np.inf
        shown = pd.concat([values, low, high, floor, ceiling]).clip(-reach, reach)
        for place, value in values[values.abs() > reach].items():
            text = f"{value:.3g} {'↑' if value > 0 else '↓'}"
            axes.text(place, np.sign(value) * reach, text, fontsize=7, ha="right", va="center")
    least, most = min(shown.min(), 0), max(shown.max(), 0)
    margin = 0.07 * (most - least or 1)
    axes.set_ylim(least - margin, most + margin)
    axes.axhline(0, color="#bbbbbb", linewidth=0.6, zorder=0)
    if name == "opposition":  # back to the average
        axes.axhline(0.5, color="#bbbbbb", linewidth=0.6, linestyle="--", zorder=0.6)
    axes.locator_params(axis="y", nbins=4)
    axes.set_ylabel(INDICES[name], fontsize=8)


def histograms_figure(histograms: pd.DataFrame) -> Figure:
    """Draw each group's mean share of the 256 grey levels, on one scale."""
    places, names, margin = evenly(list(histograms.index), MOST_NAMED)
    shares = histograms.to_numpy(float).reshape(len(histograms), -1, 4).sum(axis=2)
    top = np.quantile(shares, 0.999) or 1
    left, height = margin + 0.3, float(np.clip(0.42 * len(shares), 1.2, 7))
    figure = new_figure(left + 5.2, height + 1.05, by_hand=True)
    axes = panel(figure, left, 0.68, 5, height)
    if len(shares) > MOST_NAMED:
        box = (0, 256, len(shares) - 0.5, -0.5)
        axes.imshow(shares, "Blues", vmin=0, vmax=top, aspect="auto", extent=box)
        title = "Grey levels before equalisation (deeper blue: more pixels)"
    else:
        for row, share in enumerate(shares):
            heights = row + 0.4 - 0.95 * share / shares.max(initial=1e-9)
            edges = np.arange(0, 257, 4)
            axes.stairs(heights, edges, baseline=row + 0.4, fill=True, color=COLOURS[0])
        axes.hlines(places + 0.4, 0, 256, colors=GREY, linewidths=0.4)
        axes.set_ylim(len(shares) - 0.5, -0.6)
        title = "Mean share of pixels at each grey level, before equalisation"
    axes.set(xlim=(0, 256), xticks=[], frame_on=False)
    axes.set_yticks(places, names, **literal_text())
    axes.set_title(title, fontsize=9, loc="left", y=1)
    ramp = panel(figure, left, 0.52, 5, 0.12)
    ramp.imshow(np.arange(256)[None], "gray", aspect="auto", extent=(0, 256, 0, 1))
    ramp.spines[:].set(visible=True, linewidth=0.4)
    ramp.set(xticks=[0, 64, 128, 192, 255], yticks=[])
    ramp.set_xlabel("Grey level", fontsize=8)
    return figure
