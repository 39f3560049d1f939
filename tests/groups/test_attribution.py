import numpy as np
import pandas as pd
import pytest
from quick import without_figures
from sklearn.linear_model import LogisticRegression

import stylescape
from stylescape.core.column import Column
from stylescape.groups.classifier import StyleClassifier
from stylescape.groups.discriminant import fit_discriminant
from stylescape.groups.evidence import Evidence
from stylescape.groups.model import StyleModel
from stylescape.groups.strangers import fit_strangers


def test_distances_equal_those_of_the_inverse_covariance(collection, styles):
    features, groups = collection(styles(3, 30, 1), works=6)
    values, labels = features.to_numpy(), groups.factorize()[0]
    fitted = fit_discriminant(values, labels, 4, shrinkage=0.3)
    gaps = ((values - fitted.centre) / fitted.spread)[:, None] - fitted.means[:3]
    own = gaps[np.arange(18), labels]
    inverse = np.linalg.inv(0.7 * own.T @ own / 15 + 0.3 * np.eye(30))
    assert fitted.distances(values)[:, :3] == pytest.approx(np.vecdot(gaps @ inverse, gaps))
    assert np.isnan(fitted.distances(values)[:, 3]).all()


def test_the_fit_of_strangers_is_logistic_regression():
    both = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0, 0], [1, 1]], 100, 0)
    both = (both - both.mean(axis=0)) / both.std(axis=0)
    theirs = LogisticRegression(tol=1e-8).fit(both, np.repeat([0, 1], 100))
    ours = fit_strangers(both[:100], both[100:], 5)
    assert ours[:3] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-3)
    assert fit_strangers(both[100:], both[:100], 5)[1:3].tolist() == [0, 0]


@pytest.mark.parametrize("known", [2, 3, 12])
def test_strangers_get_little_confidence_and_members_much(collection, styles, known):
    prototypes = styles(known + 20, 60, 0.7)
    model = StyleClassifier().fit(*collection(prototypes[:known], works=30)).model_
    features, groups = collection(prototypes, works=20, seed=1)
    predicted, confidence, _ = model.attribute(features)
    member = groups.isin(model.groups).to_numpy()
    assert (confidence[~member] >= 0.9).mean() <= 0.03
    assert confidence[member].mean() > max(0.7, confidence[~member].mean() + 0.25)
    assert (predicted == groups)[member].mean() > 0.9


def test_a_model_of_format_1_answers_as_it_did(collection, styles):
    features, groups = collection(styles(3, 30, 0.5))
    arrays = StyleClassifier().fit(features, groups).model_.to_arrays()
    del arrays["strangers"]
    model, values = StyleModel.from_arrays(arrays), features.to_numpy()
    assert np.array_equal(model.attribute(values)[1], model.probabilities(values).max(axis=1))
    assert np.isnan(model.judge(values).none).all()


def test_evidence_names_planted_traits_and_the_nearest_works(collection):
    features, groups = collection([[3, 3, 3, 0], [0, 0, 0, 0]], works=40)
    model, values = StyleClassifier().fit(features, groups).model_, features.to_numpy()
    ends = [("warm", "cool", "colour"), ("red", "blue", "colour"), ("rough", "smooth", "relief")]
    columns = [Column(f"x{n}", "", "", "", *one) for n, one in enumerate([*ends, "abc"])]
    evidence = Evidence(model, columns, values, list(map(str, range(80))), groups.tolist())
    work = np.array([[4.5, 3, 0.5, 1]])
    (found,) = evidence.place(work, work)
    assert (found["group"], found["runner_up"]) == ("g0", "g1")
    assert (found["traits_for"], found["traits_against"]) == ("warm", "smooth")
    nearest = 40 + np.linalg.norm(values[40:] - work, axis=1).argsort()[:3]
    assert found["runner_up_nearest"] == "; ".join(map(str, nearest))
    apart = np.linalg.norm(values[:40, None] - values[:40], axis=2)
    listed = evidence.nearest_works(np.zeros((80, 1), int))
    assert np.array_equal(listed[:40, 0], apart.argsort()[:, 1:4])


@pytest.fixture
def table(collection, styles):
    features, groups = collection(styles(3, 20, 1.2))
    return features.assign(artist=groups.map({"g0": "Hals", "g1": "Leyster", "g2": "Steen"}))


def test_doubts_list_the_wrong_labels_and_nothing_where_there_are_none(table):
    assert stylescape.evolution(table, "artist").doubts.empty
    table.loc[[3, 45], "artist"] = "Leyster", "Hals"
    found = stylescape.evolution(table, "artist")
    doubts = found.doubts.sort_values("catalogued")
    assert doubts[["catalogued", "suggested"]].to_numpy().tolist() == [
        ["Hals", "Steen"],
        ["Leyster", "Hals"],
    ]
    assert set(found.attributions["doubt"].nlargest(2).index) == {3, 45}
    assert doubts["reasons"].str.contains("For (?:Steen|Hals): (?:high|low) x").all()
    chances = found.attributions[["confidence", "runner_up_confidence", "none"]].sum(axis=1)
    assert chances.between(0.7, 1 + 1e-9).all()


def test_qualified_works_change_no_result_and_are_judged_against_the_master(table):
    rows = [0, 1, 25, 50]
    without = table.assign(artist=table["artist"].mask(table.index.isin(rows), ""))
    table.loc[[0, 25], "artist"] = "Hals (?)", "Workshop of Hals"
    table["Artist Prefix"] = pd.Series({1: "Copy after", 50: "Attributed to", 7: "Painted by"})
    found = stylescape.evolution(table, "artist")
    pd.testing.assert_frame_equal(found.moves, stylescape.evolution(without, "artist").moves)
    judged = found.attributions.loc[rows]
    assert judged["attribution"].tolist()[:3] == ["Hals (?)", "Copy after Hals", "Workshop of Hals"]
    assert judged["master"].tolist() == ["Hals", "Hals", "Hals", "Steen"]
    assert (judged["catalogued_confidence"] > 0.3).tolist() == [True, True, False, True]
    assert found.doubts.empty
    assert len(stylescape.evolution(table, "artist", qualifiers=False).states) == 5
    table = table.rename(columns={"Artist Prefix": "status"})
    named = stylescape.evolution(table, "artist", qualifier_column="status")
    pd.testing.assert_frame_equal(named.attributions, found.attributions)


def test_a_run_reads_the_mets_prefix_and_places_with_evidence(images, tmp_path):
    paths = sorted(path.relative_to(images).as_posix() for path in images.glob("*/*"))
    works = pd.DataFrame({"file": paths, "Artist Display Name": [p.split("/")[0] for p in paths]})
    works["Artist Prefix"] = pd.Series({0: "Copy after", 1: "Lent in secret by"})
    with without_figures():
        study = stylescape.run(images, tmp_path / "study", metadata=works, families="tone,colour")
    copy = study.attributions.iloc[0]
    assert copy[["group", "attribution", "predicted"]].tolist() == ["", "Copy after ash", "ash"]
    assert study.prototypes.set_index("group")["works"]["ash"] == 5
    page = "".join(path.read_text() for path in study.folder.glob("explorer/data/*.js"))
    assert "Copy after ash" in page and "secret" not in page
    placed = study.place(images / paths[-1]).iloc[0]
    assert placed["group"] == "cedar" and placed["nearest"].startswith(paths[-1])
    assert placed["runner_up_nearest"].startswith(placed["runner_up"])
    assert 0.5 < placed["confidence"] <= 1 - placed["none"] < 0.9
