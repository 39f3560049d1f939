"""Each cluster's medians and quartiles, in the table's own units."""

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.matrices import members_by_label


def profiles(features: pd.DataFrame, labels: IntArray, categorical: BoolArray) -> pd.DataFrame:
    """Give a row for each cluster and feature. A category has a share in place of quartiles."""
    values, count = features.to_numpy(float).T, features.shape[1]
    members = {n: rows for n, rows in enumerate(members_by_label(labels)) if len(rows)}
    found = np.hstack([_described(values.take(rows, axis=1)) for rows in members.values()])
    kinds = np.tile(categorical, len(members))
    q1, median, q3 = np.where(kinds, np.nan, found[:3])
    with np.errstate(over="ignore"):
        mean, deviation = features.mean(), features.std()
    return pd.DataFrame(
        {
            "cluster": np.repeat(list(members), count),
            "size": np.repeat(list(map(len, members.values())), count),
            "feature": np.tile(features.columns, len(members)),
            "median": median,
            "q1": q1,
            "q3": q3,
            "share": np.where(kinds, found[3], np.nan),
            "table_mean": np.tile(mean, len(members)),
            "table_deviation": np.tile(deviation, len(members)),
        }
    )


def _described(values: FloatArray) -> FloatArray:
    """Sort each row in place; give their quartiles and their shares of ones, empty cells aside."""
    values.sort(axis=1)
    known = values.shape[1] - np.count_nonzero(np.isnan(values), axis=1)
    places = np.array([[0.25], [0.5], [0.75]]) * np.maximum(known - 1, 0)
    rows = np.arange(len(values))
    below, above = (values[rows, near(places).astype(int)] for near in (np.floor, np.ceil))
    with np.errstate(all="ignore"):
        shares = np.count_nonzero(values == 1, axis=1) / known
        return np.vstack([below + (above - below) * (places % 1), shares])
