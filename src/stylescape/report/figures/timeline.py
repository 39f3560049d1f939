"""Style through time: the leading trends, the periods' typical works, and each work's scores."""

import io
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image

from stylescape.core.arrays import FloatArray
from stylescape.report.figures.colours import COLOURS, GREY
from stylescape.report.figures.lettering import literal_text, short
from stylescape.report.figures.look import new_figure, panel

BLUE, ORANGE = COLOURS[:2]
# A feature's label and its change in words; the works' values; its course, and that one's margin
Trend = tuple[str, str, FloatArray, FloatArray, FloatArray]


def trends_figure(
    periods: pd.DataFrame, times: FloatArray, moments: FloatArray, trends: list[Trend]
) -> Figure:
    """Draw works at their times, under courses that are given at these moments."""
    across = min(len(trends), 2)
    rows = -(-len(trends) // across)
    figure = new_figure(3.9 * across + 0.1, 2.25 * rows + 0.35, by_hand=True)
    for at, (label, change, values, course, margin) in enumerate(trends):
        left, bottom = 0.8 + 3.9 * (at % across), 0.65 + 2.25 * (rows - 1 - at // across)
        axes = panel(figure, left, bottom, 3, 1.5)
        _along_time(axes, periods, times, values)
        axes.fill_between(moments, course - margin, course + margin, color=BLUE, alpha=0.25)
        axes.plot(moments, course, color=BLUE)
        ends = [*np.nanquantile(values, [0.005, 0.995]), np.nanmin(course), np.nanmax(course)]
        axes.set_ylim(min(ends) - np.ptp(ends) / 20, max(ends) + np.ptp(ends) / 20)
        words = short(change, 100)
        title = words[0].upper() + words[1:]
        if len(title) > 48:
            title = (
                title.replace(", mostly", ",\nmostly")
                if ", mostly" in title
                else textwrap.fill(title, 48)
            )
        axes.set_title(title, loc="left", **literal_text())
        axes.set_ylabel(textwrap.fill(short(label, 50), 28), **literal_text())
    caption = "Lines: trends, with 95% bands." + " Upright: breaks." * (len(periods) > 1)
    figure.text(0.8 / figure.get_figwidth(), 0.1 / figure.get_figheight(), caption, size=8, c=GREY)
    return figure


def dates_figure(
    periods: pd.DataFrame, known: FloatArray, estimates: FloatArray, influence: FloatArray
) -> Figure:
    """Draw each work's estimated date, and its influence, against its known date."""
    figure = new_figure(7.9, 3.5, by_hand=True)
    left, right = (panel(figure, 0.8 + 3.9 * at, 0.5, 3, 2.6) for at in (0, 1))
    _along_time(left, periods, known, estimates)
    left.plot([known.min(), known.max()], [known.min(), known.max()], color=BLUE, linewidth=1)
    left.ticklabel_format(useOffset=False)
    left.set_title("Each work's date, estimated without it", loc="left", size=8)
    left.set_ylabel("Estimate", size=8)
    _along_time(right, periods, known, influence)
    right.axhline(0, color=BLUE, linewidth=1)
    right.set_title("More like later works than earlier ones", loc="left", size=8)
    right.set_ylabel("Influence (deviations)", size=8)
    for axes in (left, right):
        axes.set_xlabel("Catalogued date", size=8)
    return figure


def _along_time(axes: Axes, periods: pd.DataFrame, times: FloatArray, values: FloatArray) -> None:
    """Draw works as dots, over the breaks and their intervals."""
    for row in periods[1:].itertuples():
        axes.axvspan(row.start_low, row.start_high, color=ORANGE, alpha=0.2, linewidth=0)
        axes.axvline(row.start, color=ORANGE, linewidth=0.7)
    axes.plot(times, values, ".", color=GREY, alpha=0.5, markersize=3.5, mew=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.ticklabel_format(axis="x", useOffset=False)


def periods_figure(periods: pd.DataFrame, typical: list[list[bytes]]) -> Figure:
    """Show each period's typical works in a row, beside what changed as it began."""
    count, side, gap = len(periods), 220, 10
    most = max(map(len, typical))
    sheet = Image.new("RGB", (most * (side + gap), count * (side + gap)), "white")
    for row, works in enumerate(typical):
        for at, jpeg in enumerate(works):
            picture = Image.open(io.BytesIO(jpeg))
            picture.thumbnail((side, side))
            corner = at * (side + gap), row * (side + gap)
            sheet.paste(picture, tuple(np.add(corner, np.subtract(side, picture.size) // 2)))
    figure = new_figure(2.9 + 1.15 * most, 1.15 * count + 0.2, by_hand=True)
    axes = panel(figure, 2.8, 0.1, 1.15 * most, 1.15 * count)
    axes.imshow(sheet, extent=(0, most, count, 0), interpolation="none")
    axes.set_axis_off()
    for at, period in enumerate(periods.itertuples()):
        change = textwrap.wrap(f"Toward {period.change}." if period.change else "", 42)
        axes.text(-2.3, at + 0.15, period.name, size=9, weight="bold", va="top")
        text = "\n".join([f"{period.works:,} works.", *change])
        axes.text(-2.3, at + 0.33, text, va="top", **literal_text())
    return figure
