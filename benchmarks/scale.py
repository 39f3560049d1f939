"""Large collections, and Dask. It takes about 80 minutes and 45 GB of disk."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import cv2
import numpy as np

import stylescape
from benchmarks.harness import DATA, QUIET, STYLESCAPE, released, report, seconds, watch
from benchmarks.stored import fill, forget_results

FEATURES = os.environ.get("SCALE_FEATURES", "thesis,style")
GROUPS = 20


def paint(folder, count):
    """Small pictures of discs; each group has its own palette and size of disc."""
    random = np.random.default_rng(0)
    palettes = random.integers(256, size=(GROUPS, 4, 3))
    for number in range(count):
        group = number % GROUPS
        colours = (palettes[group] + random.normal(0, 20, (4, 3))).clip(0, 255)
        picture = np.full((64, 80, 3), colours[0], np.uint8)
        for x, y, colour in random.integers([80, 64, 4], size=(12, 3)).tolist():
            cv2.circle(picture, (x, y), 3 + group, colours[colour].tolist(), -1)
        path = folder / f"g{group:02}/{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), picture)


def whole_runs():
    taken = {}
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            paint(Path(scratch, "images"), count)
            run = [*STYLESCAPE, "run", "images", "-o", "out", "--features", FEATURES]
            taken[count], memory = watch(run, cwd=scratch, **QUIET)
            measured = f"{taken[count]:.0f} s, {memory:.2f} GB"
            report(f"`run --features {FEATURES}`, {count:,} small images", measured, "< 2 GB")
            again = watch(run, cwd=scratch, **QUIET)[0]
            query = watch([*STYLESCAPE, "similar", "out", "g00/000000.jpg"], cwd=scratch, **QUIET)
            report("Then an unchanged run, and `similar`", f"{again:.1f} s, {query[0]:.2f} s")
    report("100,000 against 10,000", f"{taken[100_000] / taken[10_000]:.1f}×", "≤ 12×")


def stored_study(folder, side, count, measured=2_000):
    """Fill a store for the side "today" or "released", unless the folder has it already.

    Returns
    -------
    The command that does everything after extraction, and the options to run it with.
    """
    if not (folder / "seeded/summary.json").exists():
        paint(folder / "seeds", measured)
        watch([*STYLESCAPE, "run", "seeds", "-o", "seeded"], cwd=folder, **QUIET)
    if not (filled := folder / f"{side}.{count}.filled").exists():
        shutil.rmtree(folder / side, ignore_errors=True)
        fill(folder / "seeded", folder / "images", folder / side, count, released=side != "today")
        filled.touch()
    forget_results(folder / side)
    code = {} if side == "today" else {"PYTHONPATH": released()}
    options = {"cwd": folder, "env": os.environ | code, **QUIET}
    return [*STYLESCAPE, "run", "images", "-o", side], options


def stored_rows(count=1_000_000, folder=None, sides=("today", "released")):
    """Time runs on stored rows. A given folder keeps the stores, of one count, for another time."""
    taken = {}
    with tempfile.TemporaryDirectory() as scratch:
        place = Path(folder or scratch)
        for side in sides:
            command, options = stored_study(place, side, count)
            os.sync()
            taken[side], memory = watch(command, **options)
            summary = json.loads((place / side / "summary.json").read_bytes())
            assert summary["counts"]["images"] == count
            what = f"Everything after extraction, {count:,} stored rows, {side}"
            report(what, f"{taken[side]:.0f} s, {memory:.2f} GB", "< 3 GB" * (side == "today"))
            if not folder:
                shutil.rmtree(place / side)
            else:
                forget_results(place / side)
    if len(taken) == 2:
        report("Against the first release", f"{taken['released'] / taken['today']:.1f}×", "≥ 4×")


def on_dask():
    from distributed import LocalCluster

    files = sorted((DATA / "paintings").glob("*/*.jpg")) * 2

    def warm(**where):
        stylescape.extract(files[:32], **where)
        return seconds(lambda: stylescape.extract(files, **where), 3)

    local = warm(jobs=2)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        remote = warm(scheduler=cluster.scheduler_address)
    report("Dask against local workers, two each", f"{remote / local - 1:+.0%} time", "≤ +15%")


def main():
    on_dask()
    whole_runs()
    stored_rows()
