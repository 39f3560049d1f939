"""The results of a study of styles: what tables, figures and the page are made from."""

from dataclasses import dataclass, field
from html import escape

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray
from stylescape.styles.model import StyleModel

SHOWN_ROWS = 24


@dataclass(frozen=True)
class Validation:
    """How well groups are told apart, over random half-and-half splits."""

    accuracy: float  # the mean over groups of the share of a group's works that are named rightly
    spread: float  # the deviation of the accuracy over splits
    chance: float
    splits: int
    found: bool  # whether the accuracy is beyond what shuffled labels give
    confusion: pd.DataFrame  # true group by predicted group; each row sums to 1

    def __str__(self) -> str:
        return (
            f"{self.accuracy:.1%} ± {self.spread:.1%} over {self.splits} splits "
            f"(chance {self.chance:.1%})"
        )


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
    # from, to, then opposition, innovation and length, each with _low and _high; note
    moves: pd.DataFrame
    # thesis, antithesis, synthesis, counter_dialectics with _low and _high; note
    triads: pd.DataFrame
    groups: pd.DataFrame  # a, b, distance, overlap, nearest_predecessor (whether a is that of b)
    pairs: pd.DataFrame  # a, b, alpha; best first
    attributions: pd.DataFrame  # indexed as the input: group, predicted, confidence
    shuffled_orders: pd.DataFrame  # a row an index: observed (its median), shuffled, p
    validation: Validation | None  # None where each state is one row
    confound: Validation | None  # the same from pixel size and bytes per pixel alone
    average: str = "past"
    notes: list[str] = field(default_factory=list)  # sentences that the reader must see
    model: StyleModel | None = None  # fitted on the works that have a group
    surviving: int | None = None  # how many discriminant axes survive validation, if it was asked
    # (axes, 2): the plane to draw. It is that of the first two axes, except in the space "all".
    view: FloatArray | None = None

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
        return lines + self.notes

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
