"""Small copies of a picture, for pages and figures."""

import cv2

from stylescape.core.arrays import ByteArray

THUMBNAIL_SIDE = 128

_QUALITY = 82


def reduced(rgb: ByteArray, side: int) -> ByteArray:
    """Fit a picture within `side` pixels each way. One that fits is returned as it is."""
    height, width = rgb.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return rgb
    size = max(1, round(width * scale)), max(1, round(height * scale))
    # Exact halving is five times as quick as averaging over any other area, and what is left
    # is a step small enough for bilinear sampling to see every pixel.
    while max(rgb.shape[:2]) >= 2 * side and min(rgb.shape[:2]) >= 2:
        height, width = rgb.shape[0] // 2, rgb.shape[1] // 2
        even = rgb[: 2 * height, : 2 * width]
        rgb = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize(rgb, size, interpolation=cv2.INTER_LINEAR)


def jpeg(rgb: ByteArray) -> bytes:
    """Encode a picture as a JPEG file with no metadata."""
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return bytes(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1])
