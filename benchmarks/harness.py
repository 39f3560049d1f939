"""Timing, memory and reporting, shared by every benchmark."""

import atexit
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

DATA = Path(os.environ.get("STYLESCAPE_DATA", "../shared/data")).resolve()
ROOT, RELEASE = Path(__file__).parents[1], "a7af30e"
STYLESCAPE = [sys.executable, "-m", "stylescape"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def seconds(call, repeats=1):
    """The median wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def watch(command, **options):
    """Run a command; give its wall time and the peak memory of all its processes, in GB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([str(word) for word in command], **options)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.1):
                raise subprocess.CalledProcessError(status, command)
            return time.perf_counter() - start, peak / 1e9


def report(what, measured, target=""):
    """Print one row of the results table."""
    print(f"| {what} | {measured} | {target} |", flush=True)


@cache
def released():
    """The sources of release 0.1.0, from this clone's history, as a folder for PYTHONPATH."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder, quiet=1)  # as pip does
    return str(Path(folder, "src"))
