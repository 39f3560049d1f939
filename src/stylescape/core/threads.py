"""Work on all cores whose results do not depend on how many there are."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Part = TypeVar("Part")
Result = TypeVar("Result")

_lock, _limiting = threading.Lock(), threading.Lock()
_holders: list[ThreadPoolExecutor | None] = []  # the same pool, once for each caller
_worker = threading.local()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _start_worker() -> None:
    _worker.busy = True


@contextmanager
def _shared_pool() -> Iterator[ThreadPoolExecutor | None]:
    with _lock:
        if _holders:
            pool = _holders[0]
        else:
            threads = max((library["num_threads"] for library in _blas().info()), default=1)
            pool = ThreadPoolExecutor(threads, initializer=_start_worker) if threads > 1 else None
        _holders.append(pool)
    try:
        yield pool
    finally:
        with _lock:
            _holders.pop()
            if pool and not _holders:
                pool.shutdown(cancel_futures=True)


@contextmanager
def deterministic_threads() -> Iterator[ThreadPoolExecutor | None]:
    """Hold BLAS to one thread, and give a pool of those it had. Calls may nest and overlap.

    How BLAS divides a product changes its rounding. Parts of our own do not depend on the
    number of threads, so neither do results.
    """
    if hasattr(_worker, "busy"):  # the pool's own threads must not wait for it
        yield None
        return
    with _shared_pool() as pool, ExitStack() as held:
        if _limiting.acquire(blocking=False):  # only the thread that sets a limit can lift it
            held.callback(_limiting.release)
            held.enter_context(_blas().limit(limits=1))
        yield pool


def in_threads(
    function: Callable[[Part], Result], parts: Iterable[Part], worth: bool = True
) -> list[Result]:
    """Call a function on each part: on BLAS's threads, if the work is ``worth`` handing over."""
    parts = list(parts)
    with deterministic_threads() as pool:
        return list((pool.map if pool and worth and len(parts) > 1 else map)(function, parts))
