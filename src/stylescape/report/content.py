"""What a page shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.core.column import Column
from stylescape.som.atlas import Atlas
from stylescape.styles.evolution import Evolution


@dataclass(frozen=True)
class Pictures:
    """Each item's pictures, by item number, as JPEG files with no metadata."""

    thumbnail: Callable[[int], bytes]  # at most 128 pixels a side
    preview: Callable[[int], bytes]  # the large view


@dataclass(frozen=True)
class Content:
    """Everything that may be published, and nothing else. Rows are items, in one order."""

    title: str
    # path (or a table row's name), group, year, date (as typed), title, link. Year is a number
    # or NaN; the others are text, empty where unknown.
    items: pd.DataFrame
    shown: pd.DataFrame  # further metadata that the user chose to publish
    columns: Sequence[Column]
    features: FloatArray  # (items, columns), as measured; NaN for a table's empty cells
    space: FloatArray  # (items, columns), scaled: distances are Euclidean here
    atlas: Atlas | None  # None for `evolve`
    evolution: Evolution | None  # None without groups
    pictures: Pictures | None  # None for a table
    blank: BoolArray | None = None  # images of one flat colour, which are nobody's neighbour
