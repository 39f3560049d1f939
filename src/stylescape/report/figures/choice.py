"""Which figures each analysis gets. Each is handed little more than it shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stylescape.clustering.results import ClusteredMap, Level
from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.report.figures.drawing import Drawing, Drawings

if TYPE_CHECKING:
    from stylescape.history.evolution import Evolution
    from stylescape.report.content import Content
    from stylescape.temporal.result import Timeline

MOST_PANELS = 6  # component planes, pairs of features, or trends
MOST_WORKS, MOST_DATED = 20_000, 3_000  # more dots would only cover one another
MOST_CELLS = 100  # a side, in a matrix of groups

# By a feature's name, and by 0 and 1 for the plane that the groups are drawn on.
Ends = Mapping[str | int, Column]


def map_drawings(clustered: ClusteredMap, planes: FloatArray, names: Sequence[str]) -> Drawings:
    """Choose a map's figures, given its (rows, columns, features) weights and their names."""
    grid, level = clustered.grid, clustered.levels[clustered.chosen]
    hits = np.bincount(clustered.units, minlength=grid.size)
    telling = _distinguishing(level, planes)
    shown = planes[..., telling], [names[feature] for feature in telling]
    return {
        "component_planes": Drawing("maps:planes_figure", grid, *shown, level.unit_labels),
        "umatrix": Drawing("maps:umatrix_figure", grid, clustered.umatrix, level.unit_labels),
        "hits": Drawing("maps:hits_figure", grid, hits, level.unit_labels),
    }


def _distinguishing(level: Level, planes: FloatArray) -> list[int]:
    """Choose each cluster's strongest trait, then its next; then the planes that vary most."""
    traits = [pair for cluster in level.clusters for pair in enumerate(cluster.traits)]
    columns = [trait.column for _, trait in sorted(traits, key=lambda pair: pair[0])]
    columns += np.argsort(-np.ptp(planes, axis=(0, 1)), kind="stable").tolist()
    return list(dict.fromkeys(columns))[:MOST_PANELS]


def evolution_drawings(
    whole: "Evolution",
    features: FloatArray,
    columns: Sequence[Column],
    histograms: pd.DataFrame | None = None,
    axes: Sequence[Column] = (),
) -> Drawings:
    """Choose the figures of a study of styles for which there is something to show.

    Parameters
    ----------
    features, columns : the table that was traced
    histograms : (groups, 256), each group's mean shares of the unequalised grey levels
    axes : words for the ends of the two drawn axes
    """
    # In random order, so that no group lies on top of the others.
    rows = np.random.default_rng(0).permutation(len(whole.coordinates))[:MOST_WORKS]
    overlaps = 2 < len(whole.states) <= MOST_CELLS and whole.groups["overlap"].notna().any()
    evolution = replace(
        whole,
        coordinates=whole.coordinates.iloc[rows],
        attributions=whole.attributions[["group"]].iloc[rows],
        groups=whole.groups if overlaps else whole.groups[:0],
        pairs=whole.pairs.head(MOST_PANELS),
        model=None,
        contests=None,
    )
    places = {column.name: place for place, column in enumerate(columns)}
    paired = list(dict.fromkeys([*evolution.pairs["a"], *evolution.pairs["b"]]))
    named = (columns[places[name]] for name in (*paired, *whole.coordinates[:0]) if name in places)
    ends: dict[str | int, Column] = {column.name: column for column in named}
    ends.update(enumerate(axes))
    drawings = {}
    if paired:
        values = features[rows[: MOST_WORKS // 4, None], [places[name] for name in paired]]
        table = pd.DataFrame(values, columns=paired)
        drawings["pairs"] = Drawing("scatters:pairs_figure", evolution, table, ends)
    drawings["space"] = Drawing("scatters:space_figure", evolution, ends)
    if whole.moves["length"].notna().any():
        drawings["indices"] = Drawing("series:indices_figure", evolution)
    if validation := whole.validation:
        drawings["confusion"] = Drawing("matrices:confusion_figure", validation, whole.confound)
    if overlaps:
        drawings["overlap"] = Drawing("matrices:overlap_figure", evolution)
    if histograms is not None and len(known := histograms.reindex(whole.states.index).dropna()):
        drawings["histograms"] = Drawing("series:histograms_figure", known)
    notes = {"space": whole.notes, "indices": [whole.against_chance, *whole.notes]}
    others = ["Validation found no difference between the groups."] * whole.nothing_found
    return {
        name: Drawing("footnotes:with_notes", drawing, notes.get(name, others))
        for name, drawing in drawings.items()
    }


def timeline_drawings(content: "Content", found: "Timeline", leading: list[int]) -> Drawings:
    """Choose the timeline's figures for which there is something to show."""
    step = len(found.dated) // MOST_DATED + 1
    rows, periods, trends = found.dated[::step], found.periods, found.courses
    times, estimates = found.dates[["known", "estimate"]].to_numpy()[rows].T
    drawings = {}
    if leading := leading[:MOST_PANELS]:
        panels = [
            (
                content.columns[feature].label,
                trends.table["words"][feature],
                values,
                trends.courses[feature],
                trends.margins[feature],
            )
            for feature, values in zip(
                leading, content.features[rows[:, None], leading].T, strict=True
            )
        ]
        drawings["trends"] = Drawing("timeline:trends_figure", periods, times, trends.times, panels)
    influence = found.resemblance.influence[::step]
    drawings["dates"] = Drawing("timeline:dates_figure", periods, times, estimates, influence)
    if (pictures := content.pictures) and len(periods) > 1:
        typical = [pictures.previews(works) for works in found.typical]
        drawings["periods"] = Drawing("timeline:periods_figure", periods, typical)
    return drawings
