"""A map with its clusters, as it is kept for placing new rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from stylescape.clustering.outliers import outlier_limit, remoteness
from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.errors import InputError
from stylescape.core.matrices import refuse_infinity
from stylescape.som.dataset import Dataset
from stylescape.som.model import MapModel

KEPT = ("levels", "chosen", "hits", "limit")


@dataclass(frozen=True)
class ClusterModel:
    """All that is needed to give a row its unit and cluster, and to say if it is an outlier."""

    som: MapModel
    levels: IntArray  # (levels, units)
    chosen: int
    hits: IntArray  # of each unit
    limit: float  # the remoteness beyond which a row is an outlier

    @classmethod
    def of(cls, som: MapModel, clustered: ClusteredMap, data: Dataset) -> tuple[Self, pd.DataFrame]:
        """Make one from the fitted rows; also give their distances and which are outliers."""
        hits = np.bincount(clustered.units, minlength=som.grid_.size)
        far = remoteness(data, clustered.units, clustered.errors, som.units_, hits, fitted=True)
        limit = outlier_limit(far, som.units_, hits)
        levels = np.array([level.unit_labels for level in clustered.levels])
        rows = pd.DataFrame({"distance": clustered.errors, "outlier": far > limit})
        return cls(som, levels, clustered.chosen, hits, limit), rows

    def place(self, values: FloatArray) -> pd.DataFrame:
        """Give the unit, clusters and distance of rows in the table's own units."""
        som = self.som
        assert som.encoding_
        data = som.dataset(som.encoding_.transform(refuse_infinity(values, values)))
        found = data.match(som.units_)
        far = remoteness(data, found.units, found.errors, som.units_, self.hits, fitted=False)
        row, column = np.divmod(found.units, som.grid_.columns)
        return pd.DataFrame(
            {
                "row": row,
                "column": column,
                "cluster": self.levels[self.chosen, found.units],
                **{f"cluster_of_{cut.max() + 1}": cut[found.units] for cut in self.levels},
                "distance": found.errors,
                "outlier": far > self.limit,
            }
        )

    def save(self, path: Path) -> None:
        """Write it into the map's own file."""
        self.som.save(path, {f"clusters_{name}": np.array(getattr(self, name)) for name in KEPT})

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what :meth:`save` wrote."""
        som = MapModel.load(path)
        with np.load(path, allow_pickle=False) as arrays:
            if not (som.encoding_ and "clusters_levels" in arrays):
                raise InputError(
                    f"{path} holds no scaling of a table's columns, so rows cannot be placed on "
                    "it. Run cluster on the first table again, and use that folder."
                )
            levels, chosen, hits, limit = (arrays[f"clusters_{name}"] for name in KEPT)
        return cls(som, levels, int(chosen), hits, float(limit))
