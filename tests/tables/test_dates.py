import datetime

import numpy as np
import pandas as pd
import pytest

from stylescape.tables.dates import parse_years

YEARS = {
    1650: "1650|c. 1650|ca.1650|c1650|circa 1650|[1650?]|1650.0|1,650|before 1650|1650年|1600s"
    "|17th century|17th-century|17th c.|mid-17th century|século XVII|XVIIe siècle|17. Jahrhundert"
    "|C17|AH 1060 (1650)"
    "|seventeenth century|1650, reworked 1700|17th century, altered 1950|17世紀|AD 1650|1650 CE",
    1946: "(1946)|1946 (printed 1970)|No. 5, 1946|1946?",
    1619: "1618/20|1618-1620|1618 – 1620|c. 1618–c. 1620|1618 to 1620|between 1618 and 1620",
    1991.5: "1989–94|1989-94|1989—1994|1989-94 winter",
    1900: "1898–02|1899-01-01/1901-01-01|1898/1902|June 1899 - May 1901",
    1903: "1901-05|1901/5",
    1625: "1620s|1620's|c. 1620s|162-?|first half of the 17th century",
    1630: "1620s–1630s|1620s-30s",
    1615: "early 17th century|early 1600s",
    1700: "17th–18th century|late 17th - early 18th century",
    -300: "300 BC|300 B.C.|c. 300 BCE|-300|300 a.C.|300BC",
    -275: "300–250 BC|300 BC - 250 BC",
    -450: "5th century BC|5th c. BCE",
    -15000: "15,000 BC",
    10: "50 BC–AD 70|AD 10",
    860: "860|c. 860|850–870",
    1000: "950–1050",
    1889: "1889-06-18|18/06/1889|6/18/1889|18.06.1889|1889/06/18|18 June 1889|June 18, 1889"
    "|1889-06-18T10:30:00Z|18890618|1889-06|06/1889|18-Jun-1889|1889, June 18",
}
UNDATED = "l860s ?|l860|186O|n.d.||unknown|?|18/06/89|43831|19xx|0|9999|no. 123|18-Jun-89"


@pytest.mark.parametrize(
    ("text", "year"), [(text, year) for year, texts in YEARS.items() for text in texts.split("|")]
)
def test_a_date_gives_its_year(text, year):
    assert parse_years(pd.Series([text]))[0] == year


@pytest.mark.parametrize("text", UNDATED.split("|"))
def test_an_undated_first_row_leaves_the_others(text):
    np.testing.assert_equal(parse_years(pd.Series([text, "1650"])).to_numpy(), [np.nan, 1650])


def test_a_column_of_months_is_not_read_as_ranges():
    assert parse_years(pd.Series(["1901-05", "1889-06"])).tolist() == [1901, 1889]


def test_a_column_of_spreadsheet_day_counts():
    assert parse_years(pd.Series(["7734", "43831", "1889-06-18"])).tolist() == [1921, 2020, 1889]


def test_steps_may_count_from_zero():
    assert parse_years(pd.Series([0, 1, 2])).tolist() == [0, 1, 2]


def test_values_that_are_not_text():
    values = pd.Series([1650, 1650.125, None, datetime.date(1889, 6, 18)], index=list("abcd"))
    expected = pd.Series([1650, 1650.125, np.nan, 1889], index=list("abcd"))
    pd.testing.assert_series_equal(parse_years(values), expected)
