import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from stylescape.core.changes import describe_change, q_values
from stylescape.core.column import Column
from stylescape.temporal.dating import _Ridges
from stylescape.temporal.moments import Dates
from stylescape.temporal.originality import score_originality
from stylescape.temporal.periods import halved_periods, locate_breaks
from stylescape.temporal.series import Series
from stylescape.temporal.trends import _natural_splines


def century(seed, works=300, columns=20):
    random = np.random.default_rng(seed)
    return random.uniform(1900, 2000, works), random.normal(size=(works, columns))


def originality(points, times):
    every = np.arange(len(times))
    return score_originality(points.astype("f4"), Dates(times, times), every, every, every, 0)


def test_the_search_agrees_with_ruptures():
    ruptures = pytest.importorskip("ruptures")
    rows = century(0, 120, 3)[1] + century(1, 4, 3)[1].repeat(30, axis=0) / 2
    theirs = ruptures.Binseg("l2", min_size=10, jump=1).fit_predict(rows, 3)
    assert Series(np.arange(120.0), rows).segment(3) == theirs[:-1]


@pytest.mark.parametrize("drift", [np.zeros_like, np.square, lambda along: np.sin(4 * along)])
def test_smooth_change_seldom_gives_a_break(drift):
    false = 0
    for seed in range(12):
        times, points = century(seed)
        points[:, :5] += drift((times[:, None] - 1950) / 50)
        false += len(locate_breaks(points, Dates(times, times), 0).times)
    assert false <= 1


def test_a_staircase_is_not_taken_for_a_drift():
    times, points = century(0)
    points[:, :5] += 2 * (times[:, None] // 25)
    found = locate_breaks(points, Dates(times, times), 0)
    assert found.times == pytest.approx([1925, 1950, 1975], abs=2)


def test_halved_periods_do_not_depend_on_the_works_that_they_label():
    times, points = century(0)
    labels = halved_periods(points, Dates(times, times), 3, 0)
    points[labels >= 0] = 0
    assert (halved_periods(points, Dates(times, times), 3, 0) == labels).all()
    assert set(labels) == {-1, 0, 1, 2}


def test_leaving_anchors_out_equals_fitting_without_them():
    times, points = century(0, 80, 4)
    points += times[:, None] / 30
    held, dates, width = np.arange(80) % 5 == 0, Dates(times, times), np.array(8.0)
    quick = _Ridges(points, width, dates).without(held)
    slow = _Ridges(points[~held], width, dates[~held]).without(np.zeros(64, bool))
    assert quick[0].slopes == pytest.approx(slow[0].slopes, abs=1e-5)
    assert quick[1][~held] == pytest.approx(slow[1], abs=1e-7)
    assert quick[1][held] == pytest.approx(0, abs=1e-7)


def test_forerunners_and_followers_are_the_nearest_of_other_years():
    times, points = century(0, 150, 4)
    times = times // 5 * 5
    found, apart = originality(points, times), np.linalg.norm(points[:, None] - points, axis=2)
    for listed, side in ((found.forerunners, np.less), (found.followers, np.greater)):
        masked = np.where(side(times, times[:, None]), apart, np.inf)
        slow = np.where(np.sort(masked)[:, :5] < np.inf, masked.argsort()[:, :5], -1)
        assert (listed == slow).all()


def test_a_pioneer_scores_and_a_mere_oddity_is_only_novel():
    times, points = century(0, 1000)
    pioneer, oddity = np.abs(times - 1930).argsort()[:2]
    points[(times > 1960) | (np.arange(1000) == pioneer), :5] += 3
    points[oddity, 5:10] += 3
    found = originality(points, times)
    assert np.sum(found.influence >= found.influence[pioneer]) <= 10
    assert found.novelty[oddity] > 3 and abs(found.influence[oddity]) < 2


@pytest.mark.parametrize("drift", [0, 0.1])
def test_being_early_late_or_in_a_sparse_decade_does_not_score(drift):
    times, points = century(0, 2000, 8)
    kept = (times // 10 != 194) | (np.arange(2000) % 6 == 0)
    times, points = times[kept], points[kept] + drift * (times[kept, None] - 1950)
    found = originality(points, times)
    for scores in (found.novelty, found.influence):
        for rows in (times < 1904, times // 10 == 194, times > 1996):
            assert abs(np.nanmedian(scores[rows])) < 0.5


def test_changes_are_adjusted_and_worded():
    assert q_values(np.array([0.01, np.nan, 0.04]))[[0, 2]] == pytest.approx([0.02, 0.04])
    columns = [Column("a", "A"), Column("b", "B", low="dark"), Column("c", "C", high="warm")]
    assert describe_change(np.array([3, -1, 2.0]), columns) == "warm, dark"
    assert describe_change(np.array([-3, 0, 0.0]), columns) == "lower A"


def test_forerunners_are_no_copies_and_lie_wholly_earlier():
    times, points = century(0, 700, 4)
    dates, every = Dates(times // 1, times // 1 + np.arange(700) % 9), np.arange(700)
    points[600:], originals = points[:100], every % 600
    found = score_originality(points.astype("f4"), dates, every, every[:600], originals, 0)
    earlier = (dates.end <= dates.start[:, None]) & (dates.start < dates.end[:, None])
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    masked = np.where(earlier & (originals != originals[:, None]), apart, np.inf)[:, :600]
    slow = np.where(np.sort(masked)[:, :5] < np.inf, masked.argsort()[:, :5], -1)
    assert (found.forerunners == slow).all()


@pytest.mark.parametrize("knots", [[1900, 2000], [1900, 1901, 1950, 1950.1, 1990]])
def test_the_splines_are_scipys(knots):
    knots, times = np.array(knots, float), np.linspace(1890, 2000, 56)
    theirs = CubicSpline(knots, np.eye(len(knots)), bc_type="natural", extrapolate=False)(times)
    assert np.allclose(_natural_splines(knots, times), theirs, atol=1e-6, equal_nan=True)
