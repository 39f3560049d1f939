"""Gives back to the system the memory that a stage has freed, which allocators would keep."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def sparing_memory() -> Iterator[None]:
    """Have Arrow use the system's allocator. Its own keeps what each thread has ever used."""
    import pyarrow as pa

    usual = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        usual.release_unused()
        release_memory()
        yield
    finally:
        pa.set_memory_pool(usual)


def release_memory() -> None:
    """Return the free pages among those in use, which only the GNU C library holds on to."""
    if sys.platform == "linux" and hasattr(system := ctypes.CDLL(None), "malloc_trim"):
        system.malloc_trim(0)
