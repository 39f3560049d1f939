"""Style through time: dating, breaks and originality, on van Gogh and on planted truths."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import stylescape
from benchmarks.harness import DATA, QUIET, STYLESCAPE, report, seconds, watch
from stylescape.temporal.moments import Dates
from stylescape.temporal.originality import score_originality
from stylescape.temporal.periods import locate_breaks
from stylescape.temporal.series import Series

TABLES = 200
DRIFTS = {
    "noise": lambda along: 0 * along,
    "a steady drift": lambda along: 3 * along,
    "a drift that bends": lambda along: 3 * along**2,
}


def van_gogh(features="thesis,style", target="≤ 0.58"):
    """Run on the paintings. TIMELINE_STUDY names an output folder whose measures to reuse."""
    folder = DATA / "van_gogh"
    with tempfile.TemporaryDirectory() as scratch:
        out = os.environ.get("TIMELINE_STUDY", scratch)
        study = stylescape.run(folder, out, metadata=folder / "works.csv", features=features)
        dates, periods, table = study.dates, study.periods, study.features
    error = (dates["estimate"] - dates["known"]).abs().mean()
    report(f"Van Gogh, mean error of held-out dates, {features}", f"{error:.3f} years", target)
    cover = dates["known"].between(dates["estimate_low"], dates["estimate_high"]).mean()
    report("Cover of the 80% intervals", f"{cover:.1%}", "75–85%")
    strongest = periods.loc[periods["strength"].idxmax(), "start"]
    report(f"The strongest of {len(periods) - 1} breaks", f"{strongest:.1f}", "1886–87")
    return table, dates["known"].to_numpy()


def van_gogh_otherwise(table, known):
    """The same paintings dated to the year, and with their dates shuffled."""
    found = stylescape.timeline(table.assign(year=known.astype(int)), date="year")
    starts = ", ".join(f"{start:.0f}" for start in found.periods["start"][1:])
    report("Dated to the year", f"{found.dating.error:.3f} years; breaks at {starts}")
    points, random = stylescape.FeatureSpace().fit_transform(table), np.random.default_rng(0)
    false = [len(breaks(points, random.permutation(known))) > 0 for _ in range(TABLES)]
    report("A false break under shuffled dates", f"{np.mean(false):.1%} of {TABLES}", "≤ 5%")


def breaks(points, times):
    return locate_breaks(points, Dates(times, times), 0).times


def century(seed, works=300, columns=20):
    random = np.random.default_rng(seed)
    return random.uniform(1900, 2000, works), random.normal(size=(works, columns)), random


def planted_breaks():
    for name, drift in DRIFTS.items():
        false = 0
        for seed in range(TABLES):
            times, points, _ = century(seed)
            points[:, :5] += drift((times[:, None] - 1900) / 100)
            false += len(breaks(points, times)) > 0
        report(f"A false break under {name}", f"{false / TABLES:.1%} of {TABLES}", "≤ 5%")
    near = held = 0
    for seed in range(TABLES):
        times, points, random = century(seed)
        points[times > (truth := random.uniform(1915, 1985)), :5] += 1.5
        found = locate_breaks(points, Dates(times, times), 0)
        if len(found.times):
            top = found.strength.argmax()
            near += abs(found.times[top] - truth) <= 3
            held += found.low[top] <= truth <= found.high[top]
    measured = f"{near / TABLES:.1%} of {TABLES}; its interval holds it in {held / TABLES:.1%}"
    report("A step of 1.5 deviations in 5 of 20 columns, within 3 years", measured, "≥ 90%")


def planted_pioneer(tables=50):
    """One work of about 1930 is drawn from the manner that all works take from 1960."""
    places, every = [], np.arange(1000)
    for seed in range(tables):
        times, points, _ = century(seed, works=1000)
        pioneer = np.abs(times - 1930).argmin()
        points[(times > 1960) | (every == pioneer), :5] += 3
        found = score_originality(points.astype("f4"), Dates(times, times), every, every, every, 0)
        places.append(np.sum(found.influence >= found.influence[pioneer]))
    measured = (
        f"{np.mean(np.array(places) <= 10):.0%} of {tables}; median place {np.median(places):.0f}"
    )
    report("A planted pioneer among 1,000 works is in the top 1%", measured, "top 1%")


def search_speed():
    """Binary segmentation on the L2 cost, with the same cuts; and ruptures' compiled search."""
    import ruptures

    for works in (500, 2000):
        random, each = np.random.default_rng(0), works // 500
        times = np.arange(500.0).repeat(each)
        rows = random.normal(size=(works, 20)) + random.normal(size=(5, 20)).repeat(works // 5, 0)
        searches = {
            "Binseg": ruptures.Binseg("l2", min_size=40 * each, jump=each),
            "KernelCPD": ruptures.KernelCPD("linear", min_size=40 * each),
        }
        ours = seconds(partial(_segment, times, rows), 9)
        for name, search in searches.items():
            assert search.fit_predict(rows, 4)[:-1] == [each * cut for cut in _segment(times, rows)]
            theirs = seconds(partial(search.fit_predict, rows, 4), 3)
            what = f"Break search in {works:,} works of 500 dates, against ruptures' {name}"
            report(what, f"{theirs / ours:.1f}×", "≥ 2×")


def _segment(times, rows):
    return Series(times, rows).segment(4)


def scale(columns=100):
    taken = {}
    for works in (10_000, 100_000):
        times, points, _ = century(0, works, columns)
        points[:, :5] += 1.5 * (times[:, None] > 1950) + times[:, None] / 100
        table = pd.DataFrame(points).add_prefix("x").assign(year=times.round(2))
        with tempfile.TemporaryDirectory() as scratch:
            table.to_parquet(Path(scratch, "works.parquet"))
            command = [*STYLESCAPE, "timeline", "works.parquet", "-o", "out", "--date", "year"]
            taken[works], memory = watch(command, cwd=scratch, **QUIET)
        measured = f"{taken[works]:.0f} s, {memory:.2f} GB"
        report(f"`timeline`, {works:,} works of {columns} columns", measured, "< 2 GB")
    report("100,000 against 10,000", f"{taken[100_000] / taken[10_000]:.1f}×", "≤ 12×")


def main():
    van_gogh_otherwise(*van_gogh())
    planted_breaks()
    planted_pioneer()
    search_speed()
    scale()
    try:
        van_gogh("thesis,style,neural,subject", "≤ 0.33")
    except stylescape.InputError as error:
        print(f"Without the neural sets: {error}", file=sys.stderr)
