import numpy as np
import pytest

from stylescape.core.nearest import NeighbourIndex, nearest
from stylescape.core.sieve import SievedIndex


def slow_nearest(queries, rows, n):
    scale = np.abs(rows).max()
    steps = (queries[:, None].astype(float) - rows) / scale
    distances = np.sqrt(np.nansum(steps**2, axis=2)) * scale
    order = np.argsort(distances, axis=1, kind="stable")[:, :n]
    return order, np.take_along_axis(distances, order, 1)


@pytest.mark.parametrize("n", [1, 2, 30, 500])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1, 1e9), (1e-200, 0), (1e200, 1e201)])
def test_agrees_with_brute_force_at_any_scale(n, scale, shift):
    queries, rows = np.random.default_rng(0).normal(size=(2, 300, 5)) * scale + shift
    found, expected = nearest(queries, rows, n), slow_nearest(queries, rows, n)
    np.testing.assert_array_equal(found[0], expected[0])
    np.testing.assert_allclose(found[1], expected[1], rtol=1e-12)


@pytest.mark.parametrize("far", [1e3, 1e5, 1e12, 1e30])
def test_fine_structure_far_from_the_rest_is_resolved(far):
    queries, rows = np.random.default_rng(1).normal(size=(2, 200, 3))
    queries[:60] += min(far, 1e13)
    rows[:60] += min(far, 1e13)
    rows[-1] = far
    np.testing.assert_array_equal(nearest(queries, rows, 3)[0], slow_nearest(queries, rows, 3)[0])


@pytest.mark.parametrize("n", [1, 5, 40])
def test_the_first_of_equal_rows_wins(n):
    rng = np.random.default_rng(2)
    rows = np.tile(rng.normal(size=(7, 20)), (15, 1)).astype(np.float32)
    queries = np.vstack([rng.normal(size=(50, 20)).astype(np.float32), rows[:7]])
    np.testing.assert_array_equal(nearest(queries, rows, n)[0], slow_nearest(queries, rows, n)[0])


@pytest.mark.parametrize("n", [5, 19, 30])
def test_many_neighbours_among_many_rows(n):
    rows = np.random.default_rng(5).normal(size=(2011, 4))
    np.testing.assert_array_equal(
        nearest(rows[:99], rows, n)[0], slow_nearest(rows[:99], rows, n)[0]
    )


@pytest.mark.parametrize("decay", [0, 1, 3])
def test_the_sieve_loses_no_neighbour(decay):
    rng = np.random.default_rng(6)
    rows = rng.normal(size=(300, 80)) / np.arange(1, 81) ** decay
    queries = rows[:200] + rng.normal(size=(200, 80)) * np.geomspace(1e-3, 30, 200)[:, None]
    for table in (queries, np.where(rng.random(queries.shape) < 0.05, np.nan, queries)):
        found = SievedIndex(rows).nearest(table, 2)[0]
        np.testing.assert_array_equal(found, slow_nearest(table, rows, 2)[0])


def test_empty_cells_are_left_out():
    queries, rows = np.random.default_rng(3).normal(size=(2, 100, 4))
    queries[::2, 1] = queries[::3, 2] = np.nan
    found, expected = nearest(queries, rows, 2), slow_nearest(queries, rows, 2)
    np.testing.assert_array_equal(found[0], expected[0])
    np.testing.assert_allclose(found[1], expected[1])


def test_a_query_with_no_value_goes_to_the_middle():
    rows = np.arange(9.0)[:, None] * [1, 2]
    assert nearest(np.full((1, 2), np.nan), rows, 1)[0].item() == 4


def test_an_index_serves_one_query_after_another():
    rows = np.random.default_rng(4).normal(size=(5000, 30)).astype(np.float32)
    index = NeighbourIndex(rows)
    for item in (0, 77, 4999):
        found, distances = index.nearest(rows[item : item + 1], 4)
        np.testing.assert_array_equal(found, slow_nearest(rows[item : item + 1], rows, 4)[0])
        assert distances[0, 0] == 0
