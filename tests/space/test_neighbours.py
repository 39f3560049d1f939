import numpy as np
import pytest
from scipy.spatial.distance import cdist

from stylescape.space import neighbours
from stylescape.space.closest import closest


@pytest.mark.parametrize("count", [13, 14, 300, 1000])
def test_closest_finds_what_every_distance_shows(count):
    rows = np.random.default_rng(0).normal(1000, 1, (count, 9)).astype(np.float32)
    found, distances = closest(rows[:10], rows, 13)
    exact = cdist(rows[:10], rows)
    assert np.allclose(distances, np.sort(exact)[:, :13], 1e-4)
    assert np.allclose(distances, np.take_along_axis(exact, found, 1))


@pytest.mark.parametrize("exact_up_to", [10, 10_000])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e60, 0), (1e-60, 0), (1, 1e9)])
def test_blank_items_have_neighbours_but_are_nobodys(monkeypatch, exact_up_to, scale, offset):
    for name, value in {"EXACT_UP_TO": exact_up_to, "CELL_SIZE": 16, "CANDIDATES": 200}.items():
        monkeypatch.setattr(neighbours, name, value)
    space = np.random.default_rng(0).normal(offset, scale, (900, 2))
    blank = np.arange(900) % 3 == 0
    space[blank] = space[0]
    found, distances = neighbours.neighbours(space, None, blank)
    exact = cdist(space, space)
    exact[:, blank] = exact[np.diag_indices(900)] = np.inf
    assert not blank[found].any()
    assert np.isclose(distances, np.sort(exact)[:, :12], 1e-3, 0).mean() > 0.99
