"""Tables with known clusters, and tables with none, made from a seed."""

import numpy as np
from sklearn.datasets import make_moons


def standardised(table):
    return (table - table.mean(axis=0)) / np.where(np.ptp(table, axis=0), table.std(axis=0), 1)


def shapes(seed):
    """Give {name: (table, labels)}. Label 0 marks noise, which is not scored."""
    rng = np.random.default_rng(seed)

    def blob(n, centre, spread=1.0):
        return rng.normal(centre, spread, (n, len(centre)))

    def box(n, low, high):
        return rng.uniform(low, high, (n, len(low)))

    def curve(n, path, noise):
        points = np.column_stack(path(rng.random(n)))
        return points + rng.normal(0, noise, points.shape)

    def arc(n, radius, noise, centre=(0, 0), turns=(0, 1), growth=0):
        def path(t):
            angle, reach = 2 * np.pi * np.interp(t, (0, 1), turns), radius + growth * t
            return centre[0] + reach * np.cos(angle), centre[1] + reach * np.sin(angle)

        return curve(n, path, noise)

    def line(n, start, end, noise):
        return curve(n, lambda t: np.linspace(start, end, 10001)[(t * 1e4).astype(int)].T, noise)

    def scattered(count, features, apart):
        centres = [np.zeros(features)]
        while len(centres) < count:
            centre = rng.uniform(-1, 1, features) * apart * 0.7 * count ** (1 / features)
            if np.linalg.norm(centres - centre, axis=1).min() > apart:
                centres.append(centre)
        return centres

    def simplex(count, features, apart):
        return np.linalg.qr(rng.normal(size=(features, count)))[0].T * apart / 2**0.5

    def stretched(n, centre, least=0.4, most=1.4):
        turn = np.linalg.qr(rng.normal(size=(len(centre), len(centre))))[0]
        return centre + blob(n, 0 * centre) * rng.uniform(least, most, len(centre)) @ turn

    def moons(n, noise):
        points, labels = make_moons(n, noise=noise, random_state=seed)
        return [points[labels == 0], points[labels == 1]]

    def shell(n, radius):
        points = blob(n, (0, 0, 0))
        return points / np.linalg.norm(points, axis=1)[:, None] * rng.normal(radius, 0.08, (n, 1))

    def wave(n, height):
        return curve(n, lambda t: (10 * t, height + np.abs(4 * t % 2 - 1) * 2), 0.08)

    def helix(n, phase):
        return curve(n, lambda t: (np.cos(12 * t + phase), np.sin(12 * t + phase), 6 * t), 0.07)

    def warped(parts, features):
        mixing = rng.normal(size=(parts[0].shape[1], features)) / 5
        return [np.exp(part @ mixing / 2) + blob(len(part), [0] * features, 0.1) for part in parts]

    face = [blob(100, (-1, 1), 0.12), blob(100, (1, 1), 0.12), arc(500, 3, 0.04)]
    bars = [box(700, (3 * i, 0), (3 * i + 2, 6)) for i in range(3)]
    mixed = [arc(1200, 3, 0.2, (4, 11)), blob(400, (4, 11), 0.5), *bars]
    mixed += [arc(900, 4, 0.25, (11, 7), (-0.25, 0.25)), box(500, (10, 5), (12, 9))]
    clean = {
        "moons": moons(400, 0.07),
        "noisy moons": moons(1000, 0.12),
        "rings": [arc(400, radius, 0.07) for radius in (1, 2, 3)],
        "thick ring and core": [arc(600, 3, 0.35), blob(400, (0, 0), 0.5)],
        "four circles": [arc(600, 1, 0.02, (x, y)) for x in (0, 2.4) for y in (0, 2.4)],
        "spirals": [arc(500, 1, 0.08, turns=(t, t + 1.5), growth=4) for t in (0, 0.5)],
        "stripes": [line(300, (0, y), (10, y), 0.12) for y in range(4)],
        "slanted bars": [line(200, (x, 0), (x + 6, 6), 0.2) for x in (0, 2)],
        "zigzags": [wave(150, 0), wave(150, 2)],
        "face": [*face, arc(200, 1.8, 0.06, turns=(0.58, 0.92))],
        "parabolas": [
            curve(500, lambda t, s=s: (s * (4 * t - 0.9), s * ((4 * t - 2) ** 2 - 3)), 0.1)
            for s in (1, -1)
        ],
        "helices": [helix(600, 0), helix(600, np.pi)],
        "shells": [shell(300, 1), shell(1000, 2.2)],
        "boxes": [box(250, (x, y), (x + 1, y + 1)) for x in (0, 1.25) for y in (0, 1.25)],
        "dense and sparse": [blob(100, (0, 0), 0.15), blob(100, (4, 0), 1.0)],
        "core in a haze": [blob(200, (0, 0), 0.3), arc(200, 2.5, 0.5)],
        "unequal sizes": [blob(2000, (0, 0)), blob(100, (6, 0), 0.7), blob(30, (0, 6), 0.4)],
        "line and blob": [line(150, (0, 0), (10, 0), 0.1), blob(100, (5, 2), 0.4)],
        "touching pair": [blob(500, (0, 0)), blob(500, (3.6, 0))],
        "touching three": [blob(100, centre) for centre in ((0, 0), (4.5, 0), (2.2, 4))],
        "crowded 15": [stretched(330, centre, 0.7, 1.2) for centre in scattered(15, 2, 3.6)],
        "many 50": [blob(150, centre) for centre in scattered(50, 2, 4.6)],
        "small 3": [stretched(n, c) for n, c in zip((50, 40, 30), scattered(3, 2, 6), strict=True)],
        "small 5": [stretched(30, centre, 0.5, 1.1) for centre in scattered(5, 2, 5)],
        "tiny": [blob(10, centre) for centre in scattered(3, 2, 10)],
        "one column": [blob(150, (x,)) for x in (0, 5, 11)],
        "integers": [blob(200, centre, 1.3).round() for centre in scattered(4, 3, 7)],
        "repeated rows": [blob(50, centre).repeat(8, 0) for centre in scattered(3, 2, 7)],
        "5 columns": [stretched(120, centre) for centre in scattered(6, 5, 5)],
        "12 columns": [blob(60, centre) for centre in simplex(3, 12, 5)],
        "50 columns": [blob(80, centre) for centre in simplex(5, 50, 7)],
        "300 columns": [blob(30, centre) for centre in simplex(4, 300, 13)],
        "skewed, 20 columns": warped([blob(150, c) for c in simplex(3, 4, 5.5)], 20),
        "heavy tails": [rng.standard_t(3, (200, 4)) + c for c in simplex(3, 4, 8)],
        "overlapping 15": [stretched(330, centre, 0.7, 1.4) for centre in scattered(15, 2, 3)],
        "touching parabolas": [
            curve(500, lambda t, s=s: (s * (4 * t - 1), s * ((4 * t - 2) ** 2 / 2 - 1.4)), 0.22)
            for s in (1, -1)
        ],
        "splashes": [blob(200, (x, 0), (1, 3)) @ [[1, 0], [x / 8, 1]] for x in (-2.4, 2.4)],
        "bowl and ball": [arc(200, 3, 0.4, turns=(0.55, 0.95)), blob(120, (0, 0), 0.7)],
        "cigars": [blob(130, (0, y), (4, 0.3)) @ [[1, 0.5], [0, 1]] for y in (0, 1.8, 3.6)],
        "bridged": [np.vstack([blob(200, (x, 0)), line(15, (x, 0), (4, 0), 0.1)]) for x in (0, 8)],
        "letters": [
            np.vstack([box(400, (0, 4), (4, 5)), box(400, (1.5, 0), (2.5, 4))]),
            np.vstack([box(500, (5, 0), (6, 5)), box(200, (6, 0), (8, 1))]),
            arc(900, 2, 0.2, (11, 2.5), (0.12, 0.88)),
        ],
        "thin arcs": [arc(1000, radius, 0.01, turns=(0, 0.7)) for radius in (1, 1.3, 1.6)],
        "sparse rings": [arc(100, radius, 0.05) for radius in (1, 2.2)],
        "five scales": [blob(100, (3**i, 0), 3**i / 8) for i in range(5)],
        "one rare": [stretched(n, c) for n, c in zip((50, 50, 8), simplex(3, 4, 9), strict=True)],
        "idle columns": [blob(150, (x, y, *[0] * 8)) for x, y in ((0, 0), (6, 0), (3, 6))],
    }
    noisy = {
        "zigzags in noise": [wave(150, 0), wave(150, 2.5)],
        "rings in noise": [arc(500, radius, 0.1) for radius in (1, 2.5)],
        "shapes in noise": mixed,
        "blobs in noise": [stretched(250, centre, 0.4, 1) for centre in scattered(6, 2, 6)],
    }
    tables = {name: [parts[0][:0], *parts] for name, parts in clean.items()}
    for name, parts in noisy.items():
        points = np.concatenate(parts)
        tables[name] = [box(len(points) // 8, points.min(axis=0), points.max(axis=0)), *parts]
    return {
        name: (
            standardised(np.concatenate(parts)),
            np.repeat(range(len(parts)), [len(part) for part in parts]),
        )
        for name, parts in tables.items()
    }


def nulls(seed):
    """Give {name: table} for tables that hold one cluster."""
    rng = np.random.default_rng(seed)
    tables = {}
    for size in [(n, d) for n in (30, 100, 500, 3000) for d in (1, 2, 3, 10, 100)]:
        tables[f"uniform {size}"] = rng.random(size)
        tables[f"Gaussian {size}"] = rng.normal(size=size)
    for size in [(200, 2), (200, 8), (2000, 3), (100, 50)]:
        tables[f"correlated {size}"] = rng.normal(size=size) @ rng.normal(size=(size[1],) * 2)
        tables[f"log-normal {size}"] = rng.lognormal(0, 0.6, size)
        tables[f"heavy-tailed {size}"] = rng.standard_t(3, size)
        tables[f"ratings {size}"] = rng.integers(1, 6, size).astype(float)
    for n in (200, 2000):
        angle = rng.uniform(0, 2 * np.pi, n)
        tables[f"ring {n}"] = rng.normal([np.cos(angle), np.sin(angle)], 0.05).T
    return {name: standardised(table) for name, table in tables.items()}
