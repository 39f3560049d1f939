import csv
import datetime
import random

import openpyxl
import pandas as pd
import pytest

from stylescape.core.errors import InputError
from stylescape.tables.formats.read import read_table

CLEAN = "file,artist,year,size\n007.jpg,Joan Miró,1921,12.5\nb.jpg,NA,1656,3\nc.jpg,Velázquez,,40\n"
CELLS = [line.split(",") for line in CLEAN.splitlines()]


def read(tmp_path, text, encoding="utf-8", name="works.csv"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_table(tmp_path / name)


def cells(table):
    return [list(table.columns), *table.to_numpy().tolist()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
def test_encodings_and_separators(tmp_path, encoding, separator):
    assert cells(read(tmp_path, CLEAN.replace(",", separator), encoding)) == CELLS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n  \n"),
        CLEAN.replace("\n", ",,\n") + ",,,,,\n",
        CLEAN.replace("artist", " artist "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My works\n\n" + CLEAN,
        "My works, 2020,,\n,,,\n" + CLEAN,
        "Exported:,2020\nSource:,archive\n" + CLEAN,
        "Work,,Facts,\n" + CLEAN,
        CLEAN.replace("size\n", "size\n,,AD,cm\n"),
        CLEAN + "Total,,,55.5\nSource: archive\n",
        CLEAN + "Mean,,1788.5,18.5\nSD,,187,19.2\nTotal (n=3),,,55.5\n",
        CLEAN + "Min,,1656,3\nMax,,1921,40\n",
        CLEAN + ",Std. Dev.,-,19.2 cm\nN,3,2,3\n",
        CLEAN.replace("c.jpg", "Subtotal,,,15.5\nc.jpg"),
        CLEAN.replace("c.jpg", ",Spain Total,,15.5\nc.jpg")
        + ",Other Total,,40\nGrand Total,,,55.5\n",
    ],
)
def test_what_surrounds_the_table_is_passed_over(tmp_path, text):
    assert cells(read(tmp_path, text)) == CELLS


@pytest.mark.parametrize("name", ["Miró", "O’Keeffe", "Dürer", "1989–94", "São João"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_lone_accent_far_down(tmp_path, name, encoding):
    text = "file,artist\n" + "a.jpg,Rembrandt\n" * 20_000 + f"b.jpg,{name}\n"
    assert read(tmp_path, text, encoding)["artist"].iloc[-1] == name


def test_what_was_left_out_is_told(tmp_path):
    notes = " ".join(read(tmp_path, "Works\n" + CLEAN + "Total,,,55.5\n").attrs["notes"])
    assert "1 row above" in notes and '"Total"' in notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2\n", [["x"], ["1,5"], ["2"]]),
        ("file\na b.jpg\nc d.jpg\n", [["file"], ["a b.jpg"], ["c d.jpg"]]),
        ("5.1,3.5\n4.9,3\n", [["column 1", "column 2"], ["5.1", "3.5"], ["4.9", "3"]]),
        (
            "a.jpg,Hals\nb.jpg,Hals\n",
            [["column 1", "column 2"], ["a.jpg", "Hals"], ["b.jpg", "Hals"]],
        ),
        (",0,1\n0,5.5,2\n1,7,1\n", [["unnamed 1", "0", "1"], ["0", "5.5", "2"], ["1", "7", "1"]]),
        ("place,1990,2000\nRio,5,2\n", [["place", "1990", "2000"], ["Rio", "5", "2"]]),
        ("x,y\nr1,1,2\nr2,3,4\n", [["unnamed 1", "x", "y"], ["r1", "1", "2"], ["r2", "3", "4"]]),
        ("x,x,y\n1,2\n3,4,5\n", [["x", "x (2)", "y"], ["1", "2", ""], ["3", "4", "5"]]),
        ("x,,y\n1,2,3\n", [["x", "unnamed 2", "y"], ["1", "2", "3"]]),
        ('a,b\n"1,\n""2""",c\\\n', [["a", "b"], ['1,\n"2"', "c\\"]]),
        ("a,b\n12\" disc,'t Hart\n", [["a", "b"], ['12" disc', "'t Hart"]]),
    ],
)
def test_odd_shapes(tmp_path, text, expected):
    assert cells(read(tmp_path, text)) == expected


def test_an_undated_first_row_is_not_a_row_of_units(tmp_path):
    assert len(read(tmp_path, "file,date\na.jpg,n.d.\nb.jpg,1650\nc.jpg,1660\n")) == 3


def test_aligned_text(tmp_path):
    table = read(tmp_path, "  x    y\n1.5   20\n  3  4.5\n", name="points.txt")
    assert cells(table) == [["x", "y"], ["1.5", "20"], ["3", "4.5"]]


def test_rows_keep_their_places_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("stylescape.tables.formats.read._MOST_CHARACTERS", 9)
    rows = [["a", "b"], *([f"r{n}", str(n)] for n in range(250))]
    text = "Works\n\n\n" + "\n".join(map(",".join, rows))
    assert cells(read(tmp_path, text)) == rows
    with pytest.raises(InputError, match="row 251 under"):
        read(tmp_path, text + "\n,,\nr,1,,2")
    with pytest.raises(InputError, match="line 255 "):
        read(tmp_path, text + '\n"r"s,1\nt,2')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        (CLEAN + "d.jpg,Gogh, Vincent,1888,4\n", "row 4 under the header.*5 cells"),
        (CLEAN + 'd.jpg,"Gogh,1888,4\ne.jpg,Hals,1630,5\n', "quotation mark"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"works.csv.*{cause}"):
        read(tmp_path, text)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl", "a.csv", "missing.csv"])
def test_a_file_that_is_no_table(tmp_path, name):
    (tmp_path / name.replace("missing", "a")).write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    with pytest.raises(InputError, match=name):
        read_table(tmp_path / name)


@pytest.mark.parametrize("limit", ["read.MAX_BYTES", "layout.MAX_CELLS", "layout.MAX_COLUMNS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"stylescape.tables.formats.{limit}", 3)
    with pytest.raises(InputError, match="past the limit"):
        read(tmp_path, CLEAN)


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("Works")
    sheet["B2"] = "My works"
    sheet.append([None, "id", "artist", "date", "size"])
    sheet.append([None, "007", "Miró", datetime.datetime(1921, 3, 4), 1.234])
    sheet.append([None, 8, None, 1650, None])
    sheet.merge_cells("C4:C5")
    book.save(tmp_path / "works.XLSX")
    table = read_table(tmp_path / "works.XLSX")
    assert cells(table) == [
        ["id", "artist", "date", "size"],
        ["007", "Miró", "1921-03-04", "1.234"],
        ["8", "Miró", "1650", ""],
    ]
    assert 'the sheet "Works"' in table.attrs["notes"][-1]


def test_json_lines(tmp_path):
    text = '{"id": 12345678901234567890, "by": {"name": "Miró"}}\n\n{"id": null, "x": 1.50}\n'
    assert cells(read(tmp_path, text, "utf-8-sig", "works.jsonl")) == [
        ["id", "by.name", "x"],
        ["12345678901234567890", "Miró", ""],
        ["", "", "1.50"],
    ]


def test_json_by_columns_is_not_read_as_one_row(tmp_path):
    with pytest.raises(InputError, match="an object for each row"):
        read(tmp_path, '{"x": {"0": 1, "1": 2}}', name="works.json")


def test_parquet_keeps_a_named_index(tmp_path):
    pd.DataFrame({"x": [1.5]}, pd.Index(["a.jpg"], name="path")).to_parquet(tmp_path / "a.parquet")
    assert cells(read_table(tmp_path / "a.parquet")) == [["path", "x"], ["a.jpg", 1.5]]


@pytest.mark.parametrize("last", ["Max,31,2", "SD,5,5", "Total Recall,1990,113", "Average,2,7"])
def test_a_row_that_only_sounds_like_a_statistic_stays(tmp_path, last):
    text = f"name,x,y\nAda,1,2\nAverage,4,1\nTotal Eclipse,3,9\nBo,8,8\n{last}\n"
    assert len(read(tmp_path, text)) == 5


@pytest.mark.parametrize("title", ["", "My works\n"])
@pytest.mark.parametrize("counts", [(2, 2, 2), (3, 3, 3, 3), (1, 4, 2)])
@pytest.mark.parametrize(("separator", "mark"), [",;", ",|", ";,", ";|", "\t,", "|,"])
def test_marks_inside_cells_part_no_columns(tmp_path, separator, mark, counts, title):
    rows = [["file", "tags"], *([f"{n}.jpg", mark.join(["sea"] * n)] for n in counts)]
    assert cells(read(tmp_path, title + "\n".join(map(separator.join, rows)))) == rows


@pytest.mark.parametrize("title", ["", "Works, 2020\n"])
@pytest.mark.parametrize("quote", ['"', ""])
def test_a_very_long_cell(tmp_path, quote, title):
    essay, limit = "a word " * 20_000, csv.field_size_limit()
    table = read(
        tmp_path, f"{title}file,year,essay\na.jpg,1650,{quote}{essay}{quote}\nb.jpg,1660,x\n"
    )
    assert table["essay"].tolist() == [essay, "x"]
    assert csv.field_size_limit() == limit


NAMES = {
    "cp1252": ["Joan Miró", "Eugène Delacroix", "Albrecht Dürer", "Vilhelm Hammershøi"],
    "mac-roman": ["Joan Miró", "Paul Cézanne", "Albrecht Dürer", "Diego Velázquez"],
    "cp850": ["Joan Miró", "Eugène Delacroix", "Albrecht Dürer", "Paul Cézanne", "São João"],
    "cp1254": ["Şeker Ahmet Paşa", "İbrahim Çallı", "Bedri Rahmi Eyüboğlu"],
    "cp1256": ["محمود سعيد", "جواد سليم", "فاتح المدرس"],
    "cp1250": ["František Kupka", "Josef Čapek", "Jindřich Štyrský"],
    "cp1251": ["Илья Репин", "Иван Шишкин", "Казимир Малевич"],
    "shift-jis": ["葛飾北斎", "歌川広重", "喜多川歌麿"],
    "gb18030": ["齐白石", "徐悲鸿", "张大千"],
}


@pytest.mark.parametrize("share", [0.05, 1])
@pytest.mark.parametrize("encoding", NAMES)
def test_english_titles_do_not_drown_the_names(tmp_path, encoding, share):
    chance = random.Random(0)
    artists = [
        chance.choice(NAMES[encoding]) if chance.random() < share else "Hals" for _ in range(500)
    ]
    text = "title,artist\n" + "".join(f"The harbour at dusk with boats,{a}\n" for a in artists)
    try:
        table = read(tmp_path, text, encoding)
    except InputError as doubt:
        assert encoding in ("mac-roman", "cp850") and f"({encoding})" in doubt.args[0]
        table = read_table(tmp_path / "works.csv", encoding=encoding)
    assert table["artist"].tolist() == artists


def test_a_doubtful_encoding_is_refused_until_it_is_named(tmp_path):
    with pytest.raises(InputError, match=r"could read.*`encoding`"):
        read(tmp_path, "file,artist\na.jpg,Hammershři Niccolň\n", "cp1250")
    path = tmp_path / "works.csv"
    assert read_table(path, encoding="windows-1250")["artist"][0] == "Hammershři Niccolň"
    for wrong in ("utf-8", "klingon", "base64"):
        with pytest.raises(InputError, match="`encoding`"):
            read_table(path, encoding=wrong)
    path.write_text(CLEAN, "utf-8-sig")
    assert cells(read_table(path, encoding="utf-8")) == CELLS


@pytest.mark.parametrize("epoch", [datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)])
def test_a_workbook_s_dates_before_1900(tmp_path, epoch):
    days = ["1888-05-03", "1650-12-31", "1902-06-18", "1921-03-04"]
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active["B2"], book.active["C2"] = "date", "opens"
    for day in days:
        book.active.append([None, datetime.date.fromisoformat(day), datetime.time(9, 30)])
    book.save(tmp_path / "works.xlsx")
    assert cells(read_table(tmp_path / "works.xlsx"))[1:] == [[day, "09:30:00"] for day in days]


def test_parquet_s_binary_columns_are_left_out(tmp_path):
    frame = pd.DataFrame({"raw": [b"\xff"], "image": [{"bytes": b"\xff"}], "by": [{"binary": 1}]})
    frame.assign(x=1.5).to_parquet(tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet")
    assert list(table) == ["by", "x"]
    assert "raw, image" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("foot", "kept"),
    [
        ("Mean,2,6|Std. Dev.,1,2|95% CI,1,2", []),
        ("count,3,3|mean,2,6|std,1,2|min,1,5|25%,1,5|50%,2,6|75%,3,7|max,4,9", []),
        ("Média,2,6|Desvio padrão,1,2", []),
        ("Gesamtergebnis,7,20", []),
        ("Total,7,20|Exported on Monday,,", []),
        ("Di,,|Ed,,", ["Di", "Ed"]),
        ("Di,,|Mean,2,6|SD,1,2", ["Di"]),
        ("Media,2,6", ["Media"]),
        ("25%,1,5|50%,2,6|Max,4,9", ["25%", "50%", "Max"]),
    ],
)
def test_a_foot_of_several_kinds_of_row(tmp_path, foot, kept):
    path = tmp_path / "t.csv"
    path.write_text(f"name,a,b|Ann,1,5|Bob,2,6|Cy,4,9|{foot}".replace("|", "\n"), "utf-8")
    assert read_table(path)["name"].tolist() == ["Ann", "Bob", "Cy", *kept]
