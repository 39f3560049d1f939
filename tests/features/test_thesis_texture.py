"""Entropy, spectra and Haralick's measures, against plain twins and mahotas."""

import cv2
import mahotas
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage
from skimage.measure import shannon_entropy

from stylescape.features.family import Planes
from stylescape.features.thesis import entropy, haralick, spectrum
from stylescape.features.thesis.correlation import maximal_correlation
from stylescape.features.thesis.frame import equalised_grey, frame
from stylescape.images.decode import decode


def clouds(shape, sigma, seed=0):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), sigma)
    return cv2.normalize(noise, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


def plain_spectrum(channel):
    energy = np.abs(np.fft.fft2(channel / 255)) ** 2 / channel.size
    rows, columns = energy.mean(axis=1), energy.mean(axis=0)
    centroids = [np.average(np.abs(np.fft.fftfreq(len(p))), weights=p) for p in (rows, columns)]
    r, c, e = ([v.mean(), v.std() / np.sqrt(v.size)] for v in (rows, columns, energy))
    return [*r, *c, *centroids, *e]


def plain_f14(pairs):
    marginal = pairs.sum(axis=0)
    q = (pairs / marginal[:, None]) @ (pairs / marginal).T
    return np.sqrt(abs(np.sort(np.linalg.eigvals(q).real)[-2]))


def occupied_shares(counts):
    used = counts.any(axis=0)
    return counts[np.ix_(used, used)].astype(float) / counts.sum(dtype=float)


def assert_haralick_agrees(grey):
    matrices = [haralick.cooccurrence(grey, *step) for step in haralick.DIRECTIONS.values()]
    ours = np.array([haralick.haralick(counts) for counts in matrices])
    theirs = mahotas.features.haralick(grey, use_x_minus_y_variance=True)
    assert_allclose(ours[:, :13], theirs, rtol=1e-6)
    assert_allclose(ours[:, 13], [plain_f14(occupied_shares(m)) for m in matrices], rtol=1e-8)


def test_entropy_is_that_of_the_equalised_grey():
    image = Planes(clouds((90, 120, 3), 2))
    assert_allclose(entropy.measure(image), shannon_entropy(equalised_grey(image)))


@pytest.mark.parametrize("shape", [(4, 6), (30, 18), (800, 800), (100, 6400)])
def test_spectrum_equals_a_plain_transform(shape):
    channel = clouds(shape, 1)
    assert_allclose(spectrum.energy_statistics(channel), plain_spectrum(channel), rtol=1e-5)


def test_spectrum_takes_grey_red_green_and_blue_in_turn():
    image = Planes(clouds((90, 120, 3), (2, 4, 0)))
    channels = [equalised_grey(image), *frame(image).transpose(2, 0, 1)]
    assert_allclose(spectrum.measure(image), np.ravel([*map(plain_spectrum, channels)]), rtol=1e-5)


def test_finest_stripes_put_half_the_energy_at_the_highest_frequency():
    stripes = np.tile(np.uint8([0, 255]), (8, 6))
    assert_allclose(spectrum.energy_statistics(stripes)[4:6], [0, 0.25], atol=1e-12)
    assert_allclose(spectrum.energy_statistics(stripes.T.copy())[4:6], [0.25, 0], atol=1e-12)


def test_spectrum_does_not_measure_the_aspect():
    square, strip = (np.full(shape, 153, np.uint8) for shape in [(800, 800), (200, 3200)])
    assert_allclose(*map(spectrum.energy_statistics, (square, strip)), rtol=3e-3)


@pytest.mark.parametrize("sigma", [0, 1, (0.5, 6), 12])
@pytest.mark.parametrize("coarseness", [1, 5, 100])
def test_haralick_equals_mahotas_and_a_direct_decomposition(sigma, coarseness):
    assert_haralick_agrees(clouds((90, 130), sigma) // coarseness * coarseness)


@pytest.mark.parametrize("name", ["caravaggio/3", "matisse/7", "pollock/1"])
def test_haralick_on_paintings(data, name):
    with (data / "paintings" / f"{name}.jpg").open("rb") as file:
        assert_haralick_agrees(equalised_grey(Planes(decode(file).rgb)))


def test_haralick_of_one_level_equals_mahotas():
    flat = np.full((8, 8), 7, np.uint8)
    theirs = mahotas.features.haralick(flat, use_x_minus_y_variance=True)[0]
    assert_allclose(haralick.haralick(haralick.cooccurrence(flat, 1, 0)), [*theirs, 0])


@pytest.mark.parametrize("kind", ["sparse", "two blocks", "alternating", "independent", "chain"])
@pytest.mark.parametrize("size", [2, 3, 17, 18, 60, 256])
def test_f14_of_awkward_matrices(kind, size):
    rng = np.random.default_rng(size)
    half = np.arange(size) < size / 2
    weights = rng.random((size, size))
    counts = {
        "sparse": weights * (weights > 0.97) + np.diag(rng.random(size)),
        "two blocks": weights * np.equal.outer(half, half),
        "alternating": weights * (np.not_equal.outer(half, half) + 0.01),
        "independent": np.outer(weights[0], weights[0]),
        "chain": np.eye(size) + np.eye(size, k=1),
    }[kind]
    pairs = occupied_shares(counts + counts.T)
    assert_allclose(maximal_correlation(pairs), plain_f14(pairs), atol=1e-7)
