"""Compiled loops: serial, free of the interpreter lock, and cached where that is possible."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function with numba; ``options`` are those of ``numba.njit``.

    The cache misses edits to other files, so a kernel calls only kernels of its own file.
    """
    if function is None:
        return partial(kernel, **options)
    options = {"nogil": True, "error_model": "numpy", **options}
    compiled = numba.njit(function, **options)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):
    """numba's own sets up the whole compiler before it loads: a quarter of a second."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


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
