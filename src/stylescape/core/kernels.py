"""Compiled loops: serial, free of the interpreter lock, and cached where that is possible."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
from numba.core import event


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


@cache
def announce_compiling() -> None:
    """Say, once, why this run is slower than the next will be."""
    logging.getLogger("stylescape").info("First use: compiling for this machine (a few seconds).")


def on_compile(callback: Callable[[], None]) -> None:
    """Call this, in place of the announcement, when a kernel is not found in the cache."""
    _listener.callback = callback


class _Listener(event.Listener):
    def __init__(self) -> None:
        self.callback: Callable[[], None] = announce_compiling

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("stylescape."):
            self.callback()

    def on_end(self, ended: Any) -> None:
        """Nothing is said when compiling ends."""


_listener = _Listener()
event.register("numba:compile", _listener)
