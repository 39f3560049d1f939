import numpy as np
import pandas as pd
import pytest

from stylescape.core.errors import InputError
from stylescape.tables.groups import match_order, tidy_groups, year_spans
from stylescape.tables.where import select_rows

PAINTERS = pd.Series(["Vincent van Gogh", "Joan Miró", "Jan van Eyck", "Hals", "Dirck Hals", ""])
WORKS = pd.DataFrame(
    {
        "Genre": ["Portrait", "portrait ", "still life", "sea, calm", ""],
        "date": ["c. 1879", "1880s", "(1890)", "n.d.", "1880"],
        "size": ["1,5", "20", "3", "", "100"],
    }
)


def test_spellings_of_a_name_are_one_group():
    names = pd.Series(["MIRÓ", "MIRÓ", "Miró ", "Miro\u0301", "miró\xa0"])
    assert set(tidy_groups(names)) == {"Miró"}


def test_nobody_is_not_a_painter():
    names = ["Unknown", "ANONYMOUS", "anon.", "Unknown artist", "Anônimo", "[unknown]", " ", None]
    assert set(tidy_groups(pd.Series(names))) == {""}
    assert tidy_groups(pd.Series(["NA", 3.0, 0])).tolist() == ["NA", "3", "0"]


def test_order_forgives_case_accents_and_first_names():
    order = match_order(["gogh", " MIRO", "Eyck, Jan van", "hals"], PAINTERS)
    assert order == ["Vincent van Gogh", "Joan Miró", "Jan van Eyck", "Hals"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [(["van"], "could be Vincent"), (["goya"], "found: Dirck"), (["gogh", "vincent"], "twice")],
)
def test_an_unclear_order_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        match_order(typed, PAINTERS)


def test_year_spans():
    years = pd.Series([1880, 1889.5, 1890, np.nan, -295])
    assert year_spans(years, 10).tolist() == ["1880–1889"] * 2 + ["1890–1899", "", "300–291 BC"]
    assert year_spans(years, 1)[1] == "1889"


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        ([], [0, 1, 2, 3, 4]),
        (["genre=portrait"], [0, 1]),
        (["genre != PORTRAIT"], [2, 3, 4]),
        (["genre=portrait, still life"], [0, 1, 2]),
        (["genre=portrait", "genre=still life"], [0, 1, 2]),
        (["genre=sea, calm"], [3]),
        (["genre="], [4]),
        (["date>=1880"], [1, 2, 4]),
        (["date>=1880", "date<1890", "genre!="], [1]),
        (["size<10"], [0, 2]),
    ],
)
def test_where(conditions, rows):
    assert np.flatnonzero(select_rows(WORKS, conditions)).tolist() == rows


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("portrait", "not a condition"),
        ("kind=portrait", 'no column "kind"'),
        ("genre!=portriat", 'no row has "portriat".*still life'),
        ("date>2000", "No row meets"),
        ("date>soon", "must be a number"),
        ("genre>1", "no numbers"),
    ],
)
def test_a_condition_that_cannot_be_met_is_refused(condition, message):
    with pytest.raises(InputError, match=message):
        select_rows(WORKS, [condition])
