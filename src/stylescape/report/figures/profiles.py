"""Each cluster's profile: its medians and quartiles, against those of the whole table."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stylescape.report.figures.colours import COLOURS, GREY
from stylescape.report.figures.lettering import literal_text, short, widths
from stylescape.report.figures.panels import Panels, panels

MOST_CLUSTERS, MOST_FEATURES = 12, 10


def plot_profiles(profiles: pd.DataFrame, *, ax: Panels = None) -> Figure:
    """Draw the table profiles.csv, a panel for each of the first twelve clusters, or of ``ax``.

    Each shows the features that set the cluster apart most. A dot is its median, written in the
    table's own units, and the bar spans its quartiles. A category shows its share.
    """
    clusters = profiles["cluster"].unique()[: MOST_CLUSTERS if ax is None else np.size(ax)]
    lines = min(profiles["feature"].nunique(), MOST_FEATURES)
    share = profiles["share"].notna()
    ends = profiles[["q1", "median", "q3"]].mask(share, profiles["share"], axis=0)
    scaled = ends.sub(profiles["table_mean"], axis=0).div(profiles["table_deviation"], axis=0)
    scaled = scaled.replace([np.inf, -np.inf], 0).clip(-4, 4)
    reach = max(1.0, 1.1 * scaled.abs().fillna(0).to_numpy().max())
    apart = scaled["median"].abs().fillna(0)
    shown = [
        apart[profiles["cluster"] == one].nlargest(lines).index.sort_values() for one in clusters
    ]
    names = {row: short(profiles["feature"][row], 24) for own in shown for row in own}
    margins = widths(set(names.values())).max() / 72 + 0.15, 0.55, 0.85, 0.35
    figure, every = panels(ax, len(clusters), (2.5, 0.26 * lines), margins)
    for cluster, own, axes in zip(clusters, shown, every, strict=True):
        place, (low, median, high) = np.arange(len(own)), scaled.loc[own].to_numpy().T
        axes.set(xlim=(-reach, reach), ylim=(len(own) - 0.5, -0.5))
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.hlines(place, low, high, COLOURS[4], linewidth=5)
        axes.plot(median, place, "o", color=COLOURS[0], markersize=5)
        axes.yaxis.set_visible(False)  # texts are much quicker than ticks
        beside: dict[str, Any] = literal_text() | {
            "va": "center",
            "transform": axes.get_yaxis_transform(),
        }
        for y, row in enumerate(own):
            value = ends["median"][row]
            text = "" if np.isnan(value) else f"{value:.0%}" if share[row] else f"{value:.4g}"
            axes.text(-0.01, y, names[row], ha="right", **beside)
            axes.text(1.01, y, text, **beside)
        heading = "Share" if share[own].all() else "Median"
        axes.text(1.01, 1, heading, fontsize=7, color=GREY, transform=axes.transAxes)
        axes.set_title(f"Cluster {cluster}: {profiles['size'][own[0]]:,} rows", fontsize=9, y=1)
        axes.set_xlabel("Deviations from the table's mean", fontsize=8)
        axes.set_xticks(np.arange(-1, 2) * int(reach))
        axes.spines[["top", "right", "left"]].set_visible(False)
    return figure
