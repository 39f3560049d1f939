"""Work through a stream in threads, with only a few of its parts in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

_THREADS = min(os.cpu_count() or 1, 8)  # more would only wait for the interpreter


def streamed(
    function: Callable[[Part], Result], parts: Iterable[Part], *, worth: bool = True
) -> Iterator[Result]:
    """Do as `map` does, a few parts ahead of the caller if that is ``worth`` starting threads."""
    if not worth:
        yield from map(function, parts)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        waiting: deque[Future[Result]] = deque()
        for part in parts:
            waiting.append(pool.submit(function, part))
            if len(waiting) > _THREADS:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
