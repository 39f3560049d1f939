"""Manners that paint nothing but their own marks."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import Delaunay

from stylescape.core.arrays import FloatArray
from stylescape.demo.canvas import Canvas, heading, ramp


def facets(canvas: Canvas) -> None:
    """Earth-coloured triangles that crowd and brighten about an unseen figure."""
    rng = canvas.rng
    *tones, accent = canvas.palette(
        [
            "2b241c 6b5738 b08c52 e6d5a8 55707a",
            "22282a 556058 9c9a78 e2dcc0 b0602c",
            "30201a 7c4c2c c08c54 ecd8b0 5c6c4c",
        ]
    )
    size = np.array([canvas.width, canvas.height])
    centre = size * rng.uniform(0.4, 0.6, 2)
    figure = centre + size * rng.normal(0, (0.15, 0.22), (rng.integers(50, 100), 2))
    corners = size * [[-0.3, -0.3], [1.3, -0.3], [-0.3, 1.3], [1.3, 1.3]]
    points = np.vstack([figure, canvas.places(45, -0.2), corners])
    triangles = points[Delaunay(points).simplices]
    middles = triangles.mean(axis=1)
    light = 0.8 - 0.8 * np.linalg.norm((middles - centre) / size, axis=1)
    paints = ramp(np.array(tones), rng.normal(light, 0.17)[:, None])[:, 0].astype(float)
    accents = rng.random(len(paints)) < 0.13
    paints[accents] = 0.3 * paints[accents] + 0.7 * accent
    for triangle, paint in zip(triangles, paints, strict=True):
        for step in np.linspace(0, 1, 10, endpoint=False):  # each darkens toward one corner
            canvas.polygon(triangle + step * (triangle[0] - triangle), paint * (1.15 - 0.55 * step))
    canvas.lines(triangles[rng.random(len(triangles)) < 0.45, :2], tones[0], 0.0016)
    canvas.shade(1 + 0.035 * canvas.noise(14, 30, 3))


def grids(canvas: Canvas) -> None:
    """Black bars on white, with a few cells of pure colour."""
    rng = canvas.rng
    white, black, *primaries = canvas.palette(
        ["f3f0e6 17161a d42a1e 1c3f98 f6cc1c c9ccd0", "f1ede0 1a1a1c e0451c f2b81c 20589c 222226"]
    )
    cells = [np.array([[-0.02, -0.02], [canvas.width + 0.02, canvas.height + 0.02]])]
    for _ in range(rng.integers(8, 20)):
        areas = np.array([np.prod(high - low) for low, high in cells])
        before = cells.pop(rng.choice(len(cells), p=areas / areas.sum()))
        axis = np.argmax((before[1] - before[0]) * rng.uniform(0.6, 1.4, 2))
        after = before.copy()
        cut = np.interp(rng.choice([0.28, 0.38, 0.62, 0.72]), (0, 1), before[:, axis])
        before[1, axis] = after[0, axis] = cut
        cells += [before, after]
    canvas.wash(black)
    bar = rng.uniform(0.005, 0.009)
    for rank, (low, high) in enumerate(rng.permutation(cells)):
        paint = primaries[rank % 4] if rank < 0.36 * len(cells) else white * rng.uniform(0.96, 1)
        canvas.polygon(_box(low + bar, high - bar), paint)


def _box(low: FloatArray, high: FloatArray) -> FloatArray:
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])])


def cutouts(canvas: Canvas) -> None:
    """Fronds and stars cut from bright paper and pasted on panels."""
    rng = canvas.rng
    papers = canvas.palette(
        [
            "1747a8 f7c51e e2382c 12885a f4efe0 ec7fa8",
            "0f3c8c f4efe0 f28c1c 1a9a94 d82c64 fad23c",
            "18181c f4efe0 e8482c 2a62c0 f6c028 4aa850",
        ]
    )
    size = np.array([canvas.width, canvas.height])
    panels = np.maximum(1, np.rint(size / rng.uniform(0.3, 0.45))).astype(int)
    cell = size / panels
    canvas.wash((244, 239, 224))
    order = rng.permutation(len(papers))
    for column, row in np.ndindex(*panels):
        ground = order[(column + 3 * row + row // 2) % len(papers)]
        low = cell * (column, row)
        canvas.polygon(_box(low, low + cell) + rng.normal(0, 0.006, (4, 2)), papers[ground])
        contrast = np.abs((papers - papers[ground]) @ (0.3, 0.6, 0.1)) ** 2
        shape, seeds = rng.choice(papers, 2, replace=False, p=contrast / contrast.sum())
        outline = _frond(rng) if rng.random() < 0.75 else _star(rng)
        outline = (outline - outline.min(axis=0)) / np.ptp(outline, axis=0)
        canvas.polygon(low + cell * (0.1 + 0.8 * outline), shape)
        spots = low + cell * np.array([[0.12, 0.12], [0.88, 0.12], [0.12, 0.88], [0.88, 0.88]])
        canvas.dots(rng.permutation(spots)[: rng.integers(3)], seeds, cell.min() * 0.055)


def _frond(rng: np.random.Generator) -> FloatArray:
    """Outline a stem with rounded fingers, up one side and down the other."""
    sides = []
    for sign in (1, -1):
        fingers = rng.integers(3, 6)
        side = [np.array([0.04, 0.25])]
        for finger in range(fingers):
            up, wide = finger / fingers, 0.42 / fingers
            root = np.array([0.035, -0.9 * up])
            way = heading(-0.35 - 0.7 * up + rng.normal(0, 0.07))
            tip = root + way * rng.uniform(0.42, 0.55) * (1 - 0.3 * up)
            across = wide * np.array([-way[1], way[0]]) * 0.8
            side += [root, tip + across, tip + way * wide, tip - across, root - (0, wide)]
        sides.append((np.array([*side, (0.07, -1.25)]) * (sign, 1))[::sign])
    outline = gaussian_filter1d(np.vstack(sides).repeat(8, axis=0), 4, axis=0, mode="wrap")
    outline[:, 0] += rng.normal(0, 0.15) * outline[:, 1] ** 2
    return outline * (1, rng.choice([1, -1], p=[0.85, 0.15]))


def _star(rng: np.random.Generator) -> FloatArray:
    corners = 2 * rng.integers(6, 10)
    radii = np.resize([1, 0.38], corners) * rng.uniform(0.75, 1.2, corners)
    return radii[:, None] * heading((np.arange(corners) + rng.random()) * 2 * np.pi / corners)


def drips(canvas: Canvas) -> None:
    """Enamel flung over raw canvas in loops, threads and spatter."""
    rng = canvas.rng
    ground, *enamels = canvas.palette(
        [
            "d6c5a0 8a7050 7c8c8c 16140f f4efe2 16140f",
            "ddd3bc d89a20 b83420 1a1a1c f2eee4 1c2c48",
            "c9bfae 3c7c80 c8783c 181818 f0ece0 202020",
        ]
    )
    canvas.wash(ground)
    canvas.shade(1 + 0.04 * canvas.noise(5, 5))
    for layer, enamel in enumerate(enamels):
        throws, steps = int(rng.integers(26, 40)) - 5 * layer, 56
        turns = gaussian_filter1d(rng.normal(0, 0.55, (throws, steps)), 3).cumsum(axis=1)
        moves = heading(turns + rng.uniform(0, 7, (throws, 1))) * 0.016
        paths = canvas.places(throws)[:, None] + moves.cumsum(axis=1)
        flow = np.exp(gaussian_filter1d(rng.normal(0, 1.9, (throws, steps - 1)), 2))
        pieces = np.stack([paths[:, :-1], paths[:, 1:]], axis=2).reshape(-1, 2, 2)
        canvas.lines(pieces, enamel, (0.003 * flow.ravel()).clip(0, 0.016))
        spatter = rng.choice(paths.reshape(-1, 2), 320) + rng.normal(0, 0.02, (320, 2))
        canvas.dots(spatter, enamel, rng.lognormal(-6.3, 0.6, 320))


def fields(canvas: Canvas) -> None:
    """Two or three soft-edged blocks of colour afloat on a stained ground."""
    rng = canvas.rng
    ground, *stains = canvas.palette(
        [
            "c8401c f29a1c 8c1c1c f4c850",
            "8c1c28 d8401e 3c1424 e8782c",
            "e8902c d83828 f6d060 c82c58",
            "24306c 1c5c8c 141838 b8402c",
            "58203c a82c3c 2c1c3c e06848",
        ]
    )
    canvas.wash(ground)
    shares = rng.dirichlet([6] * rng.integers(2, 4))
    edges = (0.035 + 0.93 * np.r_[0, shares.cumsum()]) * canvas.height
    margin = canvas.width / 2 - np.abs(canvas.x - canvas.width / 2) - rng.uniform(0.03, 0.05)
    for top, bottom, stain in zip(edges, edges[1:], rng.permutation(stains), strict=False):
        inside = np.minimum(margin, np.minimum(canvas.y - top, bottom - canvas.y) - 0.008)
        edge = (inside + 0.003 * canvas.noise(14, 14)) / rng.uniform(0.012, 0.03)
        canvas.wash(stain, edge.clip(0, 1) * (0.88 + 0.06 * canvas.noise(4, 2, 6)))
    canvas.shade(1 + 0.02 * canvas.noise(16, 3))
