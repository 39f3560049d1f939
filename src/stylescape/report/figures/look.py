"""The look that all figures share."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text

from stylescape.report.figures.fonts import families_for


class AnyScriptFigure(Figure):
    """A figure whose texts find fonts for their letters, wherever it is shown or saved."""

    def draw(self, renderer: RendererBase) -> None:
        with any_script():
            for text in _texts(self):
                if not text.get_text().isascii():
                    text.set_fontfamily(families_for(text.get_text(), text.get_fontfamily()))
            super().draw(renderer)


def _texts(artist: Artist) -> Iterator[Text]:
    """Find texts as `findobj` does, but without making every tick, even of hidden axes."""
    if isinstance(artist, Text):
        yield artist
    elif isinstance(artist, Axis):
        ticks = artist.majorTicks if artist.axes.axison else []
        yield from (artist.label, *(text for tick in ticks for text in (tick.label1, tick.label2)))
    else:
        for child in artist.get_children():
            yield from _texts(child)


def new_figure(width: float, height: float, *, by_hand: bool = False) -> Figure:
    """Start a figure of this size in inches, without pyplot's global state.

    One laid out ``by_hand`` takes its axes from `panel`.
    """
    return AnyScriptFigure(figsize=(width, height), layout=None if by_hand else "constrained")


def panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Add axes at a place given in inches, which is much faster than a layout engine."""
    across, up = figure.get_size_inches()
    axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8, length=3)
    return axes


@contextmanager
def any_script() -> Iterator[None]:
    """Lay out text without a warning for each letter or weight that no installed font has."""

    def wanted(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()

    log = logging.getLogger("matplotlib.font_manager")
    log.addFilter(wanted)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            yield
    finally:
        log.removeFilter(wanted)
