"""The feature space as a scikit-learn transformer."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from stylescape.core.arrays import FloatArray
from stylescape.core.errors import InputError
from stylescape.core.matrices import refuse_infinity
from stylescape.space.fitting import fit_scaling, without_rounding
from stylescape.space.model import SpaceModel


class FeatureSpace(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scale and weight features so that Euclidean distance compares images fairly.

    Families are known by the column names of `stylescape.extract`; any other columns count
    equally. Labels are never used. A constant or repeated column becomes 0, and so does an empty
    cell, which is the centre of its column.

    Parameters
    ----------
    scaling : "robust" or "zscore"
        "robust" bounds the pull of outliers and weights the families. "zscore" only subtracts
        each column's mean and divides by its sample deviation.

    Attributes
    ----------
    model_ : SpaceModel
        The fitted state, which needs only NumPy to apply.

    Examples
    --------
    >>> features = stylescape.extract("paintings")
    >>> points = stylescape.FeatureSpace().fit_transform(features)
    """

    model_: SpaceModel

    def __init__(self, scaling: Literal["robust", "zscore"] = "robust") -> None:
        self.scaling = scaling

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the scales and weights of (images, features); ``y`` is ignored."""
        if self.scaling not in ("robust", "zscore"):
            raise InputError(f'No scaling "{self.scaling}". Choose "robust" or "zscore".')
        values = self._checked(X, reset=True)
        names = list(getattr(self, "feature_names_in_", [""] * values.shape[1]))
        self.model_ = fit_scaling(without_rounding(values, names), names, self.scaling)
        return self

    def transform(self, X: ArrayLike) -> FloatArray:
        """Place images in the space: one column for each feature, float32 if ``X`` is."""
        check_is_fitted(self)
        return self.model_.transform(self._checked(X, reset=False))

    def _checked(self, X: ArrayLike, *, reset: bool) -> FloatArray:
        values: FloatArray = validate_data(
            self, X, reset=reset, dtype=[np.float64, np.float32], ensure_all_finite=False
        )
        return refuse_infinity(values, X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
