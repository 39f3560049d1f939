"""The results of a study of styles: what tables, figures and the page are made from."""

from dataclasses import dataclass, field
from html import escape

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray
from stylescape.groups.attribution import Contests
from stylescape.groups.model import StyleModel
from stylescape.groups.validation import Validation

SHOWN_ROWS = 24
MEANINGS = {
    ("opposition", "lower"): "moves turn back less, so style keeps to its course",
    ("opposition", "higher"): "moves turn back more, so style swings against its past",
    ("innovation", "lower"): "moves take less of a new direction",
    ("innovation", "higher"): "moves take more of a new direction",
    ("length", "lower"): "moves are shorter, so neighbours in time are alike",
    ("length", "higher"): "moves are longer, so neighbours in time are unlike",
    ("counter_dialectics", "lower"): "groups lie more evenly between the two before them",
    ("counter_dialectics", "higher"): "groups side more with one of the two before them",
}


@dataclass(frozen=True, repr=False)
class Evolution:
    """Prototypes and indices. Undefined values are NaN, with the reason in the column `note`."""

    space: str  # "lda", "pair", "pca" or "all"
    dimensions: int  # how many axes the indices use
    ordered: bool  # False without dates or an order; `moves` and `triads` then have no rows
    # Indexed as the input. Two or more axes, of which the indices use the first `dimensions`.
    coordinates: pd.DataFrame
    # Indexed by group: in time order, then those with no place in it. Columns as `coordinates`.
    prototypes: pd.DataFrame
    # Indexed likewise: works, year, first_year, last_year, spread, position (from 1; equal where
    # tied, NaN outside the history), nearest_predecessor
    states: pd.DataFrame
    # from, to, then opposition, innovation and length, each with _low and _high; note;
    # then each index's range at that place in random orders, as _shuffled_low and _shuffled_high
    moves: pd.DataFrame
    # thesis, antithesis, synthesis, counter_dialectics with _low and _high; note; its range
    triads: pd.DataFrame
    groups: pd.DataFrame  # a, b, distance, overlap, nearest_predecessor (whether a is that of b)
    pairs: pd.DataFrame  # a, b, alpha; best first. No rows where validation found nothing.
    attributions: pd.DataFrame  # indexed as the input: the columns of attributions.csv
    # A row an index: observed (its median), shuffled, p, differs ("lower", "higher" or "")
    shuffled_orders: pd.DataFrame
    validation: Validation | None  # None where each state is one row
    confound: Validation | None  # the same from pixel size and bytes per pixel alone
    average: str = "past"
    notes: list[str] = field(default_factory=list)  # sentences that the reader must see
    model: StyleModel | None = None  # of the works that have a group, if validation found any
    contests: Contests | None = None  # with a model: what the evidence of attributions needs
    surviving: int | None = None  # how many discriminant axes survive validation, if it was asked
    # (axes, 2): the plane to draw. It is that of the first two axes, except in the space "all".
    view: FloatArray | None = None
    doubts: pd.DataFrame | None = None  # as doubts.csv; given by `evolution`, with a model

    @property
    def nothing_found(self) -> bool:
        """Whether validation failed to tell the groups apart, so that nothing may describe them."""
        return self.validation is not None and not self.validation.found

    @property
    def against_chance(self) -> str:
        """Say which way the history differs from random orders; "" if it was not tested."""
        if self.shuffled_orders.empty:
            return ""
        found = [
            f"{MEANINGS[name, way]} ({way} {name.replace('_', '-')}, p = {p:.3f})"
            for name, p, way in self.shuffled_orders[["p", "differs"]].itertuples()
            if way
        ]
        if not found:
            return "No index tells this history from random orders of the same groups."
        return f"Compared with random orders of the same groups, {'; '.join(found)}."

    def drawn(self, points: pd.DataFrame) -> FloatArray:
        """Project `coordinates` or `prototypes` onto the plane to draw."""
        view = np.eye(points.shape[1], 2) if self.view is None else self.view
        values = points.to_numpy()
        return values @ view.astype(values.dtype)

    def _lines(self) -> list[str]:
        lines = [
            f"{self.states['works'].sum():,} works in {len(self.states):,} groups; "
            f'space "{self.space}", dimensions: {self.dimensions}'
        ]
        if self.validation:
            lines.append(f"Accuracy: {self.validation}")
        if self.confound:
            lines.append(f"From pixel size and bytes per pixel alone: {self.confound}")
        return lines + [line for line in (self.against_chance, *self.notes) if line]

    def _brief(self) -> pd.DataFrame:
        """Give the moves, each with the triad that it completes."""
        dialectics = self.triads.set_index("synthesis")["counter_dialectics"]
        moves = self.moves[["from", "to", "opposition", "innovation", "length"]]
        return moves.assign(counter_dialectics=moves["to"].map(dialectics)).round(3)

    def __repr__(self) -> str:
        table = self._brief().to_string(index=False, na_rep="", max_rows=SHOWN_ROWS)
        return "Evolution of " + "\n".join(self._lines() + [table] * bool(len(self.moves)))

    def _repr_html_(self) -> str:
        table = self._brief().to_html(index=False, na_rep="", max_rows=SHOWN_ROWS)
        lines = "<br>".join(map(escape, self._lines()))
        return f"<p>{lines}</p>" + table * bool(len(self.moves))
