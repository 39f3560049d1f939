import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from stylescape.images.decode import decode
from stylescape.images.previews import jpeg, reduced
from stylescape.images.tones import grey_histogram, is_blank, is_monochrome


def clouds(width=400, height=300):
    coarse = np.random.default_rng(0).integers(0, 256, (9, 12, 3), dtype=np.uint8)
    return Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC)


@pytest.mark.parametrize(
    ("size", "fitted"),
    [((1001, 751), (128, 96)), ((100, 50), (100, 50)), ((5000, 1), (128, 1)), ((3, 900), (1, 128))],
)
def test_reduced_fits_and_never_enlarges(size, fitted):
    assert reduced(np.asarray(clouds(*size)), 128).shape == (*fitted[::-1], 3)


def test_reduced_agrees_with_lanczos_and_does_not_alias():
    expected = np.asarray(clouds(800, 600).resize((128, 96), Image.Resampling.LANCZOS), dtype=int)
    assert np.abs(reduced(np.asarray(clouds(800, 600)), 128) - expected).mean() < 1
    stripes = np.zeros((600, 800, 3), np.uint8)
    stripes[:, ::2] = 255
    assert np.ptp(reduced(stripes, 128)) <= 1


def test_jpeg_keeps_the_colours_and_nothing_else():
    image = Image.open(io.BytesIO(jpeg(np.asarray(clouds()))))
    assert np.abs(np.asarray(image, dtype=int) - np.asarray(clouds())).mean() < 3
    assert [marker for marker, _ in image.applist] == ["APP0"]


def test_histogram_gives_shares_of_plain_grey():
    rgb = np.full((2, 2, 3), 10, np.uint8)
    rgb[0, 0] = 200
    shares = grey_histogram(rgb)
    assert (shares.dtype, shares.shape, shares[10], shares[200]) == (np.float32, (256,), 0.75, 0.25)


@pytest.mark.parametrize("tones", [("black", "white"), ("#281405", "#fae6be")])
def test_a_grey_or_sepia_photograph_is_monochrome(tones):
    print_ = np.asarray(ImageOps.colorize(clouds().convert("L"), *tones))
    assert is_monochrome(reduced(decode(io.BytesIO(jpeg(print_))).rgb, 128))


def test_a_brown_painting_is_not():
    brown = np.asarray(clouds()) * (0.5, 0.2, 0.1) + (20, 20, 10)
    assert not is_monochrome(brown.astype(np.uint8))


def test_no_painting_of_the_corpus_is_monochrome(data):
    for path in (data / "paintings" / "rembrandt").iterdir():
        with path.open("rb") as file:
            assert not is_monochrome(reduced(decode(file).rgb, 128)), path


def test_one_thin_line_is_not_blank():
    page = np.full((800, 800, 3), (250, 240, 200), np.uint8)
    assert is_blank(page) and is_blank(page[:1, :1])
    page[401] = 0
    assert not is_blank(page) and not is_blank(reduced(page, 128))
