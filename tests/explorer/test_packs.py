"""The packs of pictures: what they hold, and which of them a screen asks for."""

import base64
import io
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from explorer.browsing import downloaded, open_image
from explorer.synthetic import flat_pictures, make_content, pictures_from
from page_scripts import payload_of
from PIL import Image
from playwright.sync_api import expect

from stylescape.report.explorer import pictures
from stylescape.report.explorer.scripts import write_script
from stylescape.report.explorer.site import write_explorer


def flat(side, colour):
    file = io.BytesIO()
    Image.new("RGB", (side, side), colour).save(file, "JPEG", quality=95)
    return file.getvalue()


SMALL, LARGE = flat(128, (250, 0, 250)), flat(800, (0, 250, 250))
TWO_SIZES = pictures_from(lambda _: SMALL, lambda _: LARGE)


def payload(script):
    return payload_of(script.read_bytes())


def decoded(address):
    return base64.b64decode(address.removeprefix("data:image/jpeg;base64,"))


@pytest.fixture
def few_packs(monkeypatch):
    """Pack a small collection as a large one is packed."""
    limits = {"COVER_PACKS": 10, "THUMBNAIL_PACKS": 12, "PREVIEW_PACKS": 25, "FOLDER_SIZE": 7}
    for name, most in limits.items():
        monkeypatch.setattr(pictures, name, most)


@contextmanager
def served(folder):
    """Give a server's address, and the paths that it is asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_script_holds_text_numbers_arrays_and_pictures(tmp_path):
    (tmp_path / "data").mkdir()
    text = '"\\</script>\n\u2028é😀|NaN|'
    inner = {text: [np.int64(3), np.nan, np.float32("inf"), None, b"jpeg"], "none": []}
    write_script(tmp_path, "a", (text, 0, inner, np.array([[1, 300], [2, 4]]).T))
    *plain, array = payload(tmp_path / "data/a.js")
    assert plain == [text, 0, {text: [3, None, None, None, b"jpeg"], "none": []}]
    assert (array.dtype, array.tolist()) == (np.uint16, [1, 2, 300, 4])


@pytest.mark.parametrize("mapped", [True, False])
def test_few_packs_hold_every_picture_once_and_unchanged(few_packs, tmp_path, mapped):
    content = make_content(300)
    own = pictures_from(lambda item: SMALL + b"%d" % item, lambda item: b"preview %d" % item)
    clustered = content.clustered if mapped else None
    write_explorer(tmp_path, replace(content, pictures=own, clustered=clustered))
    index = payload(tmp_path / "data/packs.js")
    for kind, read, most in (("thumbnails", own.thumbnails, 22), ("previews", own.previews, 25)):
        numbers = index[kind]
        scripts, found = list(tmp_path.glob(f"{kind}/*/*")), []
        assert len(scripts) <= most
        for script in scripts:
            items, *files = payload(script)
            assert files == read(np.array(items))
            assert set(numbers[items]) == {int(script.stem)}
            found += items
        assert sorted(found) == list(range(300))


def test_large_pictures_end_a_pack_early(few_packs, content, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "FULL_PACK", 2 * len(LARGE))
    write_explorer(tmp_path, replace(content, pictures=TWO_SIZES))
    assert max(len(payload(script)[0]) for script in tmp_path.glob("previews/*/*")) == 2


def test_a_screen_asks_for_little_more_than_it_shows(few_packs, visit, tmp_path):
    write_explorer(tmp_path, replace(make_content(300, (8, 12)), pictures=TWO_SIZES))
    with served(tmp_path) as (base, asked):
        page = visit(base=base, device_scale_factor=2)
        while not any("thumbnails" in path for path in asked):
            page.wait_for_timeout(50)
        assert not any("previews" in path for path in asked)
        page.click("#tab-clusters")
        for image in (page.locator(".card img").first, page.locator(".card img").last):
            image.scroll_into_view_if_needed()
            expect(image).to_have_js_property("naturalWidth", 800)
    assert sum("previews" in path for path in asked) == 2  # 24 cards, of 12 to a pack


def test_each_work_gets_its_own_picture_out_of_a_pack(few_packs, visit, content):
    own = flat_pictures()
    previews = own.previews(np.arange(60))
    page = visit("view=groups", content=replace(content, pictures=own))
    open_image(page, 41)
    expect(page.locator(".preview img[src]")).to_have_js_property("naturalWidth", 64)
    assert decoded(page.locator(".preview img").get_attribute("src")) == previews[41]
    shown = "(all) => all.map((image) => [+image.closest('a').dataset.item, image.src])"
    expect(page.locator(".card img[src]").first).to_be_attached()
    pairs = page.locator(".card img[src]").evaluate_all(shown)
    assert pairs and all(decoded(address) == previews[item] for item, address in pairs)


@pytest.mark.parametrize(
    ("view", "on_disk"), [("map", True), ("groups&group=Amber", True), ("map", False)]
)
def test_a_saved_picture_is_made_of_previews(few_packs, visit, content, tmp_path, view, on_disk):
    write_explorer(tmp_path, replace(content, pictures=TWO_SIZES))
    with served(tmp_path) as (base, _):
        page = visit(f"view={view}", base=tmp_path.as_uri() if on_disk else base)
        picture = Image.open(downloaded(page.locator("#save-picture")))
    pixels = np.asarray(picture.convert("RGB"), int)[::20, ::20]
    assert (np.abs(pixels - [0, 250, 250]).max(axis=2) < 6).mean() > 0.05
    assert not (np.abs(pixels - [250, 0, 250]).max(axis=2) < 6).any()
