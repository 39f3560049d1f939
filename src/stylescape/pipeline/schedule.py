"""Hands files to a pool in batches, and finds the file to blame when a worker dies."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from stylescape.core.errors import InputError
from stylescape.core.settings import WorkerSettings
from stylescape.features import networks
from stylescape.pipeline.fetching import Downloads, fetch_and_measure
from stylescape.pipeline.pool import WorkerPool, open_pool
from stylescape.pipeline.worker import Job, Outcome, Task, finish, keyed_families, measure_files
from stylescape.sources.source import ImageFile

log = logging.getLogger("stylescape")

BATCH = 8
REMOTE_BATCH = 32  # Dask's own work on a task is worth the storing of several images
SHELVING = 32  # workers; one process can write the pictures of fewer, into the store itself
LOG_SECONDS = 30


def measure_all(
    job: Job, tasks: Sequence[Task], settings: WorkerSettings, everything: Sequence[ImageFile] = ()
) -> Generator[list[Outcome], None, None]:
    """Fetch and measure files, with a progress bar. ``everything`` adds those that need no work.

    Yields
    ------
    Outcomes as they come, in any order; an empty list each second that none does.
    """
    if not tasks:
        return
    console = Console(stderr=True)
    seen = console.is_terminal or console.is_jupyter
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not seen)
    files = {task.number: task.file for task in tasks}
    remote = bool(settings.scheduler) and settings.executor is None
    job = replace(job, held=not remote and _needs_gpu(job))
    downloads = Downloads(tasks, everything or list(files.values()), remote=remote)
    downloads.announce()
    with closing(downloads), open_pool(settings) as pool, bar:
        row, logged = bar.add_task("Measuring", total=len(tasks)), time.monotonic()
        for outcomes in _gather(job, downloads, pool):
            finish(job, outcomes)
            for outcome in outcomes:
                if outcome.unseen:
                    _refuse_if_seen_here(files[outcome.number])
            yield outcomes
            bar.advance(row, len(outcomes))
            if not seen and time.monotonic() - logged > LOG_SECONDS:
                log.info("Measured %d of %d images.", bar.tasks[0].completed, len(tasks))
                logged = time.monotonic()


def _needs_gpu(job: Job) -> bool:
    """A GPU has room for one copy of a model, and one keeps it busy."""
    families = keyed_families(job.settings).values()
    return any(family.on_gpu for family in families) and networks.device() != "cpu"


def _refuse_if_seen_here(file: ImageFile) -> None:
    with suppress(OSError):
        file.stamp()
        raise InputError(
            f"A worker cannot see {file}. Every worker needs the images at the same path as this "
            "machine has them."
        )


def _gather(job: Job, downloads: Downloads, pool: WorkerPool) -> Iterator[list[Outcome]]:
    waiting = downloads.ready
    suspects: deque[Task] = deque()
    running: dict[Future[list[Outcome]], list[Task]] = {}
    most = REMOTE_BATCH if downloads.remote and not downloads.has_links else BATCH

    def submit(batch: list[Task]) -> Future[list[Outcome]]:
        call = fetch_and_measure if downloads.remote else measure_files
        packed = list(map(downloads.packed, batch))
        asked = job if pool.size() > SHELVING else replace(job, shelf="")
        try:
            return pool.executor().submit(call, asked, packed)
        except pool.deaths:  # a worker died between the two calls
            return pool.executor().submit(call, asked, packed)

    try:
        yield downloads.advance()
        while waiting or running or suspects or downloads.running:
            if suspects and not running:
                task = suspects.popleft()
                yield downloads.settled(task, _try_alone(job, task, submit, pool))
                yield downloads.advance()
                continue
            room = 2 * pool.size()
            while waiting and not suspects and len(running) < room:
                # Batches shrink toward the end, so that the workers finish together.
                batch = [waiting.popleft() for _ in range(min(most, len(waiting) // room or 1))]
                running[submit(batch)] = batch
            futures: list[Future[Any]] = [*running, *downloads.running]
            wait(futures, timeout=1, return_when=FIRST_COMPLETED)
            pool.tick()
            outcomes = []
            for future in [future for future in running if future.done()]:
                tasks = {task.number: task for task in running.pop(future)}
                try:
                    for outcome in future.result():
                        outcomes += downloads.settled(tasks[outcome.number], outcome)
                except pool.deaths:
                    suspects += tasks.values()
            yield outcomes + downloads.advance()
    finally:
        if not pool.deaths:  # the caller's executor lives on; ours end with their pools
            for future in running:
                future.cancel()


def _try_alone(
    job: Job, task: Task, submit: Callable[[list[Task]], Future[list[Outcome]]], pool: WorkerPool
) -> Outcome:
    submit([]).result()  # workers that cannot start are no fault of this file's
    start = time.monotonic()
    try:
        return submit([task]).result()[0]
    except pool.deaths:
        if time.monotonic() - start < job.timeout:
            return Outcome(task.number, reason="the process that was reading it crashed")
        reason = f"still decoding after {job.timeout:g} seconds; raise --timeout to try it again"
        return Outcome(task.number, reason=reason, lasting=True)
