import numpy as np
import pandas as pd
import pytest

from stylescape.core.column import Column
from stylescape.core.disk import DiskMatrix
from stylescape.core.errors import InputError
from stylescape.core.settings import HistorySettings
from stylescape.groups import crossfit
from stylescape.history import relations
from stylescape.history.trace import trace

pytestmark = pytest.mark.filterwarnings("error")
SPACES = [None, "lda", "pair", "pca", "all"]


@pytest.fixture(autouse=True)
def few_splits(monkeypatch):
    monkeypatch.setattr("stylescape.history.trace.VALIDATION_BUDGET", 0)


def said(evolution, words):
    return any(words in note for note in evolution.notes)


def between_share(evolution):
    points = evolution.coordinates.iloc[:, :2]
    means = points.groupby(evolution.attributions["group"]).transform("mean")
    return means.var().sum() / points.var().sum()


def test_shuffled_labels_show_nothing(collection):
    studies = [trace(*collection(np.zeros((12, 300)), seed=seed)) for seed in range(10)]
    assert sum(said(study, "Nothing was found") for study in studies) >= 9
    assert sum(between_share(study) <= 0.1 for study in studies) >= 9


@pytest.mark.parametrize("dimensions", [2, 11])
def test_even_forced_discriminant_axes_do_not_separate_noise(collection, dimensions):
    settings = HistorySettings(dimensions=dimensions)
    studies = [
        trace(*collection(np.zeros((12, 300)), seed=s), settings=settings) for s in range(10)
    ]
    assert {study.space for study in studies} == {"lda"}
    assert np.mean([between_share(study) for study in studies]) < 0.08  # 11/239 without any fit


@pytest.mark.parametrize("rank", [1, 2, 4])
def test_as_many_axes_survive_as_the_prototypes_span(collection, rank):
    random = np.random.default_rng(rank)
    plan = np.linalg.qr(np.column_stack([np.ones(8), random.normal(size=(8, rank))]))[0][:, 1:]
    prototypes = 9 * plan @ np.linalg.qr(random.normal(size=(200, rank)))[0].T
    study = trace(*collection(prototypes, works=30))
    assert (study.dimensions, study.surviving) == (rank, rank)
    assert study.coordinates.shape[1] == max(rank, 2)
    within = study.coordinates.groupby(study.attributions["group"]).var().mean()
    assert within.to_numpy() == pytest.approx(1, abs=0.01)
    # The folds agree on the axes, or the true plan could not be read back from the prototypes.
    assert np.linalg.lstsq(study.prototypes.iloc[:, :rank], plan)[1].max() < 0.05


def test_unknown_works_are_placed_and_attributed_but_are_no_group(collection, styles):
    features, groups = collection(styles(3, 20, 1.5))
    study = trace(features, groups.mask(groups.index % 10 == 0, ""))
    assert study.states["works"].to_dict() == {"g0": 18, "g1": 18, "g2": 18}
    assert study.attributions["predicted"].tolist() == groups.tolist()
    assert study.coordinates.notna().all(axis=None)


def test_a_mislabelled_work_is_given_back_to_its_group(collection, styles):
    features, groups = collection(styles(3, 400, 0.4))
    groups[0] = "g2"
    assert trace(features, groups).attributions.loc[0, "predicted"] == "g0"


def test_nothing_describes_groups_that_cannot_be_told_apart(collection):
    study = trace(*collection(np.zeros((4, 50))), settings=HistorySettings(space="pair"))
    assert study.nothing_found and study.pairs.empty and study.model is None
    assert study.space == "all"
    assert (study.attributions["predicted"] == "").all()
    assert study.attributions["confidence"].isna().all()


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("rows", [[0], [0, 1]])
def test_a_small_group_is_placed_and_changes_no_result(collection, styles, rows, space):
    features, groups = collection(styles(4, 5, 3))
    years = pd.Series(range(80))
    study, without = (
        trace(
            features,
            groups.mask(groups.index.isin(rows), name),
            years=years,
            settings=HistorySettings(space=space),
        )
        for name in ("Style of g0", "")
    )
    pd.testing.assert_frame_equal(study.moves, without.moves)
    assert study.validation.accuracy == without.validation.accuracy
    assert np.isnan(study.states.loc["Style of g0", "position"])
    assert study.prototypes.loc["Style of g0"].notna().all()
    assert study.attributions.loc[0, ["group", "predicted"]].tolist() == ["Style of g0", "g0"]
    assert said(study, "the history and the accuracy: Style of g0")


def test_an_assumed_order_is_noted(collection, styles):
    study = trace(*collection(styles(3, 5, 2)), assume_order=True)
    assert study.moves["to"].tolist() == ["g1", "g2"]
    assert said(study, "row order: g0, g1, g2")


def test_no_chronology_is_invented(collection, styles):
    study = trace(*collection(styles(4, 5, 2)))
    assert not study.ordered
    assert study.moves.empty and study.triads.empty and study.shuffled_orders.empty
    assert len(study.groups) == 6
    assert not study.groups["nearest_predecessor"].any()
    assert said(study, "--order")


def test_groups_go_by_median_year_then_first_year(collection, styles):
    features, groups = collection(styles(4, 5, 2), works=3)
    years = pd.Series([1700, 1710, 1900, 1640, 1650, 1660, 1600, 1650, 1655, None, None, None])
    study = trace(features, groups, years=years)
    assert list(study.states.index) == ["g2", "g1", "g0", "g3"]
    assert study.moves["to"].tolist() == ["g1", "g0"]
    assert said(study, "Tied in median year") and said(study, "g2 with g1")
    assert said(study, "Undated, and so left out of the history: g3")


def test_neither_a_name_nor_row_order_breaks_a_tie(collection, styles):
    features, groups = collection(styles(7, 3, 2), works=1)
    years = pd.Series([1, 2, 3, 3, 4, 5, 6])
    study = trace(features, groups, years=years)
    turned = trace(features[::-1], groups[::-1], years=years[::-1])
    assert study.moves["length"].isna().tolist() == [False, True, True, True, False, False]
    assert study.triads["counter_dialectics"].notna().tolist() == [False] * 4 + [True]
    assert "--order" in study.moves["note"][2]
    pd.testing.assert_frame_equal(study.moves.iloc[:, 2:], turned.moves.iloc[:, 2:])
    assert study.states["position"].tolist() == [1, 2, 3, 3, 5, 6, 7]


def test_an_order_may_leave_groups_out(collection, styles):
    features, groups = collection(styles(4, 5, 2))
    study = trace(features, groups, order=["g3", "g0", "g1"])
    assert study.moves["from"].tolist() == ["g3", "g0"]
    assert list(study.validation.confusion.index) == ["g3", "g0", "g1", "g2"]
    assert said(study, "left out of the history: g2")


def test_overlap_and_nearest_predecessor(collection):
    features, groups = collection([[0, 0], [10, 0], [10, 9], [2, 0]], works=2000)
    settings = HistorySettings(space="all", standardize=False)
    study = trace(features, groups, order=groups.unique(), settings=settings)
    overlaps = study.groups.set_index(["a", "b"])["overlap"]
    assert overlaps["g0", "g3"] == pytest.approx(0.317, abs=0.03)  # two deviations apart
    assert overlaps["g0", "g1"] < 0.001
    assert study.states["nearest_predecessor"].tolist() == ["", "g0", "g1", "g0"]
    assert study.states["spread"].to_numpy() == pytest.approx(2**0.5, rel=0.05)


def test_confounds_are_reported_beside_the_accuracy(collection, styles):
    features, groups = collection(styles(3, 5, 2))
    study = trace(features, groups, confounds=collection(styles(3, 3, 3), seed=1)[0])
    assert study.confound.found
    assert said(study, "bytes per pixel")


def test_a_large_study_is_fitted_on_a_sample_in_blocks(collection, styles, monkeypatch):
    monkeypatch.setattr(crossfit, "FITTED_CELLS", 30_000)
    monkeypatch.setattr(crossfit, "BLOCK_CELLS", 5_000)
    monkeypatch.setattr(relations, "ALL_PAIRS_UP_TO", 25)
    features, groups = collection(styles(50, 20, 2))
    study = trace(features.astype("float32"), groups, order=groups.unique())
    assert said(study, "a random 300 of the 1,000 works")
    assert (study.attributions["predicted"] == groups).mean() > 0.98
    assert len(study.groups) < 50 * 49 / 2
    assert study.groups["nearest_predecessor"].sum() == 49


@pytest.mark.parametrize(
    ("space", "standardize"), [(None, True), ("lda", False), ("pair", True), ("pca", True)]
)
@pytest.mark.parametrize("works", [[1], [6], [6, 1], [2, 2], [6, 1, 6, 2], [1, 1, 1, 1]])
@pytest.mark.parametrize(("columns", "noise"), [(1, 1), (30, 1), (3, 0)])
def test_small_studies_give_values_or_reasons(
    collection, works, columns, noise, space, standardize
):
    features, groups = collection(np.ones((len(works), columns)), works, noise=noise)
    settings = HistorySettings(space=space, standardize=standardize)
    study = trace(features, groups, order=groups.unique(), settings=settings)
    assert np.isfinite(study.coordinates).all(axis=None)
    assert len(study.moves) == (1 if works == [6, 1, 6, 2] else len(works) - 1)
    assert (study.moves["opposition"].notna() | (study.moves["note"] != "")).all()
    assert (study.triads["counter_dialectics"].notna() | (study.triads["note"] != "")).all()
    assert study.validation or study.notes


def test_one_row_a_state_uses_all_columns_and_claims_no_interval(collection, styles):
    features, groups = collection(styles(5, 4, 1), works=1)
    study = trace(features, groups, order=groups)
    assert (study.space, study.dimensions, study.validation) == ("all", 4, None)
    assert study.moves.filter(regex="(?<!shuffled)_(low|high)").isna().all(axis=None)


def test_equal_prototypes_are_explained(collection, styles):
    features, groups = collection(styles(4, 3, 3))
    features.iloc[40:60] = features.iloc[20:40].to_numpy()
    study = trace(features, groups, order=groups.unique())
    assert study.moves["length"][1] == study.moves["length_low"][1] == 0
    assert np.isnan(study.triads["counter_dialectics"][1])
    assert "coincide" in study.triads["note"][1]


def test_opposition_from_near_the_average_is_flagged(collection):
    features, groups = collection([[-5, 0], [5, 0], [0, 0], [0, 5]])
    moves = trace(
        features, groups, order=groups.unique(), settings=HistorySettings(space="all")
    ).moves
    assert moves["note"][1] == ""
    assert "within noise" in moves["note"][2]


@pytest.mark.parametrize("space", ["lda", "pca", "all"])
def test_constant_and_repeated_columns_add_nothing(collection, styles, space):
    features, groups = collection(styles(4, 5, 2))
    plain, padded = (
        trace(table, groups, order=groups.unique(), settings=HistorySettings(space=space)).moves
        for table in (features, features.assign(again=features["x1"], flat=3.3, empty=np.nan))
    )
    pd.testing.assert_frame_equal(plain, padded)


@pytest.mark.parametrize("space", SPACES)
def test_empty_cells_leave_no_hole(collection, styles, space):
    features, groups = collection(styles(4, 5, 2))
    holed = features.mask(np.random.default_rng(0).random(features.shape) < 0.2)
    study = trace(holed, groups, order=groups.unique(), settings=HistorySettings(space=space))
    for table in (study.coordinates, study.pairs, study.attributions, study.groups):
        assert table.notna().all(axis=None)


def test_a_named_pair_is_the_space(collection, styles):
    features, groups = collection(styles(3, 5, 2))
    study = trace(features, groups, settings=HistorySettings(pair=("x3", "x1"), standardize=False))
    pd.testing.assert_frame_equal(study.coordinates, features[["x3", "x1"]])


def test_bad_input_is_refused_with_its_cause(collection, styles):
    features, groups = collection(styles(3, 2, 2))
    with pytest.raises(InputError, match='No feature "x9"'):
        trace(features, groups, settings=HistorySettings(pair=("x0", "x9")))
    with pytest.raises(InputError, match='"g7", which is no group'):
        trace(features, groups, order=["g0", "g7"])
    features.loc[4, "x1"] = np.inf
    with pytest.raises(InputError, match="row 4, column 'x1'"):
        trace(features, groups)


def test_names_stay_text_in_a_notebook(collection, styles):
    features, groups = collection(styles(3, 2, 2))
    names = groups.replace({"g0": "<b>", "g2": "<i>"})
    study = trace(features, names, order=["<b>", "g1"])
    assert "<b>" in repr(study)
    assert "<b>" not in study._repr_html_() and "<i>" not in study._repr_html_()


def test_a_matrix_on_disk_in_single_precision_gives_the_same(
    collection, styles, monkeypatch, tmp_path
):
    features, groups = collection(styles(4, 30, 0.5), works=200)
    features = np.exp(features).astype("float32")
    double = trace(features, groups, order=groups.unique())
    monkeypatch.setattr("stylescape.groups.ranks.DOUBLE_CELLS", 0)
    monkeypatch.setattr("stylescape.groups.pairs.MOST_WORKS", 700)
    monkeypatch.setattr(DiskMatrix, "__array__", None)
    values = DiskMatrix([features.to_numpy()], features.shape, tmp_path)
    columns = [Column(name, name) for name in features]
    single = trace(values, groups, columns=columns, order=groups.unique())
    for name in ("attributions", "coordinates", "moves"):
        pd.testing.assert_frame_equal(getattr(single, name), getattr(double, name), atol=1e-3)
    assert said(single, "a random 700 works")
    assert single.pairs["alpha"][0] == pytest.approx(double.pairs["alpha"][0], rel=0.2)
