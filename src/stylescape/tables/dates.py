"""Read a year from a date as catalogues write it."""

import math
import re

import pandas as pd

from stylescape.tables.text import as_text, each_text, fold

_EARLIEST, _LATEST = -100_000, 2200  # a later "year" is a slip, or a spreadsheet's count of days
_DAY_ZERO, _LAST_DAY = pd.Timestamp("1899-12-30"), 73_050  # that count reaches 2100
_BC = r"(?:b\.? ?c\.?(?: ?e\.?)?|a\.? ?c\.?|v\.? ?chr\.?|av\.? j\.?-?c\.?)(?![a-z])"
_AD = r"(?:a\.? ?d\.?|c\.? ?e\.?|d\.? ?c\.?|n\.? ?chr\.?)(?![a-z])"
_CIRCA = re.compile(r"(?<![\w.])(?:circa|ca|c|about|around|approx|um|vers)\.? ?(?=\d)|[\[\]~]")
_TO = r" ?(?:[-–/]| (?:to|or|and|a|bis|ou|e) ) ?"
_CENTURY_WORD = r"(?:centur(?:y|ies)|cent\b|c\b|siecle|jahrhundert|jh\b|eeuw|secolo|世紀|世纪)\.?"
_ORDINAL = r"\b(\d\d?|[ivx]+)(?:st|nd|rd|th|eme|de|e|o|\.)?"
_PARTS = {
    "first half": 0.25,
    "second half": 0.75,
    "first quarter": 0.125,
    "second quarter": 0.375,
    "third quarter": 0.625,
    "last quarter": 0.875,
    "fourth quarter": 0.875,
    "early": 0.15,
    "late": 0.85,
}
_PART = rf"(?:({'|'.join(_PARTS)}|mid)(?: of)?(?: the)?[- ])?"
_CENTURIES = rf"{_PART}{_ORDINAL}(?:(?: century)?{_TO}{_PART}{_ORDINAL})?"
_CENTURY_FORMS = (
    re.compile(rf"{_CENTURIES}[- ]?{_CENTURY_WORD}"),
    re.compile(rf"\b(?:seculos?|siglos?|secolo|sec\.|s\.) ?{_CENTURIES}\b"),
)
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx") for units in _UNITS]
_SPELLED = {
    name: f"{number}th"
    for number, name in enumerate(
        (
            "fourteenth",
            "fifteenth",
            "sixteenth",
            "seventeenth",
            "eighteenth",
            "nineteenth",
            "twentieth",
        ),
        start=14,
    )
}
_ERAS = re.compile(
    rf"(?<![\w/.])(?:{_AD} ?)?(\d{{1,6}}) ?({_BC}|{_AD})?"
    rf"(?:{_TO}(?:{_AD} ?)?(\d{{1,6}}) ?({_BC}|{_AD})?)?(?!\w)"
)
_DAY = re.compile(
    r"(?<!\d)(\d{4})([-/.:])\d\d?\2\d\d?(?!\d)(?:[t ]\d\d?:[\d:.z+]+(?:-\d\d:\d\d)?)?"
    r"|(?<![\d/.])\d\d?([-/.]) ?\d\d?\3 ?(\d{4})(?!\d)"
    r"|^(\d{4})(?:0[1-9]|1[0-2])[0-3]\d$"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_LATER = re.compile(r"(?:[,;] | \()(?:altered|reworked|restored|printed|cast|acquired)\b.*")
_YEAR = r"(\d{4})('?s|er)?"
_YEARS = re.compile(
    rf"{_PART}(?<![a-z\d])(?:(\d{{3}}){_TO})?{_YEAR}(?![a-z\d]|\.\d+\.)"
    rf"(?:\??{_TO}{_PART}(?:(?:\d\d? )?{_MONTH} )?"
    rf"(\d{{4}}|\d\d?)('?s)?(?![a-z\d]| {_MONTH}))?"
)


Span = tuple[float, float]  # the first and the last year
_UNDATED = (math.nan, math.nan)


def parse_years(values: pd.Series) -> pd.Series:
    """Give each date's year as a float: a range's midpoint, negative BC, NaN where undated."""
    text = as_text(values)
    # 1901-05 is five years, unless its neighbours show that the column counts months.
    short = text[text.str.fullmatch(r"\d{4}-\d\d")].drop_duplicates()
    ends = [(int(date[2:4]), int(date[5:])) for date in short]
    months = all(end <= 12 for _, end in ends) and any(end <= start for start, end in ends)
    years = each_text(text, lambda date: round(sum(_span(date, months)) / 2, 6), "float64")
    years = years.astype(float)
    days = pd.to_numeric(text.where(text.str.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?")))
    counts_days = days.between(_LATEST + 1, _LAST_DAY)
    if 2 * counts_days.sum() > days.count():
        dates = _DAY_ZERO + pd.to_timedelta(days.where(counts_days), unit="D")
        years = years.mask(counts_days, dates.dt.year)
    # Among modern years, 0 stands for "unknown" and 89 has lost its century.
    return years.mask(text.str.fullmatch(r"0*\d\d?(\.0)?") & (years > 1000).any())


def year_leeway(values: pd.Series) -> pd.Series:
    """Give the years from each range's midpoint to its ends, and 0 for any other date."""

    def leeway(date: str) -> float:
        first, last = _span(date, bool(re.fullmatch(r"\d{4}-(0\d|1[0-2])", date)))
        return abs(last - first) / 2

    return each_text(values, leeway, "float64").astype(float).fillna(0)


def _span(date: str, months: bool) -> Span:
    text = re.sub(r"\bc(1\d|2[01])(?:th)?\b", r"\1th century", fold(date))  # the British "C17"
    text = re.sub(r"^(?:a\.? ?h\.? ?[\d/-]+|[\d/-]+ ?a\.? ?h\b\.?) ?(?=[(/,])", "", text)  # Hijri
    text = re.sub("[‐‒—−]", "-", _CIRCA.sub("", _LATER.sub("", text)))
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=^[12])\.(?=\d{3}$)", "", text)
    text = _DAY.sub(lambda day: day[1] or day[4] or day[5], text)
    text = re.sub(r"^(1\d\d|20\d)(?:[?ux]|-\??)$", r"\g<1>0s", text)  # a library's "186-?"
    if months and re.fullmatch(r"\d{4}-\d\d", text):
        text = text[:4]
    if re.fullmatch(r"-?\d+([.,]\d+)?", text):
        span = (year := float(text.replace(",", "."))), year
    else:
        readers = (_with_era, _modern, _century, _early)
        span = next((found for read in readers if (found := read(text))), _UNDATED)
    return span if _EARLIEST <= sum(span) / 2 <= _LATEST else _UNDATED


def _with_era(text: str) -> Span | None:
    for match in _ERAS.finditer(text):
        if re.search(f"{_BC}|{_AD}", match[0]):
            first, first_era, last, last_era = match.groups("")
            start = int(first) * (-1 if re.match(_BC, first_era or last_era) else 1)
            if not last:
                return start, start
            if start > 0:
                return start, _completed(first, last)
            return start, int(last) * (-1 if re.match(_BC, last_era) else 1)
    return None


def _modern(text: str) -> Span | None:
    """Read the first year, decade or range of them: what follows is a printing or a reworking."""
    if not (match := _YEARS.search(text)):
        return None
    first_part, early, first, first_plural, last_part, last, last_plural = match.groups("")
    start = _within(int(first), first_part, first_plural)
    if not last:
        return int(early) if early and int(first) < 1300 else start, start
    end = _completed(first, last)
    if end < int(first) or (len(last) < 4 and end - int(first) > 12 >= int(last)):
        return start, start  # a month
    return start, _within(end, last_part, last_plural)


def _completed(first: str, last: str) -> int:
    """Write out the end of a range: 1618/20 ends in 1620, and 1898–02 in 1902."""
    if len(last) >= len(first):
        return int(last)
    end = int(first[: -len(last)] + last)
    return end if end >= int(first) else end + 10 ** len(last)


def _within(year: int, part: str, plural: str) -> float:
    if not plural:
        return year
    length = 100 if year % 100 == 0 and year < 1900 else 10
    return year + length * _PARTS.get(part, 0.5)


def _century(text: str) -> Span | None:
    text = re.sub(r"[a-z]+th\b", lambda word: _SPELLED.get(word[0], word[0]), text)
    for form in _CENTURY_FORMS:
        if match := form.search(text):
            before = re.search(rf"\b{_BC}", text)
            years = []
            for part, ordinal in (match.group(1, 2), match.group(3, 4)):
                if ordinal and (ordinal.isdigit() or ordinal in _ROMAN):
                    number = int(ordinal) if ordinal.isdigit() else _ROMAN.index(ordinal)
                    years.append(
                        100 * ((-number if before else number - 1) + _PARTS.get(part, 0.5))
                    )
            return (years[0], years[-1]) if years else None
    return None


def _early(text: str) -> Span | None:
    """Read a year of three digits, but only where it stands alone, as a slip seldom does."""
    if match := re.fullmatch(rf"\(?(\d{{3}})(s)?(?:{_TO}(\d{{2,3}}))?\)?", text):
        start = _within(int(match[1]), "", match[2])
        return start, _completed(match[1], match[3]) if match[3] else start
    return None
