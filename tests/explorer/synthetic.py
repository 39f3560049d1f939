"""A made-up collection, built straight as the page's content."""

import io
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from PIL import Image

from stylescape.clustering.results import Cluster, ClusteredMap, Level, Trait
from stylescape.core.column import Column
from stylescape.core.nearest import nearest
from stylescape.groups.validation import Validation
from stylescape.history.evolution import Evolution
from stylescape.history.indices import indices
from stylescape.report.content import Content, Pictures
from stylescape.som.grid import Grid

GROUPS = ["Amber", "Blue", "Coral", "Dusk"]


def make_content(count=60, shape=(4, 5), width=6, hexagonal=False, groups=GROUPS):
    """Items near the units of a flat sheet, with groups that follow its first axis."""
    random = np.random.default_rng(0)
    grid = np.indices(shape).reshape(2, -1).T
    space = random.normal(0, 0.2, (count, width))
    space[:, :2] = random.random((count, 2)) * shape - 0.5
    units, errors = nearest(space[:, :2], grid.astype(float), 1)
    codes = np.argsort(np.argsort(space[:, 1])) * len(groups) // count
    years = 1600 + 100 * codes + random.integers(0, 50, count)
    items = pd.DataFrame(
        {
            "path": [f"{groups[code]}/work {item}.jpg" for item, code in enumerate(codes)],
            "group": np.array(groups)[codes],
            "year": years.astype(float),
            "date": [f"c. {year}" for year in years],
            "title": [f"Study {item}" for item in range(count)],
            "link": "https://example.org/work",
        }
    )
    return Content(
        title="Made-up works",
        items=items,
        shown=pd.DataFrame({"medium": np.array(["oil", "ink"])[np.arange(count) % 2]}),
        columns=[
            Column(f"f{n}", f"Feature {n}", "", f"Meaning {n}.", f"much {n}", f"little {n}", "test")
            for n in range(width)
        ],
        features=space * 10,
        space=space,
        clustered=_map(shape, hexagonal, units[:, 0], errors[:, 0]),
        evolution=_evolution(pd.DataFrame(space[:, :2], columns=["LD1", "LD2"]), items["group"]),
        pictures=_pictures(),
    )


def with_axes(content, prototypes):
    """Put each group's works about its prototype, and give the true indices of that path."""
    old, groups = content.evolution, content.items["group"]
    noise = pd.DataFrame(np.random.default_rng(3).normal(0, 0.2, (len(groups), len(prototypes.T))))
    prototypes = pd.DataFrame(prototypes, old.prototypes.index)
    coordinates = noise - noise.groupby(groups).transform("mean") + prototypes.loc[groups].values
    values = indices(prototypes.to_numpy())
    evolution = replace(
        old,
        dimensions=prototypes.shape[1],
        coordinates=coordinates,
        prototypes=prototypes,
        triads=old.triads.assign(counter_dialectics=values.pop("counter_dialectics")),
        moves=old.moves.assign(**values),
    )
    return replace(content, evolution=evolution)


def pictures_from(*readers):
    """Pictures from a function of one item for the thumbnail, and one for the preview."""
    return Pictures(*(lambda items, read=read: list(map(read, items.tolist())) for read in readers))


def flat_pictures():
    """Pictures of one colour each, whose red is four times the item's number."""

    def flat(item):
        file = io.BytesIO()
        Image.new("RGB", (64, 64), (4 * item, 250 - 4 * item, 40)).save(file, "JPEG", quality=95)
        return file.getvalue()

    return pictures_from(flat, flat)


def _map(shape, hexagonal, units, errors):
    levels = []
    for bands in (1, 2, 4):
        labels = np.arange(np.prod(shape)) * bands // np.prod(shape)
        if len(np.unique(labels[units])) < bands:
            break
        clusters = []
        for band in range(bands):
            members = np.flatnonzero(labels[units] == band)
            members = members[np.argsort(errors[members])]
            clusters.append(Cluster(f"band {band}", members, [Trait(0, 1.5, "much 0")]))
        distances = np.abs(np.subtract.outer(range(bands), range(bands))).astype(float)
        levels.append(Level(labels, clusters, distances))
    umatrix = np.random.default_rng(1).random((2 * shape[0] - 1, 2 * shape[1] - 1))
    grid = Grid(*shape, "hexagonal" if hexagonal else "rectangular")
    chosen = min(1, len(levels) - 1)
    return ClusteredMap(grid, umatrix, units, errors, levels, chosen, chosen, 0.1, 0.0)


def _interval(name, value):
    ends = {"": 0, "_low": -0.1, "_high": 0.1, "_shuffled_low": -0.3, "_shuffled_high": -0.2}
    return {name + end: value + offset for end, offset in ends.items()}


def _evolution(coordinates, groups):
    prototypes = coordinates.groupby(groups).mean()
    names = list(prototypes.index)
    moves = [
        {"from": a, "to": b, "note": "" if step else "The first move has no past."}
        | _interval("opposition", 0.75 if step else np.nan)
        | _interval("innovation", 0.5 if step else np.nan)
        | _interval("length", 1.25)
        for step, (a, b) in enumerate(pairwise(names))
    ]
    triads = [
        {"thesis": a, "antithesis": b, "synthesis": c, "note": ""}
        | _interval("counter_dialectics", 0.4)
        for a, b, c in zip(names, names[1:], names[2:], strict=False)
    ]
    confusion = pd.DataFrame(0.8 * np.eye(len(names)) + 0.2 / len(names), names, names)
    return Evolution(
        space="lda",
        dimensions=2,
        ordered=True,
        coordinates=coordinates,
        prototypes=prototypes,
        states=pd.DataFrame(index=names),
        moves=pd.DataFrame(moves),
        triads=pd.DataFrame(triads),
        groups=pd.DataFrame(),
        pairs=pd.DataFrame(),
        attributions=pd.DataFrame({"group": groups, "predicted": groups, "confidence": 0.9}),
        shuffled_orders=pd.DataFrame(
            {"p": [0.4, 0.01], "differs": ["", "lower"]}, ["opposition", "length"]
        ),
        validation=Validation(0.85, 0.02, 0.25, 100, True, confusion),
        confound=Validation(0.26, 0.03, 0.25, 100, False, confusion),
    )


def _pictures(kinds=24):
    random = np.random.default_rng(2)
    thumbnails, previews = [], []
    for kind in range(kinds):
        blots = Image.fromarray(random.integers(0, 256, (6, 6, 3), np.uint8))
        width, height = [(128, 96), (100, 128), (128, 128)][kind % 3]
        for files, scale in ((thumbnails, 1), (previews, 2)):
            file = io.BytesIO()
            blots.resize((width * scale, height * scale)).save(file, "JPEG")
            files.append(file.getvalue())
    return pictures_from(lambda item: thumbnails[item % kinds], lambda item: previews[item % kinds])
