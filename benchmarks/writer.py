"""How many images a second the one process that stores them can take, beside release 0.1.0.

Workers answer at once, with copies of one painting's measures and pictures; all else is `run`.
This file is also what the timed process and Dask's workers load, under either release.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import psutil

IMAGES = 20_000
WORKERS, THREADS = 2, 16  # with more, the small batches at the end of a run would be most of it
PAINTING = 164  # of about the mean size
PACKAGE = "stylescape.pipeline" if find_spec("stylescape.pipeline") else "stylescape.study"


def dask_setup(_=None):
    """Have this process measure one file, and give its outcome for all."""
    worker, made = import_module(f"{PACKAGE}.worker"), []
    real, lock = worker.measure_files, threading.Lock()

    def measure_files(job, tasks):
        with lock:
            if tasks and not made:
                made.append(pickle.dumps(real(job, tasks[:1])[0]))
        return [
            replace(pickle.loads(made[0]), number=n, digest=sha256(b"%d" % n).digest())
            for n in (task.number for task in tasks)
        ]

    measure_files.__module__, measure_files.__qualname__ = real.__module__, real.__qualname__
    worker.measure_files = measure_files


class Here(Executor):
    """No transport but unpickling, which any has."""

    def submit(self, function, /, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


def time_ingest(images, out, address=None, scheduler=None):
    """Run until the last image is stored; print the wall time, and ours and the scheduler's CPU."""
    dask_setup()
    if address:
        import_module("distributed")
    module = import_module(f"{PACKAGE}.ingest")
    real, watched = module.ingest, [psutil.Process(), psutil.Process(int(scheduler or os.getpid()))]

    def clocks():
        return [time.perf_counter(), *(sum(one.cpu_times()[:2]) for one in watched)]

    def ingest(store, source, paths, *rest):
        real(store, source, paths[: WORKERS * THREADS], *rest)  # so that all have loaded
        start = clocks()
        count = real(store, source, paths, *rest).decoded
        print(json.dumps([(b - a) / count for a, b in zip(start, clocks(), strict=True)]))
        sys.exit()

    module.ingest = ingest
    where = {"scheduler": address} if address else {"executor": Here(), "jobs": WORKERS * THREADS}
    import_module("stylescape").run(images, out, **where)


@contextmanager
def cluster(folder, environment):
    """Give the address and the process of a scheduler that has workers."""

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--scheduler-file", file, "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, cwd=folder)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    from distributed import Client

    file = folder / "scheduler.json"
    file.unlink(missing_ok=True)
    with ExitStack() as stack:
        scheduler = start("scheduler", "--port", "0")
        for _ in range(WORKERS):
            start("worker", f"--nthreads={THREADS}", "--no-nanny", "--preload", __file__)
        with Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(WORKERS)
            address = client.scheduler.address
        yield address, str(scheduler.pid)


def timed(folder, environment, *dask):
    command = [sys.executable, __file__, folder / "images", folder / "out", *dask]
    printed = subprocess.check_output(command, env=environment | {"PYTHONSAFEPATH": "1"})
    size = (folder / "out/study.sqlite").stat().st_size
    shutil.rmtree(folder / "out")
    return *json.loads(printed), size


def write_files(folder, painting, count):
    """Only the first, which start the workers, are ever opened."""
    folder.mkdir(parents=True)
    for n in range(WORKERS * THREADS + count):
        (folder / f"{n:07}.jpg").write_bytes(painting if n < WORKERS * THREADS else b"")


def one_core(paintings):
    """Give the seconds that today's worker spends on a painting."""
    from stylescape.core.settings import FeatureSettings
    from stylescape.pipeline.worker import Job, Task, measure_files
    from stylescape.sources.folder import LocalFile

    job = Job(FeatureSettings(), 120, 800, caller="")
    tasks = [Task(0, LocalFile(str(path)), job.wanted()) for path in paintings]
    measure_files(job, tasks[:1])
    start = time.process_time()
    measure_files(job, tasks)
    return (time.process_time() - start) / len(tasks)


def main(count=IMAGES):
    from benchmarks.harness import DATA, released, report

    paintings = sorted(DATA.glob("paintings/*/*.jpg"))
    measuring = one_core(paintings[::8])
    report("Measuring a painting, with its pictures, one core", f"{measuring * 1e3:.0f} ms")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_files(folder / "images", paintings[PAINTING].read_bytes(), count)
        for name, variables in {"0.1.0": {"PYTHONPATH": released()}, "Today": {}}.items():
            environment = os.environ | variables
            alone, cpu, _, size = timed(folder, environment)
            report(
                f"{name}: storing {count:,} images of {size / count / 1e3:.0f} kB",
                f"{1 / alone:,.0f} a second ({cpu * 1e3:.2f} ms of CPU each)",
            )
            with cluster(folder, environment) as dask:
                wall, ours, scheduler, _ = timed(folder, environment, *dask)
            report(
                f"{name}: the same through Dask, with all on this machine's cores",
                f"{1 / wall:,.0f} a second, which feeds {measuring / wall:,.0f} cores. CPU: "
                f"{ours * 1e3:.2f} ms each, and {scheduler * 1e3:.2f} ms on the scheduler",
            )


if __name__ == "__main__":
    time_ingest(*sys.argv[1:]) if sys.argv[1:] else main()
