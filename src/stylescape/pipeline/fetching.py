"""Fetches links while other images are measured: in threads here, or on a cluster's workers."""

import io
import logging
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import BinaryIO

from stylescape.core.background import in_background
from stylescape.core.words import counted, listed
from stylescape.pipeline.derivatives import preview_key
from stylescape.pipeline.worker import Job, Outcome, Task, measure_files
from stylescape.sources.web.addresses import host_of
from stylescape.sources.web.client import Client, FetchError
from stylescape.sources.web.link import Link
from stylescape.store.shelf import shelved

log = logging.getLogger("stylescape")

THREADS = 24  # for all hosts together
AHEAD = 256  # pictures that may wait to be measured


@dataclass(frozen=True)
class Carried:
    """A picture that travels with its task."""

    data: bytes

    def open(self) -> BinaryIO:
        return io.BytesIO(self.data)

    def stamp(self) -> tuple[int, str]:
        return len(self.data), ""


def is_pending(file: object) -> bool:
    """Tell whether an image has yet to be fetched."""
    return isinstance(file, Link) and file.cache.lacks(file.key)


class Downloads:
    """The links among a run's tasks. Only this process writes what they give into the cache.

    Parameters
    ----------
    files : all of the collection, also those that need no work
    remote : the workers are on other machines, and fetch for themselves
    """

    def __init__(self, tasks: Sequence[Task], files: Sequence[object], *, remote: bool) -> None:
        self._links = {task.number: task.file for task in tasks if isinstance(task.file, Link)}
        self._files, self.remote, self.has_links = files, remote, bool(self._links)
        self._pending = {number for number, link in self._links.items() if is_pending(link)}
        self._client: Client | None = None
        self._stale = 0
        self.running: dict[Future[None], Task] = {}
        self.ready: deque[Task] = deque()  # for the workers
        self._queued: deque[Task] = deque()
        self._failed: list[Outcome] = []
        queue = self.ready if remote else self._queued
        last: list[Task] = []  # links that failed before must not stand in others' way
        for task in tasks:
            if task.number not in self._pending:
                self.ready.append(task)
                continue
            link = self._links[task.number]
            try:
                (last if link.cache.failed_before(link.key) else queue).append(task)
            except FetchError as error:
                self._pending.remove(task.number)
                self._failed.append(Outcome(task.number, reason=error.reason))
        queue += last

    def announce(self) -> None:
        """Say what is about to be fetched."""
        if self._failed:
            count = counted(len(self._failed), "link")
            log.info("Not asking again yet for %s that led nowhere. --refresh does.", count)
        if hosts := Counter(host_of(self._links[number].address) for number in self._pending):
            names = listed((host for host, _ in hosts.most_common() if host), 3)
            many = " To try fewer first, give --subsample." * (hosts.total() > 1000)
            log.info("Fetching %s from %s.%s", counted(hosts.total(), "image"), names, many)

    def advance(self) -> list[Outcome]:
        """Pass on what has arrived, start more, and give the outcomes of links that failed."""
        failed, self._failed = self._failed, []
        for future in [future for future in self.running if future.done()]:
            task = self.running.pop(future)
            try:
                future.result()
                self.ready.append(task)
            except FetchError as error:
                failed += self._in_spite_of(error, task)
        while self._queued and len(self.running) < THREADS and len(self.ready) < AHEAD:
            task = self._queued.popleft()
            link = self._links[task.number]
            self._client = self._client or Client(link.cache.settings)
            self.running[in_background(_keep, link, self._client)] = task
        return failed

    def packed(self, task: Task) -> Task:
        """Send a kept picture along to a worker that cannot see the cache."""
        if self.remote and task.number in self._links and task.number not in self._pending:
            with task.file.open() as file:
                return replace(task, file=Carried(file.read()))
        return task

    def settled(self, task: Task, outcome: Outcome) -> list[Outcome]:
        """Keep what a worker fetched, and forget a picture that did not arrive whole."""
        if (link := self._links.get(task.number)) is None:
            return [outcome]
        if isinstance(outcome.fetched, FetchError):
            return self._in_spite_of(outcome.fetched, task)
        if not link.cache.lasting:
            if self._users[link.key] == 1:
                link.cache.path(link.key).unlink(missing_ok=True)
            return [outcome]
        if isinstance(outcome.fetched, bytes) and outcome.fetched:
            with link.cache.writing(link.key) as file:
                file.write(outcome.fetched)
        if outcome.lasting and ("cut short" in outcome.reason or "holds text" in outcome.reason):
            # A server that states no length may have hung up early.
            link.cache.path(link.key).unlink(missing_ok=True)
            link.cache.reason_to_skip(link.key, FetchError(outcome.reason), 0)
            outcome.lasting = False
        return [replace(outcome, fetched=b"")]

    def close(self) -> None:
        """End the fetching."""
        if self._client:
            self._client.close()
        if self._stale:
            log.warning("Not refreshed, and taken as before: %s.", counted(self._stale, "image"))

    def _in_spite_of(self, error: FetchError, task: Task) -> list[Outcome]:
        link = self._links[task.number]
        self._pending.discard(task.number)
        share = self._hosts[host_of(link.address)] / len(self._files)
        if reason := link.cache.reason_to_skip(link.key, error, share):
            return [Outcome(task.number, reason=reason)]
        self._stale += 1
        self.ready.append(task)
        return []

    @cached_property
    def _hosts(self) -> Counter[str]:
        return Counter(host_of(file.address) for file in self._files if isinstance(file, Link))

    @cached_property
    def _users(self) -> Counter[str]:
        return Counter(link.key for link in self._links.values())


def _keep(link: Link, client: Client) -> None:
    with link.cache.writing(link.key) as file:
        link.fetch(client, file)


def fetch_and_measure(job: Job, tasks: Sequence[Task]) -> list[Outcome]:
    """Measure a batch on a Dask worker, which first fetches its links over one connection."""
    links = {task.number: task.file for task in tasks if isinstance(task.file, Link)}
    fetched = _fetched(links) if links else {}
    outcomes = [Outcome(n) for n, one in fetched.items() if isinstance(one, FetchError)]
    carried = {n: Carried(one) for n, one in fetched.items() if isinstance(one, bytes)}
    ready = [
        replace(task, file=carried.get(task.number, task.file))
        for task in tasks
        if task.number in carried or task.number not in links
    ]
    outcomes += measure_files(job, ready)
    if job.shelf and job.picture_size:
        _shelve(job.shelf, preview_key(job.picture_size), outcomes)
    return [replace(outcome, fetched=fetched.get(outcome.number, b"")) for outcome in outcomes]


def _shelve(shelf: str, key: str, outcomes: Sequence[Outcome]) -> None:
    if pictured := [outcome.values for outcome in outcomes if key in outcome.values]:
        places = shelved(shelf, [values[key] for values in pictured])
        for values, place in zip(pictured, places, strict=True):
            values[key] = place


def _fetched(links: dict[int, Link]) -> dict[int, bytes | FetchError]:
    from distributed import Semaphore

    fetched: dict[int, bytes | FetchError] = {}
    settings = next(iter(links.values())).cache.settings
    # The scheduler keeps the count, so the limit holds for the whole cluster.
    turns = Semaphore(settings.connections, f"stylescape-connections-{settings.connections}")
    with turns, closing(Client(settings)) as client:
        for number, link in links.items():
            try:
                link.fetch(client, file := io.BytesIO())
                fetched[number] = file.getvalue()
            except FetchError as error:
                fetched[number] = error
    return fetched
