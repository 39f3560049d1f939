import subprocess
import sys
import tracemalloc

import cv2
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from stylescape import FeatureSpace, InputError
from stylescape.space import fitting
from stylescape.space.model import SpaceModel


def noise(rows=200, dtype=np.float64, **families):
    names = [f"{family}_{i}" for family, count in families.items() for i in range(count)]
    values = np.random.default_rng(0).standard_normal((rows, len(names)))
    return pd.DataFrame(values.astype(dtype), columns=names)


def placed(table, **options):
    return FeatureSpace(**options).fit_transform(table)


@parametrize_with_checks([FeatureSpace(), FeatureSpace(scaling="zscore")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_zscores_are_the_plain_ones():
    table = noise(hu=7, colour=3) * 5 + 2
    assert placed(table, scaling="zscore") == pytest.approx(
        ((table - table.mean()) / table.std()).values
    )


def test_units_do_not_matter():
    table = noise(colour=4, mine=2)
    assert placed(table * [1e-30, 1, 1e12, 3, 1e200, 7] + [0, 5, 0, 0, 0, 1]) == pytest.approx(
        placed(table)
    )


@pytest.mark.parametrize("share", [0.005, 0.15])
def test_outliers_leave_the_rest_apart(share):
    table = noise(colour=3)
    spoilt, count = table.copy(), round(200 * share)
    spoilt.iloc[:count, 0] = 1e15
    places = placed(spoilt)
    assert abs(places).max() <= 3
    assert places[count:, 0].std() > placed(table)[:, 0].std() / 4


def test_many_haralick_columns_do_not_outvote_colour():
    variances = placed(noise(2000, haralick=56, colour=24)).var(axis=0)
    assert variances[:56].sum() == pytest.approx(variances[56:].sum(), rel=0.1)


def test_columns_that_say_the_same_share_a_vote():
    table = noise(2000, haralick=20, colour=1)
    table.iloc[:, 1:20] = table.values[:, :1] + 0.05 * table.values[:, 1:20]
    variances = placed(table).var(axis=0)
    assert variances[:20].sum() == pytest.approx(variances[20], rel=0.1)


@pytest.mark.parametrize("rows", [2, 5, 200])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_constant_and_repeated_columns_add_nothing(rows, dtype):
    table = noise(rows, dtype, colour=12, mine=2)
    padded = table.assign(colour_flat=dtype(0.1), colour_again=table.colour_3, empty=dtype("nan"))
    padded.insert(0, "copy", table.colour_1)
    assert pdist(placed(padded)) == pytest.approx(pdist(placed(table)), rel=1e-5)
    assert np.count_nonzero(placed(padded).any(axis=0)) == 14


def test_a_column_in_other_units_adds_nothing():
    table = noise(mine=3)
    assert not placed(table.assign(turned=32 - 1.8 * table.mine_0))[:, 3].any()


def test_a_column_that_varies_in_one_row_is_kept(monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLE", 20)
    values = np.zeros((5000, 2))
    values[[17, 4000], [0, 1]] = 1
    assert np.argwhere(placed(values)).tolist() == [[17, 0], [4000, 1]]


def test_an_empty_cell_goes_to_the_centre():
    table = noise(colour=3)
    table.iloc[4, 1] = np.nan
    assert np.isfinite(placed(table)).all()
    assert placed(table)[4, 1] == 0


def test_infinity_is_refused_by_row_and_column():
    table = noise(colour=3)
    table.iloc[4, 1] = -np.inf
    with pytest.raises(InputError, match="row 4, column 'colour_1'"):
        placed(table)


@pytest.mark.parametrize("values", [np.ones((1, 4)), np.full((9, 3), 0.1)])
def test_rows_that_are_all_equal_share_a_place(values):
    assert not placed(values).any()


@pytest.mark.parametrize("others", [[0, 0, 0], [1e-9, -3e-7, 2e-12]])
def test_a_vanishing_hu_moment_has_one_value(others):
    places = placed(pd.DataFrame({"hu_7": [0, 1e-21, -1e-21, *others]}))
    assert places[0] == places[1] == places[2]


def symmetric_shapes(arms):
    """Hu's moments of an L of each (length, width), at four places and quarter turns."""
    rows = []
    for length, width in arms:
        for turn in range(4):
            mask = np.zeros((700, 700), np.uint8)
            mask[:length, :width] = mask[:width, :length] = 1
            mask = np.pad(np.rot90(mask, turn), [(37 * turn, 0), (11 * turn, 0)])
            rows.append(cv2.HuMoments(cv2.moments(mask, True)).ravel())
    return pd.DataFrame(rows, columns=[f"hu_{i}" for i in range(1, 8)])


@pytest.mark.parametrize("scaling", ["robust", "zscore"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("arms", [[(90, 30), (70, 50), (99, 99)], [(600, 3), (500, 9), (90, 30)]])
def test_equal_symmetric_shapes_share_a_place(scaling, dtype, arms):
    table = symmetric_shapes(arms).astype(dtype)
    assert table.hu_7.nunique() > 3  # the noise is there
    places = placed(table, scaling=scaling).reshape(3, 4, 7)
    assert np.ptp(places, axis=1).max() < 1e-6
    assert pdist(places[:, 0]).min() > 0.01


def test_a_small_true_seventh_moment_is_kept():
    table = symmetric_shapes([(99, 99)])
    table.loc[2:, "hu_7"] = [1e-12, -1e-12]
    assert np.ptp(placed(table, scaling="zscore")[:, 6]) > 2


def test_labels_are_not_used():
    table = noise(colour=5)
    assert np.array_equal(FeatureSpace().fit_transform(table, table.colour_0 > 0), placed(table))


def test_the_model_survives_as_arrays():
    table = noise(hu=8, colour=5)
    space = FeatureSpace().fit(table)
    model = SpaceModel.from_arrays(space.model_.to_arrays())
    assert np.array_equal(model.transform(table.values), space.transform(table))
    assert np.array_equal(model.transform(table.values[3]), space.transform(table)[3])


@pytest.mark.parametrize("scaling", ["robust", "zscore"])
def test_memory_beyond_the_result_is_bounded(scaling):
    table = noise(400_000, np.float32, colour=20, mine=20)
    tracemalloc.start()
    places = placed(table, scaling=scaling)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * places.nbytes


def test_applying_a_model_loads_no_heavy_library():
    code = "import sys, stylescape.space.search; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "pandas", "numba", "scipy", "cv2"} & set(loaded.stdout.split())


def test_columns_that_agree_in_the_sample_are_repeats_only_if_they_agree_everywhere(monkeypatch):
    monkeypatch.setattr("stylescape.space.fitting.SAMPLE", 50)
    values = np.random.default_rng(0).normal(size=(500, 1)) * [1, 2, 3, 0]
    unsampled = np.random.default_rng(0).permutation(500)[-1]
    values[unsampled, 2:] += 5
    assert FeatureSpace().fit(values).model_.weights.tolist() == [1, 0, 1, 1]
