"""Pictures of a self-organising map: U-matrix, hits, labels, component planes, error history."""

from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.report.figures.colours import COLOURS
from stylescape.report.figures.lettering import widths
from stylescape.report.figures.panels import Panels, panels
from stylescape.som.grid import Grid

if TYPE_CHECKING:
    from stylescape.som.map import SelfOrganizingMap

EMPTY = "#f0f0f0"  # a unit that holds nothing
MOST_NUMBERS = 60
FLATTEST = 0.4  # a panel's height over its width


def plot_umatrix(
    som: "SelfOrganizingMap", unit_labels: IntArray | None = None, *, ax: Axes | None = None
) -> Figure:
    """Draw the distances between neighbouring units, and clusters' borders and numbers if given."""
    umatrix = som.umatrix()
    return umatrix_figure(som.grid_, umatrix, unit_labels, ax)


def plot_hits(
    som: "SelfOrganizingMap",
    X: ArrayLike,
    unit_labels: IntArray | None = None,
    *,
    ax: Axes | None = None,
) -> Figure:
    """Draw how many rows each unit wins."""
    hits = som.hits(X)
    return hits_figure(som.grid_, hits, unit_labels, ax)


def plot_labels(
    som: "SelfOrganizingMap", X: ArrayLike, labels: ArrayLike, *, ax: Axes | None = None
) -> Figure:
    """Colour each unit by the commonest label of its rows; past twenty, labels share a colour."""
    tallies = som.labels_by_unit(X, np.asarray(labels).astype(str))
    commonest = [tally.most_common(1)[0][0] for tally in tallies.values()]
    names, codes, counts = np.unique(commonest, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    colours: list[Any] = list(
        COLOURS if len(names) <= len(COLOURS) else colormaps["tab20"](range(20))
    )
    shown = [*names[order][: len(colours)]]
    if len(names) > len(shown):
        shown, colours = [*shown, "others"], [*colours, "#000000"]
    values = np.full(som.weights_.shape[:2], np.nan)
    values[tuple(np.transpose(list(tallies)))] = np.argsort(order)[codes]
    figure, axes = _canvas(
        som.grid_, "Commonest label of each unit", ax, widths(shown).max() / 55 + 0.9
    )
    palette = ListedColormap(colours).with_extremes(bad=EMPTY)
    _paint(axes, som.grid_, values, palette).set_clim(-0.5, len(colours) - 0.5)
    patches = [Patch(color=colour) for colour in colours[: len(shown)]]
    legend = axes.legend(patches, shown, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def plot_component_planes(
    som: "SelfOrganizingMap",
    features: Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    *,
    ax: Panels = None,
) -> Figure:
    """Draw some features over the map, given by number: by default the first twelve.

    ``ax`` holds one Axes for each.
    """
    planes = np.moveaxis(som.component_planes(), 0, 2)
    count = planes.shape[2]
    if names is None and som.encoding_:
        names = som.encoding_.names
    elif names is None:
        names = list(getattr(som, "feature_names_in_", (f"x{index}" for index in range(count))))
    chosen = range(min(count, 12 if ax is None else np.size(ax))) if features is None else features
    return planes_figure(som.grid_, planes[..., list(chosen)], [names[i] for i in chosen], None, ax)


def plot_history(som: "SelfOrganizingMap", *, ax: Panels = None) -> Figure:
    """Draw the quantisation and the topographic error after each epoch, on two Axes or one."""
    if np.size(ax) == 1 and ax is not None:
        ax = [np.ravel(ax)[0], np.ravel(ax)[0].twinx()]
    figure, both = panels(ax, 2, (2.6, 2.1), (0.8, 0.55, 0.1, 0.15))
    titles = ("Quantisation error", "Topographic error")
    for axes, errors, title, colour in zip(both, som.history_.T, titles, COLOURS, strict=False):
        axes.plot(np.arange(1, len(errors) + 1), errors, ".-", color=colour)
        axes.set(xlabel="Epoch", ylim=(0, None))
        axes.set_ylabel(title, color=colour)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def umatrix_figure(
    grid: Grid, umatrix: FloatArray, unit_labels: IntArray | None, ax: Axes | None = None
) -> Figure:
    """Draw a U-matrix."""
    figure, axes = _canvas(grid, "U-matrix", ax)
    picture = _paint(axes, grid, umatrix, "bone_r", fine=True)
    # A few tall ridges would otherwise leave the rest blank.
    low, high = np.quantile(umatrix, [0.01, 0.99])
    picture.set_clim(low if low < 0.9 * high else 0, high or umatrix.max() or 1)
    _scale(figure, axes, picture, "Distance between neighbouring units")
    _borders(axes, grid, unit_labels, COLOURS[5], numbered=True)
    return figure


def hits_figure(
    grid: Grid, hits: IntArray, unit_labels: IntArray | None, ax: Axes | None = None
) -> Figure:
    """Draw each unit's count of rows."""
    figure, axes = _canvas(grid, "Hits", ax)
    palette = ListedColormap(colormaps["Blues"](np.linspace(0.25, 1, 256))).with_extremes(bad=EMPTY)
    picture = _paint(axes, grid, np.where(hits > 0, hits, np.nan), palette)
    picture.set_clim(1, max(hits.max(), 2))
    _scale(figure, axes, picture, "Items on the unit (grey: none)", whole=True)
    _borders(axes, grid, unit_labels, COLOURS[5], numbered=True)
    return figure


def planes_figure(
    grid: Grid,
    planes: FloatArray,
    names: Sequence[str],
    unit_labels: IntArray | None,
    ax: Panels = None,
) -> Figure:
    """Draw each of the (rows, columns, features) weights' features."""
    figure, every = panels(ax, len(names), (2.4, 2.4 * _aspect(grid)), (0.1, 0.1, 0.75, 0.45))
    for feature, axes in enumerate(every):
        _frame(axes, grid, fill(names[feature], 36, max_lines=2, placeholder="…"), size=9)
        _scale(figure, axes, _paint(axes, grid, planes[..., feature], "viridis"), "")
        _borders(axes, grid, unit_labels, "white", numbered=False)
    return figure


def _aspect(grid: Grid) -> float:
    return float(np.clip(grid.rows * grid.row_step / grid.columns, FLATTEST, 1.5))


def _canvas(grid: Grid, title: str, ax: Axes | None, key: float = 1.1) -> tuple[Figure, Axes]:
    figure, (axes,) = panels(ax, 1, (5.8, 5.8 * _aspect(grid)), (0.15, 0.15, key, 0.4))
    _frame(axes, grid, title + " (opposite edges are joined)" * grid.toroidal, size=11)
    return figure, axes


def _frame(axes: Axes, grid: Grid, title: str, size: int) -> None:
    bottom, right = grid.positions().max(axis=0) + 0.6
    axes.set(xlim=(-0.6, right), ylim=(bottom, -0.6), aspect="equal")
    axes.set_title(title, fontsize=size, parse_math=False, y=1)
    axes.set_axis_off()


def _paint(axes: Axes, grid: Grid, values: FloatArray, palette: Any, *, fine: bool = False) -> Any:
    """Fill the units, or with ``fine`` the U-matrix's cells, which lie half as far apart."""
    size = 0.5 if fine else 1.0
    if not fine:
        values = values.reshape(grid.shape)
    if not grid.row_shift:  # the cells are an image's pixels
        if fine and grid.toroidal:  # the cells on the cut show on both sides
            values = np.pad(values, (1, 0), "wrap")
        out = size / 2 + 0.5 * (fine and grid.toroidal)
        box = (-out, grid.columns - 1 + out, grid.rows - 1 + out, -out)
        axes.set(xlim=box[:2], ylim=box[2:])
        return axes.imshow(values, cmap=palette, extent=box, interpolation="none")
    corners = grid.positions(fine=fine)[:, None, ::-1] + grid.cell() * size
    cells = PolyCollection(list(corners), array=values.ravel(), cmap=palette, linewidths=0)
    cells.set(antialiased=False, rasterized=len(corners) > 500)
    return axes.add_collection(cells, autolim=False)


def _scale(figure: Figure, axes: Axes, picture: Any, label: str, *, whole: bool = False) -> None:
    height = 0.8 * max(1, FLATTEST / axes.get_data_ratio())  # taller than a map of few rows
    strip = axes.inset_axes((1.02, (1 - height) / 2, 0.025, height))
    figure.colorbar(picture, cax=strip, label=label, ticks=MaxNLocator(4, integer=whole))
    strip.tick_params(labelsize=8)


def _borders(
    axes: Axes, grid: Grid, unit_labels: IntArray | None, colour: str, *, numbered: bool
) -> None:
    """Draw the borders between clusters, and each one's number where most of its units are."""
    if unit_labels is None:
        return
    labels, places = np.ravel(unit_labels), grid.positions()[:, ::-1]
    pairs, steps = grid.sides()
    (first, second), steps = pairs.T, steps[:, ::-1]
    border = labels[first] != labels[second]
    middles = (places[first] + steps / 2)[border]
    half = steps[border, ::-1] * [1, -1] * grid.side / 2
    sides = np.stack([middles - half, middles + half, middles * np.nan], axis=1).reshape(-1, 2)
    lines = Line2D(*sides.T, lw=1.4 if numbered else 0.6, color=colour, solid_capstyle="round")
    axes.add_artist(lines).set_clip_on(False)  # a torus has borders along its edges too
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour, "alpha": 0.9}
    shown = np.unique(labels)[: MOST_NUMBERS * numbered]
    hearts = grid.hearts(np.where(np.isin(labels, shown), labels, labels.max() + 1))
    for label, (x, y) in zip(shown, places[hearts], strict=False):
        axes.text(x, y, str(label), ha="center", va="center", fontsize=9, bbox=box, in_layout=False)
