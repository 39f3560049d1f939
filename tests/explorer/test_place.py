"""Nothing that a visitor did is lost."""

import re
from dataclasses import replace

import numpy as np
import pytest
from explorer.browsing import address, cards, needs_touch, settle, show
from explorer.synthetic import make_content
from playwright.sync_api import expect

from stylescape.curation.works import image_ids

UPRIGHT, SIDEWAYS = {"width": 390, "height": 844}, {"width": 844, "height": 390}


def back(page):
    page.evaluate("new Promise((done) => { onpopstate = () => setTimeout(done); history.back() })")
    settle(page)


def test_back_keeps_the_selection_and_opens_no_closed_image(visit):
    page = visit()
    show(page, "clusters")
    page.locator("main .card").first.click()
    page.locator("dialog").get_by_role("button", name="Select").click()
    back(page)
    expect(page.locator("footer")).to_contain_text("1 selected")
    assert "selected" in address(page)
    page.locator("main .card").nth(1).click()
    page.locator("dialog .card").first.click()
    settle(page)
    page.locator("dialog").get_by_role("button", name="Select").click()
    page.get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("image"))
    back(page)
    assert address(page).keys() == {"selected"}
    expect(page.locator("footer")).to_contain_text("2 selected")


def test_a_selection_that_was_wiped_comes_back(visit):
    page = visit("view=clusters&selected=1.2.3")
    page.locator(".gallery").first.get_by_role("button", name="Select").click()
    page.get_by_role("button", name="Deselect").click()
    page.get_by_role("button", name="Undo").click()
    page.keyboard.press("Control+z")
    expect(page.locator("footer strong")).to_have_text("3 selected")


def test_a_selection_too_long_for_a_link_survives_a_reload(visit):
    content = replace(make_content(1600, (2, 2), groups=["All"]), pictures=None, evolution=None)
    page = visit("view=groups", content=content)
    page.get_by_role("button", name="Select").click()
    page.reload()
    expect(page.locator("footer strong")).to_contain_text("1,600 selected")


def test_the_first_click_after_typing_a_range_counts(visit):
    page = visit("view=groups")
    page.click("#show-filters")
    page.get_by_label("Year from").press_sequentially("1601")
    page.locator("main .card").first.click(delay=150)
    expect(page.locator("dialog")).to_be_visible()
    assert address(page)["range:year"] == "1601,"


def test_the_keyboard_goes_through_a_long_gallery_and_keeps_its_place(visit):
    content = replace(make_content(110, groups=["All"]), evolution=None)
    page = visit("view=groups&group=All", content=content)
    page.locator("main .card").nth(94).press("Enter")
    for _ in range(3):
        settle(page)
        page.keyboard.press("ArrowRight")
    expect(page.locator("#detail-title")).to_have_text(f"Study {cards(page.locator('main'))[97]}")
    page.keyboard.press("Escape")
    expect(page.locator("main .card").nth(97)).to_be_focused()


def test_the_canvas_keeps_the_keyboards_place(visit):
    page = visit()
    page.focus("canvas")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_visible()
    name = page.inner_text("#detail-title")
    page.keyboard.press("Escape")
    expect(page.locator(".caption strong")).to_have_text(name)
    expect(page.locator(".caption")).to_be_visible()


def test_a_link_names_works_that_have_moved_been_renamed_or_gone(visit, content):
    def holding(files, folder):
        paths = folder + content.items["path"]
        ids = image_ids([bytes([file]) * 32 for file in files], paths)
        titles = [f"File {file}" for file in files]
        return replace(content, items=content.items.assign(id=ids, path=paths, title=titles))

    page = visit("image=7&selected=a.1n", content=holding(range(60), ""))  # as first released
    expect(page.locator("#detail-title")).to_have_text("File 7")
    page.locator("dialog").get_by_role("button", name="Select").click()
    page.locator("dialog .card").first.click()
    settle(page)
    name, shared = page.inner_text("#detail-title"), page.url.partition("#")[2]
    later = visit(shared, content=holding([99, *range(59)], "renamed/"))
    expect(later.locator("#detail-title")).to_have_text(name)
    assert cards(later.locator("main")) == [8, 11]
    expect(later.locator("footer")).to_contain_text("1 of the linked works is no longer")
    other = visit(shared, content=holding(range(100, 160), ""))
    expect(other.locator("footer")).to_contain_text("The linked work is no longer")
    expect(other.locator("dialog")).to_be_hidden()


def test_the_page_goes_on_while_the_browser_refuses_addresses(visit):
    page = visit()
    page.evaluate("""() => {
        history.replaceState = history.pushState = () => {
            throw new DOMException("More than 100 times", "SecurityError") } }""")
    page.fill("#search", "ink")
    show(page, "groups")
    expect(page.locator("footer output")).to_have_text("30 of 60 images")
    expect(page.locator(".gallery")).to_have_count(4)
    assert not address(page)
    page.evaluate("() => { delete history.replaceState; delete history.pushState }")
    expect(page).to_have_url(re.compile("#(q=ink&view=groups|view=groups&q=ink)$"))


@pytest.mark.parametrize("viewport", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
def test_a_phone_reaches_many_tabs_and_an_images_close_button(visit, viewport):
    page = visit("image=1", viewport=viewport)
    page.locator("dialog .card").last.scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
    page.get_by_role("button", name="Close").click()
    page.evaluate("""() => { for (const label of ["Timeline", "Attribution", "Compare", "About"])
        views.prepend(Object.assign(document.createElement("a"), {textContent: label})) }""")
    page.evaluate("location.hash = 'view=evolution'")
    expect(page.locator("#tab-evolution")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    assert page.locator("main").bounding_box()["height"] > 0.7 * viewport["height"]


@needs_touch
def test_a_swipe_over_a_histogram_scrolls_and_only_a_drag_across_filters(visit):
    page = visit(viewport=UPRIGHT, has_touch=True, is_mobile=True)
    page.tap("#show-filters")
    touch = page.context.new_cdp_session(page)

    def swipe(right, down):
        page.locator(".histogram").first.scroll_into_view_if_needed()
        box = page.locator(".histogram").first.bounding_box()
        for step in np.linspace(0, 1, 6):
            point = {"x": box["x"] + 100 + step * right, "y": box["y"] + 30 + step * down}
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settle(page)

    swipe(25, -90)
    assert not address(page)
    swipe(120, 5)
    assert "range:year" in address(page)
