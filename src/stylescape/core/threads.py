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

_lock, _limit = threading.Lock(), ExitStack()
_holders: list[int] = []  # for each caller that holds BLAS back, the threads that it first had
_worker = threading.local()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def deterministic_threads() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number that it had. Calls may nest and overlap.

    How BLAS divides a product changes its rounding. Parts of our own do not depend on the
    number of threads, so neither do results.
    """
    with _lock:
        if _holders:
            threads = _holders[0]
        else:
            threads = max((library["num_threads"] for library in _blas().info()), default=1)
            _limit.enter_context(_blas().limit(limits=1))
        _holders.append(threads)
    try:
        yield threads
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()


def in_threads(
    function: Callable[[Part], Result], parts: Iterable[Part], worth: bool = True
) -> list[Result]:
    """Call a function on each part: on BLAS's threads, if that is ``worth`` starting them."""
    parts = list(parts)
    with deterministic_threads() as threads:
        if not worth or min(threads, len(parts)) < 2 or hasattr(_worker, "busy"):
            return [function(part) for part in parts]
        with ThreadPoolExecutor(
            threads, initializer=setattr, initargs=(_worker, "busy", 1)
        ) as pool:
            return list(pool.map(function, parts))
