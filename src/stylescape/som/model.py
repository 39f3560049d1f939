"""A map without scikit-learn, which is slow to import: what the commands train, save and load."""

import json
from dataclasses import dataclass, fields
from typing import Self
from zipfile import BadZipFile

import numpy as np

from stylescape.core.arrays import Arrays, FloatArray
from stylescape.core.checks import checked
from stylescape.core.encoding import Encoding
from stylescape.core.errors import InputError
from stylescape.core.files import PathLike, as_path, replacing_file
from stylescape.core.settings import MapSettings, only
from stylescape.som.dataset import Dataset, RandomState, generator
from stylescape.som.fitting import TrainedMap, fit_map
from stylescape.som.grid import Grid
from stylescape.som.training import UnitMeans

FORMAT = 2  # of saved maps; 1 had no torus and no encoding, and is read too


@dataclass(eq=False, repr=False, kw_only=True)
class MapModel(MapSettings):
    """A map's settings and what training leaves. `SelfOrganizingMap` makes it an estimator."""

    random_state: RandomState = None

    def dataset(self, values: FloatArray, mass: FloatArray | None = None) -> Dataset:
        """Give checked and scaled rows, and their weights, with this map's metric."""
        if mass is not None and (mass.min() < 0 or not mass.any()):
            raise InputError("No sample_weight may be negative, and not all weights may be zero.")
        mass = np.ones(len(values)) if mass is None else mass
        return Dataset(values, mass, self.metric == "cosine")

    def train(self, data: Dataset) -> Self:
        """Train a new map on what :meth:`dataset` gave."""
        self.encoding_: Encoding | None = None
        self._keep(fit_map(checked(only(MapSettings, self)), data, generator(self.random_state)))
        return self

    def component_planes(self) -> FloatArray:
        """Give each feature's values over the map, as (features, rows, columns)."""
        units = self.units_
        units = self.encoding_.inverse(units) if self.encoding_ else units
        return units.T.reshape(-1, *self.weights_.shape[:2])

    def umatrix(self) -> FloatArray:
        """Give the distances between neighbouring units, with cells between the units too."""
        units = self.units_
        return self.grid_.umatrix(units)

    @property
    def units_(self) -> FloatArray:
        """The weights as (units, features), in the order of ``predict``."""
        return self.weights_.reshape(self.grid_.size, -1)

    @property
    def twicing_(self) -> bool:
        """Whether the batch rule, as just run, used twicing and samples."""
        return self._trained.twicing

    def to_arrays(self) -> Arrays:
        """Give the fitted map as named arrays, with no objects among them."""
        weights = self.units_.reshape(self.weights_.shape)
        settings = {name: getattr(self, name) for name in sorted(f.name for f in fields(MapModel))}
        if not isinstance(self.random_state, int | np.integer):
            settings["random_state"] = None
        text = json.dumps(settings, default=lambda value: np.asarray(value).tolist())
        return {
            "format": np.array(FORMAT),
            "settings": np.array(text),
            "weights": weights,
            "history": self.history_,
            "converged": np.array(self.converged_),
            "means": self._trained.unit_means.means,
            "mass": self._trained.unit_means.mass,
            "names": np.array(getattr(self, "feature_names_in_", []), dtype=str),
            **(self.encoding_.to_arrays() if self.encoding_ else {}),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Rebuild a map from what :meth:`to_arrays` gave."""
        if arrays["format"] > FORMAT:
            raise InputError(
                f"This map was saved in format {arrays['format']}, and this version reads "
                f"up to format {FORMAT}. Upgrade stylescape, or fit the map again."
            )
        som = cls(**json.loads(arrays["settings"].item()))
        if isinstance(som.shape, list):
            som.shape = tuple(som.shape)
        rows, columns, vars(som)["n_features_in_"] = arrays["weights"].shape
        grid = Grid(rows, columns, som.topology, som.toroidal)
        weights = arrays["weights"].reshape(grid.size, -1)
        means = UnitMeans(arrays["means"], arrays["mass"])
        som._keep(TrainedMap(grid, weights, arrays["history"], means, bool(arrays["converged"])))
        som.encoding_ = Encoding.from_arrays(arrays) if "encoding_sources" in arrays else None
        if len(arrays["names"]):
            vars(som)["feature_names_in_"] = arrays["names"].astype(object)
        return som

    def save(self, path: PathLike, beside: Arrays | None = None) -> None:
        """Write the map, and any further arrays, to a ``.npz`` file of exactly this name."""
        arrays = {**(beside or {}), **self.to_arrays()}
        with replacing_file(as_path(path)) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a map that :meth:`save` wrote. Nothing in the file is run."""
        try:
            with as_path(path).open("rb") as file:
                return cls.from_arrays(dict(np.load(file, allow_pickle=False)))
        except InputError as error:
            raise InputError(f"{path}: {error.args[0]}") from None
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}: not a map that save() wrote, or cut short.") from error

    def _keep(self, trained: TrainedMap) -> None:
        self._trained, self.grid_, self._n_features_out = trained, trained.grid, trained.grid.size
        self.weights_ = trained.weights.reshape(*self.grid_.shape, -1)
        self.history_, self.converged_ = trained.history, trained.converged
