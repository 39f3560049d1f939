"""Fit a feature space."""

from collections.abc import Sequence

import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.scaling import centre_and_spread
from stylescape.space.model import SpaceModel


def fit_space(values: FloatArray, names: Sequence[str], *, robust: bool = True) -> SpaceModel:
    """Fit the scaling and weights of columns."""
    centres, spreads = centre_and_spread(values)
    families = [name.partition("_")[0] for name in names]
    _, index, counts = np.unique(families, return_inverse=True, return_counts=True)
    reach = np.array(3.0 if robust else np.inf)
    return SpaceModel(np.zeros(len(names)), centres, spreads, reach, counts[index] ** -0.5)
