"""The command line as whole processes, and the same work from Python."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import stylescape
from benchmarks.baselines import table_peer
from benchmarks.harness import DATA, QUIET, STYLESCAPE, released, report, seconds, watch

ORDER = "caravaggio,hals,poussin,velazquez,rembrandt,vermeer,gogh,kandinsky,matisse,picasso,miro,pollock"  # noqa: E501
PAINTINGS = DATA / "paintings"
SHAPES = (300, 8, 6), (100_000, 50, 20), (500, 5_000, 10), (20_000, 30, 1_000), (1_000_000, 10, 20)


def timed(*words, repeats=1, program=STYLESCAPE, **variables):
    command, environment = [*program, *map(str, words)], os.environ | variables
    return seconds(lambda: subprocess.run(command, check=True, env=environment, **QUIET), repeats)


def start_up(scratch):
    ours = timed("--help", repeats=9)
    peer = timed("-c", "import sklearn.cluster", repeats=9, program=[sys.executable])
    report("`--help`", f"{ours:.2f} s, {ours / peer:.2f} of importing sklearn.cluster", "≤ 0.25")
    small = ("run", PAINTINGS, "--include", "[0-2].jpg", "-o")
    cache = {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
    cold, warm = (timed(*small, scratch / name, **cache) for name in ("cold", "warm"))
    report("Compiling on first use", f"{cold - warm:.1f} s", "≤ 10 s")
    timed(*small, scratch / "compiled")


def main_job(scratch):
    files, one_core = sorted(PAINTINGS.glob("*/*.jpg")), {"OMP_NUM_THREADS": "1"}
    pipeline = [sys.executable, "-m", "benchmarks.baselines.library_pipeline"]
    peer = timed(*files, program=pipeline, **one_core)
    run = ("run", PAINTINGS, "--order", ORDER, "-o")
    first = np.median([timed(*run, scratch / f"out{number}") for number in range(3)])
    second = timed(*run, scratch / "out0", repeats=3)
    share = f"1/{peer / first:.1f} of the baseline's {peer:.0f} s for features alone"
    report("`run`, 240 paintings", f"{first:.1f} s, {share}", "≤ 1/20")
    report("An unchanged second `run`", f"{second:.2f} s, 1/{first / second:.1f}", "≤ 1/4")
    memory = watch([*STYLESCAPE, *run, scratch / "watched", "--jobs", 2], **QUIET)[1]
    report("Memory of that run at `--jobs 2`, all processes", f"{memory:.2f} GB", "< 1.5 GB")

    def warm(jobs):
        stylescape.extract(files[:16], "thesis", jobs=jobs)
        return seconds(lambda: stylescape.extract(files, "thesis", jobs=jobs), 3)

    one, two = warm(1), warm(2)
    report("`extract` of `thesis`, one worker", f"{one:.1f} s, {peer / one:.1f}× the baseline")
    report("A second worker, once both are up", f"{one / two:.2f}×", "≥ 1.7×")


def questions(scratch):
    out, inside = scratch / "out0", "hals/3.jpg"
    outside = DATA / "formats/exif-orientation/Landscape_1.jpg"
    study = stylescape.open(out)
    for what, words, call in (
        ("`similar`, an image inside", ("similar", out, inside), lambda: study.similar(inside)),
        ("`similar`, a new image", ("similar", out, outside), lambda: study.similar(outside)),
        ("`place`", ("place", out, outside), lambda: study.place(outside)),
        (
            "`inspect`",
            ("inspect", outside, "-o", scratch / "seen.png"),
            lambda: stylescape.inspect(outside, scratch / "seen.png"),
        ),
    ):
        report(what, f"{timed(*words, repeats=3):.2f} s; in Python {seconds(call, 3):.3f} s")


def write_table(file, rows, columns, groups):
    """Gaussian groups, a generation apart."""
    random = np.random.default_rng(0)
    labels = random.integers(groups, size=rows)
    values = random.normal(size=(groups, columns))[labels] + random.normal(size=(rows, columns))
    table = pd.DataFrame(values.round(4)).add_prefix("x")
    years = 1500 + (400 * (labels + random.random(rows)) / groups).astype(int)
    table.assign(school=[f"School {label}" for label in labels], year=years).to_csv(
        file, index=False
    )
    return file


def small_tables(scratch, repeats=9):
    """Today's commands and the first release's, in turn."""
    file = write_table(scratch / "small.csv", 300, 8, 6)
    versions = {}, {"PYTHONPATH": released()}
    for command in (["cluster", file], ["evolve", file, "--group", "school"]):
        times = [
            [timed(*command, "-o", tempfile.mkdtemp(dir=scratch), **which) for which in versions]
            for _ in range(repeats + 1)  # the first compiles
        ]
        ours, first = np.median(times[1:], axis=0)
        measured = f"{ours:.2f} s, {ours / first:.2f} of release 0.1.0's {first:.2f} s"
        report(f"`{command[0]}`, 300 × 8", measured, "≤ 0.5")


def large_table(scratch):
    table_peer.write_table(file := scratch / "large.csv")
    program = [sys.executable, "-m", "benchmarks.baselines.table_peer"]
    peer = timed(file, scratch / "peer.csv", program=program)
    ours = np.median([timed("cluster", file, "-o", scratch / f"large{n}") for n in range(3)])
    measured = f"{ours:.1f} s, {peer / ours:.1f}× `table_peer`'s {peer:.1f} s"
    report("`cluster`, 100,000 × 50", measured, "≥ 4×")


def other_tables(scratch):
    for rows, columns, groups in SHAPES:
        file = write_table(scratch / "table.csv", rows, columns, groups)
        table = pd.read_csv(file)
        for command, function, options in (
            ("cluster", stylescape.cluster, {}),
            ("evolve", stylescape.evolution, {"group": "school"}),
            ("timeline", stylescape.timeline, {"date": "year"}),
        ):
            flags = [f"--{name}={value}" for name, value in options.items()]
            whole = timed(command, file, *flags, "-o", tempfile.mkdtemp(dir=scratch))
            function(table[:50], **options)  # for the imports
            python = seconds(partial(function, table, **options))
            measured = f"{whole:.1f} s; in Python, writing nothing, {python:.2f} s"
            report(f"`{command}`, {rows:,} × {columns:,} in {groups:,} groups", measured)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for part in (start_up, main_job, questions, small_tables, large_table, other_tables):
            part(Path(scratch))
        report("`demo`", f"{timed('demo', '-o', Path(scratch) / 'demo'):.1f} s")
