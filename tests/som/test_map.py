import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from stylescape import InputError, SelfOrganizingMap, WatershedClustering

X = np.random.default_rng(0).normal(size=(400, 3)) * [3, 2, 1]
rules = pytest.mark.parametrize("rule", ["batch", "online"])
topologies = pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])


def fitted(table=X, shape=(6, 8), **settings):
    return SelfOrganizingMap(shape, random_state=0, **settings).fit(table)


@parametrize_with_checks([SelfOrganizingMap(), WatershedClustering()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@topologies
@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (11, 7), (7, 11)])
def test_errors_agree_with_a_count_by_hand(shape, topology):
    som = fitted(shape=shape, topology=topology)
    distances = cdist(X, som.weights_.reshape(-1, 3))
    apart = 0
    for first, second in np.argsort(distances, axis=1)[:, :2]:
        (r, c), (s, d) = divmod(first, shape[1]), divmod(second, shape[1])
        across = (0, 1 if r % 2 else -1) if topology == "hexagonal" and r != s else (-1, 0, 1)
        apart += abs(r - s) > 1 or d - c not in across
    assert som.topographic_error(X) == pytest.approx(apart / len(X))
    assert som.quantization_error(X) == pytest.approx(distances.min(axis=1).mean())
    assert som.history_[-1] == pytest.approx([-som.score(X), apart / len(X)])
    np.testing.assert_allclose(som.transform(X), distances)
    np.testing.assert_array_equal(som.winners(X) @ [shape[1], 1], distances.argmin(axis=1))


@topologies
def test_a_batch_epoch_equals_its_formula(topology):
    start = X[:48].reshape(6, 8, 3)
    table = X.copy()
    table[::7, 1] = np.nan
    som = fitted(table, init=start, epochs=1, sigma=1.5, final_sigma=1.5, topology=topology)
    winners = np.nansum((table[:, None] - X[:48]) ** 2, axis=2).argmin(axis=1)
    places = som.grid_.positions()
    pulls = np.exp(-cdist(places, places[winners], "sqeuclidean") / (2 * 1.5**2))
    expected = pulls @ np.nan_to_num(table) / (pulls @ ~np.isnan(table))
    np.testing.assert_allclose(som.units_, expected, atol=1e-9)


LONG = np.tanh(np.random.default_rng(4).normal(size=(20_000, 3)) * [3, 2, 0.5])


def test_an_epoch_on_a_long_table_is_twiced_and_stays_among_the_rows():
    table, start = LONG[:5000], LONG[:1500].reshape(30, 50, 3)
    som = fitted(table, None, init=start, epochs=1, sigma=0.5)
    winners, places = cdist(table, LONG[:1500]).argmin(axis=1), som.grid_.positions()
    pulls = np.exp(-cdist(places, places[winners], "sqeuclidean") / (2 * 0.5**2))
    pulls /= pulls.sum(axis=1, keepdims=True)
    once = pulls @ table
    means = pd.DataFrame(table).groupby(winners).mean().to_numpy()
    twice = (once + pulls @ (table - once[winners])).clip(means.min(axis=0), means.max(axis=0))
    np.testing.assert_allclose(som.units_, twice, atol=1e-9)


def test_samples_of_a_long_table_train_as_well_as_all_rows_in_any_order():
    som, plain = fitted(LONG, (12, 12)), fitted(LONG, (12, 12), final_sigma=1.15)
    assert som.quantization_error(LONG) < plain.quantization_error(LONG)
    assert som.topographic_error(LONG) < plain.topographic_error(LONG) + 0.01
    np.testing.assert_array_equal(fitted(LONG[::-1], (12, 12)).units_, som.units_)
    assert som.to_arrays()["mass"].sum() == pytest.approx(len(LONG))
    assert som.history_[-2, 0] == pytest.approx(-som.score(LONG), rel=0.2)


@rules
@pytest.mark.parametrize("init", ["pca", "random"])
def test_training_unfolds_a_sheet(rule, init):
    sheet = np.random.default_rng(1).random((2000, 2))
    som = fitted(sheet, (10, 10), rule=rule, init=init)
    assert som.quantization_error(sheet) < 0.06 < som.history_[0, 0]
    assert som.topographic_error(sheet) < 0.05


@rules
@pytest.mark.parametrize(("scale", "shift"), [(1, 1e8), (1e-150, 0), (1e160, 0)])
def test_scale_and_origin_change_nothing(rule, scale, shift):
    moved = X * scale + shift
    som, plain = fitted(moved, rule=rule), fitted(rule=rule)
    assert som.quantization_error(moved) / scale == pytest.approx(-plain.score(X), rel=0.02)
    assert np.isfinite(som.umatrix()).all() and np.isfinite(som.transform(moved)).all()


@rules
def test_cosine_ignores_length(rule):
    longer = X * np.random.default_rng(2).uniform(0.1, 50, (len(X), 1))
    som = fitted(longer, rule=rule, metric="cosine")
    distances = cdist(X, som.units_, "cosine")
    np.testing.assert_allclose(som.transform(longer), distances, atol=1e-12)
    np.testing.assert_array_equal(som.predict(X), distances.argmin(axis=1))
    assert som.quantization_error(X) == pytest.approx(distances.min(axis=1).mean())
    assert som.quantization_error(X) < 0.06


@rules
def test_heavy_rows_draw_units_to_them(rule):
    weights = np.where(X[:, 0] > 0, 20, 1)
    som = SelfOrganizingMap((6, 8), rule=rule, random_state=0).fit(X, sample_weight=weights)
    assert (som.units_[:, 0] > 0).mean() > 0.7


@rules
def test_a_saturated_map_grows_until_it_meets_the_tolerance(rule):
    som = fitted(shape=(2, 3), rule=rule, tolerance=1.0)
    assert som.converged_ and som.quantization_error(X) <= 1.0 and som.grid_.size > 6
    capped = fitted(shape=(2, 3), rule=rule, tolerance=0.01, max_units=30)
    assert not capped.converged_ and 24 <= capped.grid_.size <= 30
    good = fitted(rule=rule, tolerance=10)
    assert good.grid_.size == 48 and len(good.history_) == 1


@rules
def test_partial_fit_learns_a_sorted_stream_without_forgetting(rule):
    som = SelfOrganizingMap((6, 8), rule=rule, random_state=0)
    for part in np.array_split(X[np.argsort(X[:, 0])], 5):
        som.partial_fit(part)
    assert som.quantization_error(X) < 1.15 * fitted(rule=rule).quantization_error(X)


def test_hits_members_labels_and_planes_agree():
    som, labels = fitted(), np.where(X[:, 0] > 0, "east", "west")
    members, tallies, hits = som.members(X), som.labels_by_unit(X, labels), som.hits(X)
    assert sorted(np.concatenate(list(members.values()))) == list(range(len(X)))
    for unit, rows in members.items():
        assert (som.winners(X[rows]) == unit).all()
        assert hits[unit] == len(rows) == tallies[unit].total()
        assert tallies[unit]["east"] == (X[rows, 0] > 0).sum()
    np.testing.assert_array_equal(som.component_planes()[2], som.weights_[..., 2])


def test_a_saved_map_is_the_same_map(tmp_path):
    table = pd.DataFrame(X, columns=["a", "b", "ç"])
    som = fitted(table, topology="hexagonal", metric="cosine")
    som.save(tmp_path / "a.map")
    again = SelfOrganizingMap.load(tmp_path / "a.map")
    assert again.get_params() == som.get_params() and again.grid_ == som.grid_
    np.testing.assert_array_equal(again.predict(table), som.predict(table))
    np.testing.assert_array_equal(again.partial_fit(table).units_, som.partial_fit(table).units_)


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "map.npz"
    np.savez(path, **fitted().to_arrays() | {"format": 99})
    with pytest.raises(InputError, match="format 99"):
        SelfOrganizingMap.load(path)
    for content in (path.read_bytes()[:500], b"", b"text"):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a map"):
            SelfOrganizingMap.load(path)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"shape": (1000, 1000)}, "limit is 100,000"),
        ({"shape": (0, 3)}, "rows and columns"),
        ({"max_units": 10**9}, "to 100,000"),
        ({"topology": "round"}, "or hexagonal"),
        ({"init": "wide"}, "'random'"),
        ({"sigma": -1}, "sigma.* at least"),
        ({"epochs": 2.5}, "whole number"),
        ({"init": np.zeros((6, 8, 2))}, "3 features"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        fitted(**settings)


def test_infinity_is_refused_with_its_place():
    table = pd.DataFrame(X.copy(), columns=list("abc"))
    table.loc[17, "b"] = -np.inf
    with pytest.raises(InputError, match="row 17, column 'b'"):
        fitted(table)


def test_memory_does_not_grow_with_rows_times_units():
    table = np.random.default_rng(3).random((60_000, 8), np.float32)
    tracemalloc.start()
    fitted(table, (50, 50), epochs=2).topographic_error(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # all the distances would take 600 MB


def test_the_map_loads_no_image_library_and_no_compiler():
    script = (
        "import sys, stylescape; stylescape.WatershedClustering().fit([[0.0], [1.0]]);"
        "assert not {'PIL', 'cv2', 'skimage', 'matplotlib', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_estimators_are_hashable_and_equal_only_to_themselves():
    assert len({SelfOrganizingMap(), SelfOrganizingMap(), WatershedClustering()}) == 3
    assert repr(SelfOrganizingMap((2, 3), rule="online")).endswith("rule='online', shape=(2, 3))")
