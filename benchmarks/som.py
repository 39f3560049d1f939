"""The map's speed against XPySom and MiniSom, and its time and memory on a million rows."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import report, seconds, watch
from stylescape import SelfOrganizingMap
from stylescape.api.steps.mapping import fit_clusters
from stylescape.core.column import Column
from stylescape.core.settings import ClusterSettings

SIZES = (100_000, 1_000_000)


def batch():
    from benchmarks.baselines import som_peer as peer  # here, to stay out of `million`'s memory

    for (n, features, side), target in zip(peer.CASES, (10, 22), strict=True):
        x, som = peer.samples(n, features), SelfOrganizingMap((side, side), random_state=0)
        ours, theirs = peer.errors(x, som.fit(x).weights_), peer.errors(x, peer.train(x, side))
        time, their_time = seconds(partial(som.fit, x), 9), seconds(partial(peer.train, x, side), 3)
        case = f"{n:,} × {features} on {side}×{side}"
        speed = f"{their_time / time:.1f}× ({time:.3f} s; XPySom {their_time:.2f} s)"
        report(f"Batch training, {case}", speed, f"≥ {target}×")
        report(f"Quantisation error, {case}", f"{ours[0]:.3f}", f"≤ XPySom's {theirs[0]:.3f}")
        report(f"Topographic error, {case}", f"{ours[1]:.3f}", f"≤ XPySom's {theirs[1]:.3f}")


def other_tables(seeds=range(20, 26)):
    """Both errors vary with the table, for either map. The schedule was set on other seeds."""
    from benchmarks.baselines import som_peer as peer

    for n, features, side in peer.CASES:
        ours, theirs = [], []
        for x in (peer.samples(n, features, seed) for seed in seeds):
            ours.append(peer.errors(x, SelfOrganizingMap((side, side)).fit(x).weights_))
            theirs.append(peer.errors(x, peer.train(x, side)))
        for kind, name in enumerate(["quantisation", "topographic"]):
            one, other = np.array(ours)[:, kind], np.array(theirs)[:, kind]
            measured = f"{one.mean():.3f}; no higher on {np.sum(one <= other)}"
            what = f"Mean {name} error of {len(one)} other tables, {n:,} × {features}"
            report(what, measured, f"≤ XPySom's {other.mean():.3f}")


def online():
    from minisom import MiniSom

    from benchmarks.baselines import som_peer as peer

    for (_, features, side), epochs in zip(peer.CASES, (5, 2), strict=True):
        x = peer.samples(10_000, features)
        som = SelfOrganizingMap((side, side), rule="online", epochs=epochs, random_state=0).fit(x)
        theirs = MiniSom(side, side, features, sigma=side / 4, random_seed=0)
        their_time = seconds(partial(theirs.train, x, epochs * len(x), random_order=True))
        time = seconds(partial(som.fit, x), 5)
        case = f"{epochs * len(x):,} steps of {features} features on {side}×{side}"
        speed = f"{their_time / time:.1f}× ({time:.3f} s; MiniSom {their_time:.2f} s)"
        report(f"Online training, {case}", speed, "≥ 10×")
        errors = [peer.errors(x, weights)[0] for weights in (som.weights_, theirs.get_weights())]
        report(f"Quantisation error, {case}", "{:.3f} (MiniSom {:.3f})".format(*errors))


def fit_many(n, out):
    """Map, cluster and describe n × 100 float32 numbers; write the time and the clusters found."""
    rng = np.random.default_rng(0)
    centres, x = rng.standard_normal((20, 100), np.float32), np.empty((n, 100), np.float32)
    for part in np.array_split(x, 100):
        part[:] = centres[rng.integers(20, size=len(part))] + rng.normal(size=part.shape)
    som, maps = SelfOrganizingMap((32, 32)), []
    columns = [Column(f"x{index}", f"x{index}") for index in range(100)]
    time = seconds(lambda: maps.append(fit_clusters(som, x, columns, ClusterSettings())))
    Path(out).write_text(f"{time} {len(maps[0].samples)}")


def million():
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for n in SIZES:
            out = Path(folder, "result")
            memory = watch([sys.executable, "-m", "benchmarks.som", n, out])[1]
            time, found = map(float, out.read_text().split())
            times.append(time)
            measured = f"{time:.1f} s, {memory:.2f} GB, {found:.0f} of 20 clusters"
            report(f"{n:,} × 100 fitted and clustered on 32×32", measured, "< 2 GB")
    report("Time of 1,000,000 rows over that of 100,000", f"{times[1] / times[0]:.1f}×", "≤ 12×")


def main():
    batch()
    other_tables()
    online()
    million()


if __name__ == "__main__":
    fit_many(int(sys.argv[1]), sys.argv[2]) if sys.argv[1:] else main()
