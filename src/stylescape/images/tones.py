"""Plain facts about a picture's tones."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray

_TINT_DEGREE = 3  # toning bends with lightness, and fades in the black and the white
_STRAY_CHROMA = 2.0  # in 8-bit levels: what compression and a scanner's noise leave
_STRONGEST_TINT = 30.0
_BLANK_RANGE = 8  # in 8-bit levels


def grey_histogram(rgb: ByteArray) -> FloatArray:
    """Give the share of pixels at each of 256 unequalised greys. Call it on the preview."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    counts: FloatArray = cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel()
    return counts / np.float32(grey.size)


def is_monochrome(rgb: ByteArray) -> bool:
    """Tell a black-and-white or toned photograph from a work in colour. Call it on the thumbnail.

    In such a photograph a pixel's tint is weak and follows from its lightness alone. In a
    painting, however brown, equally light passages differ in hue.
    """
    grey, *chroma = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb).reshape(-1, 3).T
    counts = np.bincount(grey, minlength=256)
    weights = np.sqrt(counts)
    curves = np.vander(np.linspace(-1, 1, 256), _TINT_DEGREE + 1)
    tints = np.array(chroma, dtype=np.float32) - 128
    means = np.array([np.bincount(grey, tint, 256) for tint in tints]) / np.maximum(counts, 1)
    fit = np.linalg.lstsq(curves * weights[:, None], (means * weights).T)[0]
    stray = ((tints - (curves @ fit).T[:, grey]) ** 2).sum(axis=0).mean()
    strength = (tints**2).sum(axis=0).mean()
    return bool(stray < _STRAY_CHROMA**2 and strength < _STRONGEST_TINT**2)


def is_blank(rgb: ByteArray) -> bool:
    """Tell whether a picture is one flat colour. The thumbnail is enough, or the preview."""
    # Nearly every picture shows its range in a few pixels.
    return all(
        max(np.ptp(part[..., channel]) for channel in range(3)) <= _BLANK_RANGE
        for part in (rgb[::16, ::16], rgb)
    )
