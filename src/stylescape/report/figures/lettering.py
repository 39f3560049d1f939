"""Users' names in figures: as plain text, in any script, and clear of one another."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.report.figures.colours import GREY
from stylescape.report.figures.fonts import OWN, families_for
from stylescape.report.figures.look import any_script

SIZE = 8  # points
_JOINERS = "\u200c\u200d"  # unseen, but part of the spelling in Persian and Indic scripts


def literal_text() -> dict[str, Any]:
    """Give the properties of a user's text, which is never read as mathematics."""
    return {"parse_math": False, "fontfamily": [OWN], "fontsize": SIZE}


def short(name: object, most: int = 26) -> str:
    """Put a name on one line, cutting the middle from a long one."""
    letters = (c if c.isprintable() or c in _JOINERS else " " for c in str(name))
    text = " ".join("".join(letters).split())
    return text if len(text) <= most else f"{text[: most - 9]}…{text[-8:]}"


def widths(texts: Iterable[str]) -> FloatArray:
    """Measure texts, in points."""
    with any_script():
        fonts = [(text, FontProperties(family=families_for(text), size=SIZE)) for text in texts]
        return np.array(
            [text_to_path.get_text_width_height_descent(*each, False)[0] for each in fonts]
        )


def evenly(names: Sequence[str], most: int) -> tuple[IntArray, list[str], float]:
    """Choose the names that fit on an axis: their places, short forms and width in inches."""
    places = np.arange(0, len(names), -(-len(names) // most))
    shown = [short(names[place]) for place in places.tolist()]
    return places, shown, float(widths(shown).max()) / 72


def label_points(axes: Axes, points: FloatArray, names: Sequence[str], avoid: FloatArray) -> None:
    """Name points, each at the nearest place that is clear of points, labels and their leaders.

    The axes' limits must be final. Labels also prefer to keep off the points of ``avoid``.
    """
    dots = axes.figure.dpi / 72
    anchors, marks = (axes.transData.transform(each) / dots for each in (points, avoid))
    corner, far = axes.bbox.get_points() / dots
    angles = np.arange(24) * np.pi / 12
    ways = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]), (12, 1))
    reaches = np.repeat(np.geomspace(9, 160, 12), len(angles))
    centres, halves = list(anchors), [np.array([6.0, 6.0])] * len(anchors)
    leaders: list[FloatArray] = []
    steps = np.linspace(0, 1, 12)[:, None]
    crowding = np.exp(-np.linalg.norm(anchors[:, None] - anchors, axis=2) / 30).sum(axis=1)
    sizes = widths(names)
    for index in np.argsort(-crowding):
        half = np.array([sizes[index] / 2 + 2.5, SIZE / 2 + 2.5])
        ends = anchors[index] + ways * reaches[:, None]
        tried = ends + np.clip(2 * ways, -1, 1) * half
        blocked = (np.abs(tried[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
        blocked |= ((tried - half < corner) | (tried + half > far)).any(axis=1)
        if blocked.all():
            continue
        lines = anchors[index] + (ends - anchors[index])[:, None] * steps
        crossings = (np.abs(lines[:, 4:, None] - centres) < np.array(halves) - 2).all(axis=3)
        hidden = (np.abs(tried[:, None] - marks) < half).all(axis=2).sum(axis=1)
        cost = reaches + 25 * crossings.any(axis=1).sum(axis=1) + 12 * np.log1p(hidden)
        if leaders:
            cost += 60 * (np.abs(tried[:, None] - np.vstack(leaders)) < half).all(axis=2).any(
                axis=1
            )
        best = np.where(blocked, np.inf, cost).argmin()
        centres.append(tried[best])
        halves.append(half)
        leaders.append(lines[best])
        x, y = axes.transData.inverted().transform(tried[best] * dots)
        box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
        axes.text(
            x, y, names[index], ha="center", va="center", bbox=box, zorder=6, **literal_text()
        )
    segments = [axes.transData.inverted().transform(line[[0, -1]] * dots) for line in leaders]
    axes.add_collection(
        LineCollection(segments, colors=GREY, linewidths=0.5, zorder=4), autolim=False
    )
