"""Find copies of one picture that were resized or compressed again."""

import cv2
import numpy as np

from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.core.matrices import first_linked

GRID = 16  # a fingerprint is GRID² grey levels, then the colours of the four quarters
CELLS = GRID * GRID
FINGERPRINT_BYTES = CELLS + 4 * 3
LIMIT = 0.2  # of `_distances`
BLANK = 1.0  # a picture whose cells deviate by fewer grey levels has nothing to match
BOLD = 20  # levels; a copy of a picture with larger steps between cells strays no further
COLOUR_LIMIT = 8  # levels, in any channel of any quarter
ROUNDS = 12
BLOCK = 1 << 14


def fingerprint(rgb: ByteArray) -> bytes:
    """Sum up a picture in 268 bytes that change little with its size and compression."""
    grey = cv2.resize(
        cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (GRID, GRID), None, 0, 0, cv2.INTER_AREA
    )
    quarters = cv2.resize(cv2.resize(rgb, (128, 128)), (2, 2), interpolation=cv2.INTER_AREA)
    return bytes(grey.tobytes() + quarters.tobytes())


def near_duplicates(fingerprints: ByteArray) -> tuple[IntArray, FloatArray]:
    """Link each copy to the first image of its set of copies. Blank images match nothing.

    Images are sorted by random-hyperplane hashes (Charikar, STOC 2002) and only neighbours in
    that order are compared, so the time grows as n log n however many are alike.

    Parameters
    ----------
    fingerprints : (images, length), from `fingerprint`

    Returns
    -------
    pairs : (copies, 2), an earlier image and its copy, in the order of the copies
    distances : (copies,), from 0 for equal fingerprints up to `LIMIT`
    """
    if len(fingerprints) < 2:
        return np.empty((0, 2), np.intp), np.empty(0, np.float32)
    images, hashes = _hash(fingerprints)
    everyone = np.arange(len(fingerprints))
    first: IntArray = everyone.copy()  # of each image's set
    partner = everyone.copy()  # the earliest image that it was seen to match
    for codes in hashes:
        order = np.argsort(codes, kind="stable")
        codes, ranked = codes[order], images[order]
        for gap in (1, 2, 3):
            close = np.bitwise_count(codes[:-gap] ^ codes[gap:]) <= 12
            pairs = np.sort([ranked[:-gap][close], ranked[gap:][close]], axis=0)
            pairs = pairs[:, first[pairs[0]] != first[pairs[1]]]
            pairs = pairs[:, _distances(fingerprints, *pairs) <= LIMIT]
            np.minimum.at(partner, pairs[1], pairs[0])
            first = first_linked(first, pairs) if pairs.size else first
    # Along a chain of small differences, such as frames of a film, the first may be no match.
    later = np.flatnonzero(first != everyone)
    matches_first = _distances(fingerprints, first[later], later) <= LIMIT
    earlier = np.where(matches_first, first[later], partner[later])
    pairs = np.column_stack([earlier, later])[earlier != later]
    return pairs, _distances(fingerprints, *pairs.T)


def _detail(fingerprints: ByteArray) -> FloatArray:
    """Give the steps between neighbouring cells; similar paintings share only broad masses."""
    grey = fingerprints[:, :CELLS].reshape(-1, GRID, GRID).astype(np.float32)
    steps = [np.diff(grey, axis=axis).reshape(-1, CELLS - GRID) for axis in (1, 2)]
    return np.concatenate(steps, axis=1)


def _hash(fingerprints: ByteArray) -> tuple[IntArray, IntArray]:
    """Give the images that are not blank, and their 64-bit codes as (ROUNDS, images)."""
    random = np.random.default_rng(0)
    planes = random.standard_normal((2 * (CELLS - GRID), 192), np.float32)
    rounds = [random.permutation(planes.shape[1])[:64] for _ in range(ROUNDS)]
    marked = np.empty(len(fingerprints), bool)
    codes = np.empty((ROUNDS, len(fingerprints)), np.uint64)
    for start in range(0, len(fingerprints), BLOCK):
        block = slice(start, start + BLOCK)
        marked[block] = fingerprints[block, :CELLS].std(axis=1, dtype=np.float32) >= BLANK
        signs = _detail(fingerprints[block]) @ planes > 0
        for row, bits in zip(codes, rounds, strict=True):
            row[block] = np.packbits(signs.take(bits, axis=1)).view(np.uint64)
    return np.flatnonzero(marked), codes[:, marked]


def _distances(fingerprints: ByteArray, a: IntArray, b: IntArray) -> FloatArray:
    """Give each pair's difference in detail as a share of that detail; inf for other colours."""
    distances = np.empty(len(a), np.float32)
    for start in range(0, len(a), BLOCK):
        block = slice(start, start + BLOCK)
        one, other = fingerprints[a[block]], fingerprints[b[block]]
        p, q = _detail(one), _detail(other)
        detail = np.maximum(np.vecdot(p, p), np.vecdot(q, q))
        share = np.sqrt(np.vecdot(p - q, p - q) / np.minimum(detail, BOLD**2 * p.shape[1]))
        tint = np.abs(one[:, CELLS:].astype(np.int16) - other[:, CELLS:]).max(axis=1)
        distances[block] = np.where(tint <= COLOUR_LIMIT, share, np.inf)
    return distances
