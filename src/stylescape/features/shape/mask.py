"""Tell a shape from its ground."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray
from stylescape.features.family import Planes, plane

MIN_CONTRAST = 8  # levels between the two tones; less is the noise of a blank page
MIN_TRANSPARENT = 0.01  # of the picture; less is a stray edge, not a ground


@plane
def shape_mask(image: Planes) -> ByteArray:
    """Find the shape: light on dark, dark on light, or opaque on transparent.

    Returns
    -------
    (height, width) at the picture's own size: 1 on the shape, and all 0 if the picture is blank
    """
    if image.alpha is not None:
        opaque = image.alpha > image.alpha.max() // 2
        if np.count_nonzero(opaque) <= (1 - MIN_TRANSPARENT) * opaque.size:
            return opaque.view(np.uint8)
    light = _lighter_tone(image.rgb)
    return light ^ np.uint8(1) if _is_ground(light) else light


def _lighter_tone(rgb: ByteArray) -> ByteArray:
    """Split the most varied channel at Otsu's threshold, so that red on green is found too."""
    means, spreads = cv2.meanStdDev(rgb)
    widest = int(spreads.argmax())
    channel = cv2.extractChannel(rgb, widest)
    light: ByteArray = cv2.threshold(channel, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    dark_share = 1 - np.count_nonzero(light) / light.size
    above_mean = cv2.mean(channel, light)[0] - means[widest, 0]
    if dark_share == 0 or above_mean / dark_share < MIN_CONTRAST:
        light[:] = 0
    return light


def _is_ground(tone: ByteArray) -> bool:
    """Let the border and the corners vote: even a tightly cropped shape seldom holds both."""
    border = np.concatenate([tone[0], tone[-1], tone[:, 0], tone[:, -1]])
    corners = tone[[0, 0, -1, -1], [0, -1, 0, -1]]
    return bool(border.mean() + corners.mean() > 1)
