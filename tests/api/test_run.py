"""The main job, and questions to its results."""

import base64
import io
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from commands import draw_collection, snapshot
from PIL import Image

import stylescape
from stylescape import InputError

ODD = "ash/=1+1 <b>#%'画.png"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    images = draw_collection(folder / "images", 10)
    (images / "ash/ash9.png").rename(images / ODD)
    shutil.copy(images / "birch/birch0.png", images / "birch/twin.png")
    Image.new("RGB", (50, 50), "white").save(images / "blank.png")
    (images / "cedar/cut.png").write_bytes((images / "cedar/cedar0.png").read_bytes()[:300])
    years = {"cedar": "c. 1650", "ash": "1720s", "birch": "1889-06-18"}
    rows = [
        (path.name, path.parent.name.title(), years[path.parent.name], "=SUM(A1)", "Secret Lender")
        for path in sorted(images.glob("*/*.png"))
    ]
    table = pd.DataFrame(rows, columns=["file", "Artist", "year", "remark", "lender"])
    table.loc[table["file"] == "cedar3.png", "Artist"] = "Unknown"
    table.to_csv(folder / "works.csv", index=False, sep=";")
    return folder


@pytest.fixture(scope="module")
def study(folder):
    options = {"metadata": folder / "works.csv", "show": "remark"}
    return stylescape.run(folder / "images", folder / "out", **options)


def test_the_tables_are_as_promised(study):
    images = pd.read_csv(study.folder / "images.csv", index_col="path")
    assert list(images)[:6] == ["group", "year", "row", "column", "cluster", "Artist"]
    assert images.loc[ODD, ["group", "year", "year_original"]].tolist() == [
        "Ash",
        pytest.approx(1725, abs=0.5),
        "1720s",
    ]
    assert images.loc[ODD, "remark"] == "'=SUM(A1)"
    assert images.index[images["blank"]].tolist() == ["blank.png"]
    assert (images.groupby(["row", "column"])["cluster"].nunique() == 1).all()
    assert study.skipped["path"].tolist() == ["cedar/cut.png"]
    assert study.moves[["from", "to"]].to_numpy().tolist() == [["Cedar", "Ash"], ["Ash", "Birch"]]
    assert len(pd.read_csv(study.folder / "triads.csv")) == 1
    twins = study.duplicates.query("kind == 'exact'")
    assert twins[["path", "copy_of"]].to_numpy().tolist() == [
        ["birch/twin.png", "birch/birch0.png"]
    ]
    assert study.attributions.set_index("path")["predicted"]["cedar/cedar3.png"] == "Cedar"
    stored = pd.read_parquet(study.folder / "features.parquet").set_index("path")
    pd.testing.assert_frame_equal(stored, stylescape.open(study.folder).features)
    assert json.loads((study.folder / "summary.json").read_bytes()) == study.summary
    assert study.summary["validation"]["accuracy"] > 0.9


def test_nothing_private_is_published(study, folder):
    page = b"".join(snapshot(study.folder / "explorer").values())
    assert b"SUM(A1)" in page
    assert b"Secret Lender" not in page
    assert not any(str(folder).encode() in content for content in snapshot(study.folder).values())


def test_similar_agrees_with_distances_in_the_feature_space(study, folder):
    space = pd.DataFrame(stylescape.FeatureSpace().fit_transform(study.features))
    space.index = study.features.index
    distances = np.sqrt(((space - space.loc[ODD]) ** 2).sum(axis=1)).drop([ODD, "blank.png"])
    for image in (ODD, folder / "images" / ODD):
        found = study.similar(image, 100)
        np.testing.assert_allclose(found["distance"], np.sort(distances), rtol=1e-4)
        np.testing.assert_allclose(found["distance"], distances[found["path"]], rtol=1e-4)
    assert study.distance(ODD, "ash/ash0.png") == pytest.approx(distances["ash/ash0.png"], 1e-4)


def test_a_copy_from_outside_finds_its_original(study, folder, tmp_path):
    shutil.copy(folder / "images/ash/ash3.png", tmp_path / "copy.png")
    first = study.similar(tmp_path / "copy.png", 1).iloc[0]
    assert first["path"] == "ash/ash3.png"
    assert first["distance"] < 1e-3


def test_place_puts_the_collection_where_it_lies(study, folder):
    placed = study.place(folder / "images")
    where = ["row", "column", "cluster"]
    np.testing.assert_array_equal(placed[where], study.images[where])
    assert placed["group"].iloc[0] == "Ash"


def test_members_and_samples_belong_to_their_cluster(study):
    inside = study.images.query("cluster == 0")["path"]
    assert sorted(study.members(0)) == sorted(inside)
    assert len(set(study.sample(0, 2)) & set(inside)) == 2
    with pytest.raises(InputError, match="no cluster 99"):
        study.members(99)


def test_a_notebook_shows_a_summary(study):
    assert "32 images" in repr(study)
    assert "data:image/jpeg" in study._repr_html_()


def loaded(*words):
    command = [sys.executable, "-X", "importtime", "-m", "stylescape", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_the_commands_that_write_load_no_slow_library(study, tmp_path):
    slow, table = {"sklearn", "scipy.stats"}, tmp_path / "table.csv"
    columns = pd.DataFrame(study.features.to_numpy()[:, :8]).add_prefix("x")
    columns.join(study.images[["group", "year"]]).to_csv(table, index=False)
    for command, *flags in (["cluster"], ["evolve", "--group", "group"], ["timeline"]):
        assert not loaded(command, table, *flags, "-o", tmp_path / command)[1] & {*slow, "numba"}
    assert not loaded("run", study.folder.parent / "images", "-o", tmp_path / "run")[1] & slow


def test_the_command_line_answers_without_heavy_libraries(study):
    assert not loaded("run", "--help")[1] & {"numpy", "numba", "pandas", "sklearn"}
    out, modules = loaded("similar", study.folder, "birch/twin.png", "-n", 2)
    assert out.splitlines()[1].startswith("birch/birch0.png\t0.000")
    assert not modules & {"numba", "pandas", "sklearn"}
    out, modules = loaded("place", study.folder, study.folder.parent / "images/ash/ash1.png")
    assert "\tAsh\t" in out
    assert not modules & {"pandas", "sklearn", "matplotlib"}


def test_folder_names_make_groups_but_no_history(shell, images, tmp_path):
    out, err = shell("run", "images", "-o", "out", "--features", "hu")
    assert "--order" in err
    assert "The page includes path, group" in out
    assert (tmp_path / "out/groups.csv").exists()
    assert not (tmp_path / "out/moves.csv").exists()
    shell(
        "run", "images", "-o", "out", "--features", "hu", "--order", "cedar, ASH", "--order=birch"
    )
    assert pd.read_csv(tmp_path / "out/moves.csv")["to"].tolist() == ["ash", "birch"]


@pytest.mark.parametrize("count", [1, 2, 6])
def test_a_flat_folder_gives_the_map(images, tmp_path, count):
    study = stylescape.run(images / "ash", tmp_path / "out", include=f"ash[0-{count - 1}].png")
    assert len(study.images) == count
    assert study.moves is None
    assert (study.folder / "explorer/index.html").exists()


def test_the_picture_size_caps_what_is_published(images, tmp_path):
    stylescape.run(images, tmp_path / "out", features="hu", picture_size=40)
    scripts = b"".join(path.read_bytes() for path in (tmp_path / "out/explorer").rglob("*.js"))
    pictures = map(base64.b64decode, re.findall(rb"data:image/jpeg;base64,([\w+/=]+)", scripts))
    sides = [max(Image.open(io.BytesIO(picture)).size) for picture in pictures]
    assert sides.count(40) >= 18
    assert 120 not in sides


def test_a_second_catalogue_is_joined_and_one_row_withholds_an_image(study, folder, tmp_path):
    shutil.copytree(study.folder, tmp_path / "out")
    rights = tmp_path / "rights.csv"
    rights.write_text("file,public\nash1.png,yes\nash1.png,no\nash2.png,yes\n")
    metadata = [folder / "works.csv", rights]
    again = stylescape.run(
        folder / "images", tmp_path / "out", metadata=metadata, where="public!=no"
    )
    assert set(study.images["path"]) - set(again.images["path"]) == {"ash/ash1.png"}
    row = again.images.set_index("path").loc["ash/ash2.png"]
    assert row[["Artist", "public"]].tolist() == ["Ash", "yes"]
