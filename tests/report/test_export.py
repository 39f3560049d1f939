import codecs
import random
import re

import numpy as np
import pandas as pd

from stylescape.report.export import FORMULA, NUMBER, write_csv


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "-1+2"]
    harmless = ["-1.5", "-1,5", "+3e-2", "-", "a=b", 'say "a,b"', "two\nlines"]
    table = pd.DataFrame({"=head": formulas + harmless, "number": -1.5})
    write_csv(table, tmp_path / "t.csv")
    read = pd.read_csv(tmp_path / "t.csv")
    assert read["'=head"].tolist() == [f"'{cell}" for cell in formulas] + harmless
    assert (read["number"] == -1.5).all()


def test_only_a_table_with_accents_gets_excels_mark(tmp_path):
    for name, marked in (("Miró", True), ("Hals", False)):
        write_csv(pd.DataFrame({"a": [name, None, 3], "b": [np.nan, 1, 2]}), tmp_path / "t.csv")
        assert (tmp_path / "t.csv").read_bytes().startswith(codecs.BOM_UTF8) == marked
        assert pd.read_csv(tmp_path / "t.csv")["a"].fillna("").tolist() == [name, "", "3"]


def test_every_cell_that_the_patterns_call_a_formula_is_marked(tmp_path, monkeypatch):
    monkeypatch.setattr("stylescape.report.export._BLOCK_CELLS", 300)
    chance = random.Random(0)
    cells = ["".join(chance.choices("-+=@ \t1.,e%aé", k=chance.randrange(5))) for _ in range(3000)]
    write_csv(pd.DataFrame({"x": cells}), tmp_path / "t.csv")
    read = pd.read_csv(tmp_path / "t.csv", keep_default_na=False, skip_blank_lines=False)
    marks = ["'" * bool(re.match(FORMULA, cell) and not re.match(NUMBER, cell)) for cell in cells]
    assert read["x"].tolist() == [mark + cell for mark, cell in zip(marks, cells, strict=True)]
