"""Checking what users give the estimators, with errors that name the cause."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import validate_data

from stylescape.core.arrays import FloatArray
from stylescape.core.errors import InputError
from stylescape.core.matrices import refuse_infinity


class Estimator(BaseEstimator):
    """An estimator that takes empty cells."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def checked_table(estimator: Any, X: Any, *, reset: bool) -> FloatArray:
    """Give a table as floats, uncopied if it can be. Empty cells pass; infinity does not."""
    floats = [np.float64, np.float32]
    values = validate_data(estimator, X, reset=reset, dtype=floats, ensure_all_finite=False)
    return refuse_infinity(values, X)


def checked_mass(sample_weight: Any, count: int) -> FloatArray:
    """Give each row's weight."""
    if sample_weight is None:
        return np.ones(count)
    mass = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if mass.shape != (count,):
        raise InputError(
            f"sample_weight has shape {mass.shape}: give one for each of {count} rows."
        )
    return mass
