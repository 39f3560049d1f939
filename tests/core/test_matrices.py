import numpy as np
import pytest
from scipy import optimize, stats

from stylescape.core.cells import listed_cells
from stylescape.core.changes import q_values
from stylescape.core.matrices import mid_ranks, sums_by_label
from stylescape.core.newton import minimum
from stylescape.core.scaling import centre_and_spread


def holed(*shape):
    random = np.random.default_rng(0)
    return np.where(random.random(shape) < 0.1, np.nan, random.normal(size=shape).round(1))


@pytest.mark.parametrize("shape", [(50,), (50, 4), (1, 3)])
def test_mid_ranks_are_scipys(shape):
    theirs = stats.rankdata(holed(*shape), axis=0, nan_policy="omit")
    assert np.array_equal(mid_ranks(holed(*shape)), theirs, equal_nan=True)


def test_q_values_are_scipys():
    p = np.random.default_rng(0).random(200).round(2) ** 3
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))


@pytest.mark.parametrize("count", [5, 100])
def test_sums_by_label_over_many_blocks(count):
    values, labels = np.nan_to_num(holed(3000, 200)), np.arange(3000) % (count - 1)
    slow = [values[labels == label].sum(axis=0) for label in range(count)]
    assert np.allclose(sums_by_label(values, labels, count), slow)


def test_means_and_deviations_over_many_blocks():
    values = holed(3000, 200) + np.linspace(1e8, 1e8 + 5, 3000)[:, None]
    values[:2000, 0], values[:, 1] = np.nan, 0.1
    centre, spread = centre_and_spread(values)
    assert centre == pytest.approx(np.nanmean(values, axis=0), rel=1e-12)
    assert spread[1] == np.inf
    assert np.delete(spread, 1) == pytest.approx(np.delete(np.nanstd(values, axis=0, ddof=1), 1))


@pytest.mark.parametrize("seed", range(10))
def test_newton_finds_the_bounded_minimum(seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(60, 4)) @ random.normal(size=(4, 4)) + random.normal(size=4)

    def loss(point):
        losses = np.logaddexp(0, -rows @ point)
        wrong = -np.expm1(-losses)
        return losses.sum(), -wrong @ rows, wrong * (1 - wrong) * rows.T @ rows

    theirs = optimize.minimize(lambda x: loss(x)[:2], np.ones(4), jac=True, bounds=[(0, 2)] * 4)
    assert loss(minimum(loss, np.ones(4), (0, 2), 1e-8))[0] == pytest.approx(theirs.fun, abs=1e-4)


def test_cells_list_their_words():
    chosen = np.array([[2, 0, -1], [-1, -1, -1], [1, -1, 0]])
    assert listed_cells(["a", "é", "c"], chosen).tolist() == ["c; a", "", "é; a"]
    assert listed_cells(["a"], chosen[:0]).empty
