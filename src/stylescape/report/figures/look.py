"""The look that all figures share, and how they are saved."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
GREY = "#666666"
DPI = 200


def new_figure(width: float, height: float, *, by_hand: bool = False) -> Figure:
    """Start a figure of this size in inches, without pyplot's global state.

    One laid out ``by_hand`` takes its axes from `panel`.
    """
    return Figure(figsize=(width, height), layout=None if by_hand else "constrained")


def panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Add axes at a place given in inches, which is much faster than a layout engine."""
    across, up = figure.get_size_inches()
    axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8, length=3)
    return axes


@contextmanager
def any_script() -> Iterator[None]:
    """Lay out text without a warning for each letter that no installed font has."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def save_figure(figure: Figure, stem: Path) -> None:
    """Write a figure as PNG, and as SVG in which text stays text."""
    with any_script(), rc_context({"svg.fonttype": "none", "svg.hashsalt": stem.name}):
        figure.savefig(stem.with_suffix(".png"), dpi=DPI, pil_kwargs={"compress_level": 2})
        figure.set_layout_engine(None)  # it is laid out now, and would be again
        figure.savefig(stem.with_suffix(".svg"), dpi=DPI, metadata={"Date": None})
