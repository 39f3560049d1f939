"""Shows the stages that take long: as bars on a terminal, and as a line now and then in a log.

Nothing is shown unless the package's messages are, as they are on the command line.
"""

import logging
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

log = logging.getLogger("stylescape")

T = TypeVar("T")

BAR_SECONDS, LOG_SECONDS = 2, 15  # a shorter stage is never mentioned
TICK_SECONDS = 0.2


@dataclass(eq=False)
class Stage:
    """A part of the work, of ``total`` steps if that is known."""

    name: str
    total: int | None
    done: int = 0
    began: float = field(default_factory=time.monotonic)

    def advance(self, steps: int = 1) -> None:
        """Count steps as done."""
        self.done += steps

    def __str__(self) -> str:
        share = f"{self.done / self.total:.0%}, " if self.total else ""
        return f"{self.name} ({share}{time.monotonic() - self.began:.0f} s)"


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Stage]:
    """Name a stage while it runs, as in "Training the map". It also decorates a function.

    Stages may lie within one another, and on any thread.
    """
    running = Stage(name, total)
    if not log.isEnabledFor(logging.INFO):
        yield running
        return
    _display.add(running)
    try:
        yield running
    finally:
        _display.remove(running)


def tracked(steps: Collection[T], name: str) -> Iterator[T]:
    """Go through the steps of a stage."""
    with stage(name, len(steps)) as running:
        for step in steps:
            yield step
            running.advance()


class _Display:
    """A thread that watches the running stages, and ends with the last of them."""

    def __init__(self) -> None:
        self._stages: list[Stage] = []
        self._changing, self._idle = threading.RLock(), threading.Event()

    def add(self, running: Stage) -> None:
        with self._changing:
            self._stages.append(running)
            if len(self._stages) == 1:
                self._idle.clear()
                show = self._draw if sys.stderr.isatty() else self._write
                self._thread = threading.Thread(target=show, daemon=True)
                self._thread.start()

    def remove(self, running: Stage) -> None:
        with self._changing:
            self._stages.remove(running)
            if not self._stages:
                self._idle.set()
                self._thread.join()

    def _older_than(self, seconds: float) -> list[Stage]:
        return [one for one in self._stages.copy() if time.monotonic() - one.began >= seconds]

    def _write(self) -> None:
        while not self._idle.wait(LOG_SECONDS):
            log.info("%s.", "; ".join(map(str, self._older_than(0))) or "Working")

    def _draw(self) -> None:
        if self._idle.wait(BAR_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress, TaskID

        rows: dict[Stage, TaskID] = {}
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
            while not self._idle.is_set():
                shown = self._older_than(BAR_SECONDS)
                for ended in rows.keys() - shown:
                    bars.remove_task(rows.pop(ended))
                for one in shown:
                    if one not in rows:
                        rows[one] = bars.add_task(one.name, total=one.total)
                    bars.update(rows[one], completed=one.done)
                self._idle.wait(TICK_SECONDS)


_display = _Display()
