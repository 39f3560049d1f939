"""Paint a small dated collection in invented styles."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from stylescape.demo import abstracts, scenes
from stylescape.demo.canvas import Canvas

_YEARS_ACTIVE = 14
_ASPECTS = (0.75, 0.82, 1.0, 1.22, 1.33)


@dataclass(frozen=True)
class Style:
    """A manner of painting, its first year, and what it calls its works."""

    paint: Callable[[Canvas], None]
    since: int
    subjects: tuple[str, ...]


STYLES = {
    "Chiaroscuro": Style(scenes.chiaroscuro, 1820, ("Still life", "Vessels", "The ledge")),
    "Mist": Style(scenes.mist, 1845, ("Ridges", "Morning fog", "Far hills")),
    "Dots": Style(scenes.dots, 1870, ("Afternoon", "Poplars", "Low sun")),
    "Strokes": Style(scenes.strokes, 1886, ("Wind", "Cypresses", "Restless sky")),
    "Facets": Style(abstracts.facets, 1904, ("Figure", "Quarry", "Prism")),
    "Grids": Style(abstracts.grids, 1920, ("Composition", "Plan", "Balance")),
    "Cutouts": Style(abstracts.cutouts, 1935, ("Fronds", "Garden", "Lagoon")),
    "Drips": Style(abstracts.drips, 1950, ("Thicket", "Tangle", "Rhythm")),
    "Fields": Style(abstracts.fields, 1965, ("Ember", "Threshold", "Dusk")),
}


def paint_collection(folder: Path, *, works: int = 16, seed: int = 0, side: int = 640) -> Path:
    """Paint `works` JPEGs in each style, a sub-folder each, `side` pixels on their longer side.

    Returns
    -------
    The path of `works.csv`, with the columns file, style, date and title.
    """
    rows = [("file", "style", "date", "title")]
    for place, (name, style) in enumerate(STYLES.items()):
        (folder / name.lower()).mkdir(parents=True, exist_ok=True)
        for number in range(1, works + 1):
            rng = np.random.default_rng([seed, place, number])
            canvas = Canvas(side, float(rng.choice(_ASPECTS)), rng)
            style.paint(canvas)
            canvas.shade(1 + 0.012 * canvas.noise(side // 3, side // 3, 1))  # the weave
            file = f"{name.lower()}/{number:02}.jpg"
            Image.fromarray(canvas.pixels).save(folder / file, quality=90)
            year = style.since + (number - 1) * _YEARS_ACTIVE // works
            rows.append((file, name, str(year), f"{rng.choice(style.subjects)} no. {number}"))
    table = folder / "works.csv"
    with table.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(rows)
    return table
