"""From a table's features and the user's settings to their encoding, with what must be said."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stylescape.clustering.scaling import choose_scaling
from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.core.encoding import Encoding
from stylescape.core.errors import InputError
from stylescape.core.settings import ColumnSettings
from stylescape.core.words import counted, listed
from stylescape.tables.columns import find_column
from stylescape.tables.text import cell_place

MOST_NAMED = 5  # cells


def chosen_encoding(features: pd.DataFrame, settings: ColumnSettings) -> tuple[Encoding, str]:
    """Give the encoding that the settings ask for, and a sentence on it."""
    if not settings.standardize and settings.scaling not in ("auto", "none"):
        raise InputError(f"--scaling {settings.scaling} scales. Leave out --no-standardize.")
    meanings = features.attrs.get("categories", {})
    sources, categories = zip(*(meanings.get(n, (n, "")) for n in features.columns), strict=True)
    how = settings.scaling if settings.standardize else "none"
    encoding, sentence = choose_scaling(features.to_numpy(), sources, categories, how)
    if meanings:
        kinds = dict.fromkeys(source for source, _ in meanings.values())
        sentence += f" Taken as categories: {listed(kinds)}."
    if not settings.column_weights:
        return encoding, sentence
    header, weights = pd.DataFrame(columns=[*dict.fromkeys(sources)]), np.ones(len(sources))
    header.attrs["name"] = "The features"
    for entry in settings.column_weights:
        name, _, typed = entry.rpartition("=")
        weight = pd.to_numeric(typed.strip(), errors="coerce")
        if not (name and 1e-6 <= weight <= 1e6):
            raise InputError(f'--column-weights takes weights above 0, as in a=0.5, not "{entry}".')
        weights[encoding.sources == find_column(header, name.strip(), "--column-weights")] = weight
    scaled = {name: getattr(encoding, name) * weights for name in ("low", "high", "leeway")}
    encoding = replace(encoding, spread=encoding.spread / weights, **scaled)
    return encoding, f"{sentence} Weights: {listed(settings.column_weights)}."


def wild_cells(
    encoding: Encoding, values: FloatArray, table: pd.DataFrame
) -> tuple[BoolArray, list[str]]:
    """Mark the wild cells, and name the first few."""
    wild = encoding.wild(encoding.scaled(values))
    rows = np.flatnonzero(wild.any(axis=1))
    places = np.argwhere(wild[rows])
    notes = [
        f"{cell_place(table[encoding.sources[feature]], rows[row])} lies far outside its column "
        "and may be a slip. It does not sway the clusters, and its row is flagged as an outlier."
        for row, feature in places[:MOST_NAMED]
    ]
    if len(places) > MOST_NAMED:
        notes.append(f"The same holds for {counted(len(places) - MOST_NAMED, 'other cell')}.")
    return wild, notes


def with_values(values: FloatArray, index: pd.Index) -> tuple[BoolArray, list[str]]:
    """Mark the rows that have any value, and name the others."""
    filled = np.asarray(~np.isnan(values).all(axis=1))
    if filled.all():
        return filled, []
    rows = f"{counted((~filled).sum(), 'row')} ({listed(index[~filled] + 1, MOST_NAMED)})"
    return filled, [f"With no value, so in no cluster, and marked -1: {rows}."]


def over_all_rows(found: pd.DataFrame, filled: BoolArray) -> pd.DataFrame:
    """Put back the rows with no value: -1 for a unit or cluster, and else nothing."""
    found = found.set_axis(np.flatnonzero(filled))
    blanks = {"i": -1, "b": False, "f": np.nan}
    return pd.DataFrame(
        {
            name: cells.reindex(range(len(filled)), fill_value=blanks.get(cells.dtype.kind, ""))
            for name, cells in found.items()
        }
    )
