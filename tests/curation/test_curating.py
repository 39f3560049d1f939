import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from quick import without_figures

import stylescape
from stylescape.core.errors import InputError
from stylescape.curation.works import row_ids
from stylescape.report.figures.footnotes import with_names


@pytest.fixture(autouse=True)
def quickly():
    with without_figures():
        yield


@pytest.fixture
def table():
    values = np.random.default_rng(0).normal(size=(60, 2)) + 12 * (np.arange(60) // 20)[:, None]
    return pd.DataFrame(values, columns=["a", "b"]).assign(name=[f"qz{n}x" for n in range(60)])


def works(rows):
    return [{"path": f"qz{n}x"} for n in rows]


def written(folder, **entries):
    folder.mkdir(exist_ok=True)
    path = folder / "curation.json"
    path.write_text(json.dumps({"stylescape_curation": 1, **entries}), "utf-8-sig")
    return path


def test_ids_are_distinct_and_follow_rows_that_are_only_numbered():
    values = np.repeat(np.arange(3.0), [1, 1, 40_000])[:, None]
    numbers = pd.Series(np.arange(len(values))).astype(str)
    ids = row_ids(numbers, values)
    assert ids.is_unique
    assert row_ids(numbers[:2], values[1::-1]).str[:7].tolist() == ids.str[:7][1::-1].tolist()


def test_a_name_goes_to_the_cluster_of_its_works_or_to_none(table, tmp_path, caplog):
    caplog.set_level("INFO", "stylescape")
    clusters = [
        {"name": "Middle", "works": works(range(18, 36)), "moved": works([59])},
        {"name": "Scattered", "works": works([0, 25, 50])},
    ]
    rows = stylescape.cluster(
        table[::-1], clusters=3, curation=written(tmp_path, clusters=clusters)
    )
    assert sorted(rows.index[rows["cluster_name"] == "Middle"]) == [*range(20, 40), 59]
    assert "Scattered" not in set(rows["cluster_name"])
    assert 'No cluster is now like the curated "Scattered"' in caplog.text


def test_selections_are_groups_and_withheld_works_stay_off_the_page(table, tmp_path):
    selections = [
        {"name": "Early", "works": works(range(21))},
        {"name": "Late", "works": works(range(20, 40))},
        {"name": "qzsold", "works": works(range(50, 60))},
    ]
    notes = [
        {"work": works([n])[0], "text": text, "public": public}
        for n, text, public in [(0, "qzopen", True), (1, "qzshut", False), (55, "qzgone", True)]
    ]
    written(tmp_path, selections=selections, notes=notes)
    found = stylescape.evolution(
        table, out=tmp_path, by_selection=True, where="a<18", order="Late,Early"
    )
    assert found.prototypes.index.tolist() == ["Late", "Early"]
    assert "In several selections, so in no group: 1 work." in found.notes
    page = "".join(path.read_text() for path in (tmp_path / "explorer/data").glob("*.js"))
    assert "qzopen" in page
    assert not any(word in page for word in ("qzshut", "qzgone", "qzsold", "qz55x"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"stylescape_curation": 1,\n]', "line 2"),
        ("[]", "entry in braces"),
        ("{}", "no curation file"),
        ('{"stylescape_curation": 2}', "newer"),
        ('{"stylescape_curation": 1, "notes": [{"public": "no"}]}', '"public" cannot be "no"'),
    ],
)
def test_a_damaged_file_is_refused_and_kept(table, tmp_path, text, cause):
    (tmp_path / "curation.json").write_text(text)
    with pytest.raises(InputError, match=f"curation.json.*{cause}"):
        stylescape.evolution(table, "name", tmp_path)
    assert (tmp_path / "curation.json").read_text() == text


def test_a_file_saved_into_the_page_is_not_published_with_it(table, tmp_path):
    written(tmp_path / "explorer")
    with pytest.raises(InputError, match="would be published"):
        stylescape.evolution(table, "name", tmp_path)


def test_names_under_a_figure_stay_text():
    figure = Figure()
    with_names(figure, {0: "From $x^ to $", 2: "Late works"})
    figure.draw_without_rendering()
    assert [text.get_text() for text in figure.texts] == ["0: From $x^ to $    2: Late works"]
