"""Lines of text under a figure, which grows to hold them."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from matplotlib.figure import Figure

from stylescape.report.figures.colours import GREY
from stylescape.report.figures.lettering import literal_text, short

LETTERS, LEADING = 129.5, 1.39  # letters an inch at one point; a line's height over its type's


def with_notes(figure: Figure, notes: Sequence[str]) -> Figure:
    """Add notes in small grey type."""
    letters = _letters(figure, 7)
    wrapped = (wrap(short(note, 2000), letters, subsequent_indent="   ") for note in notes)
    return _write_under(figure, [line for lines in wrapped for line in lines], 7, GREY)


def with_names(figure: Figure, names: dict[int, str]) -> Figure:
    """Add the key from clusters' numbers to the names that a curator gave them."""
    entries = (f"{number}: {name}".replace(" ", "\N{NBSP}") for number, name in names.items())
    lines = wrap("    ".join(entries), _letters(figure, 9), break_on_hyphens=False)
    return _write_under(figure, [line.replace("\N{NBSP}", " ") for line in lines], 9, "black")


def _letters(figure: Figure, size: int) -> int:
    return int((figure.get_figwidth() - 0.4) * LETTERS / size)


def _write_under(figure: Figure, lines: list[str], size: int, colour: str) -> Figure:
    if not lines:
        return figure
    width, height = figure.get_size_inches()
    step = LEADING * size / 72
    extra = step * len(lines) + 0.15
    share = height / (height + extra)
    for axes in figure.axes:
        left, bottom, across, up = axes.get_position(original=True).bounds
        axes.set_position((left, 1 - (1 - bottom) * share, across, up * share))
    figure.set_size_inches(width, height + extra)
    look: dict[str, Any] = literal_text() | {"fontsize": size, "color": colour, "va": "top"}
    for number, line in enumerate(lines):
        figure.text(0.2 / width, (extra - 0.03 - step * number) / (height + extra), line, **look)
    return figure
