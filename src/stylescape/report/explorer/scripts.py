"""Data as scripts, the one form that a page opened from disk may load."""

import base64
import json
import math
from pathlib import Path
from typing import Any

import numpy as np


def write_script(folder: Path, name: str, payload: object) -> None:
    """Write ``data/<name>.js``, which hands the payload to the page's ``receive``."""
    text = json.dumps(_plain(payload), separators=(",", ":"), allow_nan=False)
    # JSON.parse reads large data faster than the script parser does.
    (folder / "data" / f"{name}.js").write_text(f'receive("{name}",{json.dumps(text)});\n', "ascii")


def _plain(value: Any) -> Any:
    """Turn arrays into packed bytes, and numbers that JSON lacks into null."""
    if isinstance(value, str):
        return value
    if isinstance(value, np.ndarray):
        return _packed(value)
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _packed(array: np.ndarray) -> dict[str, str]:
    """Flatten floats, or whole numbers from 0, into the narrowest of the page's typed arrays."""
    kind = np.dtype("f4") if array.dtype.kind == "f" else np.min_scalar_type(array.max(initial=0))
    data = array.astype(kind.newbyteorder("<")).tobytes()
    return {"$array": kind.name, "bytes": base64.b64encode(data).decode()}
