"""Data as scripts, the one form that a page opened from disk may load."""

import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from stylescape.core.arrays import IntArray

_JPEG = b"data:image/jpeg;base64,"
_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def write_script(folder: Path, name: str, payload: object) -> None:
    """Write ``data/<name>.js``, which hands the payload to the page's ``receive``.

    Arrays reach the page as typed arrays, and bytes, which are JPEG files, as addresses.
    """
    with (folder / f"data/{name}.js").open("wb") as file:
        # JSON.parse reads large data faster than the script parser does.
        file.write(f'receive("data/{name}","'.encode())
        file.writelines(_pieces(payload))
        file.write(b'");\n')


def write_pack(folder: Path, name: str, items: IntArray, files: list[bytes]) -> None:
    """Write ``<name>.js``, which holds each item's number and JPEG file, between bars.

    They stand in a function that is never called: the page cuts them out of its text, which
    spares a browser two copies of each.
    """
    pairs = zip(items.tolist(), map(b64encode, files), strict=True)
    text = b"".join([b"%d|%s%s|" % (item, _JPEG, file) for item, file in pairs])
    with (folder / f"{name}.js").open("wb") as script:
        script.writelines([f'receive("{name}",()=>"|'.encode(), text, b'");\n'])


def _pieces(value: Any) -> Iterator[bytes]:
    """Give JSON as it stands in a string. Base64 needs no escapes, so it is never scanned."""
    if isinstance(value, bytes):
        yield from (rb"\"", _JPEG, b64encode(value), rb"\"")
    elif isinstance(value, np.ndarray):
        array = _narrowed(value)
        yield rb"{\"$array\":\"%s\",\"bytes\":\"" % array.dtype.name.encode()
        yield from (b64encode(array.data), rb"\"}")
    elif text := _plain(value.item() if isinstance(value, np.generic) else value):
        yield text
    elif isinstance(value, dict):
        for place, (key, entry) in enumerate(value.items()):
            yield b"%s%s:" % (b"," if place else b"{", _plain(str(key)))
            yield from _pieces(entry)
        yield b"}"
    elif isinstance(value, list | tuple):
        for place, entry in enumerate(value):
            yield b"," if place else b"["
            yield from _pieces(entry)
        yield b"]"
    elif isinstance(value, float | np.floating):  # one that JSON lacks
        yield b"null"
    else:
        raise TypeError(f"The page cannot read a {type(value).__name__}.")


def _plain(value: Any) -> bytes:
    """Give in one piece whatever JSON can hold as it is, or else nothing."""
    with suppress(TypeError, ValueError):
        return _json(_json(value))[1:-1].encode()
    return b""


def _narrowed(array: np.ndarray) -> np.ndarray:
    """Flatten floats, or whole numbers from 0, into the narrowest of the page's typed arrays."""
    kind = np.dtype("f4") if array.dtype.kind == "f" else np.min_scalar_type(array.max(initial=0))
    return np.ascontiguousarray(array, kind.newbyteorder("<")).ravel()
