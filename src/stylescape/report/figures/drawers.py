"""Who draws figures: this process, or on the command line others, beside the rest of the work."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from importlib import import_module
from typing import TypeVar

Result = TypeVar("Result")

DRAWERS = min(os.cpu_count() or 1, 4)
PRELOAD = f"{__package__}.preload"


class _Drawers:
    def __init__(self, entry: str) -> None:
        self.entry = entry
        self.threads = ThreadPoolExecutor(DRAWERS)  # they wait for the processes to start

    @cached_property
    def processes(self) -> Executor:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import forkserver, get_context

        # Where forking is safe, a server imports Matplotlib once for all of them.
        context = get_context("forkserver" if sys.platform == "linux" else "spawn")
        if sys.platform == "linux":
            context.set_forkserver_preload([PRELOAD, self.entry])
            forkserver.ensure_running()
        pool = ProcessPoolExecutor(DRAWERS, context, _start)
        for _ in range(DRAWERS):
            self.threads.submit(pool.submit, int)
        return pool


_drawers: _Drawers | None = None


@contextmanager
def allowed(entry: str) -> Iterator[None]:
    """Let other processes draw. Only a program's ``entry`` module may, as they import it."""
    global _drawers
    _drawers = drawers = _Drawers(entry)
    try:
        yield
    finally:
        _drawers = None
        drawers.threads.shutdown(cancel_futures=True)
        if "processes" in vars(drawers):
            drawers.processes.shutdown()


def forgo() -> None:
    """Draw in this process after all: each drawer would hold 150 MB until the command ends."""
    global _drawers
    _drawers = None


def prepare() -> Executor | None:
    """Have the drawers get ready, which takes about a second, if there may be any."""
    if _drawers and DRAWERS > 1:
        with suppress(OSError, NotImplementedError):  # the system has no socket or semaphore
            return _drawers.processes
    return None


def begin(draw: Callable[[], Result]) -> Callable[[], Result]:
    """Put a drawing in the queue, and give a function that waits for its result."""
    if not (_drawers and (processes := prepare())):
        return draw
    return partial(_or_here, _drawers.threads.submit(_sent, processes, draw).result, draw)


def ahead(draw: Callable[[], Result]) -> Result:
    """Have the next free drawer do this before those in the queue."""
    return _or_here(partial(_sent, processes, draw), draw) if (processes := prepare()) else draw()


def _sent(processes: Executor, draw: Callable[[], Result]) -> Result:
    return processes.submit(draw).result()


def _or_here(wait: Callable[[], Result], draw: Callable[[], Result]) -> Result:
    with suppress(BrokenExecutor, EOFError, OSError):  # a drawer or their server was killed
        return wait()
    return draw()


def _start() -> None:
    threading.Thread(target=_follow, daemon=True).start()
    import_module(PRELOAD)
    gc.set_threshold(100_000)
    gc.enable()


def _follow() -> None:
    """End this drawer when its parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
