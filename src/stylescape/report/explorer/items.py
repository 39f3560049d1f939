"""What the page knows of each item, in chunks that it loads when they are wanted."""

from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray
from stylescape.core.matrices import row_slices
from stylescape.report.content import Content
from stylescape.report.explorer.scripts import write_script
from stylescape.space.neighbours import neighbours
from stylescape.space.percentiles import unusual_features
from stylescape.space.traits import strongest_shared
from stylescape.tables.text import as_text

CHUNK, CHUNK_CELLS = 2000, 100_000
FIELDS = ["path", "title", "date", "link", "attribution"]


def write_records(folder: Path, content: Content) -> None:
    """Write the items' text: FIELDS, then the metadata that the user chose to show."""
    columns = [content.items[name] for name in FIELDS] + [
        cells for _, cells in content.shown.items()
    ]
    texts = [as_text(column).array for column in columns]
    for number, rows in enumerate(row_slices(len(content.items), 1, CHUNK)):
        cells = [text[rows].to_numpy().tolist() for text in texts]
        write_script(folder, f"records-{number}", cells)


def write_values(folder: Path, content: Content) -> dict[str, object]:
    """Write a table's own values in double precision; give what else the page knows of items."""
    count = 0 if content.pictures else content.features.shape[1]
    chunk = max(1, CHUNK_CELLS // max(count, 1))
    for start in range(0, len(content.items) if count else 0, chunk):
        rows = np.ascontiguousarray(content.features[start : start + chunk], "<f8")
        write_script(folder, f"values-{start // chunk}", rows.view(np.uint8))
    leeways = content.items.get("leeway", pd.Series(0.0)).to_numpy(float)
    return {
        "ids": "".join(content.items["id"].to_numpy()),
        "leeways": leeways if (leeways > 0).any() else None,
        "valueCount": count,
        "valueChunk": chunk,
    }


def write_details(folder: Path, content: Content, space: FloatArray) -> None:
    """Write each item's neighbours, then its unusual features: one in memory at a time."""
    _write_neighbours(folder, content, space)
    unusual, percentiles = unusual_features(content.features, content.columns)
    for number, rows in enumerate(row_slices(len(space), 1, CHUNK)):
        details = {
            "size": len(unusual[rows]),
            "unusual": unusual[rows],
            "percentiles": np.nan_to_num(percentiles[rows] + 0.5, nan=50).astype(np.uint8),
        }
        if content.pictures:  # a table's own values are in the page already
            details["values"] = np.take_along_axis(content.features[rows], unusual[rows], 1)
        write_script(folder, f"unusual-{number}", details)


def _write_neighbours(folder: Path, content: Content, space: FloatArray) -> None:
    found, distances = neighbours(
        space, content.clustered.units if content.clustered else None, content.blank
    )
    shared = strongest_shared(content.features, found, content.scaling, content.columns)
    for number, rows in enumerate(row_slices(len(space), 1, CHUNK)):
        details = {"neighbours": found[rows], "distances": distances[rows], "shared": shared[rows]}
        write_script(folder, f"neighbours-{number}", {"size": len(found[rows]), **details})
