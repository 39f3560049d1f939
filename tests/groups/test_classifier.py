import subprocess
import sys

import numpy as np
import pytest
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.utils.estimator_checks import parametrize_with_checks

from stylescape.core.pca import principal_directions
from stylescape.groups.classifier import StyleClassifier
from stylescape.groups.discriminant import fit_discriminant, group_means
from stylescape.groups.model import StyleModel
from stylescape.groups.ranks import RankScale, SplitRanks
from stylescape.groups.shrinkage import left_out_distances


@parametrize_with_checks([StyleClassifier()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_ranks_become_normal_scores():
    values = np.random.default_rng(0).poisson(3, (50, 4)).astype(float)
    shares = (rankdata(values, axis=0) - 0.5) / 50
    assert RankScale.fit(values)(values) == pytest.approx(ndtri(0.025 + 0.95 * shares), abs=3e-3)


def test_split_ranks_equal_a_scale_fitted_on_the_training_works():
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 150)).round(1)
    values[random.random(values.shape) < 0.1] = np.nan
    train = random.random(300) < 0.5
    assert np.array_equal(SplitRanks(values)(train), RankScale.fit(values[train])(values))


@pytest.mark.parametrize("columns", [5, 60])
def test_left_out_distances_equal_those_of_refitting(columns):
    random = np.random.default_rng(0)
    labels, sizes = np.repeat([0, 1, 2], [5, 7, 9]), np.array([5, 7, 9])
    values = random.normal(size=(21, columns)) + labels[:, None]
    means = group_means(values, labels, 3)
    residuals = values - means[labels]
    variances, directions = principal_directions(residuals / np.sqrt(18))
    fast = left_out_distances(
        residuals @ directions.T, labels, means, sizes, variances, directions, np.array([0.3])
    )
    for work in range(21):
        rest, names = np.delete(values, work, 0), np.delete(labels, work)
        centres = group_means(rest, names, 3)
        scatter = (rest - centres[names]).T @ (rest - centres[names])
        inverse = np.linalg.inv(0.7 * scatter / 18 + 0.3 * np.eye(columns))
        gaps = values[work] - centres
        assert fast[0, work] == pytest.approx(np.vecdot(gaps @ inverse, gaps))


@pytest.mark.parametrize("count", [4, 12])
def test_axes_are_those_of_plain_lda_when_works_are_many(collection, styles, count):
    features, groups = collection(styles(count, 6, 1), works=500)
    values = features.to_numpy() @ styles(6, 6, 1)
    labels = groups.factorize()[0]
    ours = values @ fit_discriminant(values, labels, count, shrinkage=1e-8).axes()[0]
    theirs = LinearDiscriminantAnalysis().fit_transform(values, labels)
    agreement = np.diag(np.corrcoef(ours.T, theirs.T), theirs.shape[1])
    assert np.abs(agreement) == pytest.approx(1, abs=1e-4)


def test_units_skew_and_useless_columns_change_nothing(collection, styles):
    features, groups = collection(styles(3, 8, 0.7))
    values = features.to_numpy()
    messy = np.column_stack([np.exp(values) * 1e-20, np.exp(values[:, 0]) * 1e-20, np.ones(60)])
    messy = np.column_stack([messy, np.full(60, np.nan)])
    plain = StyleClassifier().fit(values, groups).predict_proba(values)
    assert StyleClassifier().fit(messy, groups).predict_proba(messy) == pytest.approx(plain)


def test_copes_with_more_features_than_works_and_empty_cells(collection, styles):
    def holed(seed):
        features, groups = collection(styles(4, 500, 0.4), works=8, seed=seed)
        return features.mask(np.random.default_rng(seed).random(features.shape) < 0.1), groups

    assert StyleClassifier().fit(*holed(0)).score(*holed(1)) > 0.9


@pytest.mark.parametrize("gap", [0.0, 0.12, 0.25])
def test_confidence_matches_accuracy_on_new_works(collection, styles, gap):
    classifier = StyleClassifier().fit(*collection(styles(5, 200, gap), works=40))
    features, groups = collection(styles(5, 200, gap), works=300, seed=1)
    confidence = classifier.predict_proba(features).max(axis=1).mean()
    assert confidence == pytest.approx(classifier.score(features, groups), abs=0.07)


def test_a_small_group_is_neither_starved_nor_greedy(collection, styles):
    prototypes = styles(4, 300, 0.35)
    classifier = StyleClassifier().fit(*collection(prototypes, works=[150, 40, 8, 1]))
    features, groups = collection(prototypes[:3], works=100, seed=1)
    assert (classifier.predict(features) == groups).groupby(groups).mean().min() > 0.7


def test_strangers_are_unlike_every_group_and_members_are_not(collection, styles):
    model = StyleClassifier().fit(*collection(styles(4, 40, 1.5), works=40)).model_
    members = collection(styles(4, 40, 1.5), works=200, seed=1)[0].to_numpy()
    mixtures = np.random.default_rng(0).permuted(members, axis=0)  # usual values, never so combined
    assert model.attribute(members)[2].mean() < 0.005
    assert model.attribute(mixtures)[2].mean() > 0.5
    assert (model.attribute(mixtures)[1] >= 0.9).mean() <= 0.03


def test_a_work_far_beyond_the_range_is_unlike_every_group(collection):
    model = StyleClassifier().fit(*collection([[0, 0], [4, 4]], works=50)).model_
    groups, _, unlike = model.attribute(np.array([[4.0, 4.0], [400.0, 4.0]]))
    assert (groups, unlike.tolist()) == (["g1", "g1"], [False, True])


def test_a_stored_model_gives_the_same_answers(collection, styles, tmp_path):
    features, groups = collection(styles(3, 30, 0.5))
    model = StyleClassifier().fit(features, groups).model_
    np.savez(tmp_path / "model.npz", **model.to_arrays())
    restored = StyleModel.from_arrays(dict(np.load(tmp_path / "model.npz")))
    for ours, theirs in zip(model.attribute(features), restored.attribute(features), strict=True):
        assert np.array_equal(ours, theirs)


def test_the_model_needs_only_numpy():
    code = "import sys, stylescape.groups.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "sklearn", "numba"} & set(loaded)


@pytest.mark.parametrize("works", [2, 64, 700])
def test_the_scale_equals_a_search_of_each_column(works):
    random = np.random.default_rng(0)
    values = random.normal(size=(1000, 150)).round(2)
    values[random.random(values.shape) < 0.1] = np.nan
    scale = RankScale.fit(values[:works])
    each = zip(scale(values).T, scale.knots, values.T[scale.columns], strict=True)
    for scaled, knots, cells in each:
        knots = knots[~np.isnan(knots)]
        shares = (knots.searchsorted(cells) + knots.searchsorted(cells, "right")) / len(knots) / 2
        slow = np.where(np.isnan(cells), 0, ndtri(0.025 + 0.95 * shares))
        assert np.allclose(scaled, slow, atol=3e-3)
