"""What a report is made from, and the part of it that may be published."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd

from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.curation.works import row_ids
from stylescape.history.evolution import Evolution
from stylescape.space.model import SpaceModel

# The page is built from these alone. Whatever is added to the items or to an Evolution stays
# private until it is listed here, and in docs/guide/publishing.md.
PUBLIC_ITEMS = [
    "id",
    "path",
    "group",
    "year",
    "leeway",
    "date",
    "title",
    "link",
    "credit",
    "licence",
    "attribution",
]
PUBLIC_EVOLUTION = {
    *("space", "dimensions", "ordered", "average", "view", "coordinates", "prototypes"),
    *("moves", "triads", "shuffled_orders", "attributions", "validation", "confound"),
    "notes",  # those of `trace`, which is given no withheld row or column; never a run's notes
}
LOCAL_PATH = r"(?i)\s*(file:|[a-z]:[/\\]|[/\\~])"  # such a name tells of the user's disks


@dataclass(frozen=True)
class Pictures:
    """Some items' pictures, as JPEG files with no metadata. Any thread may read them."""

    thumbnails: Callable[[IntArray], list[bytes]]  # at most 128 pixels a side
    previews: Callable[[IntArray], list[bytes]]  # the large view


@dataclass(frozen=True)
class Content:
    """The items that were studied, and the results. Rows are items, in one order."""

    title: str
    # path (or a table row's name), group, year, date (as typed), title, link. Year is a number
    # or NaN; the others are text, empty where unknown. There may also be attribution, as in
    # "Workshop of Hals", and master. Ranges of years add leeway, and images id.
    items: pd.DataFrame
    shown: pd.DataFrame  # further metadata that the user chose to publish
    columns: Sequence[Column]
    features: FloatArray  # (items, columns), as measured; NaN for a table's empty cells
    space: FloatArray  # (items, columns), scaled: distances are Euclidean here
    clustered: ClusteredMap | None  # None for `evolve`
    evolution: Evolution | None  # None without groups
    pictures: Pictures | None  # None for a table
    blank: BoolArray | None = None  # images of one flat colour, which are nobody's neighbour
    scaling: SpaceModel | None = None  # what took images' features to `space`

    @property
    def names(self) -> pd.Series:
        """The items' names, under the heading that they have in tables."""
        return self.items["path"].rename("path" if self.pictures else "name")

    def public(self) -> "Content":
        """Keep only what may be published."""
        items, evolution = self.items.filter(PUBLIC_ITEMS), self.evolution
        if "attribution" not in items:
            items = items.assign(attribution="")
        if "id" not in items:
            items = items.assign(id=row_ids(items["path"], self.features))
        if not self.pictures:  # a table may name its rows by absolute paths
            names = items["path"].astype(str)
            items = items.assign(path=_cut(names, names.str.match(LOCAL_PATH), r"(?s).*[/\\]"))
        if "withheld" in self.items:  # the page does not tell where to get the picture
            ends = _cut(items["path"], self.items["withheld"], r"(?is)^https?://.*/")
            items = items.assign(path=ends)
        if evolution:
            private = {field.name for field in fields(evolution)} - PUBLIC_EVOLUTION
            withheld: dict[str, Any] = dict.fromkeys(private)
            evolution = replace(evolution, **withheld)
        return Content(
            title=self.title,
            items=items,
            shown=self.shown,
            columns=self.columns,
            features=self.features,
            space=self.space,
            clustered=self.clustered,
            evolution=evolution,
            pictures=self.pictures,
            blank=self.blank,
            scaling=self.scaling,
        )


def _cut(names: pd.Series, chosen: pd.Series, start: str) -> pd.Series:
    """Take what matches a pattern off the chosen names."""
    cut = names.copy()
    cut[chosen] = names[chosen].str.replace(start, "", regex=True).array
    return cut
