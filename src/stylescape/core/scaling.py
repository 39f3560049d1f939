"""Putting columns on one scale."""

import warnings

import numpy as np

from stylescape.core.arrays import FloatArray


def centre_and_spread(values: FloatArray, *, ddof: int = 1) -> tuple[FloatArray, FloatArray]:
    """Give each column's mean and deviation, empty cells aside.

    A column that does not vary gets an infinite deviation, so it standardises to zero.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # columns with one value, or none
        centre = np.nan_to_num(np.nanmean(values, axis=0, dtype=np.float64))
        spread = np.nanstd(values, axis=0, ddof=ddof, dtype=np.float64)
    return centre, np.where(spread > 1e-12 * np.abs(centre), spread, np.inf)
