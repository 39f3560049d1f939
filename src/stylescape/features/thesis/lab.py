"""CIELAB, as scikit-image prepares it for SLIC."""

from itertools import pairwise

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray
from stylescape.core.kernels import kernel

# Linear sRGB to CIE XYZ, over the white of D65.
_TO_XYZ = np.array(
    [
        [0.412453, 0.357580, 0.180423],
        [0.212671, 0.715160, 0.072169],
        [0.019334, 0.119193, 0.950227],
    ]
) / [[0.95047], [1], [1.08883]]
_X, _Y, _Z = (tuple(row) for row in _TO_XYZ.astype(np.float32))

_KNEE = 0.008856  # below it the response is a line, and above it a cube root
# No processor takes cube roots by the vector, but a polynomial in the fourth root is as good.
_ROOTS = np.linspace(_KNEE**0.25, 1, 50)
_CUBE_ROOT = tuple(np.polyfit(_ROOTS, _ROOTS ** (4 / 3), 5).astype(np.float32))


def smooth_lab(rgb: ByteArray) -> FloatArray:
    """Stretch a picture to the full range, convert it to CIELAB, and blur it with σ = 1.

    Returns
    -------
    (3, height, width) in single precision
    """
    darkest, lightest = int(rgb.min()), int(rgb.max())
    coded = np.clip((np.arange(256) - darkest) / max(lightest - darkest, 1), 0, 1)
    linear = np.where(coded > 0.04045, ((coded + 0.055) / 1.055) ** 2.4, coded / 12.92)
    # A spare plane lets each blur write beside its source, which saves OpenCV a copy.
    planes = np.empty((4, *rgb.shape[:2]), np.float32)
    for channel, target in zip(cv2.split(rgb), planes[1:], strict=True):
        cv2.LUT(channel, linear.astype(np.float32), dst=target)
    _linear_to_lab(*planes[1:].reshape(3, -1))
    for target, source in pairwise(planes):
        cv2.GaussianBlur(source, (7, 7), 1, dst=target, borderType=cv2.BORDER_REFLECT)
    return planes[:3]


@kernel(fastmath=True)
def _response(weights: FloatArray, red: float, green: float, blue: float) -> float:
    value = weights[0] * red + weights[1] * green + weights[2] * blue
    t, c = np.sqrt(np.sqrt(value)), _CUBE_ROOT
    root = ((((c[0] * t + c[1]) * t + c[2]) * t + c[3]) * t + c[4]) * t + c[5]
    line = np.float32(7.787) * value + np.float32(16 / 116)
    return root if value > np.float32(_KNEE) else line


@kernel(fastmath=True)
def _linear_to_lab(first: FloatArray, second: FloatArray, third: FloatArray) -> None:
    """Overwrite linear red, green and blue with L*, a* and b*."""
    for i in range(len(first)):
        red, green, blue = first[i], second[i], third[i]
        x = _response(_X, red, green, blue)
        y = _response(_Y, red, green, blue)
        z = _response(_Z, red, green, blue)
        first[i] = np.float32(116) * y - np.float32(16)
        second[i] = np.float32(500) * (x - y)
        third[i] = np.float32(200) * (y - z)
