"""The study of styles: its speed beside peers, its size, and whether it stays honest."""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import DATA, report, seconds, watch
from stylescape.core.column import Column
from stylescape.core.settings import HistorySettings
from stylescape.groups.pairs import pair_alphas
from stylescape.groups.splits import GroupedSplitter
from stylescape.groups.validation import validate
from stylescape.history.indices import indices
from stylescape.history.trace import trace
from stylescape.report.figures.choice import evolution_drawings

# It holds a true zero of each index.
PATH = np.array([[0, 0], [4, 0], [-1, 0], [1.5, 3], [1.5, 3], [-2, 1], [3, -2]])


def alphas_by_loop(values, labels):
    """One pair at a time, with no loop over groups."""
    sizes, alphas = np.bincount(labels), []
    averaging = (labels == np.arange(len(sizes))[:, None]) / sizes[:, None]
    for pair in combinations(range(values.shape[1]), 2):
        two = values[:, pair]
        means = (averaging @ two)[labels]
        within, between = two - means, means - two.mean(axis=0)
        alphas.append(np.trace(between.T @ between @ np.linalg.inv(within.T @ within)))
    return np.array(alphas)


def pairs():
    random, labels = np.random.default_rng(0), np.repeat(np.arange(12), 20)
    values = random.normal(size=(240, 100)) + random.normal(size=(12, 100))[labels]
    assert np.allclose(pair_alphas(values, labels)[2], -np.sort(-alphas_by_loop(values, labels)))
    ours = seconds(lambda: pair_alphas(values, labels), 51)
    theirs = seconds(lambda: alphas_by_loop(values, labels), 3)
    measured = f"{theirs / ours:.0f}× ({ours * 1e3:.2f} ms against {theirs * 1e3:.0f} ms)"
    report("α of all 4,950 pairs, against a NumPy loop", measured, "≥ 50×")


def validation(features, groups):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import QuantileTransformer

    values, labels = features.to_numpy(float), groups.factorize()[0]
    _, first = np.unique(values, axis=0, return_index=True)  # the one repeated file counts once
    values, labels = values[np.sort(first)], labels[np.sort(first)]
    splitter = GroupedSplitter(labels, np.arange(len(labels)), seed=0)
    halves = [splitter.split(2) == 0 for _ in range(100)]
    lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")

    def score(model, splits):
        return np.mean(
            [model.fit(values[t], labels[t]).score(values[~t], labels[~t]) for t in splits]
        )

    ours = seconds(lambda: validate(values, labels), 3)
    theirs = seconds(lambda: score(lda, halves))
    ranked = score(make_pipeline(QuantileTransformer(n_quantiles=100), lda), halves[:25])
    what = f"Validation on {values.shape[1]} features of the paintings"
    measured = f"{theirs / ours:.1f}× ({ours:.2f} s against {theirs:.2f} s)"
    report(f"{what}, against scikit-learn's shrinkage LDA on the same splits", measured, "≥ 2×")
    report(
        f"{what}: accuracy on the first 25 splits",
        f"{validate(values, labels, splits=25).accuracy:.1%} "
        f"(scikit-learn, with rank scaling: {ranked:.1%})",
    )


def shuffled(features, groups, seeds=30):
    accuracies, shares, found = [], [], []
    for seed in range(seeds):
        labels = pd.Series(np.random.default_rng(seed).permutation(groups), groups.index)
        study = trace(features, labels, settings=HistorySettings(seed=seed))
        drawn = study.coordinates.iloc[:, :2]
        shares.append(drawn.groupby(labels).transform("mean").var().sum() / drawn.var().sum())
        accuracies.append(study.validation.accuracy)
        found.append(study.validation.found)
    what = f"Painters shuffled, {seeds} seeds"
    report(f"{what}: accuracy", f"{np.mean(accuracies):.1%}", "chance, 8.3%")
    measured = f"mean {np.mean(shares):.1%}, greatest {max(shares):.1%}"
    report(f"{what}: plotted variance between groups", measured, "≤ 10%")
    report(f"{what}: nothing found", f"{1 - np.mean(found):.0%}", "≥ 90%")


def coverage(dimensions, works, space="all", studies=150):
    random = np.random.default_rng(0)
    prototypes = PATH @ np.linalg.qr(random.normal(size=(dimensions, 2)))[0].T
    labels = np.repeat(np.arange(len(PATH)), works)
    groups, truth, rows = pd.Series(labels).astype(str), indices(prototypes), []
    for seed in range(studies):
        features = pd.DataFrame(prototypes[labels] + random.normal(size=(len(labels), dimensions)))
        settings = HistorySettings(space=space, standardize=space == "lda", seed=seed)
        study = trace(features, groups, order=groups.unique(), settings=settings)
        for name, true in truth.items():
            table = study.moves if name in study.moves else study.triads
            rows.append(np.column_stack([true, table[f"{name}_low"], table[f"{name}_high"]]))
    true, low, high = pd.DataFrame(np.vstack(rows)).dropna().to_numpy().T
    covered, zero = (low - 1e-9 <= true) & (true <= high + 1e-9), np.abs(true) < 1e-9
    report(
        f"95% intervals that cover the truth: {works} works a group, {dimensions} axes, {space}",
        f"{covered.mean():.1%}; where the truth is 0, {covered[zero].mean():.1%}",
        "about 95%",
    )


def planted(columns, spread, works=40, studies=20):
    """Plant five moves at right angles in five skewed columns, or spread over all."""
    lengths, labels = np.array([3, 3, 15, 3, 3]), np.repeat(np.arange(6), works)
    prototypes = np.vstack([np.zeros(columns), np.cumsum(lengths[:, None] * np.eye(5, columns), 0)])
    groups, found = pd.Series(labels).astype(str), []
    for seed in range(studies):
        random = np.random.default_rng(seed)
        values = prototypes[labels] + random.normal(size=(len(labels), columns))
        turn = np.linalg.qr(random.normal(size=(columns, columns)))[0]
        features = pd.DataFrame(values @ turn if spread else np.exp(values / 2))
        found.append(trace(features, groups, order=groups.unique()).moves["length"])
    where = "spread over" if spread else "in five skewed columns of"
    means = ", ".join(f"{length:.1f}" for length in np.mean(found, axis=0))
    report(f"Moves of 3, 3, 15, 3, 3 {where} {columns}: mean lengths", means, "within 20%")


def large_study(works, count, folder):
    """Trace and draw groups that drift through 300 features."""
    random = np.random.default_rng(0)
    steps = random.standard_normal((2, count, 300), np.float32)
    prototypes, labels = 0.4 * steps[0] + 0.04 * steps[1].cumsum(axis=0), np.arange(works) % count
    values = random.standard_normal((works, 300), np.float32)
    for start in range(0, works, 10_000):
        values[start : start + 10_000] += prototypes[labels[start : start + 10_000]]
    features = pd.DataFrame(values, copy=False)
    study = trace(features, pd.Series(labels).map("Painter {}".format), years=pd.Series(labels))
    columns = [Column(name, str(name)) for name in features]
    for name, drawing in evolution_drawings(study, values, columns).items():
        (folder / f"{name}.png").write_bytes(drawing.files()[".png"])


def main():
    import stylescape

    pairs()
    features = stylescape.extract(DATA / "paintings", features="thesis,style")
    groups = pd.Series(features.index.str.split("/").str[0], features.index)
    validation(features.iloc[:, :100], groups)
    validation(features, groups)
    took = seconds(lambda: trace(features, groups, order=groups.unique()), 3)
    report("The whole study of the paintings' styles, after measuring", f"{took:.2f} s")
    shuffled(features, groups)
    coverage(2, 20)
    coverage(10, 8)
    coverage(10, 20, "lda")
    for columns, spread in ((10, True), (300, False), (300, True)):
        planted(columns, spread)
    with tempfile.TemporaryDirectory() as folder:
        took, peak = watch([sys.executable, "-m", "benchmarks.styles", 100_000, 1_000, folder])
    what = "100,000 works of 300 features in 1,000 groups, with figures"
    report(what, f"{took:.0f} s, {peak:.2f} GB", "< 2 GB")


if __name__ == "__main__":
    if sys.argv[1:]:
        large_study(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
    else:
        main()
