import io

import cv2
import numpy as np
import pytest
from PIL import Image

from stylescape.space import duplicates
from stylescape.space.duplicates import fingerprint, near_duplicates


def portrait(seed):
    """A lit figure on a dark ground; every seed has the same composition."""
    y, x = np.mgrid[-1:1:400j, -1:1:300j]
    folds = cv2.resize(np.random.default_rng(seed).random((20, 15)), (300, 400))
    light = np.exp(-3 * (x * x + y * y)) * (0.7 + 0.3 * folds)
    return (10 + light[..., None] * [230, 180, 140]).astype(np.uint8)


def copy_of(rgb, scale, quality):
    file = io.BytesIO()
    smaller = Image.fromarray(rgb).resize([round(side * scale) for side in rgb.shape[1::-1]])
    smaller.save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def pairs_among(pictures):
    prints = np.array([np.frombuffer(fingerprint(rgb), np.uint8) for rgb in pictures])
    return near_duplicates(prints)[0].tolist()


def test_copies_are_found_and_similar_pictures_are_not():
    pictures = [portrait(seed) for seed in range(20)]
    copies = [copy_of(pictures[3], 0.5, 60), pictures[7], copy_of(pictures[3], 1.7, 40)]
    assert pairs_among(pictures + copies) == [[3, 20], [7, 21], [3, 22]]


def test_the_same_design_in_other_colours_is_no_copy():
    grey = cv2.cvtColor(cv2.cvtColor(portrait(0), cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    assert pairs_among([portrait(0), grey]) == []


@pytest.mark.filterwarnings("error")
def test_blank_pictures_match_nothing():
    blanks = [np.full((*shape, 3), 200, np.uint8) for shape in [(1, 1), (1, 90), (50, 50)]]
    assert pairs_among(blanks) == pairs_among([*blanks, portrait(0)]) == []


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_images_give_no_pairs(count):
    pairs, distances = near_duplicates(np.zeros((count, 268), np.uint8))
    assert (pairs.shape, distances.shape) == ((0, 2), (0,))


def test_thousands_of_copies_link_to_one_image_in_few_comparisons(monkeypatch):
    random = np.random.default_rng(0)
    prints = random.integers(100, 140, (20_000, 268), np.uint8)
    originals = np.where(np.arange(10_000) % 2, np.arange(10_000), 0)
    prints[10_000:] = prints[originals] + random.integers(0, 3, (10_000, 268), np.uint8)
    compared, distances = [], duplicates._distances
    monkeypatch.setattr(
        duplicates, "_distances", lambda *args: compared.append(len(args[1])) or distances(*args)
    )
    pairs, _ = near_duplicates(prints)
    assert np.array_equal(pairs, np.column_stack([originals, np.arange(10_000, 20_000)]))
    assert sum(compared) < 3 * len(prints)


def test_a_slow_fade_does_not_link_its_ends():
    start, end = np.random.default_rng(0).integers(100, 140, (2, 268))
    pairs, distances = near_duplicates(np.linspace(start, end, 40).astype(np.uint8))
    assert len(pairs) > 30
    assert (distances <= duplicates.LIMIT).all()
    assert np.diff(pairs).max() < 15
