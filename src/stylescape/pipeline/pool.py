"""Who measures: worker processes on this machine, a Dask cluster, or the caller's executor."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import loky

from stylescape.core.errors import InputError
from stylescape.core.kernels import announce_compiling
from stylescape.core.settings import WorkerSettings
from stylescape.pipeline import local

log = logging.getLogger("stylescape")


@dataclass(frozen=True)
class WorkerPool:
    """An executor, and what scheduling must know of it."""

    executor: Callable[[], Executor]  # a working one, also after a worker has died
    size: Callable[[], int]  # how many batches it works on at once
    deaths: tuple[type[Exception], ...] = ()  # what a future raises when its worker dies
    tick: Callable[[], None] = lambda: None  # called while waiting


@contextmanager
def open_pool(settings: WorkerSettings) -> Iterator[WorkerPool]:
    """Get the pool that the settings ask for."""
    jobs = settings.jobs or loky.cpu_count()
    if (executor := settings.executor) is not None:
        yield WorkerPool(lambda: executor, lambda: jobs)
    elif settings.scheduler:
        with _dask(settings.scheduler) as pool:
            yield pool
    else:
        with _local(jobs) as pool:
            yield pool


@contextmanager
def _local(jobs: int) -> Iterator[WorkerPool]:
    def tick() -> None:
        if local.compiling().is_set():
            announce_compiling()

    try:
        yield WorkerPool(partial(local.executor, jobs), lambda: jobs, (BrokenExecutor,), tick)
    except BaseException:
        local.release(jobs, failed=True)
        raise
    local.release(jobs)


@contextmanager
def _dask(address: str) -> Iterator[WorkerPool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs Dask. In a clone: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            log.warning("Waiting for a worker to join the scheduler at %s.", address)
            client.wait_for_workers(1)
        executor = _NoRetries(client.get_executor(pure=False))
        deaths = (KilledWorker, BrokenExecutor)

        @lru_cache(maxsize=1)
        def size(_second: int) -> int:
            return sum(client.nthreads().values()) + 1  # one more: batches take a while to travel

        try:
            yield WorkerPool(lambda: executor, lambda: size(int(time.monotonic())), deaths)
        finally:  # Dask prints a stack if the client closes while a result is on its way
            wait(executor.pending.copy(), timeout=10)


class _NoRetries(Executor):
    """Dask gives a task that killed its worker to three more. Here they decline it.

    The scheduler's own setting for that, allowed-failures, holds for its other clients too.
    """

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self.pending: set[Future[Any]] = set()

    def submit(self, function: Any, /, *args: Any, **keywords: Any) -> Future[Any]:
        call = partial(function, *args, **keywords)
        future = self._executor.submit(_unless_begun, f"stylescape-{uuid.uuid4()}", call)
        self.pending.add(future)
        future.add_done_callback(self.pending.discard)
        return future


def _unless_begun(name: str, call: Callable[[], Any]) -> Any:
    from distributed import Event

    begun = Event(name)  # kept by the scheduler, so it outlives a worker
    if begun.is_set():
        raise BrokenExecutor("A worker died on this batch.")
    begun.set()
    try:
        return call()
    finally:
        begun.clear()
