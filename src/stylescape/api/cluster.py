"""`cluster`: the map and its clusters, on any table."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stylescape.api.inputs.encoding import chosen_encoding, over_all_rows, wild_cells, with_values
from stylescape.api.inputs.selection import as_table
from stylescape.api.inputs.tabular import TableRows, claimed, table_items
from stylescape.api.inputs.writings import Writings
from stylescape.clustering import limits
from stylescape.clustering.profiles import profiles
from stylescape.clustering.results import Trust
from stylescape.clustering.trust import Stability, stability
from stylescape.core.arguments import Cluster
from stylescape.core.arrays import FloatArray
from stylescape.core.checks import takes
from stylescape.core.errors import InputError
from stylescape.core.notes import Notes
from stylescape.core.outputs import Tables
from stylescape.core.words import counted, listed
from stylescape.report.figures.drawing import Drawing
from stylescape.report.section import Section
from stylescape.report.tables import around, levels, places
from stylescape.tables.columns import find_column
from stylescape.tables.numbers import feature_table
from stylescape.tables.text import table_name

if TYPE_CHECKING:
    pass

HENNIG = (
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. "
    "Computational Statistics & Data Analysis 52, 258–271."
)


@takes(Cluster)
def cluster(settings: Cluster) -> pd.DataFrame:
    """Lay the rows of a table out on a map, and find their clusters.

    Parameters
    ----------
    table : a file or a DataFrame
    out : a folder for the tables, figures, page and map; by default nothing is written

    Returns
    -------
    The table with ``row``, ``column``, ``cluster``, the cluster at each other level, ``distance``,
    ``outlier`` and ``stability``. A row with no value has -1 for its unit and clusters.

    Examples
    --------
    >>> table = pd.DataFrame({"width": [1, 2, 1, 30, 31, 32], "height": [2, 1, 1, 40, 41, 40]})
    >>> stylescape.cluster(table, clusters=2)["cluster"]
    """
    from stylescape.api.steps.mapping import fit_clusters, new_map
    from stylescape.clustering.model import ClusterModel

    table, out, notes = settings.table, settings.out, Notes()
    whole = as_table(table, settings)
    weighed = [find_column(whole, settings.weights, "--weights")] if settings.weights else []
    every = TableRows.of(whole, settings, weighed, notes)
    filled, empty = with_values(every.features.to_numpy(), every.table.index)
    rows = every
    if empty:
        features = every.features[filled].reset_index(drop=True)
        rows = replace(every, table=every.table[filled], features=features)
    weights = _weights(whole, weighed[0], rows.table.index) if weighed else None
    encoding, scaled_how = chosen_encoding(rows.features, settings)
    wild, slips = wild_cells(encoding, rows.features.to_numpy(), rows.table)
    notes.say([*empty, scaled_how, *slips])
    som = new_map(settings, len(rows.features), len(encoding.names), encoding)
    curator = rows.curator(Writings.read(settings, out), notes)
    with claimed(out, "cluster") as folder:
        space = encoding.transform(rows.features.to_numpy())
        mapped = fit_clusters(som, space, rows.columns(), settings, weights=weights)
        data = mapped.data
        model, trust = ClusterModel.of(mapped.som, mapped.clustered, data)
        given = bool(settings.clusters) or settings.method == "chapter"
        steady = stability(data, mapped.som.units_, mapped.clustered, given, settings.seed)
        trust["outlier"] |= wild.any(axis=1)
        trust["stability"] = steady.rows.round(3)
        notes.say([*mapped.notes, *_doubts(steady, trust["outlier"].sum(), given)])
        mapped = curator.clusters(mapped)
        clustered, mapped.som.encoding_ = mapped.clustered, encoding
        parts = places(clustered), levels(clustered), trust, curator.columns(clustered)
        ours = pd.concat(parts, axis=1)
        result = around(pd.DataFrame(), every.table, over_all_rows(ours, filled))
        if folder:
            from stylescape.api.steps.outputs import map_section, publish

            items = table_items(rows.names, whole, notes).loc[rows.table.index]
            sure = Trust(steady.rows, trust["outlier"].to_numpy(), steady.toss_up)
            content = rows.content(items, space, clustered=replace(clustered, trust=sure))
            described = map_section(content, mapped.som, mapped.samples)
            clusters = described.tables[Tables.clusters]
            by_number = pd.Series(steady.clusters.round(3))
            clusters["stability"] = clusters["cluster"].map(by_number).where(clusters["chosen"])
            profiled = profiles(
                rows.features.mask(wild), ours["cluster"].to_numpy(), encoding.categories != ""
            )
            sections = [
                curator.keyed(described),
                _section(result, profiled, steady, scaled_how),
                curator.section(),
            ]
            with folder.replacing() as new:
                model.save(new / "map.npz")
                publish(new, settings, content, sections, {"rows": len(result)}, notes)
    if isinstance(table, pd.DataFrame):
        result.index = table.index[every.table.index]
    return result


def _weights(table: pd.DataFrame, column: str, rows: pd.Index) -> FloatArray:
    read, _ = feature_table(table, columns=[column], rows=table.index.isin(rows))
    weights: FloatArray = read.to_numpy()[:, 0]
    if not (weights >= 0).all():
        row = rows[np.argmin(weights >= 0)] + 1
        raise InputError(f'{table_name(table)}: row {row} needs a "{column}" of 0 or more.')
    return weights


def _doubts(steady: Stability, outliers: int, given: bool) -> list[str]:
    notes = [f"Flagged as outliers: {counted(outliers, 'row')}."] * bool(outliers)
    shaky = np.flatnonzero(steady.clusters < limits.STEADY)
    if steady.toss_up:
        low, high = steady.counts.min(), steady.counts.max()
        found = f"{low} to {high}" if low < high else f"{low}, with other members"
        notes.append(
            f"The level of {counted(len(steady.clusters), 'cluster')} is a toss-up: subsamples of "
            f"the rows gave {found}. Compare the other levels, or choose one with --clusters."
        )
    elif len(shaky):
        notes.append(f"Clusters that often change when rows are left out: {listed(shaky)}.")
    return notes


def _section(
    rows: pd.DataFrame, profiled: pd.DataFrame, steady: Stability, scaled_how: str
) -> Section:
    method = (
        f"{len(steady.counts)} subsamples of the rows were clustered afresh; the clusters' mean "
        f"Jaccard index with their best matches (Hennig 2007) was {steady.clusters.mean():.2f}."
    )
    doubt = {"clusters": steady.clusters, "counts": steady.counts, "toss_up": steady.toss_up}
    return Section(
        {Tables.rows: rows, Tables.profiles: profiled},
        {"profiles": Drawing("profiles:plot_profiles", profiled)},
        {"scaling": scaled_how, "stability": doubt},
        [scaled_how, method],
        {"Hennig 2007": HENNIG},
    )
