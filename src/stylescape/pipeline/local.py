"""Worker processes on this machine. It imports little, so that a command can start them first."""

import gc
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

import loky
from loky.backend import get_context

WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # large pages for the heap, where Linux has them
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",  # a neural model, or one large scan, is no leak
    "PYTHONFAULTHANDLER": "",  # a crash is reported by the file's name, not by a stack
}

_for_one_job = False


def executor(jobs: int) -> Any:
    """Give workers that work, also after one has died. They stay a while, for the next call."""
    return loky.get_reusable_executor(
        jobs,
        timeout=60,
        initializer=_start_worker,
        initargs=(os.getpid(), compiling()),
        env=WORKER_ENVIRONMENT,
    )


@cache
def compiling() -> Any:
    """Give the event that a worker sets when it finds a kernel missing from the cache."""
    return get_context("loky").Event()


def release(jobs: int, *, failed: bool = False) -> None:
    """End the workers now, unless another call may want them."""
    if failed or _for_one_job:
        executor(jobs).shutdown(kill_workers=True)


@contextmanager
def one_job(options: dict[str, Any], *, likely: bool = True) -> Iterator[None]:
    """Have workers end with the measuring, as a command has no next call.

    If measuring is ``likely``, they get ready while the command imports and plans.
    """
    global _for_one_job
    jobs = options.get("jobs") or loky.cpu_count()
    with ExitStack() as ending:
        if likely and jobs > 0 and not options.get("scheduler"):
            ending.callback(executor(jobs).shutdown, kill_workers=True)
            for _ in range(jobs):
                executor(jobs).submit(_rehearse, usual=not options.get("features"))
        _for_one_job = True
        try:
            yield
        finally:
            _for_one_job = False


def _start_worker(parent: int, compiling: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    with _loading():
        from stylescape.core.kernels import on_compile

        on_compile(compiling.set)


def _rehearse(*, usual: bool) -> None:
    with _loading():
        from stylescape.pipeline.worker import rehearse

        if usual:  # other sets of features may have a model to download
            rehearse()


@contextmanager
def _loading() -> Iterator[None]:
    """Modules are many objects and no garbage, so the collector need never look at them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _follow(parent: int) -> None:
    """End this worker when its parent is killed."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        # It stays a zombie while its caller waits for the pipes that we hold open.
        while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)
