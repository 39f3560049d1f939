"""The results of a study of styles: what tables, figures and the page are made from."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Validation:
    """How well groups are told apart, over random half-and-half splits."""

    accuracy: float
    spread: float  # the deviation of the accuracy over splits
    chance: float
    splits: int
    found: bool  # whether the accuracy is beyond what shuffled labels give
    confusion: pd.DataFrame  # true group by predicted group; each row sums to 1


@dataclass(frozen=True)
class Evolution:
    """Prototypes and indices. Undefined values are NaN, with the reason in the column `note`."""

    space: str  # "lda", "pair", "pca" or "all"
    dimensions: int  # how many axes the indices use
    ordered: bool  # False without dates or an order; `moves` and `triads` then have no rows
    # Indexed as the input. Every axis, of which the first two are drawn; NaN if left out.
    coordinates: pd.DataFrame
    prototypes: pd.DataFrame  # indexed by group, in time order; the columns of `coordinates`
    states: pd.DataFrame  # indexed likewise: works, year, first_year, last_year, spread
    # from, to, then opposition, innovation and length, each with _low and _high; note
    moves: pd.DataFrame
    # thesis, antithesis, synthesis, counter_dialectics with _low and _high; note
    triads: pd.DataFrame
    groups: pd.DataFrame  # a, b, distance, overlap, nearest_predecessor
    pairs: pd.DataFrame  # a, b, alpha; best first
    attributions: pd.DataFrame  # indexed as the input: group, predicted, confidence
    shuffled_orders: pd.DataFrame  # a row an index: observed mean, shuffled mean, p
    validation: Validation | None  # None where each state is one row
    confound: Validation | None  # the same from pixel size and bytes per pixel alone
    average: str = "past"
    notes: list[str] = field(default_factory=list)  # sentences that the reader must see
