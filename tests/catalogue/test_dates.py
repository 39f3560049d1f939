import datetime

import numpy as np
import pandas as pd
import pytest

from stylescape.catalogue.dates import read_dates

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
    1625: "1620s|1620's|c. 1620s|162-?|first half of the 17th century"
    "|1st half 17th century|1. Hälfte 17. Jh.|1ère moitié 17e siècle",
    1630: "1620s–1630s|1620s-30s",
    1667.5: "mid-to-late 17th century",
    1615: "early 17th century|early 1600s",
    1700: "17th–18th century|late 17th - early 18th century",
    -300: "300 BC|300 B.C.|c. 300 BCE|-300|300 a.C.|300BC",
    -275: "300–250 BC|300 BC - 250 BC",
    -450: "5th century BC|5th c. BCE",
    -15000: "15,000 BC",
    10: "50 BC–AD 70|AD 10",
    860: "860|c. 860|850–870",
    1000: "950–1050",
    1810: "Edo period (1603-1867), c. 1810|1810, Edo period (1603–1867)|Edo (1603–1867); 1810"
    "|Edo period, 1603-1867, 1810|Edo period, 1810 (remounted 1900)|19th century (1810)"
    "|Qing dynasty (1644–1911), Jiaqing reign (1796–1820), dated 1810"
    "|Qing dynasty 1644–1911 dated 1810|Qianlong period (1736–95), 1810",
    1765.5: "Qing dynasty (1644–1911), Qianlong period (1736–95)",
    1750: "Edo period (1615–1868), 18th century|Edo period (1615–1868), 17th–19th century",
    1605: "dated A.H. 1014/A.D. 1605|A.H. 1014/1605–6 CE|1014 AH/1605 AD|1605 (AH 1014)"
    "|A.D. 1605/A.H. 1014|Samvat 1662/1605|1014 A.H. (1605)|1014 H/1605|1605 AH 1014",
    1550: "10th century AH/16th century AD",
    762.5: "Tang Dynasty, 618-907|Tang dynasty (618–907)|Tang dynasty 618-907|China, 618-907",
    750: "Tang dynasty (618–907), 8th century|Tang dynasty (618–907), dated 750|Maya, c. 750",
    185: "c. 50-320|50–320|AD 50-320",
    0: "1st century BC–1st century AD",
    1675: "2. Hälfte 17. Jh.|2nd half of the 17th century|zweite Hälfte des 17. Jahrhunderts"
    "|segunda mitad del siglo XVII|2e moitié du XVIIe siècle|17th century, second half"
    "|tweede helft 17de eeuw|seconda metà del XVII secolo",
    1887.5: "4e quart 19e siècle|last quarter 19th century|4. Viertel 19. Jh.",
    1885: "Ende 19. Jh.|fin du XIXe siècle|end of the 19th century",
    1889: "1889-06-18|18/06/1889|6/18/1889|18.06.1889|1889/06/18|18 June 1889|June 18, 1889"
    "|1889-06-18T10:30:00Z|18890618|1889-06|06/1889|18-Jun-1889|1889, June 18",
}
UNDATED = "l860s ?|l860|186O|n.d.||unknown|?|18/06/89|43831|19xx|0|9999|no. 123|18-Jun-89"
UNDATED += "|AH 1014|plate, 123|18-06"


def years_of(values):
    return read_dates(values)["year"].rename(None)


@pytest.mark.parametrize(
    ("text", "year"), [(text, year) for year, texts in YEARS.items() for text in texts.split("|")]
)
def test_a_date_gives_its_year(text, year):
    assert years_of(pd.Series([text]))[0] == year


@pytest.mark.parametrize("text", UNDATED.split("|"))
def test_an_undated_first_row_leaves_the_others(text):
    np.testing.assert_equal(years_of(pd.Series([text, "1650"])).to_numpy(), [np.nan, 1650])


def test_a_column_of_months_is_not_read_as_ranges():
    assert years_of(pd.Series(["1901-05", "1889-06"])).tolist() == [1901, 1889]


def test_a_column_of_spreadsheet_day_counts():
    assert years_of(pd.Series(["7734", "43831", "1889-06-18"])).tolist() == [1921, 2020, 1889]


def test_steps_may_count_from_zero():
    assert years_of(pd.Series([0, 1, 2])).tolist() == [0, 1, 2]


def test_values_that_are_not_text():
    values = pd.Series([1650, 1650.125, None, datetime.date(1889, 6, 18)], index=list("abcd"))
    expected = pd.Series([1650, 1650.125, np.nan, 1889], index=list("abcd"))
    pd.testing.assert_series_equal(years_of(values), expected)


JUNE, JULY, AUGUST = (1889 + days / 365 for days in (151, 181, 212))
ENDS = {
    (1889, 1890): "1889|c. 1889|06/07/1889|1889-00-00|marked 1889",
    (JUNE, JULY): "1889-06|June 1889|juin 1889|06/1889|1889, June|Jun-1889|1889-06-00|1889年6月"
    "|junio de 1889|1889/06",
    (JUNE, AUGUST): "June–July 1889|June 1889 - July 1889|1889-06/1889-07|1889-06-01/1889-07-31",
    (JUNE + 17 / 365, JUNE + 18 / 365): "1889-06-18|18/06/1889|6/18/1889|June 18th, 1889"
    "|18. Juni 1889|18890618|1889-06-18 10:30:00",
    (JUNE + 1 / 365, JUNE + 4 / 365): "2-4 June 1889|June 2–4, 1889",
    (1888 + 335 / 366, 1889 + 31 / 365): "December–January 1889|Dec. 1888 – Jan. 1889",
    (1901, 1906): "1901-05|1901–1905",
    (1620, 1630): "1620s",
    (1600, 1650): "1st half 17th century",
    (1600, 1665): "early to mid 17th century",
    (-300, -249): "300–250 BC",
    (1650.125, 1650.125): "1650.125",
}


@pytest.mark.parametrize(
    ("text", "ends"), [(text, ends) for ends, texts in ENDS.items() for text in texts.split("|")]
)
def test_a_date_gives_its_ends(text, ends):
    assert tuple(read_dates(pd.Series([text])).loc[0, ["start", "end"]]) == pytest.approx(ends)


def test_every_day_comes_back_in_order_however_it_is_written():
    days = pd.Series(pd.date_range("1887-12-01", "1889-02-01", freq="5D"))
    expected = days.dt.year + (days.dt.day_of_year - 1) / (365 + days.dt.is_leap_year)
    for form in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y"):
        np.testing.assert_allclose(read_dates(days.dt.strftime(form))["start"], expected, 1e-12)


@pytest.mark.parametrize("mark", "-/.")
def test_a_month_beside_a_day(mark):
    dates = read_dates(pd.Series(["1905-11", "1902-06-18"]).str.replace("-", mark))
    assert dates.iloc[0].tolist() == pytest.approx([1905, 0, 1905 + 304 / 365, 1905 + 334 / 365])


def test_a_short_range_has_its_width_and_a_doubt_is_told():
    dates = read_dates(pd.Series(["1901-05", "1989-94"]))
    assert dates.iloc[0].tolist() == [1903, 2, 1901, 1906] and not dates.attrs["notes"]
    assert (
        '"1901-05"' in read_dates(pd.Series(["1901-05", "1989-94", "1902-06-18"])).attrs["notes"][0]
    )


def test_numeric_ends_are_preferred_where_they_make_sense():
    text = pd.Series(["Edo period", "c. 1650", "1700", "1700", "June 1889", ""])
    begin, end = pd.Series([1615, 1645, 0, 1800, 1889, -50]), [1868, 1660, 0, 1750, 1889, 70]
    dates = read_dates(text, (begin, pd.Series(end)))
    assert dates["year"].tolist() == [1741.5, 1652.5, 1700, 1700, 1889, 10]
    assert dates["start"][4] == pytest.approx(JUNE)


@pytest.mark.parametrize(
    ("cells", "start", "end"),
    [
        (
            "entre 1503 et 1506|zwischen 1503 und 1506|tussen 1503 en 1506|entre 1503 y 1506|"
            "tra il 1503 e il 1506|in or after 1503 - in or before 1506",
            1503,
            1507,
        ),
        ("années 1920|1920-talet", 1920, 1930),
        ("Finales del siglo XVI - Principio del siglo XVII", 1570, 1630),
        ("-450 / -400", -450, -399),
        ("1er siècle av. J.-C.", -100, 0),
    ],
)
def test_ranges_as_european_museums_write_them(cells, start, end):
    dates = read_dates(pd.Series(cells.split("|")))
    assert (dates[["start", "end"]] == [start, end]).all(axis=None)


def test_day_counts_from_1900_on_are_not_taken_for_years():
    late = [str(day) for day in range(7700, 7710)]
    assert years_of(pd.Series(["20", "437", "900", "1650", *late]))[3] == 1904
    assert years_of(pd.Series(["900", "1650", *late])).tolist()[:2] == [900, 1650]
