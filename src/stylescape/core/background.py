"""Work on another thread, which nothing waits for when the program is stopped."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def in_background(call: Callable[..., T], *args: Any) -> Future[T]:
    """Start a call in a thread which, unlike an executor's, does not hold up Ctrl-C."""
    future: Future[T] = Future()

    def work() -> None:
        try:
            future.set_result(call(*args))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future
