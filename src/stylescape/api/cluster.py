"""`cluster`: the map and its clusters, on any table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stylescape.api.inputs.encoding import chosen_encoding, over_all_rows, wild_cells, with_values
from stylescape.api.inputs.selection import as_table
from stylescape.api.inputs.tabular import TableRows, claimed, table_items
from stylescape.api.inputs.writings import Writings
from stylescape.api.steps.mapping import fit_clusters, new_map
from stylescape.clustering import limits
from stylescape.clustering.model import ClusterModel
from stylescape.clustering.profiles import profiles
from stylescape.clustering.results import Trust
from stylescape.clustering.trust import Stability, stability
from stylescape.core.arguments import Cluster
from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.core.checks import takes
from stylescape.core.encoding import Encoding
from stylescape.core.errors import InputError
from stylescape.core.matrices import refuse_infinity
from stylescape.core.notes import Notes
from stylescape.core.outputs import Tables
from stylescape.core.words import counted, listed
from stylescape.report.figures.drawing import Drawing
from stylescape.report.section import Section
from stylescape.report.tables import around, levels, places
from stylescape.tables.columns import find_column
from stylescape.tables.numbers import feature_table
from stylescape.tables.text import table_name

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
    notes = Notes()
    table = _Table.read(settings, notes)
    rows, encoding = table.rows, table.encoding
    som = new_map(settings, len(rows.features), len(encoding.names), encoding)
    curator = rows.curator(Writings.read(settings, settings.out), notes)
    with claimed(settings.out, "cluster") as folder:
        space = encoding.transform(rows.features.to_numpy())
        refuse_infinity(space, space)
        mapped = fit_clusters(som, space, rows.columns(), settings, weights=table.weights)
        model, trust = ClusterModel.of(som, mapped.clustered, mapped.data)
        given = bool(settings.clusters) or settings.method == "chapter"
        steady = stability(mapped.data, som.units_, mapped.clustered, given, settings.seed)
        trust["outlier"] |= table.wild.any(axis=1)
        trust["stability"] = steady.rows.round(3)
        notes.say([*mapped.notes, *_doubts(steady, trust["outlier"].sum())])
        mapped = curator.clusters(mapped)
        clustered, som.encoding_ = mapped.clustered, encoding
        parts = places(clustered), levels(clustered), trust, curator.columns(clustered)
        ours = pd.concat(parts, axis=1)
        result = around(pd.DataFrame(), table.chosen, over_all_rows(ours, table.filled))
        if folder:
            from stylescape.api.steps.outputs import map_section, publish

            items = table_items(rows.names, table.whole, notes).loc[rows.table.index]
            sure = Trust(steady.rows, trust["outlier"].to_numpy(), steady.toss_up)
            content = rows.content(items, space, clustered=replace(clustered, trust=sure))
            sections = [
                curator.keyed(_with_stability(map_section(content, som, mapped.samples), steady)),
                _section(result, table.profiles(ours["cluster"]), steady, table.scaled_how),
                curator.section(),
            ]
            with folder.replacing() as new:
                model.save(new / "map.npz")
                publish(new, settings, content, sections, {"rows": len(result)}, notes)
    if isinstance(settings.table, pd.DataFrame):
        result.index = settings.table.index[table.chosen.index]
    return result


@dataclass(frozen=True)
class _Table:
    """A table made ready for the map."""

    whole: pd.DataFrame
    chosen: pd.DataFrame  # the rows that --where keeps
    filled: BoolArray  # which of those have any value
    rows: TableRows  # those rows; the rest is about them
    weights: FloatArray | None
    encoding: Encoding
    scaled_how: str
    wild: BoolArray

    @classmethod
    def read(cls, settings: Cluster, notes: Notes) -> "_Table":
        whole = as_table(settings.table, settings)
        weighed = [find_column(whole, settings.weights, "--weights")] if settings.weights else []
        rows = every = TableRows.of(whole, settings, weighed, notes)
        filled, empty = with_values(every.features.to_numpy(), every.table.index)
        if empty:
            features = every.features[filled].reset_index(drop=True)
            rows = replace(every, table=every.table[filled], features=features)
        weights = _weights(whole, weighed[0], rows.table.index) if weighed else None
        encoding, scaled_how = chosen_encoding(rows.features, settings)
        wild, slips = wild_cells(encoding, rows.features.to_numpy(), rows.table)
        notes.say([*empty, scaled_how, *slips])
        return cls(whole, every.table, filled, rows, weights, encoding, scaled_how, wild)

    def profiles(self, labels: pd.Series) -> pd.DataFrame:
        tame = self.rows.features.mask(self.wild)
        return profiles(tame, labels.to_numpy(), self.encoding.categories != "")


def _weights(table: pd.DataFrame, column: str, rows: pd.Index) -> FloatArray:
    read, _ = feature_table(table, columns=[column], rows=table.index.isin(rows))
    weights: FloatArray = read.to_numpy()[:, 0]
    if not (weights >= 0).all():
        row = rows[np.argmin(weights >= 0)] + 1
        raise InputError(f'{table_name(table)}: row {row} needs a "{column}" of 0 or more.')
    return weights


def _doubts(steady: Stability, outliers: int) -> list[str]:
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


def _with_stability(described: Section, steady: Stability) -> Section:
    clusters, by_number = described.tables[Tables.clusters], pd.Series(steady.clusters.round(3))
    clusters["stability"] = clusters["cluster"].map(by_number).where(clusters["chosen"])
    return described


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
