"""Results as the store holds them: text, JSON, Parquet or arrays, and never a pickle."""

import io
import json
from typing import TYPE_CHECKING, Any

import numpy as np

from stylescape.core.arrays import Arrays

if TYPE_CHECKING:
    import pandas as pd


def encode(name: str, value: Any) -> bytes | memoryview:
    """Turn a result into bytes, as text, or else in the format that its name ends with."""
    if isinstance(value, str):
        return value.encode()
    if name.endswith(".f32"):  # too large to copy
        return np.ascontiguousarray(value, "<f4").data.cast("B")
    if name.endswith(".json"):
        return json.dumps(value).encode()
    buffer = io.BytesIO()
    if name.endswith(".npz"):
        np.savez(buffer, allow_pickle=False, **value)
    else:
        value.to_parquet(buffer)
    return buffer.getvalue()


def read_arrays(stored: bytearray) -> Arrays:
    """Read named arrays back."""
    return dict(np.load(io.BytesIO(stored)))


def read_frame(stored: bytearray) -> "pd.DataFrame":
    """Read a table back."""
    import pandas as pd

    return pd.read_parquet(io.BytesIO(stored))
