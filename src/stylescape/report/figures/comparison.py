"""Two groups' largest differences, and where in their works those lie."""

from collections.abc import Callable, Sequence
from functools import cache
from textwrap import fill, wrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stylescape.core.changes import SEEN_FIRST
from stylescape.features.family import Planes
from stylescape.features.overlays.locate import locate
from stylescape.groups.comparison import Comparison
from stylescape.report.comparison import plain_first, sentences, summary_of
from stylescape.report.figures.colours import COLOURS, GREY
from stylescape.report.figures.lettering import literal_text, short
from stylescape.report.figures.look import new_figure, panel
from stylescape.report.figures.overlays import HOW, draw_overlay, draw_picture

SHOWN = 6
WIDTH, ROW, CELL, GAP, MARGIN, MIDDLE = 13.0, 2.5, 2.25, 0.08, 0.25, 2.6  # inches
SIDES = COLOURS[0], COLOURS[5]


def comparison_figure(
    comparison: Comparison, paths: Sequence[str], picture: Callable[[int], Planes]
) -> Figure:
    """Give each difference a row: its size between the work that shows it best in each group."""
    rows = _varied(comparison)
    lines = [line for text in sentences(summary_of(comparison)) for line in wrap(text, 175)]
    head = 0.7 + 0.2 * len(lines) + 0.45 * bool(rows)
    figure = new_figure(WIDTH, height := head + ROW * len(rows) + 0.4 * bool(rows), by_hand=True)

    def write(x: float, y: float, text: str, **look: Any) -> None:
        figure.text(x / WIDTH, y / height, text, **literal_text() | look)

    a, b = (short(name, 40) for name in comparison.names)
    write(MARGIN, height - 0.42, f"What sets {a} and {b} apart", fontsize=15, fontweight="bold")
    for number, line in enumerate(lines):
        write(MARGIN, height - 0.72 - 0.2 * number, line, fontsize=9.5)
    if not rows:
        return figure
    picture = cache(picture)
    reach = 1.05 * max(max(-row.effect_low, row.effect_high) for row in rows)
    lefts = MARGIN, WIDTH - MARGIN - 2 * CELL - GAP
    for left, name, colour in zip(lefts, (a, b), SIDES, strict=True):
        write(left, height - head + 0.06, name, fontsize=13, fontweight="bold", color=colour)
    for number, row in enumerate(rows):
        top = height - head - ROW * number
        axes = panel(figure, (WIDTH - MIDDLE) / 2, top - 1.55, MIDDLE, 0.45)
        _draw_effect(axes, row, reach, (a, b))
        for side, (left, words) in enumerate(zip(lefts, (row.a_shows, row.b_shows), strict=True)):
            write(left, top - 0.2, words[0].upper() + words[1:], fontsize=11)
            for item in comparison.examples[row.feature][side][:1]:
                whole, marked = (
                    panel(figure, left + (CELL + GAP) * place, top - ROW + 0.25, CELL, ROW - 0.55)
                    for place in range(2)
                )
                _draw_work(whole, marked, picture(item), row.feature, (row.effect > 0) != side)
                write(left, top - ROW + 0.1, short(paths[item], 70), fontsize=7.5, color=GREY)
    bars = "Bars: the gap between the means, in deviations within the groups, and its 95% interval."
    write(MARGIN, 0.15, f"{HOW} {bars}", color=GREY)
    return figure


def _varied(comparison: Comparison) -> list[Any]:
    """Choose the largest difference of each family before any family's second.

    One of light or colour is always among them, since it is what a viewer sees first.
    """
    rows = list(plain_first(comparison.table).itertuples())
    families = [row.feature.partition("_")[0] for row in rows]
    turns = [families[:place].count(family) for place, family in enumerate(families)]
    for place in [at for at, family in enumerate(families) if family in SEEN_FIRST][:1]:
        turns[place] = -1
    return [rows[at] for at in sorted(sorted(range(len(rows)), key=turns.__getitem__)[:SHOWN])]


def _draw_work(whole: Axes, marked: Axes, image: Planes, feature: str, high: bool) -> None:
    overlay = locate(image, feature)
    draw_picture(whole, overlay.rgb if overlay else image.rgb)
    if overlay:
        draw_overlay(marked, overlay, high=high)
    else:
        marked.text(0.1, 0.5, "A trait of the whole work", color=GREY, fontsize=8)
        marked.set_axis_off()
    for axes in (whole, marked):
        axes.set_anchor("W")


def _draw_effect(axes: Axes, row: Any, reach: float, names: tuple[str, str]) -> None:
    """Draw the bar toward the group that has more."""
    axes.barh(0, row.effect, 0.7, color=SIDES[int(row.effect < 0)], alpha=0.75)
    axes.plot([row.effect_low, row.effect_high], [0, 0], "|-", color="black", linewidth=1)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(xlim=(reach, -reach), ylim=(-0.6, 0.6), yticks=[])
    axes.xaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    axes.spines["left"].set_visible(False)
    axes.set_title(fill(row.label, 40), fontsize=9, y=1)
    a, b = (short(name, 16) for name in names)
    look: dict[str, Any] = literal_text() | {"fontsize": 7, "color": GREY}
    axes.set_xlabel(f"← more in {a}     more in {b} →", **look)
