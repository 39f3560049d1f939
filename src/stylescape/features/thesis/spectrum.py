"""Statistics of the Fourier energy of the grey, red, green and blue planes."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray
from stylescape.core.column import Column
from stylescape.core.kernels import kernel
from stylescape.features.family import Planes
from stylescape.features.thesis.frame import equalised_grey, frame

# What a bright and a dark channel look like. Equalising leaves every grey about as bright.
_BRIGHTNESS = {
    "grey": ("", ""),
    "red": ("bright warm tones", "few bright warm tones"),
    "green": ("light overall", "dark overall"),
    "blue": ("whites and pale cool tones", "few whites or pale cool tones"),
}


def _columns(channel: str) -> list[Column]:
    tone = "equalised grey" if channel == "grey" else channel
    light = _BRIGHTNESS[channel]
    caveat = "it keeps the constant term, so it mostly measures brightness."

    def column(name: str, label: str, unit: str, meaning: str, *phrases: str) -> Column:
        title = f"{channel.capitalize()} spectrum: {label}"
        return Column(f"spectrum_{channel}_{name}", title, unit, meaning, *phrases)

    def mean_and_std(name: str, label: str, of: str) -> list[Column]:
        energy = f"the Fourier energy of {tone}{of}; {caveat}"
        return [
            column(f"{name}_mean", f"{label} mean", "intensity²", f"Mean of {energy}", *light),
            column(f"{name}_std", f"{label} spread", "intensity²", f"Spread of {energy}", *light),
        ]

    def centroid(name: str, way: str, lines: str) -> Column:
        return column(
            f"{name}_centroid",
            f"{name} centroid",
            "cycles/pixel",
            f"Energy-weighted mean frequency of {tone}, going {way} the picture.",
            f"busy {lines} detail",
            f"little {lines} detail",
        )

    return [
        *mean_and_std("row", "row", ", averaged by row"),
        *mean_and_std("column", "column", ", averaged by column"),
        centroid("row", "down", "horizontal"),
        centroid("column", "across", "vertical"),
        *mean_and_std("energy", "energy", ""),
    ]


COLUMNS = [column for channel in ("grey", "red", "green", "blue") for column in _columns(channel)]


def measure(image: Planes) -> FloatArray:
    """Measure eight statistics for each of the four planes."""
    channels = (equalised_grey(image), *cv2.split(frame(image)))
    return np.concatenate([energy_statistics(channel) for channel in channels])


def energy_statistics(channel: ByteArray) -> FloatArray:
    """Summarise E = |FFT₂|² / pixels, with intensities from 0 to 1.

    Each spread is divided by the root of the number of values it is taken over. Otherwise
    the constant term would make it grow with the frame's height or width.

    Parameters
    ----------
    channel : (height, width), both even

    Returns
    -------
    (8,): mean and spread of E's row means, the same of its column means, the centroids
    of both, and the mean and spread of E
    """
    rows, columns, sum_of_squares = _energy_sums(channel)
    mean = rows.sum() / channel.size
    spread = np.sqrt(max(sum_of_squares / channel.size - mean**2, 0) / channel.size)
    row_spread, column_spread = (
        sums.std() * np.sqrt(len(sums)) / channel.size for sums in (rows, columns)
    )
    centroids = _centroid(rows), _centroid(columns)
    return np.array([mean, row_spread, mean, column_spread, *centroids, mean, spread])


def _centroid(energy: FloatArray) -> float:
    total = energy.sum()
    return float(np.abs(np.fft.fftfreq(len(energy))) @ energy / total) if total else 0.0


def _energy_sums(channel: ByteArray) -> tuple[FloatArray, FloatArray, float]:
    """Give the row sums of E, its column sums and the sum of E², from half of the spectrum.

    OpenCV packs a real picture's spectrum into an array of the picture's shape. Pairs of
    columns are the real and imaginary parts of the frequencies that have a mirror image.
    The first and last columns hold the others, packed downwards.
    """
    height, width = channel.shape
    # Single precision is ample once the constant term, far the largest, is set apart.
    level = cv2.mean(channel)[0]
    packed = channel.astype(np.float32)
    packed -= level
    cv2.dft(packed, packed)

    by_row, by_part = np.zeros(height), np.zeros(width - 2, np.float32)
    sum_of_squares = _add_mirrored(packed, by_row, by_part)
    by_column = by_part[::2] + by_part[1::2]
    edges = np.array([_unpack(packed[:, 0]), _unpack(packed[:, -1])])
    edges[0, 0] = (level * channel.size) ** 2

    rows = by_row + by_row[-np.arange(height)] + edges.sum(axis=0)
    first, middle = edges.sum(axis=1, keepdims=True)
    columns = np.concatenate([first, by_column, middle, by_column[::-1]])
    sum_of_squares = 2 * sum_of_squares + np.square(edges).sum()
    scale = 1 / (255**2 * channel.size)
    return rows * scale, columns * scale, sum_of_squares * scale**2


def _unpack(packed: FloatArray) -> FloatArray:
    """Give the energy at every frequency of a packed one-dimensional spectrum."""
    squares = np.square(packed, dtype=float)
    half = squares[1:-1:2] + squares[2::2]
    return np.concatenate([squares[:1], half, squares[-1:], half[::-1]])


@kernel(fastmath=True)
def _add_mirrored(packed: FloatArray, by_row: FloatArray, by_part: FloatArray) -> float:
    """Sum the squares of the paired columns by row and by column; return the sum of E²."""
    sum_of_squares = 0.0
    for y in range(len(by_row)):
        for x in range(len(by_part)):
            by_part[x] += packed[y, x + 1] * packed[y, x + 1]
        total = squares = np.float32(0)
        for x in range(len(by_part) // 2):
            real, imaginary = packed[y, 2 * x + 1], packed[y, 2 * x + 2]
            energy = real * real + imaginary * imaginary
            total += energy
            squares += energy * energy
        by_row[y] = total
        sum_of_squares += float(squares)
    return sum_of_squares
