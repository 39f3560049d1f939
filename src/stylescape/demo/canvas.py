"""A canvas, and the few marks that every manner is made of."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from stylescape.core.arrays import ByteArray, FloatArray

_FRACTION_BITS = 4  # OpenCV takes sub-pixel places as fixed-point numbers


class Canvas:
    """Pixels and the chance that paints them. Lengths are in units of the longer side."""

    def __init__(self, side: int, aspect: float, rng: np.random.Generator) -> None:
        self.side, self.rng = side, rng
        self.width, self.height = min(1, aspect), min(1, 1 / aspect)
        self.shape = max(2, round(side * self.height)), max(2, round(side * self.width))
        self.pixels: ByteArray = np.zeros((*self.shape, 3), np.uint8)
        self.y = np.arange(self.shape[0], dtype=np.float32)[:, None] / side
        self.x = np.arange(self.shape[1], dtype=np.float32)[None, :] / side

    def palette(self, choices: Sequence[str]) -> FloatArray:
        """Pick one of several palettes, each of hex colours, and mix it a little differently."""
        codes = bytes.fromhex(str(self.rng.choice(choices)))
        colours = np.frombuffer(codes, np.uint8).reshape(-1, 3)
        mixed = colours * self.rng.normal(1, 0.012, 3) + self.rng.normal(0, 2, colours.shape)
        return mixed.clip(0, 255).astype(np.float32)

    def places(self, count: int, margin: float = 0) -> FloatArray:
        """Scatter (x, y) evenly; a negative margin reaches past the edges."""
        return self.rng.uniform(margin, 1 - margin, (count, 2)) * (self.width, self.height)

    def noise(self, across: int, down: int, octaves: int = 4) -> FloatArray:
        """Give clouds of about unit deviation, with so many swells across and down."""
        total = np.zeros((2, 2), np.float32)
        for octave in range(octaves):
            size = across * 2**octave + 1, down * 2**octave + 1
            total = cv2.resize(total, size, interpolation=cv2.INTER_CUBIC)
            total += self.rng.standard_normal(size[::-1], np.float32) * 0.55**octave
        return cv2.resize(total, self.shape[::-1], interpolation=cv2.INTER_CUBIC)

    def horizon(self, level: float, rise: float, swells: int, octaves: int = 6) -> FloatArray:
        """Give each pixel's depth below a line of hills at `level`, a share of the height."""
        line = np.zeros(self.shape[1], np.float32)
        for octave in range(octaves):
            knots = self.rng.standard_normal((1, swells * 2**octave + 1), np.float32)
            line += cv2.resize(knots, (len(line), 1), interpolation=cv2.INTER_CUBIC)[0] / 2**octave
        return self.y - float(level * self.height) - float(rise) * line

    def distance(self, x: float, y: float, squash: float = 1) -> FloatArray:
        """Give each pixel's distance from a place, counting height `squash` times."""
        return np.sqrt((self.x - float(x)) ** 2 + ((self.y - float(y)) * float(squash)) ** 2)

    def wash(self, colour: ArrayLike, cover: ArrayLike = 1) -> None:
        """Lay a colour, or an image of them, over everything, each pixel by its share of cover."""
        share = np.broadcast_to(cover, self.shape).astype(np.float32).clip(0, 1)
        paint = np.clip(colour, 0, 255).astype(np.uint8)
        if paint.ndim == 1:
            paint = np.tile(paint, (self.shape[1], 1))
        paint = np.ascontiguousarray(np.broadcast_to(paint, self.pixels.shape))
        self.pixels = cv2.blendLinear(paint, self.pixels, share, 1 - share)

    def shade(self, light: FloatArray) -> None:
        """Multiply every pixel by its light."""
        gain = cv2.merge([light.astype(np.float32)] * 3)
        self.pixels = cv2.multiply(self.pixels, gain, dtype=cv2.CV_8U)

    def colours_at(self, places: FloatArray) -> FloatArray:
        """Pick up the paint at some places."""
        columns, rows = (places * self.side).astype(int).clip(0, np.array(self.shape[::-1]) - 1).T
        return self.pixels[rows, columns].astype(float)

    def polygon(self, corners: ArrayLike, colour: FloatArray) -> None:
        """Fill a shape."""
        cv2.fillPoly(
            self.pixels, [self._fixed(corners)], colour.tolist(), cv2.LINE_AA, _FRACTION_BITS
        )

    def lines(self, paths: ArrayLike, colours: ArrayLike, widths: ArrayLike) -> None:
        """Draw (lines, points, 2) paths in turn, with a colour and a width for each or for all."""
        fixed = self._fixed(paths)
        inks = np.broadcast_to(colours, (len(fixed), 3)).tolist()
        sizes = np.broadcast_to(np.rint(np.multiply(widths, self.side)).clip(1), len(fixed))
        for path, ink, size in zip(fixed, inks, sizes.astype(int).tolist(), strict=True):
            cv2.polylines(self.pixels, [path], False, ink, size, cv2.LINE_AA, _FRACTION_BITS)

    def dots(self, places: ArrayLike, colours: ArrayLike, radii: ArrayLike) -> None:
        """Draw discs in turn, with a colour and a radius for each or for all."""
        centres = self._fixed(places).tolist()
        inks = np.broadcast_to(colours, (len(centres), 3)).tolist()
        sizes = np.broadcast_to(self._fixed(radii), len(centres)).tolist()
        for centre, ink, size in zip(centres, inks, sizes, strict=True):
            cv2.circle(self.pixels, centre, size, ink, -1, cv2.LINE_AA, _FRACTION_BITS)

    def _fixed(self, lengths: ArrayLike) -> np.ndarray:
        return np.rint(np.multiply(lengths, self.side << _FRACTION_BITS)).astype(np.int32)


def ramp(colours: FloatArray, along: FloatArray) -> ByteArray:
    """Colour an array of values in [0, 1] by a blend through some colours."""
    steps = np.linspace(0, len(colours) - 1, 256)
    table = np.stack([np.interp(steps, range(len(colours)), part) for part in colours.T], axis=-1)
    levels = (along.clip(0, 1) * 255).astype(np.uint8)
    return cv2.applyColorMap(levels, table.clip(0, 255).astype(np.uint8)[:, None])


def heading(angles: ArrayLike) -> FloatArray:
    """Give unit vectors at some angles."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)
