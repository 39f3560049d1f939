"""SLIC superpixels (Achanta et al., IEEE Trans. PAMI 34, 2012), as scikit-image finds them."""

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.kernels import kernel

COMPACTNESS = 10
ROUNDS = 10
SAMPLES = 60  # across a superpixel, at least, in the rounds that only move the centres


def slic(lab: FloatArray, k: int) -> IntArray:
    """Group pixels by colour and place, without making the groups connected.

    The seeds are those of a square of the same area, stretched to the picture's shape, so
    that their number does not depend on the aspect. All rounds but the last only serve to
    place the centres, and a lattice of the pixels places them almost as well as all would.

    Parameters
    ----------
    lab : (3, height, width) in single precision
    k : about how many groups to make; 10 gives nine

    Returns
    -------
    (height, width) labels
    """
    shape = np.array(lab.shape[1:])
    side = np.sqrt(shape.prod())
    spacing = side / np.sqrt(k)
    step = round(spacing)
    count = int(np.ceil(np.sqrt(k) - 0.5))
    seeds = spacing // 2 + step * np.indices((count, count)).reshape(2, -1).T
    centres = np.zeros((len(seeds), 5), np.float32)  # y, x, L*, a*, b*
    centres[:, :2] = seeds * shape / side
    reach, weight = 2 * round(side / count) * shape / side, COMPACTNESS / step

    stride = max(step // SAMPLES, 1)
    offset = stride // 2
    lattice = np.ascontiguousarray(lab[:, offset::stride, offset::stride])
    centres[:, :2] = (centres[:, :2] - offset) / stride
    for _ in range(ROUNDS - 1):
        totals = np.zeros((len(centres), 6))
        _add_up(lattice, _nearest(lattice, centres, reach / stride, weight * stride), totals)
        totals = totals[totals[:, 5] > 0]
        centres = (totals[:, :5] / totals[:, 5:]).astype(np.float32)
    centres[:, :2] = centres[:, :2] * stride + offset
    return _nearest(lab, centres, reach, weight)


def _nearest(lab: FloatArray, centres: FloatArray, reach: FloatArray, weight: float) -> IntArray:
    """Label each pixel with the nearest of the centres that reach it."""
    shape = lab.shape[1:]
    corners = np.stack([centres[:, :2] - reach, centres[:, :2] + reach + 1], axis=1)
    windows = np.clip(corners, 0, shape).astype(np.int64)
    labels = np.zeros(shape, np.int32)
    ys, xs = (
        np.square(np.float32(weight) * (np.arange(size, dtype=np.float32) - centres[:, [axis]]))
        for axis, size in enumerate(shape)
    )
    _assign(lab, centres, windows, ys, xs, np.empty(shape[1], np.int32), labels)
    return labels


@kernel(fastmath={"contract"})
def _assign(
    lab: FloatArray,
    centres: FloatArray,
    windows: IntArray,
    ys: FloatArray,
    xs: FloatArray,
    best: IntArray,
    labels: IntArray,
) -> None:
    """Go row by row, so that the row stays in the cache while each centre sweeps it.

    Distances are compared by their bits, which are in the same order. A choice between floats
    compiles to a masked store, which takes AMD's processors longer than all the rest.
    """
    for y in range(labels.shape[0]):
        for x in range(len(best)):
            best[x] = 2**31 - 1
        for c in range(len(centres)):
            if windows[c, 0, 0] <= y < windows[c, 1, 0]:
                light, a, b, down = centres[c, 2], centres[c, 3], centres[c, 4], ys[c, y]
                # Unsigned indices need no test for wrapping round, so the loop is vectorised.
                for i in range(np.uint64(windows[c, 0, 1]), np.uint64(windows[c, 1, 1])):
                    dl, da, db = lab[0, y, i] - light, lab[1, y, i] - a, lab[2, y, i] - b
                    distance = down + xs[c, i] + dl * dl + da * da + db * db
                    bits = np.float32(distance).view(np.int32)
                    claim = np.int32(c) if bits < best[i] else np.int32(0)
                    labels[y, i], best[i] = max(labels[y, i], claim), min(best[i], bits)


@kernel
def _add_up(lab: FloatArray, labels: IntArray, totals: FloatArray) -> None:
    """Sum each label's y, x, L*, a* and b*, and count its pixels."""
    height, width = labels.shape
    for y in range(height):
        start, light, a, b = 0, 0.0, 0.0, 0.0
        for x in range(width):  # a run at a time, so that the sums stay in registers
            light, a, b = light + lab[0, y, x], a + lab[1, y, x], b + lab[2, y, x]
            if x == width - 1 or labels[y, x + 1] != labels[y, x]:
                c, run = np.uint32(labels[y, x]), x + 1 - start
                totals[c, 0] += run * y
                totals[c, 1] += run * (start + x) / 2
                totals[c, 2] += light
                totals[c, 3] += a
                totals[c, 4] += b
                totals[c, 5] += run
                start, light, a, b = x + 1, 0.0, 0.0, 0.0
