import numpy as np
import pandas as pd
import pytest
from scipy.stats import percentileofscore

from stylescape import FeatureSpace
from stylescape.core.column import Column
from stylescape.space import traits
from stylescape.space.percentiles import unusual_features
from stylescape.space.search import shared_traits

FEATURES = np.random.default_rng(0).lognormal(size=(60, 50))
COLUMNS = [Column(f"f{n}", f"F{n}", high=f"much {n}", low=f"little {n}") for n in range(50)]


def test_unusual_features_are_the_furthest_percentiles_over_all_blocks(monkeypatch):
    monkeypatch.setattr("stylescape.space.percentiles.BLOCK_CELLS", 2000)
    columns, percentiles = unusual_features(FEATURES, COLUMNS)
    exact = np.array([percentileofscore(cells, cells, "mean") for cells in FEATURES.T]).T
    assert np.allclose(percentiles, np.take_along_axis(exact, columns, 1))
    assert np.allclose(abs(percentiles - 50), -np.sort(-abs(exact - 50))[:, :16], atol=1e-4)


def test_the_page_names_the_trait_that_a_search_names_first(monkeypatch):
    monkeypatch.setattr(traits, "BLOCK_CELLS", 150)
    monkeypatch.setattr(traits, "HELD_CELLS", 140)
    features = FEATURES[:, :6]
    columns = [Column("bare", "Bare"), Column("half", "Half", high="much"), *COLUMNS[:4]]
    model = FeatureSpace().fit(features).model_
    others = np.random.default_rng(1).integers(60, size=(60, 3))
    codes = traits.strongest_shared(features, others, model, columns)
    assert 0 < np.count_nonzero(codes) < codes.size
    for (item, rank), code in np.ndenumerate(codes):
        named = [columns[(code - 1) // 2].phrase(high=code % 2 == 0)] if code else []
        other = features[others[item, rank]]
        assert named == shared_traits(features[item], other, model, columns, n=1)


def test_a_table_is_taken_in_z_scores():
    features = np.array([[9.0, 0], [9, 0], [0, 0], [0, np.nan], [0, 0], [4, 0]])
    others = np.array([[1], [2], [3], [2], [0], [0]])
    codes = traits.strongest_shared(features, others, None, COLUMNS[:2])
    assert codes.ravel().tolist() == [2, 0, 1, 1, 0, 0]


def slow_merits(features, columns):
    ranks = pd.DataFrame(features).rank()
    shares = ((ranks - 0.5) / ranks.count() * 100).to_numpy()
    worded = traits.worded_ends(columns)
    return abs(shares - 50) + 8 * np.where(shares > 50, worded[:, 1], worded[:, 0])


@pytest.mark.parametrize(("quantiles", "error"), [(1000, 1e-4), (200, 0.8)])
def test_unusual_features_with_ties_empty_cells_and_a_long_column(monkeypatch, quantiles, error):
    monkeypatch.setattr("stylescape.space.percentiles.QUANTILES", quantiles)
    random = np.random.default_rng(0)
    features = random.normal(size=(600, 50))
    features[:, :15] = features[:, :15].round().clip(0)
    features[:, 15], features[:, 16] = 3, np.nan
    features[random.random(features.shape) < np.linspace(0, 1, 600)[:, None]] = np.nan
    columns = [*COLUMNS[::2], *(Column("", "", high="x" * (n % 2)) for n in range(25))]
    found, percentiles = unusual_features(features, columns)
    merits = slow_merits(features, columns)
    theirs = np.where(np.isnan(percentiles), np.nan, np.take_along_axis(merits, found, 1))
    close = np.isclose(theirs, -np.sort(-merits)[:, :16], 0, error, equal_nan=True)
    assert close.mean() > 1 - error / 100  # at the median itself, the bonus may change sides


def test_coarse_scores_name_a_trait_nearly_as_strong(monkeypatch):
    model = FeatureSpace().fit(FEATURES).model_
    others = np.random.default_rng(1).integers(60, size=(60, 3))
    exact = traits.strongest_shared(FEATURES, others, model, COLUMNS)
    monkeypatch.setattr(traits, "folder_of", lambda _: "a folder")
    coarse = traits.strongest_shared(FEATURES, others, model, COLUMNS)
    scores = model.scores(FEATURES)
    strength = traits.shared_strength(scores[:, None], scores[others])
    best, named = (
        np.take_along_axis(strength, (c[..., None] - 1) // 2, 2) for c in (exact, coarse)
    )
    assert np.array_equal(exact > 0, coarse > 0) and (best - named)[exact > 0].max() < 0.05
