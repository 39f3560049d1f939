import numpy as np
import pandas as pd
import pytest
from quick import without_figures

import stylescape
from stylescape import InputError


def works(count=300, columns=20, seed=0, first=1900, last=2000):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(count, columns))).add_prefix("x")
    return table.assign(year=random.integers(first, last, count))


def stepped(**options):
    table = works(**options)
    table.iloc[:, :5] += 1.5 * (table[["year"]].to_numpy() >= 1940)
    return table


@pytest.fixture(scope="module")
def step():
    return stylescape.timeline(stepped(), date="year")


def test_a_step_is_one_break_with_what_changed(step):
    before, after = step.periods.itertuples()
    assert after.start_low <= 1940 <= after.start_high and abs(after.start - 1940) <= 3
    assert before.end == after.start and before.works + after.works == 300 and after.p < 0.01
    assert set(after.change.split(", ")) < {f"higher x{at}" for at in range(5)}
    assert set(step.trends.query("q < 0.01")["feature"]) == {f"x{at}" for at in range(5)}


def test_noise_gives_no_trend_no_break_and_the_median_date():
    table = works(seed=1)
    found = stylescape.timeline(table, date="year")
    assert len(found.periods) == 1 and found.trends["q"].min() > 0.05
    assert "do not date works better than the median" in repr(found)
    assert np.abs(found.dates["estimate"] - table["year"].median()).max() < 4


def test_a_drift_is_a_trend_and_no_break_and_its_repeat_is_folded():
    table = works(seed=2)
    table["x0"] += (table["year"] - 1900) / 25
    table["x1"] = table["x0"] * 3 + table["x1"] / 5
    table.loc[::3, "x2"] = np.nan
    found = stylescape.timeline(table, date="year")
    top = found.trends.iloc[0]
    assert len(found.periods) == 1 and {top["feature"], top["repeats"]} == {"x0", "x1"}
    assert top["change_low"] < 4 / table["x0"].std() < top["change_high"]
    assert top["words"].endswith("steadily") and found.trends["q"].notna().all()


def test_an_estimate_owes_nothing_to_the_date_of_the_work_or_its_copy(step):
    table = stepped().sort_values("year", ascending=False)
    table = pd.concat([table, table[:1]], ignore_index=True)
    moved = table.assign(year=table["year"].mask(table.index.isin([0, 300]), 1901))
    first, second = (stylescape.timeline(one, date="year").dates for one in (table, moved))
    assert table["year"][0] > 1950 and first["estimate"][0] == first["estimate"][300]
    assert first["estimate"][0] == pytest.approx(second["estimate"][0], abs=1e-6)
    inside = step.dates["known"].between(step.dates["estimate_low"], step.dates["estimate_high"])
    assert 0.75 <= inside.mean() <= 0.85


def test_undated_and_vague_rows_are_estimated_and_a_wrong_date_is_disputed():
    table = works(200, 6).set_axis([f"w{at}" for at in range(200)])
    table.iloc[:, :6] += table[["year"]].to_numpy() / 10
    truth, table["year"] = table["year"], table["year"].astype(str)
    wrong = truth[20:].idxmax()
    table.loc[["w0", "w1", wrong], "year"] = "", "20th century", "1905"
    found = stylescape.timeline(table, date="year")
    assert (found.dates["estimate"] - truth).abs()[["w0", "w1", wrong]].max() < 15
    assert found.dates["p"].idxmin() == wrong and np.isnan(found.dates["known"]["w0"])
    assert {"w0", "w1"}.isdisjoint(found.originality.index) and len(found.originality) == 198


def test_one_range_an_artist_counts_once_and_an_artist_left_out_is_not_dated():
    random, artists = np.random.default_rng(0), np.arange(240) // 20
    table = pd.DataFrame(random.normal(size=(240, 20)) + 2 * random.normal(size=(12, 20))[artists])
    table["artist"] = [f"artist {at}" for at in artists]
    table["date"] = [f"{1600 + 30 * at}-{1630 + 30 * at}" for at in artists]
    found = stylescape.timeline(table, group="artist")
    assert found.observations == 12 and len(found.periods) == 1 and found.trends["q"].min() > 0.05
    assert found.dating.error < 10 and found.dating.artist_error > 60


@pytest.mark.parametrize(
    ("years", "message"),
    [(1900, "one date"), ("", "holds no date"), ([1900, 1950] * 5 + [""] * 50, "there are 10")],
)
def test_too_little_to_go_on_is_refused(years, message):
    with pytest.raises(InputError, match=message):
        stylescape.timeline(works(60, 3).assign(year=years), date="year")


@pytest.mark.parametrize("years", [[1900, 1901] * 10, [1900] * 19 + [1950], range(-400, -380)])
def test_the_least_collections_give_finite_answers(years):
    table = works(20, 2).assign(year=years, flat=1.0, rare=np.eye(20)[0])
    found = stylescape.timeline(table, date="year")
    assert len(found.periods) == 1 and found.dates["estimate"].notna().all()


def test_a_column_that_repeats_the_date_dates_nothing():
    table = works(80, 3).assign(date=lambda rows: rows["year"].astype(str) + "-06")
    found = stylescape.timeline(table.rename(columns={"year": "made"}), date="date")
    assert "made" not in set(found.trends["feature"]) and not found.dating.dater


def test_periods_as_groups_are_tested_on_works_that_did_not_choose_them(step):
    found = stylescape.evolution(stepped(), date="year", periods=True)
    assert found.states.index.tolist() == step.periods["name"].tolist()
    assert found.validation.found and "chosen from these works" in found.notes[-1]
    with pytest.raises(InputError, match="makes the groups"):
        stylescape.evolution(stepped(), date="year", periods=True, span=10)


def test_the_folder_has_the_tables_and_the_methods(tmp_path):
    with without_figures():
        found = stylescape.timeline(stepped(count=100), date="year", out=tmp_path)
    for name in ("trends", "periods", "dates", "originality"):
        assert pd.read_csv(tmp_path / f"{name}.csv").shape == getattr(found, name).shape
    assert "Barron, A." in (tmp_path / "methods.txt").read_text()
    assert (tmp_path / "figures" / "trends.png").exists()


def test_very_many_works_are_fitted_on_a_sample_and_all_get_results(monkeypatch):
    monkeypatch.setattr("stylescape.temporal.survey.FITTED_CELLS", 0)
    monkeypatch.setattr("stylescape.temporal.survey.FEWEST_FITTED", 200)
    monkeypatch.setattr("stylescape.temporal.originality.RUNNING_SAMPLE", 200)
    found = stylescape.timeline(stepped(count=400), date="year")
    assert "a random 200 of the dated works" in repr(found)
    assert found.periods["works"].sum() == 400 and abs(found.periods["start"][1] - 1940) <= 3
    assert set(found.trends.query("q < 0.01")["feature"]) == {f"x{at}" for at in range(5)}
    assert found.dates["estimate"].notna().all()
    assert found.originality["novelty"].std() == pytest.approx(1, abs=0.2)
