"""Compiled loops: serial, free of the interpreter lock, and cached where that is possible."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function with numba; ``options`` are those of ``numba.njit``.

    The cache misses edits to other files, so a kernel calls only kernels of its own file.
    """
    if function is None:
        return partial(kernel, **options)
    options = {"nogil": True, "error_model": "numpy", **options}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # no folder is writable
        return numba.njit(function, **options)
