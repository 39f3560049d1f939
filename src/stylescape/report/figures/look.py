"""The look that all figures share, and how they are saved."""

from pathlib import Path

from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")


def new_figure(width: float, height: float) -> Figure:
    """Start a figure of this size in inches, without pyplot's global state."""
    return Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: Figure, stem: Path) -> None:
    """Write a figure as SVG and as PNG."""
    figure.savefig(stem.with_suffix(".svg"), metadata={"Date": None})
    figure.savefig(stem.with_suffix(".png"), dpi=200)
