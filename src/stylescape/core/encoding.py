"""How a table's columns become a map's features. Saved with the map, so that new rows match."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from stylescape.core.arrays import Arrays, BoolArray, FloatArray

YES = "yes"
_ANSWERS = dict.fromkeys(("yes", "y", "true", "t"), YES) | dict.fromkeys(
    ("no", "n", "false", "f"), "no"
)
_MISSING = ("", "na", "n/a", "nan", "null", "<na>", "?", "-", ".")


def category_keys(cells: Any) -> Any:
    """Give a Series as text that ignores case and spacing, and is "" where a cell is empty."""
    codes, distinct = cells.astype("string").fillna("").factorize()
    keys = distinct.to_series().str.normalize("NFC").str.casefold()
    keys = keys.str.replace(r"\s+", " ", regex=True).str.strip()
    keys = keys.str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)
    return keys.mask(keys.isin(_MISSING), "").iloc[codes].set_axis(cells.index)


def as_answers(keys: Any) -> Any:
    """Write the usual ways to say yes and no as those two words."""
    return keys.replace(_ANSWERS | {"1": YES, "0": "no"})


def is_answers(keys: Any) -> bool:
    """Say whether a column holds only yes and no. F alone beside M does not."""
    return set(keys.unique()) <= {"", *_ANSWERS}


def indicator(keys: Any, category: str, *, answers: bool) -> FloatArray:
    """Give 1 where a cell holds the category, 0 where it holds another, and else NaN."""
    keys = as_answers(keys) if answers else keys
    known = keys.isin([YES, "no"]) if answers else keys != ""
    return np.where(known.to_numpy(bool), (keys == category).to_numpy(float), np.nan)


@dataclass(frozen=True)
class Encoding:
    """One entry for each feature, which is a column of numbers or one category of a column."""

    sources: Any  # the names of the table's columns
    categories: Any  # "" for a column of numbers
    offset: FloatArray  # a logarithm is of the value plus this; NaN for no logarithm
    centre: FloatArray
    spread: FloatArray  # infinite for a feature that does not count
    low: FloatArray  # the range of the ordinary cells, once scaled
    high: FloatArray
    leeway: FloatArray  # a cell further than this outside that range is wild

    @property
    def names(self) -> list[str]:
        """The features' names, as in "mass" and "island=dream"."""
        pairs = zip(self.sources, self.categories, strict=True)
        return [f"{source}={category}" if category else str(source) for source, category in pairs]

    def values(self, table: Any) -> FloatArray:
        """Take the features from a DataFrame that has every source, in the table's own units."""
        values = np.empty((len(self.sources), len(table)))
        keys = {
            name: category_keys(table[name]) for name in set(self.sources[self.categories != ""])
        }
        for row, source, category in zip(values, self.sources, self.categories, strict=True):
            if category:
                answers = category == YES and np.sum(self.sources == source) == 1
                row[:] = indicator(keys[source], category, answers=answers)
            else:
                row[:] = table[source].to_numpy(float, na_value=np.nan)
        return values.T

    def scaled(self, values: FloatArray) -> FloatArray:
        """Scale every cell, however wild."""
        scaled = np.array(values, np.float64, order="C")
        logged = ~np.isnan(self.offset)
        scaled[:, logged] = logarithm(scaled[:, logged], self.offset[logged])
        scaled -= self.centre
        scaled /= self.spread
        return scaled

    def wild(self, scaled: FloatArray) -> BoolArray:
        """Mark the cells that lie far beyond all the ordinary ones of their column."""
        return (scaled < self.low - self.leeway) | (scaled > self.high + self.leeway)

    def transform(self, values: FloatArray) -> FloatArray:
        """Give rows as the map sees them.

        A row's only wild cell is probably a slip, and counts as empty. Several are not: they go
        to the ends of their columns.
        """
        scaled = self.scaled(values)
        wild = self.wild(scaled)
        rows = np.flatnonzero(wild.any(axis=1))
        wild, some = wild[rows], scaled[rows]
        slip = (wild.sum(axis=1) == 1) & ((~np.isnan(some)).sum(axis=1) > 1)
        tamed = np.where(slip[:, None], np.nan, some.clip(self.low, self.high))
        scaled[rows] = np.where(wild, tamed, some)
        return scaled

    def inverse(self, scaled: FloatArray) -> FloatArray:
        """Give points of the map's space in the table's own units; a category's is a share."""
        values = scaled * np.where(np.isinf(self.spread), 0, self.spread) + self.centre
        logged = ~np.isnan(self.offset)
        values[..., logged] = np.exp(values[..., logged]) - self.offset[logged]
        return values

    def to_arrays(self) -> Arrays:
        """Give named arrays, with no objects among them."""
        return {f"encoding_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Rebuild one from what :meth:`to_arrays` gave."""
        return cls(*(arrays[f"encoding_{field.name}"] for field in fields(cls)))


def logarithm(values: FloatArray, offset: FloatArray | float) -> FloatArray:
    """Give log(value + offset). A value too low for that gets the lowest logarithm of all."""
    return np.log(np.maximum(values + offset, np.finfo(float).tiny))
