"""Imported by a drawer's process before its first figure. It changes that process's settings."""

import gc
import os
import signal
from importlib import import_module

signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
gc.disable()
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VIPS_CONCURRENCY="1")
for name in (
    "maps",
    "profiles",
    "scatters",
    "series",
    "matrices",
    "timeline",
    "footnotes",
    "saving",
):
    import_module(f"{__package__}.{name}")
gc.freeze()
