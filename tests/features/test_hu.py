"""The shape's mask and its Hu moments."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from stylescape.features.family import Planes
from stylescape.features.shape.hu import hu_moments
from stylescape.features.shape.mask import shape_mask

CORNERS = np.array([[-90, -60], [120, -80], [30, -10], [70, 110], [-20, 40], [-70, 50]])


def polygon(scale=1, degrees=0, shift=(0, 0)):
    turned = (CORNERS @ [1, 1j]) * scale * np.exp(1j * np.radians(degrees))
    points = np.c_[turned.real, turned.imag] + 500 + shift
    return cv2.fillPoly(np.zeros((1000, 1000), np.uint8), [points.round().astype(np.int32)], 1)


def painted(mask, shape=(255, 255, 255), ground=(0, 0, 0)):
    return Planes(np.uint8([ground, shape])[mask])


@pytest.mark.parametrize(
    ("shape", "ground"),
    [
        ([255] * 3, [0] * 3),
        ([0] * 3, [255] * 3),
        ([200] * 3, [215] * 3),
        ([255, 0, 0], [0, 130, 0]),
    ],
)
def test_the_shape_is_found_in_any_two_colours(shape, ground):
    assert_array_equal(shape_mask(painted(polygon(), shape, ground)), polygon())


def test_transparency_decides_whatever_the_colours():
    rgb = np.random.default_rng(0).integers(0, 256, (1000, 1000, 3), np.uint8)
    assert_array_equal(shape_mask(Planes(rgb, polygon() * 255)), polygon())
    assert_array_equal(shape_mask(Planes(rgb, polygon() * 90)), polygon())


def test_a_stray_transparent_pixel_is_no_ground():
    alpha = np.full((1000, 1000), 255, np.uint8)
    alpha[0, 0] = 0
    assert_array_equal(shape_mask(Planes(painted(polygon()).rgb, alpha)), polygon())


@pytest.mark.parametrize("tones", [(0, 255), (255, 0)])
def test_a_shape_may_fill_the_picture_and_touch_every_side(tones):
    y, x = np.ogrid[-50:51, -50:51]
    disc = (np.hypot(x, y) < 58).astype(np.uint8)
    assert_array_equal(shape_mask(painted(disc, *([tone] * 3 for tone in tones))), disc)


@pytest.mark.parametrize(("level", "noise"), [(0, 0), (255, 0), (128, 0), (240, 2)])
def test_a_blank_page_has_no_shape(level, noise):
    page = Planes(np.random.default_rng(0).normal(level, noise, (40, 50, 3)).astype(np.uint8))
    assert not shape_mask(page).any()
    assert hu_moments(page).tolist() == [0] * 7


def test_every_silhouette_is_found(data):
    paths = sorted((data / "silhouettes").glob("*/*/*.*"))
    assert len(paths) == 1499
    for path in paths:
        with Image.open(path) as picture:
            rgb = np.asarray(picture.convert("RGB"))
        expected = (rgb[..., 0] > 127) ^ ("kimia99" in path.parts)
        assert np.mean(shape_mask(Planes(rgb)) == expected) > 0.98, path


def test_hu_moments_equal_opencvs():
    expected = cv2.HuMoments(cv2.moments(polygon().astype(float))).ravel()
    assert_allclose(hu_moments(painted(polygon(), [0] * 3, [255] * 3)), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("change", "tolerance"),
    [
        ({"shift": (70, -31)}, 1e-7),
        ({"degrees": 90}, 1e-7),
        ({"degrees": 37}, 0.06),
        ({"scale": 3}, 0.06),
    ],
)
def test_hu_moments_ignore_shift_rotation_and_scale(change, tolerance):
    moved = hu_moments(painted(polygon(**{"scale": 2, **change})))
    assert_allclose(moved, hu_moments(painted(polygon(scale=2))), rtol=tolerance)


def test_a_mirror_changes_only_the_sign_of_the_seventh():
    mirrored = hu_moments(painted(polygon()[::-1]))
    assert_allclose(mirrored, hu_moments(painted(polygon())) * [1, 1, 1, 1, 1, 1, -1], rtol=1e-7)
