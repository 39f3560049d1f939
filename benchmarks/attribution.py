"""Whether attributions are honest about strangers, and whether doubts find wrong labels."""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.harness import DATA, report
from stylescape.core.column import Column
from stylescape.groups.attribution import attribute_held_out, most_doubted, unattributed
from stylescape.groups.crossfit import Works, fit_model
from stylescape.groups.splits import GroupedSplitter, originals_of

STRANGERS, SURE, SWAPPED = 0.2, 0.9, 0.05


def attributed(values, groups, seed=0):
    """Attribute every work as a study does; one with the group "" is in no fit."""
    labels, names = pd.factorize(np.where(groups == "", None, groups))
    model, fit = fit_model(Works.split(values, labels, originals_of(values), seed), list(names))
    columns = [Column("", "")] * values.shape[1]
    return attribute_held_out(model, fit, unattributed(groups, None), columns)[0], model


def trial(values, painters, known, seed):
    """Judge a quarter of the known painters' works, and all the others', as new works."""
    folds = GroupedSplitter(pd.factorize(painters)[0], originals_of(values), seed).split(4)
    member = np.isin(painters, known)
    trained = member & (folds > 0)
    table = attributed(values, np.where(trained, painters, ""), seed)[0]
    return table.assign(member=member, right=table["predicted"] == painters)[~trained]


def calibration_error(tests):
    """The mean gap between confidence and accuracy in ten bins, with a fifth of strangers."""
    member = tests["member"].to_numpy()
    weights = np.where(member, (1 - STRANGERS) / member.sum(), STRANGERS / (~member).sum())
    bins = np.minimum(tests["confidence"] * 10, 9).astype(int)
    return np.abs(np.bincount(bins, weights * (tests["confidence"] - tests["right"]))).sum()


def strangers(values, painters, count, draws):
    names, random = np.unique(painters), np.random.default_rng(1)
    if count == len(names) - 1:
        chosen = [np.delete(names, draw % len(names)) for draw in range(draws)]
    else:
        chosen = [random.choice(names, count, replace=False) for _ in range(draws)]
    tests = pd.concat(trial(values, painters, known, seed) for seed, known in enumerate(chosen))
    members, others = tests[tests["member"]], tests[~tests["member"]]
    what = f"{count} painters known, {draws} draws"
    sure = (others["confidence"] >= SURE).mean()
    report(f"{what}: strangers' works at {SURE} or more", f"{sure:.1%}", "≤ 3%")
    report(f"{what}: calibration error", f"{calibration_error(tests):.3f}", "≤ 0.06")
    area = roc_auc_score(members["right"], members["confidence"])
    report(f"{what}: members right above wrong, area", f"{area:.2f}", "≥ 0.80")
    area = roc_auc_score(~tests["member"], tests["none"])
    report(f"{what}: strangers above members by `none`, area", f"{area:.2f}")


def further_members(values, painters, van_goghs):
    model = attributed(values, painters)[1]
    groups, confidence, unlike = model.attribute(van_goghs)
    right = np.array(groups) == "gogh"
    report(
        f"{len(right)} van Goghs from another source",
        f"{right.mean():.0%} named, {unlike.mean():.1%} unlike every group; of those at {SURE} or "
        f"more ({np.mean(confidence >= SURE):.0%}), {right[confidence >= SURE].mean():.0%} right",
    )


def swapped(values, painters, draws=100):
    labels, names = pd.factorize(painters)
    count, found = round(SWAPPED * len(labels)), []
    for seed in range(draws):
        random, given = np.random.default_rng([1, seed]), labels.copy()
        wrong = random.choice(len(labels), count, replace=False)
        given[wrong] = (given[wrong] + random.integers(1, len(names), count)) % len(names)
        doubts = most_doubted(attributed(values, names[given], seed)[0])
        found.append(np.isin(wrong, doubts[: 2 * count]).mean())
    what = f"{count} swapped labels among the first {2 * count} doubts, {draws} draws"
    report(what, f"{np.mean(found):.1%} ± {np.std(found) / draws**0.5:.1%}", "≥ 95%")


def main(paintings=None, van_goghs=None):
    """Measure the images, unless the features.parquet of two studies are given."""
    import stylescape

    table, further = (
        pd.read_parquet(kept).set_index("path") if kept else stylescape.extract(DATA / folder)
        for kept, folder in ((paintings, "paintings"), (van_goghs, "van_gogh/images"))
    )
    values = table.to_numpy(float)
    painters = np.array([path.split("/")[0] for path in table.index], object)
    for count, draws in ((11, 24), (6, 30), (5, 30), (4, 40), (3, 60), (2, 60)):
        strangers(values, painters, count, draws)
    further_members(values, painters, further.to_numpy(float))
    swapped(values, painters)


if __name__ == "__main__":
    main(*sys.argv[1:])
