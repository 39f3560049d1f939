"""The figures of a study of styles."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from stylescape.report.figures.matrices import MOST_CELLS, confusion_figure, overlap_figure
from stylescape.report.figures.scatters import pairs_figure, space_figure
from stylescape.report.figures.series import histograms_figure, indices_figure
from stylescape.styles.evolution import Evolution


def evolution_figures(
    evolution: Evolution,
    features: pd.DataFrame,
    labels: Mapping[str, str],
    histograms: pd.DataFrame | None,
) -> dict[str, Figure]:
    """Draw every figure for which there is something to show, by its file's name.

    Parameters
    ----------
    features : the table that was traced
    labels : readable names of its columns
    histograms : (groups, 256), each group's mean shares of the unequalised grey levels
    """
    figures = {"space": space_figure(evolution, labels)}
    if evolution.moves["length"].notna().any():
        figures["indices"] = indices_figure(evolution)
    if len(evolution.pairs):
        figures["pairs"] = pairs_figure(evolution, features, labels)
    if evolution.validation:
        figures["confusion"] = confusion_figure(evolution.validation, evolution.confound)
    if 2 < len(evolution.states) <= MOST_CELLS and evolution.groups["overlap"].notna().any():
        figures["overlap"] = overlap_figure(evolution)
    if histograms is not None and len(known := histograms.reindex(evolution.states.index).dropna()):
        figures["histograms"] = histograms_figure(known)
    return figures
