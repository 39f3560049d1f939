"""The numbers that the page can plot, colour and filter by."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray
from stylescape.core.column import Column
from stylescape.report.content import Content
from stylescape.report.explorer.neighbours import principal_axes
from stylescape.report.explorer.scripts import write_script

CHUNK_CELLS = 100_000
MOST_AXES = 6
PROJECTED = "Projected axes"


def write_measures(folder: Path, content: Content, space: FloatArray) -> dict[str, object]:
    """Write the features, then projected axes and numeric metadata; give their descriptions."""
    measures = {
        f"feature:{column.name}": (column, values)
        for column, values in zip(content.columns, content.features.T, strict=True)
    }
    measures |= _style_axes(content) | _principal_axes(space) | _metadata(content.shown)
    values = [column for _, column in measures.values()]
    chunk = max(1, CHUNK_CELLS // len(space))
    for start in range(0, len(values), chunk):
        part = [np.asarray(column, float) for column in values[start : start + chunk]]
        write_script(folder, f"measures-{start // chunk}", part)
    described = [{"key": key, **asdict(column)} for key, (column, _) in measures.items()]
    return {"measures": described, "measureChunk": chunk}


def _style_axes(content: Content) -> dict[str, tuple[Column, FloatArray]]:
    if not content.evolution:
        return {}
    axes = content.evolution.coordinates.iloc[:, :MOST_AXES].reindex(range(len(content.items)))
    labels = {column.name: column.label for column in content.columns}
    meaning = "An axis of the space in which the groups are compared."
    return {
        f"style:{number}": (
            Column(str(name), labels.get(name, str(name)), meaning=meaning, family=PROJECTED),
            values.to_numpy(float),
        )
        for number, (name, values) in enumerate(axes.items(), 1)
    }


def _principal_axes(space: FloatArray) -> dict[str, tuple[Column, FloatArray]]:
    meaning = "A direction in which the collection varies most, whatever its groups."
    return {
        f"principal:{number}": (
            Column("", f"Main variation {number}", meaning=meaning, family=PROJECTED),
            space @ axis.astype(space.dtype),
        )
        for number, axis in enumerate(principal_axes(space, 3).T, 1)
    }


def _metadata(shown: pd.DataFrame) -> dict[str, tuple[Column, FloatArray]]:
    measures = {}
    for name, cells in shown.items():
        numbers = pd.to_numeric(cells.astype(str), errors="coerce").to_numpy(float)
        filled = (cells.notna() & (cells.astype(str) != "")).to_numpy()
        if filled.any() and np.isfinite(numbers[filled]).all():
            measures[f"shown:{name}"] = Column(str(name), str(name), family="Metadata"), numbers
    return measures
