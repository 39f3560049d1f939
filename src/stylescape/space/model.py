"""A fitted feature space, as plain arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from stylescape.core.arrays import Arrays, FloatArray, IntArray
from stylescape.core.matrices import row_slices

BLOCK_CELLS = 1 << 16


@dataclass(frozen=True)
class SpaceModel:
    """Takes raw features to the space that the map and the search use. One entry a column."""

    floors: FloatArray  # where positive, the column first goes through `signed_log`
    centres: FloatArray
    spreads: FloatArray  # infinite for a constant column
    reach: FloatArray  # scalar: no scaled value passes it; infinite for plain z-scores
    weights: FloatArray  # 0 for a column that adds nothing

    def transform(self, values: FloatArray) -> FloatArray:
        """Place rows (..., columns) in the space. An empty cell goes to its column's centre."""
        rows = values.reshape(-1, len(self.centres))
        placed = np.empty(rows.shape, np.result_type(rows.dtype, np.float32))
        for block, target in zip(row_blocks(rows), row_blocks(placed), strict=True):
            np.multiply(self.scores(block), self.weights, out=target, casting="same_kind")
        return placed.reshape(values.shape)

    def scores(self, values: FloatArray) -> FloatArray:
        """Say how many spreads from its centre each value lies, before any weighting."""
        scores = signed_log(values, self.floors)
        scores -= self.centres
        scores /= self.spreads
        np.copyto(scores, 0, where=np.isnan(scores))
        if np.isfinite(self.reach):
            np.clip(scores, -1e100, 1e100, out=scores)
            shrink = scores / self.reach
            shrink *= shrink
            shrink += 1
            scores /= np.sqrt(shrink, out=shrink)
        return scores

    def of_columns(self, columns: IntArray) -> "SpaceModel":
        """Give the model of some columns."""
        each = {name: one[columns] for name, one in self.to_arrays().items() if name != "reach"}
        return SpaceModel(reach=self.reach, **each)

    def to_arrays(self) -> Arrays:
        """Give the model as named arrays, for the store."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "SpaceModel":
        """Rebuild a model from `to_arrays`."""
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})


def row_blocks(rows: FloatArray) -> Iterator[FloatArray]:
    """Cut a matrix into views that stay in the processor's cache."""
    return (rows[part] for part in row_slices(len(rows), rows.shape[1], BLOCK_CELLS))


def signed_log(values: FloatArray, floors: FloatArray) -> FloatArray:
    """Copy values, with asinh(x / floor) in the columns that have a floor.

    That is a logarithm far from zero and a straight line through it. Rounding makes the noise of
    a moment that should vanish exactly zero.
    """
    values, logged = values.astype(np.float64), floors > 0
    values[..., logged] = np.arcsinh(values[..., logged] / floors[logged]).round(7)
    return values
