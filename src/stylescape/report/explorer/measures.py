"""The numbers that the page can plot, colour and filter by."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.core.matrices import row_slices
from stylescape.core.progress import tracked
from stylescape.report.content import Content
from stylescape.report.explorer.scripts import write_script
from stylescape.report.explorer.trust import trust_measures
from stylescape.space.neighbours import main_directions
from stylescape.space.traits import named_axis
from stylescape.tables.numerals import readings

CHUNK_CELLS, TURNED_CELLS = 100_000, 1 << 22
MOST_AXES = 6
PROJECTED = "Projected axes"


def write_measures(folder: Path, content: Content, space: FloatArray) -> dict[str, object]:
    """Write the features, then projected axes and numeric metadata; give their descriptions."""
    measures = {}
    for key, (column, axis) in (_component_measures(space) | _style_measures(content)).items():
        measures[key] = named_axis(column, axis, space, content.columns), axis
    measures |= trust_measures(content.clustered) | _metadata(content.shown)
    columns = [(f"feature:{column.name}", column) for column in content.columns]
    columns += [(key, column) for key, (column, _) in measures.items()]
    values = chain(_columns(content.features), (values for _, values in measures.values()))
    chunk = max(1, CHUNK_CELLS // len(space))
    for number in tracked(range(math.ceil(len(columns) / chunk)), "Writing the page's features"):
        part = [np.asarray(column, np.float32) for column in islice(values, chunk)]
        write_script(folder, f"measures-{number}", part)
    described = [{"key": key, **vars(column)} for key, column in columns]
    return {"measures": described, "measureChunk": chunk}


def _columns(features: FloatArray) -> Iterator[FloatArray]:
    """Go through the columns, turning a few at a time: a row's neighbouring cells come together."""
    for columns in row_slices(features.shape[1], len(features), TURNED_CELLS):
        block = features[:, columns]
        turned = np.empty(block.shape[::-1], np.float32)
        for rows in row_slices(len(block), block.shape[1], 1 << 15):
            turned[:, rows] = block[rows].T
        yield from turned


def _style_measures(content: Content) -> dict[str, tuple[Column, FloatArray]]:
    """Give the plane that the evolution is drawn on, and the next few axes that it uses."""
    if not (evolution := content.evolution):
        return {}
    axes = evolution.coordinates.iloc[:, : np.clip(evolution.dimensions, 2, MOST_AXES)]
    if evolution.view is not None:
        axes = pd.DataFrame(evolution.drawn(evolution.coordinates), axes.index, ["PC1", "PC2"])
    features = {column.name: column for column in content.columns}
    measures = {}
    for number, (name, values) in enumerate(axes.reindex(range(len(content.items))).items(), 1):
        meaning = "An axis of the space in which the groups are compared."
        column = Column(str(name), f"Style axis {number} ({name})", meaning=meaning)
        if name in features:
            column = replace(features[name], label=f"{features[name].label}, scaled", unit="")
        measures[f"style:{number}"] = replace(column, family=PROJECTED), values.to_numpy(float)
    return measures


def _component_measures(space: FloatArray) -> dict[str, tuple[Column, FloatArray]]:
    meaning = "A direction in which the collection varies most, whatever its groups."
    axes = space @ main_directions(space, 3).T
    return {
        f"principal:{number}": (
            Column("", f"Main variation {number}", meaning=meaning, family=PROJECTED),
            axis,
        )
        for number, axis in enumerate(axes.T, 1)
    }


def _metadata(shown: pd.DataFrame) -> dict[str, tuple[Column, FloatArray]]:
    measures = {}
    for name, cells in shown.items():
        reading, *other_readings = readings(cells).values()
        numbers = reading.values
        if np.isfinite(numbers).any() and not (reading.stray.any() or other_readings):
            measures[f"shown:{name}"] = Column(str(name), str(name), family="Metadata"), numbers
    return measures
