"""What the page knows of each item, in chunks that it loads when they are wanted."""

from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.report.content import Content
from stylescape.report.explorer.neighbours import neighbours
from stylescape.report.explorer.scripts import write_script

CHUNK = 2000
UNUSUAL = 16  # more than the page lists, as it drops those that repeat a phrase
BLOCK_CELLS = 1 << 22
FIELDS = ["path", "title", "date", "link"]


def write_records(folder: Path, content: Content) -> None:
    """Write the items' text: FIELDS, then the metadata that the user chose to show."""
    for start in range(0, len(content.items), CHUNK):
        rows = slice(start, start + CHUNK)
        columns = [content.items[name].iloc[rows] for name in FIELDS]
        columns += [column.iloc[rows] for _, column in content.shown.items()]
        write_script(folder, f"records-{start // CHUNK}", [_texts(column) for column in columns])


def write_details(folder: Path, content: Content, space: FloatArray) -> None:
    """Write each item's neighbours, its unusual features and the group that it is taken for."""
    found, distances = neighbours(space, content.atlas.units if content.atlas else None)
    unusual, percentiles = _unusual(content)
    guesses = pd.DataFrame(columns=["predicted", "confidence"])
    if content.evolution and len(content.evolution.attributions):
        guesses = content.evolution.attributions
    guesses = guesses.reindex(range(len(space)))
    for start in range(0, len(space), CHUNK):
        rows = slice(start, start + CHUNK)
        details = {
            "size": len(found[rows]),
            "neighbours": found[rows],
            "distances": distances[rows],
            "unusual": unusual[rows],
            "percentiles": percentiles[rows],
            "values": np.take_along_axis(content.features[rows], unusual[rows], 1).astype(float),
            "predicted": _texts(guesses["predicted"].iloc[rows]),
            "confidence": guesses["confidence"].iloc[rows].to_numpy(float),
        }
        write_script(folder, f"details-{start // CHUNK}", details)


def _texts(column: pd.Series) -> list[str]:
    if pd.api.types.is_float_dtype(column):
        column = column.map("{:.15g}".format, na_action="ignore")
    return [
        "" if gap else str(cell) for cell, gap in zip(column.tolist(), column.isna(), strict=True)
    ]


def _unusual(content: Content) -> tuple[IntArray, FloatArray]:
    """Give each item's features that lie furthest from the median in rank, with percentiles."""
    count, width = content.features.shape
    # A feature that can be put in plain words is worth more to the reader than one that cannot.
    bonus = np.array([8 * bool(column.high) for column in content.columns], np.float32)
    best, percentiles = np.empty((count, 0), np.int32), np.empty((count, 0), np.float32)
    step = max(UNUSUAL, BLOCK_CELLS // count)
    for start in range(0, width, step):
        block = pd.DataFrame(content.features[:, start : start + step])
        ranks = ((block.rank() - 0.5) / block.count() * 100).to_numpy(np.float32)
        columns = np.arange(start, start + ranks.shape[1], dtype=np.int32)
        best = np.hstack([best, np.broadcast_to(columns, ranks.shape)])
        percentiles = np.hstack([percentiles, ranks])
        kept = np.argsort(-np.abs(percentiles - 50) - bonus[best], kind="stable")[:, :UNUSUAL]
        best, percentiles = (np.take_along_axis(part, kept, 1) for part in (best, percentiles))
    return best, percentiles
