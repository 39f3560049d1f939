import os
import sys

import pytest

from stylescape.core.errors import InputError
from stylescape.images.find import find_images


def touch(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()


def test_images_are_found_and_litter_is_not(tmp_path):
    images = ["a.JPG", "b/1.jpeg", "b/c/1.tif", "d/1.jpeg", "d/<'50%' #2> 山水.png"]
    litter = [
        "Thumbs.db",
        "._a.jpg",
        ".DS_Store",
        "__MACOSX/a.jpg",
        ".git/a.png",
        "notes.txt",
        "TODO",
    ]
    touch(tmp_path, *images, *litter)
    assert find_images(tmp_path) == (images, [])


def test_a_download_with_no_extension_is_found(tmp_path):
    (tmp_path / "default").write_bytes(b"\xff\xd8\xff\xe0")
    assert find_images(tmp_path) == (["default"], [])


def test_what_cannot_be_read_is_named(tmp_path):
    touch(tmp_path, "a.CR2", "b.svg")
    (tmp_path / "c.jpg").symlink_to("gone.jpg")
    found, skipped = find_images(tmp_path)
    assert found == []
    for (path, reason), cause in zip(skipped, ["camera raw", "SVG", "link"], strict=True):
        assert cause in reason, path


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_a_printable_skip(tmp_path):
    touch(tmp_path, os.fsdecode(b"mir\xf3.jpg"))
    found, [(path, reason)] = find_images(tmp_path)
    assert (found, path.isascii(), "rename" in reason) == ([], True, True)


def test_links_are_followed_once_and_loops_end(tmp_path):
    touch(tmp_path, "images/z/1.jpg", "elsewhere/2.jpg", "neighbour/3.jpg")
    links = {"a": "z", "z/loop": "..", "up": "..", "more": "../elsewhere", "same": "../elsewhere"}
    for link, target in links.items():
        (tmp_path / "images" / link).symlink_to(target)
    assert find_images(tmp_path / "images") == (["more/2.jpg", "z/1.jpg"], [])


def test_our_own_output_is_never_read(tmp_path):
    touch(tmp_path, "out/.stylescape.json", "out/explorer/1.jpg", "out/figures/map.png")
    touch(tmp_path, "figures/nude.jpg", "out/scans/1.jpg")
    assert find_images(tmp_path) == (["figures/nude.jpg", "out/scans/1.jpg"], [])


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        ("*.png", ["a/Sketches/2.PNG"]),
        ("**/*.png", ["a/Sketches/2.PNG"]),
        ("sketches", ["a/Sketches/2.PNG"]),
        ("a\\sketches\\", ["a/Sketches/2.PNG"]),
        ("./a/*", ["a/1.jpg", "a/Sketches/2.PNG"]),
        ("1.jpg", ["a/1.jpg"]),
        ("[12].*", ["a/1.jpg", "a/Sketches/2.PNG"]),
        ("data [old]", ["data [old]/11.jpg"]),
    ],
)
def test_patterns(tmp_path, pattern, matched):
    paths = ["a/1.jpg", "a/Sketches/2.PNG", "data [old]/11.jpg"]
    touch(tmp_path, *paths)
    assert find_images(tmp_path, include=[pattern])[0] == matched
    assert find_images(tmp_path, exclude=[pattern])[0] == [p for p in paths if p not in matched]


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        find_images(tmp_path / "gone")
