"""Scale deep samples to bytes. A file's type seldom tells its white, so its values are asked."""

from collections.abc import Callable
from typing import Any

Vips = Any  # pyvips.Image, which is imported only when a file needs it

_BITS = {"char": 7, "ushort": 16, "short": 15, "uint": 32, "int": 31}
_USED_BITS = (8, 10, 12, 16, 20, 24)  # what scanners and cameras store in wider integers
# Each white that floats have, by the peak below which it holds: highlights may pass white.
_WHITES = {16: 1, 2**9: 255, 2**11: 1023, 2**13: 4095, 2**17: 65535}


def byte_scale(read: Callable[[], Vips], bits: int | None = None) -> Callable[[Vips], Vips]:
    """Choose how samples become bytes, from the whole image, so that its size has no say.

    Parameters
    ----------
    read : gives the samples anew, since a file is read only once from top to bottom
    bits : how many of an integer's bits the file says that it uses
    """
    kind = (samples := read()).format
    if kind == "uchar":
        return lambda samples: samples
    if kind not in _BITS:
        peak = _finite(samples).max()
        white = next((white for below, white in _WHITES.items() if peak < below), peak)
        return lambda samples: (_finite(samples) * (255 / white)).rint().cast("uchar")
    depth, offset = _integer_range(read, _BITS[kind], bits)
    if kind == "ushort" and depth == 16:
        return lambda samples: samples.cast("uchar", shift=True)
    step = 2.0 ** (8 - depth)
    return lambda samples: (
        (samples.cast("double") if depth > 16 else samples)
        .linear(step, offset * step)
        .cast("uchar")
    )


def _integer_range(read: Callable[[], Vips], full: int, bits: int | None) -> tuple[int, int]:
    """Give the bits from black to white, and how far black lies below zero."""
    samples = read()
    stated = bits if bits and 8 < bits < full else None
    if full == 16 and not stated:  # most scans show their depth in their first rows
        if samples.crop(0, 0, samples.width, min(samples.height, 32)).max() >= 2**12:
            return full, 0
        samples = read()
    lowest, peak = samples.stats().numpy()[0, :2]
    used = int(max(peak, -1 - lowest)).bit_length()
    depth = min(depth for depth in (*_USED_BITS, full) if used <= depth)
    if stated and used <= stated:
        depth = stated
    elif 8 < depth < full == 16 and not (read() % 257).max():
        depth = full  # a very dark picture, widened from bytes
    # Noise may dip below zero, but a picture that lies well below it uses both signs.
    return (depth + 1, 2**depth) if lowest < -(2**depth) / 8 else (depth, 0)


def _finite(samples: Vips) -> Vips:
    """Blacken NaN, infinity, and the largest floats, which stand for no data."""
    return (samples.abs() < 1e30).ifthenelse(samples, 0)
