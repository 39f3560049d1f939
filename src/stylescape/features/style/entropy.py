"""Local entropy: how many different tones meet in each small window."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.core.kernels import kernel

WINDOW = 9
FIXED_POINT = 1 << 20  # running sums in integers do not drift along a row


def local_entropy(grey: ByteArray) -> FloatArray:
    """Give the Shannon entropy, in bits, of the grey levels in the 9×9 window on each pixel.

    The picture is mirrored at its borders.
    """
    padded = cv2.copyMakeBorder(grey, *[WINDOW // 2] * 4, cv2.BORDER_REFLECT)
    shares = np.arange(1, WINDOW**2 + 1) / WINDOW**2
    terms = np.rint(-shares * np.log2(shares) * FIXED_POINT).astype(np.int64)
    sums = np.empty(grey.shape, np.float32)
    _slide(padded, np.diff(terms, prepend=0), np.zeros((len(grey), 256), np.uint8), sums)
    return sums / np.float32(FIXED_POINT)


@kernel
def _slide(padded: ByteArray, gains: IntArray, counts: ByteArray, sums: FloatArray) -> None:
    """Slide a histogram along each row; ``gains[n]`` is what a level's (n + 1)th pixel adds."""
    for y in range(sums.shape[0]):
        total = 0
        for x in range(padded.shape[1]):
            for row in range(WINDOW):
                level = padded[y + row, x]
                total += gains[counts[y, level]]
                counts[y, level] += 1
            if x >= WINDOW - 1:
                sums[y, x - WINDOW + 1] = total
                for row in range(WINDOW):
                    level = padded[y + row, x - WINDOW + 1]
                    counts[y, level] -= 1
                    total -= gains[counts[y, level]]
