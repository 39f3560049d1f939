import codecs

import numpy as np
import pandas as pd

from stylescape.report.export import write_csv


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
