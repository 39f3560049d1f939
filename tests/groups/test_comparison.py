import numpy as np
import pytest
from scipy import stats

from stylescape.core.column import Column
from stylescape.groups.comparison import (
    _mann_whitney,
    counted_once,
    differences,
    two_group_accuracy,
)

COLUMNS = [Column(f"x{number}", f"X {number}") for number in range(120)]


def works(random, count):
    """Skewed features that go together."""
    return np.exp(0.7 * random.normal(size=(count, 120)) + 0.5 * random.normal(size=(count, 1)))


@pytest.mark.parametrize("sizes", [(10, 10), (8, 80), (100, 100)])
def test_two_random_halves_differ_in_nothing(sizes):
    random, alarms, lucky = np.random.default_rng(0), 0, 0
    for _ in range(60):
        a, b = np.split(works(random, sum(sizes)), sizes[:1])
        alarms += differences(a, b, COLUMNS)["distinct"].any()
        lucky += two_group_accuracy(a, b).found
    assert alarms <= 3
    assert lucky <= 3


def test_a_planted_difference_is_found_and_its_repeat_folded():
    random = np.random.default_rng(1)
    a, b = random.normal(size=(2, 60, 120))
    a[:, 3] += 2
    b[:, 7] += 1.2
    for side in (a, b):
        side[:, 5] = -side[:, 3] + 0.4 * random.normal(size=60)
        side[:, 9] = 4
    table = differences(a, b, COLUMNS).set_index("feature")
    assert list(table.index[table["distinct"]]) == ["x3", "x7"]
    assert table.loc["x5", "repeats"] == "x3"
    assert table.loc["x3", "effect"] == pytest.approx(2, abs=0.7)  # three standard errors
    student = stats.ttest_ind(a[:, 7], b[:, 7]).statistic
    assert table.loc["x7", "effect"] == pytest.approx(student * (2 / 60) ** 0.5, rel=0.01)
    assert table.loc["x9", ["effect", "q"]].tolist() == [0, 1]
    assert two_group_accuracy(a, b).share > 0.75


def test_intervals_cover_the_true_effect():
    random = np.random.default_rng(2)
    tables = [differences(*random.normal([[[1]], [[0]]], 1, (2, 15, 120)), COLUMNS) for _ in "1234"]
    covered = [(table["effect_low"] < 1) & (table["effect_high"] > 1) for table in tables]
    assert 0.91 < np.mean(covered) < 0.98


def test_copies_count_once_and_a_shared_image_not_at_all():
    a, b = counted_once(np.arange(4), np.arange(4, 7), np.array([0, 0, 2, 3, 3, 5, 5]))
    assert (a.tolist(), b.tolist()) == ([0, 2], [5])


def test_the_test_of_ranks_is_scipys():
    a, b = np.split(works(np.random.default_rng(0), 30).round(), [12])
    assert _mann_whitney(a, b) == pytest.approx(
        stats.mannwhitneyu(a, b, method="asymptotic").pvalue
    )
