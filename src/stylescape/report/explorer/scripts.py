"""Data as scripts, the one form that a page opened from disk may load."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np


def write_script(folder: Path, name: str, payload: object, inside: str = "data") -> None:
    """Write ``<inside>/<name>.js``, which hands the payload to the page's ``receive``.

    Arrays reach the page as typed arrays, and bytes, which are JPEG files, as addresses. Both
    follow the JSON, between bars, in a function that is never called: the page cuts them out of
    its text, which spares a browser two copies of each.
    """
    parts: list[bytes] = []

    def set_apart(value: Any) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, bytes):
            parts.append(b"data:image/jpeg;base64," + b64encode(value))
            return {"$part": len(parts)}
        array = _narrowed(value)
        parts.append(b64encode(array.data))
        return {"$part": len(parts), "array": array.dtype.name}

    text = json.dumps(payload, separators=(",", ":"), default=set_apart)
    if "NaN" in text or "Infinity" in text:  # numbers that JSON lacks become null
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), separators=(",", ":"))
    # JSON.parse reads large data faster than the script parser does.
    start = f'receive("{inside}/{name}",{json.dumps(text)},()=>"'.encode()
    (folder / f"{inside}/{name}.js").write_bytes(b"|".join([start, *parts, b'");\n']))


def _narrowed(array: np.ndarray) -> np.ndarray:
    """Flatten floats, or whole numbers from 0, into the narrowest of the page's typed arrays."""
    kind = np.dtype("f4") if array.dtype.kind == "f" else np.min_scalar_type(array.max(initial=0))
    return np.ascontiguousarray(array, kind.newbyteorder("<")).ravel()
