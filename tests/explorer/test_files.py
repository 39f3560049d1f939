import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from explorer.synthetic import make_content
from PIL import Image
from scipy.spatial.distance import cdist

from stylescape.catalogue.build import build_catalogue
from stylescape.report import mosaic
from stylescape.report.explorer import terrain
from stylescape.report.explorer.site import write_explorer
from stylescape.space import neighbours


def test_the_folder_holds_no_local_path_no_exif_and_nothing_unasked(content, tmp_path):
    links = np.resize(["file:///Secret/a.tif", "C:\\Secret", "\\\\Secret\\a", "/home/Secret"], 60)
    table = pd.DataFrame({"file": content.items["path"], "link": links})
    published = build_catalogue(content.items["path"], table).items["link"]
    private = content.items.assign(lender="Lady Secret", link=published)
    write_explorer(tmp_path, replace(content, items=private))
    for path in tmp_path.rglob("*.*"):
        assert not re.search(f"{re.escape(tmp_path.name)}|Secret|Exif".encode(), path.read_bytes())
        assert "work" not in path.name
    assert len(list(tmp_path.glob("previews/*/*.js"))) == 60


def test_the_page_is_given_only_what_is_listed_as_public(content):
    secret = pd.DataFrame({"a": ["Secret"]})
    evolution = replace(content.evolution, states=secret, groups=secret, pairs=secret, model=secret)
    private = replace(content, items=content.items.assign(lender="Secret"), evolution=evolution)
    public = private.public()
    assert "lender" not in public.items
    assert not any(value is secret for value in vars(public.evolution).values())
    assert public.evolution.moves is content.evolution.moves


def test_the_same_content_gives_the_same_bytes(content, site, tmp_path):
    write_explorer(tmp_path, content)
    for path in site.rglob("*.*"):
        assert (tmp_path / path.relative_to(site)).read_bytes() == path.read_bytes()


def test_an_item_is_never_its_own_neighbour_even_among_twins():
    found, distances = neighbours.neighbours(np.ones((30, 3)), None)
    assert found.shape == (30, 12)
    assert not (found == np.arange(30)[:, None]).any()
    assert not distances.any()


@pytest.mark.parametrize("mapped", [True, False])
def test_a_large_collection_finds_most_true_neighbours_among_few(monkeypatch, mapped):
    for name, value in {"EXACT_UP_TO": 100, "CELL_SIZE": 32, "CANDIDATES": 400}.items():
        monkeypatch.setattr(neighbours, name, value)
    content = make_content(2000, (8, 8))
    found, distances = neighbours.neighbours(
        content.space, content.clustered.units if mapped else None
    )
    apart = cdist(content.space, content.space)
    exact = np.argsort(apart, axis=1)[:, 1:13]
    assert (found[:, :, None] == exact[:, None]).any(axis=2).mean() > 0.97
    assert np.allclose(distances, np.take_along_axis(apart, found, 1))


@pytest.mark.parametrize("hexagonal", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (4, 3), (3, 4)])
def test_walls_stand_between_exactly_the_units_that_touch(shape, hexagonal):
    clustered = make_content(20, shape, hexagonal=hexagonal).clustered
    corners = terrain.corners(clustered)
    touching = np.argwhere(np.triu(cdist(corners, corners) < 1.2, 1))
    units, lines = terrain.walls(clustered)
    assert sorted(units.tolist()) == touching.tolist()
    assert np.allclose((lines[:, :2] + lines[:, 2:]) / 2, corners[units].mean(axis=1) + 0.5)


def test_the_relief_is_dark_on_a_ridge_and_even_when_flat(content):
    ridge = np.zeros((7, 9))
    assert np.ptp(terrain.relief(replace(content.clustered, umatrix=ridge))) == 0
    ridge[:, 3] = 1  # between the second and third of five columns
    shade = terrain.relief(replace(content.clustered, umatrix=ridge)).mean(axis=0)
    assert shade.argmin() / len(shade) == pytest.approx(0.42, abs=0.04)


def test_the_mosaic_has_typical_pictures_and_borders(content, tmp_path):
    mosaic.write_mosaic(tmp_path / "map.png", content.clustered, content.pictures)
    picture = np.asarray(Image.open(tmp_path / "map.png"), int)
    assert picture.shape == (1720, 2000, 3)
    assert (picture[1600:].max(axis=2) < 128).mean() > 0.003  # the key's lettering
    assert (picture[800].max(axis=1) < 60).mean() > 0.95  # the two clusters meet halfway down
    assert picture[400].mean() > 200
    item = terrain.covers(content.clustered)[0]
    x, y = (terrain.corners(content.clustered)[content.clustered.units[item]] * 400 + 200).astype(
        int
    )
    source = mosaic.fitted(*content.pictures.previews(item[None]), 400)
    assert abs(picture[y, x] - source[len(source) // 2, source.shape[1] // 2]).max() < 3


def test_the_mosaic_of_a_long_map_is_bounded(tmp_path):
    content = make_content(40, (1, 300))
    mosaic.write_mosaic(tmp_path / "map.png", content.clustered, content.pictures)
    assert Image.open(tmp_path / "map.png").size == (7200, 24 + 432)
