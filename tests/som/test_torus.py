import numpy as np
import pytest

from stylescape import InputError, SelfOrganizingMap
from stylescape.clustering.leaves import umatrix_basins
from stylescape.som.grid import Grid

TOPOLOGIES = ["rectangular", "hexagonal"]


def squared_distances(grid):
    """By trying all nine copies of the map."""
    places = grid.positions()
    shifts = np.array([(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1)]) * grid.periods
    return ((places[:, None, None] - places[:, None] + shifts) ** 2).sum(axis=3).min(axis=2)


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_no_unit_lies_on_a_border(topology):
    grid = Grid(6, 7, topology, toroidal=True)
    assert set(np.bincount(grid.edges().ravel())) == {6 if topology == "hexagonal" else 4}
    pulls = np.exp(-squared_distances(grid) / (2 * 1.5**2))
    np.testing.assert_allclose(grid.spreading(1.5)(np.eye(grid.size)), pulls)
    np.testing.assert_allclose(np.linalg.norm(grid.sides()[1], axis=1), 1)


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_the_umatrix_turns_with_the_map(topology):
    grid = Grid(6, 7, topology, toroidal=True)
    weights = np.random.default_rng(0).normal(size=(6, 7, 3))
    umatrix = grid.umatrix(weights)
    assert umatrix[0, -1] == pytest.approx(np.linalg.norm(weights[0, 0] - weights[0, -1]))
    turned = grid.umatrix(np.roll(weights, (2, 3), (0, 1)))
    np.testing.assert_allclose(turned, np.roll(umatrix, (4, 6), (0, 1)))


def test_a_basin_runs_over_the_edge():
    wave = np.cos(np.arange(16) * np.pi / 8)
    umatrix = 3 - wave[:, None] - wave
    assert len(set(umatrix_basins(umatrix, 1))) == 4
    assert len(set(umatrix_basins(umatrix, 1, toroidal=True))) == 1


@pytest.mark.parametrize("rule", ["batch", "online"])
def test_a_ring_of_units_closes_round_a_circle(rule, tmp_path):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 400)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    SelfOrganizingMap((1, 16), toroidal=True, rule=rule, random_state=0).fit(circle).save(
        tmp_path / "ring.npz"
    )
    som = SelfOrganizingMap.load(tmp_path / "ring.npz")
    assert som.topographic_error(circle) == 0 and som.umatrix()[0, 1::2].max() < 0.55


def test_a_hexagonal_torus_has_an_even_number_of_rows():
    table = np.random.default_rng(0).normal(size=(60, 2))
    assert SelfOrganizingMap(topology="hexagonal", toroidal=True).fit(table).grid_.rows % 2 == 0
    with pytest.raises(InputError, match="even number"):
        SelfOrganizingMap((5, 6), topology="hexagonal", toroidal=True).fit(table)
