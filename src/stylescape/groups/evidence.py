"""What a reader can check of an attribution: the nearest works of a group, and telling traits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.column import Column
from stylescape.core.matrices import members_by_label, row_slices
from stylescape.core.nearest import NeighbourIndex
from stylescape.groups.model import StyleModel
from stylescape.groups.traits import LISTED, Traits

if TYPE_CHECKING:
    import pandas as pd

UNLIKE = "unlike every group"
EVIDENCE_COLUMNS = ["nearest", "runner_up_nearest", "traits_for", "traits_against"]
UNJUDGED: dict[str, Any] = {
    **{"group": "", "confidence": np.nan, "runner_up": "", "runner_up_confidence": np.nan},
    **{"none": np.nan, **dict.fromkeys(EVIDENCE_COLUMNS, "")},
}
BLOCK_CELLS = 1 << 19
SEARCHED_PAIRS = 20_000_000  # beyond so many of a work and a member, groups are sampled


@dataclass(frozen=True)
class Evidence:
    """A study's works and model. Groups are numbered as in the model, and -1 is none."""

    model: StyleModel
    columns: Sequence[Column]
    space: FloatArray  # (works, columns), in which works are near or far
    paths: Sequence[str]
    groups: Sequence[str]  # each work's

    def nearest_works(self, wanted: IntArray, points: FloatArray | None = None) -> IntArray:
        """Find, in each group wanted for it, the works nearest to each point or each other work.

        Parameters
        ----------
        wanted : (points, groups wanted)

        Returns
        -------
        (points, groups wanted, LISTED), padded with -1
        """
        found = np.full((wanted.size, LISTED), -1, np.int32)
        most = max(SEARCHED_PAIRS // max(len(wanted), 1), 100)
        known = {name: number for number, name in enumerate(self.model.groups.tolist())}
        labels = np.array([known.get(name, -1) for name in np.asarray(self.groups, object)])
        asking, held = (members_by_label(n + 1)[1:] for n in (wanted.ravel(), labels))

        def search(group: int) -> None:
            members = held[group][:: 1 + len(held[group]) // most]
            near = self.space[members]
            if (empty := np.isnan(near)).any():
                near = np.where(empty, np.nansum(near, 0) / np.maximum((~empty).sum(0), 1), near)
            index, count = NeighbourIndex(near), min(LISTED + 1, len(near))
            for part in row_slices(len(asking[group]), max(near.shape), BLOCK_CELLS):
                asked = asking[group][part] // wanted.shape[1]
                queries = (self.space if points is None else points)[asked]
                works = members[index.rank(queries, count)[0][:, :count]]
                if points is None:
                    works[works == asked[:, None]] = -1
                    works = np.take_along_axis(works, (works < 0).argsort(1, kind="stable"), 1)
                found[asking[group][part], :count] = works[:, :LISTED]

        groups = [group for group, rows in enumerate(asking) if len(rows)]
        in_parts("Finding the nearest works of groups", search, groups, len(wanted) > 5000)
        return found.reshape(*wanted.shape, LISTED)

    def named_works(self, works: IntArray) -> "pd.Series":
        """Put each row of (points, LISTED) works into a cell."""
        from stylescape.core.cells import listed_cells

        return listed_cells(self.paths, works)

    def named_traits(self, traits: IntArray) -> "pd.Series":
        """Put each row of (works, LISTED) traits into a cell."""
        from stylescape.core.cells import listed_cells

        return listed_cells(*self._worded(traits))

    def _worded(self, traits: IntArray) -> tuple[list[str], IntArray]:
        """Give the distinct phrases, and each row's choice of them. None is said twice."""
        phrases = [column.phrase(high=high) for column in self.columns for high in (False, True)]
        words, numbers = np.unique(np.array(phrases, object), return_inverse=True)
        said = np.append(numbers, -1).astype(np.int32)[traits]
        for earlier, later in combinations(said.T, 2):
            later[later == earlier] = -1
        return words.tolist(), said

    def place(self, values: FloatArray, points: FloatArray) -> list[dict[str, Any]]:
        """Attribute new works, from their raw features and their points in the space."""
        verdicts = self.model.judge(values, scaled := self.model.scale(values))
        first, second = likeliest = verdicts.likeliest
        names, confidence = self.model.groups[likeliest], verdicts.confidence(likeliest)
        works = self.nearest_works(likeliest.T, points).swapaxes(0, 1)
        traits = Traits(self.model, self.columns).telling(scaled, first, second)
        chances = names[0], confidence[0], names[1], confidence[1], verdicts.none
        lists = [  # few rows, for which `place` need not wait for pandas
            ["; ".join(words[n] for n in row if n >= 0) for row in chosen.tolist()]
            for words, chosen in [*((self.paths, one) for one in works), *map(self._worded, traits)]
        ]
        rows = zip(*(column.tolist() for column in chances), *lists, strict=True)
        records = [dict(zip(UNJUDGED, row, strict=True)) for row in rows]
        return [
            UNJUDGED | {"group": UNLIKE, "none": record["none"]} if unlike else record
            for record, unlike in zip(records, verdicts.unlike, strict=True)
        ]
