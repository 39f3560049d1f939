"""What is drawn is what is meant."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from explorer.browsing import cards, downloaded, saved_rows, settle, show, tiles
from explorer.synthetic import flat_pictures, make_content, with_axes
from PIL import Image, ImageColor
from playwright.sync_api import expect

from stylescape.report.explorer.palette import TINT, cielab, cluster_colours, palette

ORANGE, BLUE = "#d55e00", "#1f8fd6"
PLOT = "view=plot&x=feature:f0&y=feature:f1"


def full_tiles(page):
    """The tiles in the canvas's own pixels, with what they hide and the size of their pictures."""
    settle(page)
    return page.locator("main canvas").evaluate("(canvas) => canvas.fullTiles")


def lasso(page, left, top, right, bottom):
    page.get_by_role("button", name="Lasso").click()
    page.mouse.move(left, top)
    page.mouse.down()
    for x, y in [(right, top), (right, bottom), (left, bottom)]:
        page.mouse.move(x, y)
    page.mouse.up()
    settle(page)


def saved_items(page):
    return {int(row["title"].split()[1]) for row in saved_rows(page)}


def line_length(page, colour, axis):
    """The extent of the fullest row (axis 1) or column (axis 0) of pixels of a colour."""
    shot = np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"))
    found = np.abs(shot - np.array(ImageColor.getrgb(colour))).max(axis=2) < 12
    return np.ptp(np.flatnonzero(found.take(found.sum(axis=axis).argmax(), axis=1 - axis)))


def test_a_move_and_a_triad_are_drawn_to_scale_whatever_the_axes(visit, content):
    prototypes = [[0, 0, 0, 0], [0.1, 0, 3, 0], [0, 0.2, 0.8, 2], [0.3, 0.1, 3.4, 1]]
    content = with_axes(content, np.array(prototypes))
    move, triad = content.evolution.moves.iloc[1], content.evolution.triads.iloc[1]

    def scale(page, groups, length):
        """Pixels to the unit, from the middles of two groups' works."""
        drawn = pd.DataFrame(tiles(page)).drop_duplicates("item").set_index("item")
        middles = drawn.groupby(content.items["group"])[["x", "y"]].mean()
        return np.linalg.norm(middles.loc[groups[0]] - middles.loc[groups[1]]) / length

    page = visit("view=evolution&move=1&marks=1&at=0.5,0.5,1.01", content=content)
    unit = scale(page, ["Blue", "Coral"], move["length"])
    toward = np.sqrt(move["length"] ** 2 - move["innovation"] ** 2)
    assert line_length(page, BLUE, 0) == pytest.approx(unit * move["innovation"], abs=12)
    assert line_length(page, ORANGE, 1) == pytest.approx(unit * toward, abs=16)
    page.evaluate("location.hash = 'view=evolution&triad=1&marks=1&at=0.5,0.5,1.01'")
    unit = scale(page, ["Blue", "Coral"], move["length"])
    assert line_length(page, ORANGE, 1) == pytest.approx(unit * triad["counter_dialectics"], abs=12)


def test_the_leading_move_is_named_with_its_rivals_and_a_tie_is_no_move(visit):
    content = make_content(72, groups=[f"G{n:02}" for n in range(18)])
    moves = content.evolution.moves.copy()
    bounds = ["innovation", "innovation_low", "innovation_high"]
    moves.loc[[3, 5], bounds] = [[2, 1.5, 2.5], [1.4, 1, 1.6]]
    moves.loc[7, moves.select_dtypes(float).columns] = np.nan
    content = replace(content, evolution=replace(content.evolution, moves=moves))
    page = visit("view=evolution&move=7", content=content)
    expect(page.get_by_text("The most innovative move is G03 → G04")).to_contain_text(
        "its interval overlaps with G05 → G06."
    )
    expect(page.locator(".sentence")).to_contain_text("No move is measured between G07 and G08.")
    expect(page.locator(".confusion td.strong")).to_have_text(["81"] * 18)


def test_extremes_get_pictures_and_what_they_hide_is_counted(visit, content):
    features = content.features.copy()
    features[[7, 8, 9], :2] = [[10, 90], [10.1, 90.5], [10.2, 89.5]]
    page = visit(PLOT, content=replace(content, features=features))
    drawn = full_tiles(page)
    pictures = {tile["item"]: tile for tile in drawn if "drawn" in tile}
    assert {8, features[:, 1].argmin(), *features[:, 0].argsort()[[0, -1]]} <= set(pictures)
    assert pictures[8]["hides"] == 2
    seen = [tile for tile in drawn if not tile.get("covered")]
    assert sum(1 + tile.get("hides", 0) for tile in seen) == 60
    beneath = next(tile for tile in tiles(page) if tile["item"] == 7)
    page.mouse.move(beneath["x"], beneath["y"])
    expect(page.locator(".caption")).to_contain_text("Feature 1: 90.5")
    page.mouse.click(beneath["x"], beneath["y"])
    expect(page.locator("#detail-title")).to_have_text("Study 8")


def test_the_lasso_takes_only_what_is_seen(visit):
    page = visit(f"{PLOT}&marks=1&at=0.5,0.5,2")
    box = page.locator("canvas").bounding_box()
    left, bottom = box["x"] + 64, box["y"] + box["height"] - 46
    seen = {
        tile["item"]
        for tile in tiles(page)
        if left <= tile["x"] <= box["width"] and box["y"] + 1 <= tile["y"] <= bottom
    }
    lasso(page, 1, box["y"] + 1, 1199, 799)
    assert saved_items(page) == seen
    page = visit("at=0.5,0.5,2", content=make_content(300))
    last = next(
        tile for tile in full_tiles(page) if tile["hides"] and min(tile["x"], tile["y"]) > 300
    )
    x, y = last["x"], last["y"] + box["y"]
    reach = 1.1 * last["room"][0]
    lasso(page, x - 1.4 * reach, y - 20, x + 0.4 * reach, y + 20)
    assert len(saved_items(page)) == 2


def test_a_selected_work_is_shown_though_it_is_not_the_most_typical(visit, content):
    clustered = content.clustered
    members = np.flatnonzero(clustered.units == np.bincount(clustered.units).argmax())
    item = members[clustered.errors[members].argmax()]
    page = visit(f"view=clusters&cluster={clustered.levels[1].unit_labels[clustered.units[item]]}")
    page.click(f".card[data-item='{item}']")
    page.locator("dialog").get_by_role("button", name="Select", exact=True).click()
    page.keyboard.press("Escape")
    show(page, "map")
    assert item in {tile["item"] for tile in tiles(page)}


def test_a_sparse_map_opens_on_large_pictures_with_names_clear_of_them(visit):
    content = make_content(240, (16, 16))
    page = visit("level=2", content=content)
    drawn, box = full_tiles(page), page.locator("canvas").bounding_box()
    assert sum(1 + tile["hides"] for tile in drawn) == 240
    assert sum(np.prod(tile["drawn"]) for tile in drawn) > 0.5 * box["width"] * box["height"]
    names = page.locator("canvas").evaluate("(canvas) => canvas.names")
    assert [int(4 * name["y"] / box["height"]) for name in names] == [0, 1, 2, 3]
    for name in names:
        for tile in drawn:
            apart = 2 * np.abs([name["x"] - tile["x"], name["y"] - tile["y"]])
            assert (apart >= np.add([name["width"], name["height"]], tile["drawn"]) - 1).any()


def test_keys_give_the_true_range_and_any_published_column_colours(visit, content):
    features = content.features.copy()
    features[0, 2] = 1000
    page = visit("colour=year", content=replace(content, features=features))
    ends = page.locator(".ramp-ends").first.locator("span")
    expect(ends).to_have_text([f"{year:.0f}" for year in content.items["year"].agg(["min", "max"])])
    expect(page.locator("aside")).to_contain_text("median")
    page.evaluate("location.hash = 'colour=feature:f2'")
    expect(ends.last).to_contain_text("or more (up to 1000)")
    page.evaluate("location.hash = 'colour=column:medium'")
    expect(page.locator(".legend .entry")).to_have_text(["oil30", "ink30"])


def test_no_colour_repeats_and_neighbouring_clusters_differ():
    assert len(set(palette())) == len(palette()) > 100
    clustered = make_content(200, (6, 8)).clustered
    colours = cluster_colours(clustered, np.arange(48))
    assert len(set(colours)) == 48
    first, second = cielab(colours, TINT)[clustered.grid.edges().T]
    assert np.linalg.norm(first - second, axis=1).min() > 15


def test_galleries_stay_true_under_a_search(visit, content):
    items = content.items.assign(group=content.items["group"].mask(lambda g: g.index == 5, ""))
    page = visit("view=clusters", content=replace(content, items=items))
    mix = page.locator(".mix + .legend").first.inner_text()
    page.evaluate("location.hash = 'view=clusters&q=amber'")
    expect(page.locator(".gallery").first).to_contain_text("Mix of groups, in all")
    assert page.locator(".mix + .legend").first.inner_text() == mix
    page.evaluate("location.hash = 'view=groups&group=Dusk&q=amber'")
    expect(page.locator(".empty")).to_contain_text("No match in Dusk")
    page.evaluate("location.hash = 'view=groups&q=work+5.jpg'")
    expect(page.locator(".loose .card")).to_have_attribute("data-item", "5")


def test_a_traits_plot_marks_what_led_to_it(visit):
    page = visit("view=clusters&cluster=1")
    page.get_by_role("link", name="Much 0").click()
    expect(page.locator("aside")).to_contain_text("Marked: 1 · Band 1")
    page.go_back()
    item = cards(page.locator(".gallery"))[-1]
    page.click(f".card[data-item='{item}']")
    page.locator(".unusual a").first.click()
    expect(page.locator("aside")).to_contain_text(f"Marked: Study {item}")
    assert full_tiles(page)[0]["item"] == item


def test_a_gallery_keeps_its_place_and_right_passes_its_first_page(visit):
    page = visit("view=groups&group=All", content=make_content(110, groups=["All"]))
    page.locator(".card").nth(94).click()
    for _ in range(3):
        title = page.inner_text("#detail-title")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#detail-title")).not_to_have_text(title)
    page.keyboard.press("Escape")
    settle(page)
    top = page.locator(".galleries").evaluate("(list) => list.scrollTop")
    assert top > 1000
    for elsewhere in ("plot", "groups"):
        show(page, elsewhere)
        page.go_back()
        expect(page.locator(".galleries")).to_have_js_property("scrollTop", top)
        expect(page.locator(".gallery .card")).to_have_count(110)


@pytest.mark.parametrize("view", ["view=map", PLOT])
def test_fit_frames_the_matches(visit, view):
    page = visit(f"{view}&range:feature:f0=0,12&range:feature:f1=0,12")
    before = pd.DataFrame(tiles(page))
    page.get_by_role("button", name="Fit").click()
    after = pd.DataFrame(tiles(page))
    assert set(after["item"]) >= set(before["item"])
    assert np.ptp(after["x"]) > 1.5 * np.ptp(before["x"])


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_a_phone_shows_the_drawing_with_its_key(visit, width, height):
    page = visit(viewport={"width": width, "height": height})
    for view, part in {"map": ".legend .entry", "evolution": "button.index-row"}.items():
        show(page, view)
        page.locator(part).nth(1).scroll_into_view_if_needed()
        expect(page.locator(part).nth(1)).to_be_in_viewport(ratio=0.9)
        expect(page.locator("canvas")).to_be_in_viewport(ratio=0.99)
        assert np.ptp([tile["y"] for tile in tiles(page)]) > 100


@pytest.mark.parametrize("view", ["map", "groups&group=Amber"])
def test_a_view_is_saved_as_a_picture_from_disk(visit, content, view):
    page = visit(f"view={view}", content=replace(content, pictures=flat_pictures()))
    items = [tile["item"] for tile in tiles(page)] if view == "map" else cards(page)
    picture = Image.open(downloaded(page.locator("#save-picture")))
    assert picture.width > 3000
    pixels = np.asarray(picture.convert("RGB"), int)[::20, ::20]
    for item in items:
        assert (np.abs(pixels - [4 * item, 250 - 4 * item, 40]).max(axis=2) < 6).sum() > 50
    expect(page.locator("header")).to_be_visible()
