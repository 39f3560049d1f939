"""The self-organising map, as a scikit-learn estimator."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.checks import checked
from stylescape.core.errors import InputError
from stylescape.core.estimators import Estimator, checked_mass, checked_table
from stylescape.core.settings import MapSettings, only, positional
from stylescape.core.words import listed
from stylescape.som.dataset import Dataset, Matches, generator
from stylescape.som.fitting import update_map
from stylescape.som.model import MapModel


@dataclass(eq=False, repr=False)
class SelfOrganizingMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator, MapModel):
    """A Kohonen map: a grid of units, each a point among the data, with neighbours alike.

    Rows are used as given, not rescaled, and empty cells (NaN) are left out of every distance
    and mean. A setting left at None is chosen from the data.

    Parameters
    ----------
    shape : (rows, columns), of at most 100,000 units; by default about 16 √n units for n rows
    topology : "rectangular" or "hexagonal"
    toroidal : join opposite edges, so that no unit lies on a border
    rule : "batch", or "online" for one row at a time
    init : "pca", "random" or weights to start from; by default "pca", or "random" when online
    metric : "euclidean" or "cosine"
    epochs : passes over the data
    sigma, final_sigma : the neighbourhood's first and last radius, in steps of the grid
    learning_rate : the online rule's first rate
    tau : radius and rate fall as exp(-t / tau), whatever ``final_sigma`` is; t counts rows shown
        under the online rule, and epochs under the batch rule
    tolerance : stop once the quantisation error is within this; if it stalls above, start again
        on a map of twice the units
    max_units : the ceiling of that growth
    random_state : the seed, which the batch rule from a PCA start does not need

    Attributes
    ----------
    weights_ : (rows, columns, features)
    grid_ : the lattice
    history_ : (epochs, 2), the quantisation and topographic error after each epoch
    encoding_ : of a map that ``cluster`` saved: how it scales rows, which it takes as in the table
    converged_ : False if a tolerance was given and even the largest map missed it

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> som = SelfOrganizingMap((6, 8), topology="hexagonal", random_state=0).fit(X)
    >>> places, error = som.winners(X), som.quantization_error(X)
    """

    shape: tuple[int, int] | None = positional(MapSettings, "shape")

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Train a new map. A row of weight 2 counts as that row twice."""
        values = checked_table(self, X, reset=True)
        return self.train(self.dataset(values, checked_mass(sample_weight, len(values))))

    def partial_fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train on more rows without forgetting earlier ones. The first call fixes the shape."""
        if not hasattr(self, "weights_"):
            return self.fit(X, sample_weight=sample_weight)
        settings, random = checked(only(MapSettings, self)), generator(self.random_state)
        old = replace(self._trained, weights=self.units_)
        self._keep(update_map(settings, old, self._dataset(X, sample_weight), random))
        return self

    def match(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Matches:
        """Find each row's unit, its runner-up and its distance, in one pass."""
        units = self.units_
        return self._dataset(X, sample_weight).match(units)

    def predict(self, X: ArrayLike) -> IntArray:
        """Give each row's winning unit, as the flat index row × columns + column."""
        return self.match(X).units.copy()

    def winners(self, X: ArrayLike) -> IntArray:
        """Give each row's winning unit, as (n, 2): its row and its column."""
        return np.column_stack(np.divmod(self.predict(X), self.grid_.columns))

    def transform(self, X: ArrayLike) -> FloatArray:
        """Give the distance from each row to each unit, as (n, units)."""
        scale = np.abs(self.units_).max() or 1.0
        data, units = self._dataset(X), self.units_ / scale
        distances = np.empty((len(data), len(units)))
        for part, block in data.chunks():
            distances[part] = cdist(block / scale, units)
            for row in np.flatnonzero(np.isnan(block).any(axis=1)):
                distances[part][row] = np.nansum((block[row] / scale - units) ** 2, axis=1) ** 0.5
        distances *= scale
        return distances**2 / 2 if data.cosine else distances

    def quantization_error(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Give the mean distance from a row to its unit."""
        return self.match(X, sample_weight).quality(self.grid_)[0]

    def topographic_error(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Give the share of rows whose two nearest units are not neighbours."""
        return self.match(X, sample_weight).quality(self.grid_)[1]

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Give the quantisation error, negated so that higher is better."""
        return -self.quantization_error(X, sample_weight)

    def hits(self, X: ArrayLike) -> IntArray:
        """Count the rows that each unit wins, as (rows, columns)."""
        counts = np.bincount(self.predict(X), minlength=self.grid_.size)
        return counts.reshape(self.grid_.shape)

    def members(self, X: ArrayLike) -> dict[tuple[int, int], IntArray]:
        """List the rows that each unit wins, nearest first. Units that win none are left out."""
        found = self.match(X)
        order = np.lexsort((found.errors, found.units))
        units, starts = np.unique(found.units[order], return_index=True)
        places = (divmod(int(unit), self.grid_.columns) for unit in units)
        return dict(zip(places, np.split(order, starts[1:]), strict=True))

    def labels_by_unit(
        self, X: ArrayLike, labels: ArrayLike
    ) -> dict[tuple[int, int], Counter[Any]]:
        """Count the labels of the rows that each unit wins."""
        labels, members = np.asarray(labels), self.members(X)
        if labels.shape != (count := sum(map(len, members.values())),):
            raise InputError(f"labels has shape {labels.shape}: give one for each of {count} rows.")
        return {unit: Counter(labels[rows].tolist()) for unit, rows in members.items()}

    @property
    def units_(self) -> FloatArray:
        """The weights as (units, features), in the order of ``predict``."""
        check_is_fitted(self)
        return super().units_

    def scaled(self, X: ArrayLike) -> FloatArray:
        """Give rows in the units of ``weights_``. With an encoding, columns are found by name."""
        if not (encoding := getattr(self, "encoding_", None)):
            return checked_table(self, X, reset=False)
        if hasattr(X, "columns"):
            table = cast(Any, X).rename(columns=str)
            if absent := [name for name in dict.fromkeys(encoding.sources) if name not in table]:
                raise InputError(f"The table lacks columns that the map needs: {listed(absent)}.")
            X = encoding.values(table)
        return encoding.transform(checked_table(self, X, reset=False))

    def _dataset(self, X: ArrayLike, weight: object = None) -> Dataset:
        values = self.scaled(X)
        return self.dataset(values, checked_mass(weight, len(values)))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")
