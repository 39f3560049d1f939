"""How well clusters are found with no k: on public tables, on generated shapes, and on none."""

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

from benchmarks.harness import DATA, report
from benchmarks.shapes import nulls, shapes, standardised
from stylescape import WatershedClustering

SEED = 100  # of the generated tables; the rule's limits were set on other seeds
COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 31, 40, 50)  # that the peers choose among


def k_means(table):
    counts = [k for k in COUNTS if k < len(table) / 2]
    tries = [KMeans(k, n_init=2, random_state=0).fit_predict(table) for k in counts]
    return max(tries, key=lambda x: silhouette_score(table, x, sample_size=1000, random_state=0))


def mixture(table):
    counts = [k for k in (1, *COUNTS) if k == 1 or k * table.shape[1] < len(table) / 2]
    tries = [GaussianMixture(k, random_state=0).fit(table) for k in counts]
    return min(tries, key=lambda model: model.bic(table)).predict(table)


METHODS = {
    "WatershedClustering": WatershedClustering(random_state=0).fit_predict,
    "the chapter's watershed": WatershedClustering(method="chapter", random_state=0).fit_predict,
    "k-means by silhouette": k_means,
    "HDBSCAN": HDBSCAN(min_cluster_size=10, copy=True).fit_predict,
    "Gaussian mixture by BIC": mixture,
}


def compare(what, tables, target=""):
    for name, method in METHODS.items():
        scores = {
            title: adjusted_rand_score(labels[labels > 0], method(table)[labels > 0])
            for title, (table, labels) in tables.items()
        }
        ours = name == "WatershedClustering"
        mean = f"{np.mean(list(scores.values())):.3f}"
        report(f"Mean adjusted Rand index, {len(tables)} {what}: {name}", mean, target * ours)
        if ours:
            worst = sorted(scores, key=scores.get)[:4]
            report("Its lowest", ", ".join(f"{title} {scores[title]:.2f}" for title in worst))


def main():
    public = {}
    for path in sorted((DATA / "clustering").glob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        public[path.stem] = standardised(table[:, :-1]), table[:, -1]
    compare("public tables", public, "≥ 0.83")
    compare("generated tables", shapes(SEED))
    single = {"golfball": public["golfball"][0], **nulls(SEED)}
    split = [name for name, table in single.items() if METHODS["WatershedClustering"](table).any()]
    measured = f"{len(single) - len(split)} of {len(single)}" + "".join(f"; not {x}" for x in split)
    report("Golfball, uniform, Gaussian and other single clouds left whole", measured, "all")


if __name__ == "__main__":
    main()
