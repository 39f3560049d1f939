import numpy as np
import pandas as pd
import pytest

from stylescape.core.errors import InputError
from stylescape.tables.columns import find_column
from stylescape.tables.formats.read import read_table
from stylescape.tables.numbers import column_values, feature_table, row_names
from stylescape.tables.numerals import readings
from stylescape.tables.text import TEXT


def table(separator=",", **columns):
    frame = pd.DataFrame(columns)
    frame.attrs = {"name": "t.csv", "separator": separator}
    return frame


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-0.25"],
        ["1234,5", "-0,25"],
        ["1,234.5", "(0.25)"],
        ["1.234,5", "0,25-"],
        ["1\xa0234,5", "−0,25"],
        ["1'234.50", " -.25 "],
        ["1.2345E+003", "-2.5e-1"],
        ["1,2345E3", "-2,5e-1"],
        ["１２３４.５", "-0.25"],
        ["$1,234.50", "-$0.25"],
        ["1234,5 %", "-0,25 %"],
        ["+1234.5 cm", "-0.25 cm"],
        [1234.5, "-0.25"],
    ],
)
def test_ways_of_writing_a_number(cells):
    assert feature_table(table(x=cells))[0]["x"].tolist() == [1234.5, -0.25]


def test_empty_cells_are_nan_and_counted():
    features, notes = feature_table(table(x=["1", "", "NA", "n/a", "#DIV/0!", "-", " ", None]))
    assert features["x"].isna().tolist() == [False] + [True] * 7
    assert "7 cells of 8" in notes[-1]


@pytest.mark.parametrize(
    ("separator", "cell", "other", "value"),
    [
        (",", "1.234", "2", 1.234),
        (",", "1,234", "2.5", 1234),
        (";", "1.234", "2,5", 1234),
        (";", "1.234", "2.5", 1.234),
        (";", "1,234", "2", 1.234),
        ("\t", "1,234", "2,5", 1.234),
        (None, "1.234", "2,5", 1.234),
    ],
)
def test_the_rest_of_the_table_settles_a_mark(separator, cell, other, value):
    assert feature_table(table(separator, x=[cell, "5"], y=[other, "1"]))[0]["x"][0] == value


@pytest.mark.parametrize(
    ("separator", "cells", "message"),
    [
        (",", ["5", "1,234"], "could be 1234 or 1.234"),
        (";", ["5", "1.234"], "could be 1.234 or 1234"),
        (",", ["1", "about 2", "3"], "is not a number"),
        (",", ["1.5", "2,5", "3.5"], "is not a number"),
        (",", ["1", "-Infinity"], "is infinite"),
        (",", ["1", "٣"], "is not a number"),
        (",", ["1", "1e999"], "is infinite"),
        (",", [1, np.inf], "is infinite"),
    ],
)
def test_a_doubtful_cell_is_refused_by_row_and_column(separator, cells, message):
    with pytest.raises(InputError, match=f't.csv: .* in row 2, column "x", {message}'):
        feature_table(table(separator, x=cells))


@pytest.mark.parametrize(("cell", "value"), [(1.234, 1.234), ("1.234", 1234)])
def test_a_workbook_s_own_numbers_are_never_in_doubt(tmp_path, cell, value):
    pd.DataFrame({"x": [cell, 5], "y": ["2,5", "1"]}).to_excel(tmp_path / "t.xlsx", index=False)
    assert feature_table(read_table(tmp_path / "t.xlsx"))[0]["x"][0] == value


@pytest.mark.parametrize("read", [lambda t: feature_table(t), lambda t: column_values(t, "x")])
@pytest.mark.parametrize(
    "cells",
    [
        ["1 cm", "2 m"],
        ["1.2 m", "90", "1.1 m", "70"],
        ["1.2 m", "90", "1.1 m"],
        ["5%", "0.05"],
        ["3", "$5", "4"],
        ["$5", "€5", "$7"],
        ["1.5", "2,5"],
    ],
)
def test_mixed_units_or_marks_are_refused_with_the_row(cells, read):
    with pytest.raises(InputError, match='row 2, column "x", is not a number in the unit'):
        read(table(x=cells, y=range(len(cells))))


def test_zero_and_an_empty_cell_need_no_unit():
    values = feature_table(table(x=["0", "$5", "", "$7", "0.00"]))[0]["x"]
    np.testing.assert_array_equal(values, [0, 5, np.nan, 7, 0])


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "", None])
@pytest.mark.parametrize("other", ["2", "2.5"])
def test_what_looks_like_thousands_is_not_read_as_decimals(separator, other):
    with pytest.raises(InputError, match=r'"1.200" in row 1.* could be 1.2 or 1200'):
        feature_table(table(separator, x=["1.200", "950", "12.500"], y=[other] * 3))


def test_a_program_s_three_decimals_are_decimals():
    assert feature_table(table("\t", x=["1.200", "950.000"]))[0]["x"].tolist() == [1.2, 950]


def test_a_cell_reads_the_same_in_any_part_of_the_table():
    prices = table(";", x=["1.500", "950", "unknown"], y=["1", "2", "2,5"])
    np.testing.assert_array_equal(column_values(prices, "x"), [1500, 950, np.nan])
    part, _ = feature_table(prices, columns=["x"], rows=np.array([True, True, False]))
    assert part["x"].tolist() == [1500, 950]


def test_what_names_or_labels_rows_is_no_feature_unless_asked_for():
    whole = [3, 1, 2, 2, 1, 3]
    others = ["ID", "objectId", "Label", "year", "row", "column", "cluster", "Unnamed: 0"]
    frame = pd.DataFrame(
        {"n": range(1, 7), **dict.fromkeys(others, whole), "birth_year": 1850, "note": "a"}
        | {"x": whole, "NO": 0.5, "visits per year": whole, "school": whole, "skip": whole}
    )
    features, notes = feature_table(frame, ignore=["SKIP"], reserved=["school"])
    assert list(features) == ["x", "NO", "visits per year"]
    assert "x, NO, visits per year" in notes[0] and "objectId" in notes[1]
    assert list(feature_table(frame, columns=["YEAR", "n"])[0]) == ["year", "n"]


def test_any_dataframe():
    frame = pd.DataFrame(
        {0: pd.array([1, None], "Int64"), 1: [0.5, 2], 2: [True, False], 3: pd.Timestamp("2020")},
        index=["a", "b"],
    )
    expected = pd.DataFrame({0: [1, np.nan], 1: [0.5, 2]}, index=["a", "b"])
    pd.testing.assert_frame_equal(feature_table(frame)[0], expected)


def test_a_table_without_numbers_is_refused():
    with pytest.raises(InputError, match=r"no column of numbers.*`columns`"):
        feature_table(table(name=["a"], note=["b"]))


def test_row_names():
    assert row_names(table(x=[1, 2], Name=["Bach", ""])).tolist() == ["Bach", "2"]
    cities = table(city=["Rio", "Oslo"], label=["a", "a"], x=[1, 2])
    assert row_names(cities).tolist() == ["1", "2"]
    assert row_names(cities, "city").tolist() == ["Rio", "Oslo"]
    assert row_names(cities.assign(label=["a", "b"])).tolist() == ["a", "b"]
    assert row_names(table(name=["a", "b"], ID=[7, 8]), ignore=["NAME"]).tolist() == ["7", "8"]
    with pytest.raises(InputError, match="both `name_column` and `ignore`"):
        row_names(cities, "city", ["City"])


def test_find_column():
    frame = table(**{" Título ": [1], "Object_ID": [1], "a": [1], "A": [1]})
    found = [find_column(frame, typed, "--group") for typed in ["titulo", "object id", "A"]]
    assert found == [" Título ", "Object_ID", "A"]
    with pytest.raises(InputError, match=r't.csv: no column "artist" \(found: .*with `group`'):
        find_column(frame, "artist", "--group")


def test_outside_tables_read_as_pandas_reads_them(data):
    for path in (data / "clustering").glob("*.csv"):
        expected = pd.read_csv(path).drop(columns="label").astype(float)
        pd.testing.assert_frame_equal(feature_table(read_table(path))[0], expected)


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("form", ["{:.0f}", "{:.2f}", "{:.3f}", "{:.3e}", "{:g}"])
def test_bare_numbers_read_as_they_do_by_the_full_rules(monkeypatch, form, mark):
    random = np.random.default_rng(0)
    for low, high, gap in [(1, 999, ""), (-2, 2, "NA"), (1, 99, "."), (1, 9, "12"), (1, 9, "x")]:
        cells = [form.format(value).replace(".", mark) for value in random.uniform(low, high, 40)]
        column = pd.Series([*cells, gap], dtype=TEXT)
        quick = readings(column)
        with monkeypatch.context() as slow:
            slow.setattr("stylescape.tables.numerals._bare_numbers", lambda _: None)
            full = readings(column)
        np.testing.assert_equal(
            *({mark: vars(way) for mark, way in ways.items()} for ways in (quick, full))
        )
