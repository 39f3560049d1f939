from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

from stylescape.core.matrices import unit_length
from stylescape.som.dataset import Dataset
from stylescape.som.grid import Grid
from stylescape.som.online import online_rule
from stylescape.som.training import Schedule

IN_ORDER = SimpleNamespace(choice=lambda count, *_, **__: np.arange(count))


@pytest.mark.parametrize("cosine", [False, True])
@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
def test_each_step_follows_kohonens_rule(topology, cosine):
    rng, grid = np.random.default_rng(0), Grid(4, 5, topology)
    table, start = rng.normal(size=(60, 4)), unit_length(rng.normal(size=(20, 4)))
    if not cosine:
        table[::5, 2] = np.nan
    rows = Dataset(table, np.ones(60), cosine)
    schedule = Schedule(epochs=2, sigma=2, learning_rate=0.5, tau=1.5)
    found = next(islice(online_rule(rows, grid, start, schedule, IN_ORDER), 1, 2)).weights

    weights, places = start.copy(), grid.positions()
    for t, x in enumerate(np.tile(rows.read(slice(None)), (2, 1))):
        steps = np.nan_to_num(x - weights)
        winner = (unit_length(weights) @ x).argmax() if cosine else (steps**2).sum(axis=1).argmin()
        sigma, rate = 2 * np.exp(-t / 90), 0.5 * np.exp(-t / 90)
        pull = np.exp(-((places - places[winner]) ** 2).sum(axis=1) / (2 * sigma**2))
        weights += rate * pull[:, None] * steps
    np.testing.assert_allclose(found, unit_length(weights) if cosine else weights, atol=1e-5)
