import cv2
import numpy as np
import pandas as pd
import pytest

from stylescape import FeatureSpace
from stylescape.features.family import Planes
from stylescape.features.shape.silhouette import COLUMNS, measure

NAMES = [column.name for column in COLUMNS]
ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)


def blob(seed):
    sizes, phases = np.random.default_rng(seed).random((2, 5, 1))
    waves = 0.2 * sizes * np.cos(np.arange(2, 7)[:, None] * ANGLES + 7 * phases)
    return (1 + waves.sum(axis=0)) * np.exp(1j * ANGLES)


def drawn(outline, scale=90, centre=250 + 250j):
    points = outline * scale + centre
    corners = np.rint(np.column_stack([points.real, points.imag])).astype(np.int32)
    return cv2.fillPoly(np.zeros((500, 500, 3), np.uint8), [corners], (255, 255, 255))


def table(pictures):
    return pd.DataFrame([measure(Planes(rgb)) for rgb in pictures], columns=NAMES)


@pytest.fixture(scope="module")
def shapes():
    return table(drawn(blob(seed)) for seed in range(30))


@pytest.mark.parametrize(
    "change",
    [
        lambda z: drawn(z, centre=200 + 290j),
        lambda z: drawn(z, scale=50),
        lambda z: drawn(z * np.exp(0.6j)),
        lambda z: drawn(z.conj()),
        lambda z: 255 - drawn(z),
    ],
    ids=["shift", "scale", "rotation", "mirror", "negative"],
)
def test_a_changed_shape_stays_far_nearest_to_itself(shapes, change):
    space = FeatureSpace().fit(shapes)
    moved = space.transform(table(change(blob(seed)) for seed in range(30)))
    distances = np.linalg.norm(moved[:, None] - space.transform(shapes), axis=2)
    assert (distances.argmin(axis=1) == np.arange(30)).all()
    assert np.median(distances.diagonal()) < np.median(distances) / 4


def test_a_disc_and_a_square_on_paper():
    square = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    values = table([drawn(np.exp(1j * ANGLES), 200), drawn(square)])
    assert list(values.silhouette_roundness) == pytest.approx([1, 2 / np.pi], abs=0.02)
    assert list(values.silhouette_boxiness) == pytest.approx([np.pi / 4, 1], abs=0.02)
    assert values.silhouette_turn_32_p50[0] == pytest.approx(np.pi / 4, abs=0.02)
    assert values.silhouette_turn_16_p98[1] == pytest.approx(np.pi / 2, abs=0.15)


def test_a_ring_is_not_a_disc():
    ring = drawn(np.exp(1j * ANGLES), 200) - drawn(np.exp(1j * ANGLES), 100)
    assert table([ring]).silhouette_fill[0] == pytest.approx(0.75, abs=0.01)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(0, 0), (1, 1), (1, 2), (2, 2), (1, 30), (30, 1)])
def test_the_least_shapes_have_finite_values(size):
    rgb = np.zeros((40, 40, 3), np.uint8)
    rgb[5 : 5 + size[0], 5 : 5 + size[1]] = 255
    assert np.isfinite(table([rgb, rgb[5:6, 5:6].copy(), rgb[5:6].copy()])).all(axis=None)


def test_a_blank_is_further_from_each_shape_than_any_other_shape_is(shapes):
    places = FeatureSpace().fit_transform(
        pd.concat([shapes, table([np.zeros((50, 50, 3), np.uint8)])])
    )
    distances = np.linalg.norm(places[:-1, None] - places, axis=2)
    assert (distances.argmax(axis=1) == 30).all()
