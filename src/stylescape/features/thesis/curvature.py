"""The curvature of a closed outline, and its peaks."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray

SIGMA = 4  # contour points
GAMMA = 2  # a peak exceeds this many times the median |curvature|
FLOOR = 0.05  # and this, per pixel: the steps of a digitised circle stay below it


def curvature(outline: FloatArray) -> FloatArray:
    z = outline[:, 0].astype(float) + 1j * outline[:, 1]
    w = 2j * np.pi * np.fft.fftfreq(len(z))
    smooth = np.fft.fft(z) * np.exp((SIGMA * w) ** 2 / 2)
    d1, d2 = np.fft.ifft(smooth * w), np.fft.ifft(smooth * w**2)
    return (d1.conj() * d2).imag / np.maximum(np.abs(d1) ** 3, 1e-12)


def curvature_peaks(k: FloatArray) -> IntArray:
    k = np.abs(k)
    return np.flatnonzero(
        (k > np.roll(k, 1)) & (k >= np.roll(k, -1)) & (k > max(FLOOR, GAMMA * np.median(k)))
    )
