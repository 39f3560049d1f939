import numpy as np
import pytest
from scipy.spatial.distance import cdist

from stylescape.clustering.leaves import umatrix_basins
from stylescape.som.grid import Grid

SHAPES = [(1, 1), (1, 6), (6, 1), (11, 7), (7, 11)]


def test_umatrix_of_a_small_map_worked_on_paper():
    weights = np.array([[0.0, 1, 5], [2, 7, 4]])[..., None]
    left, right = (7 + 1) / 8**0.5, (3 + 2) / 8**0.5  # (a + b) / 2√2
    expected = [
        [2, 1, left, 4, right],  # the middle unit: the median of 1, 4, left, 6 and right
        [2, left, 6, right, 1],
        [left, 5, 3, 3, right],
    ]
    np.testing.assert_allclose(Grid(2, 3).umatrix(weights), expected)


def test_umatrix_of_a_hexagonal_map_takes_the_diagonal_that_joins_neighbours():
    weights = np.array([[0.0, 1], [3, 7], [15, 31]])[..., None]
    expected = [[2, 1, 2], [3, 2, 6], [4, 4, 6], [12, 28, 24], [14, 16, 24]]
    np.testing.assert_allclose(Grid(3, 2, "hexagonal").umatrix(weights), expected)


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
def test_an_even_lattice_has_a_flat_umatrix_and_one_basin(topology):
    grid = Grid(5, 8, topology)
    umatrix = grid.umatrix(grid.positions())
    np.testing.assert_allclose(umatrix, np.ones((9, 15)))
    assert len(set(umatrix_basins(umatrix, 1))) == 1


def test_a_ridge_parts_two_basins():
    umatrix = np.tile(7 - np.abs(np.arange(15.0) - 7), (5, 1))
    basins = umatrix_basins(umatrix, 1).reshape(3, 8)
    assert len(set(basins[:, :4].flat)) == len(set(basins[:, 4:].flat)) == 1
    assert basins[0, 0] != basins[0, -1]


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_separable_gaussian_equals_the_table_of_all_pairs(shape, topology):
    grid = Grid(*shape, topology)
    values = np.random.default_rng(0).random((grid.size, 3))
    pulls = np.exp(-cdist(grid.positions(), grid.positions(), "sqeuclidean") / (2 * 1.3**2))
    np.testing.assert_allclose(grid.spreading(1.3)(values), pulls @ values)
