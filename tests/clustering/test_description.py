from io import BytesIO
from itertools import pairwise

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from stylescape import SelfOrganizingMap
from stylescape.api.steps.mapping import fit_clusters
from stylescape.clustering.sampling import representative_sample
from stylescape.core.column import Column
from stylescape.core.nearest import nearest
from stylescape.core.settings import ClusterSettings
from stylescape.report.figures import maps
from stylescape.report.figures.choice import map_drawings
from stylescape.som.model import MapModel

COLUMNS = [
    Column(f"c{i}", f"C{i}", high=f"much {i}", low=f"little {i}", family=f"family {i // 2}")
    for i in range(8)
]
TWO = make_blobs(240, n_features=8, centers=2, random_state=0)[0]
NAMES = [r"$\frac$ of <it>", "x" * 80, *"abcdef"]


def atlas_of(table, *, browse=False, som=None, n_clusters=None, **settings):
    wanted = ClusterSettings(clusters=n_clusters, **settings)
    return fit_clusters(som or MapModel(), table, COLUMNS, wanted, browse=browse).clustered


def sizes(clustered, level):
    return [len(cluster.members) for cluster in clustered.levels[level].clusters]


def test_levels_are_few_nested_and_named():
    clustered = atlas_of(TWO, n_clusters=9)
    assert (
        len(sizes(clustered, clustered.supported)) == 2
        and len(sizes(clustered, clustered.chosen)) == 9
    )
    assert 4 <= len(clustered.levels) <= 6 and 150 <= np.prod(clustered.shape) <= 400
    for coarse, fine in pairwise(clustered.levels):
        assert len(set(zip(coarse.unit_labels, fine.unit_labels, strict=True))) == len(
            fine.clusters
        )
    for level in clustered.levels:
        assert len({cluster.name for cluster in level.clusters}) == len(level.clusters)
        for label, cluster in enumerate(level.clusters):
            expected = np.flatnonzero(level.unit_labels[clustered.units] == label)
            assert sorted(cluster.members) == list(expected) != []
    for cluster in clustered.levels[clustered.chosen].clusters:
        assert len({int(words[-1]) // 2 for words in cluster.name.split(", ")}) == 2


def test_only_giant_regions_give_way_when_browsing():
    plain, browsed = atlas_of(TWO), atlas_of(TWO, browse=True)
    assert sizes(plain, plain.chosen) == [120, 120]
    assert all(10 <= size <= 60 for size in sizes(browsed, browsed.chosen))
    seven = atlas_of(make_blobs(210, n_features=8, centers=7, random_state=0)[0], browse=True)
    assert seven.chosen == seven.supported and sizes(seven, seven.chosen) == [30] * 7


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_weights_alone_place_new_rows(metric):
    som = SelfOrganizingMap(metric=metric, random_state=0).fit(TWO)
    new = np.vstack([TWO, np.random.default_rng(0).normal(0, 5, (500, 8))]).astype(np.float32)
    np.testing.assert_array_equal(nearest(new, som.units_, 1)[0][:, 0], som.predict(new))


@pytest.mark.parametrize("n", [10, 2500])
def test_a_sample_covers_its_cluster_in_proportion(n):
    space, parts = make_blobs([3000, 1500, 500], centers=[[0], [20], [40]], random_state=0)
    sample = representative_sample(np.arange(5000), parts, space, n)
    assert len(set(sample)) == n
    np.testing.assert_allclose(np.bincount(parts[sample]) / n, [0.6, 0.3, 0.1], atol=0.001)


@pytest.mark.parametrize(
    ("table", "shape", "topology"),
    [(TWO, (7, 9), "hexagonal"), (TWO, (1, 12), "rectangular"), (TWO * 0, (1, 1), "rectangular")],
)
def test_a_runs_figures_draw_and_number_the_clusters(table, shape, topology):
    som = SelfOrganizingMap(shape, topology=topology, random_state=0).fit(table)
    clustered = atlas_of(table, som=som)
    drawings = map_drawings(clustered, som.weights_, NAMES)
    figures = {name: drawing.figure() for name, drawing in drawings.items()}
    numbers = [text.get_text() for text in figures["umatrix"].axes[0].texts]
    assert numbers == [str(label) for label in range(len(sizes(clustered, clustered.chosen)))]
    for figure in figures.values():
        figure.savefig(BytesIO(), dpi=30)


def test_a_bare_maps_plots_show_its_numbers_and_the_users_text():
    som = SelfOrganizingMap((6, 8), random_state=0).fit(TWO)
    labels = maps.plot_labels(som, TWO, np.where(TWO[:, 0] > TWO[:, 0].mean(), NAMES[0], "_b"))
    assert {text.get_text() for text in labels.axes[0].get_legend().texts} == {NAMES[0], "_b"}
    planes = maps.plot_component_planes(som, [0, 1], NAMES)
    assert [axes.get_title()[:5] for axes in planes.axes] == [name[:5] for name in NAMES[:2]]
    for figure in (labels, planes):
        figure.savefig(BytesIO(), dpi=30)
    np.testing.assert_array_equal(
        maps.plot_umatrix(som).axes[0].images[0].get_array(), som.umatrix()
    )
    assert maps.plot_hits(som, TWO).axes[0].images[0].get_array().sum() == len(TWO)
    np.testing.assert_array_equal(
        maps.plot_history(som).axes[0].lines[0].get_ydata(), som.history_[:, 0]
    )
