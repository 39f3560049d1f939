"""The map as one large picture, for print."""

import io
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image, ImageColor

from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.images.previews import THUMBNAIL_SIDE
from stylescape.report.content import Pictures
from stylescape.report.explorer import terrain
from stylescape.report.explorer.palette import cluster_colours
from stylescape.report.figures.lettering import literal_text, short
from stylescape.report.figures.look import GREY, new_figure

USUAL_SIDE = 3600  # 30 cm at 300 dots an inch
LONGEST_SIDE = 7200
LARGEST_CELL = 400
PICTURE_SHARE = 0.88
TINT = 0.32
INK = (36, 40, 44)
KEY_WIDTH, KEY_LINE = 12, 0.24  # inches
KEY_COLUMNS, MOST_KEYED = 2, 60


def write_mosaic(path: Path, clustered: ClusteredMap, pictures: Pictures) -> None:
    """Write a PNG with each unit's most typical image, whole, on its cluster's colour.

    A key to the clusters stands under it.
    """
    width, height = terrain.extent(clustered)
    units = max(width, height)
    wanted = np.clip(USUAL_SIDE / units, THUMBNAIL_SIDE, LARGEST_CELL)
    cell = max(2, int(min(wanted, LONGEST_SIDE / units)) // 2 * 2)  # even, for half-unit shifts
    canvas = np.full((round(height * cell), round(width * cell), 3), 255, np.uint8)
    corners = (terrain.corners(clustered) * cell).astype(int)
    labels = clustered.levels[clustered.chosen].unit_labels
    colours = np.array([ImageColor.getrgb(colour) for colour in cluster_colours(clustered, labels)])
    tints = (255 + TINT * (colours - 255))[labels, ::-1]
    for (x, y), tint in zip(corners.tolist(), tints.tolist(), strict=True):
        cv2.rectangle(canvas, (x, y), (x + cell - 1, y + cell - 1), tint, cv2.FILLED)

    side = max(1, int(cell * PICTURE_SHARE))
    read = pictures.thumbnail if side <= THUMBNAIL_SIDE else pictures.preview
    for item in terrain.covers(clustered).tolist():
        picture = fitted(read(item), side)
        x, y = corners[clustered.units[item]] + (cell - np.array(picture.size)) // 2
        canvas[y : y + picture.height, x : x + picture.width] = np.asarray(picture)[..., ::-1]

    sides, lines = terrain.walls(clustered)
    borders = (lines[labels[sides[:, 0]] != labels[sides[:, 1]]] * cell).astype(np.int32)
    cv2.polylines(canvas, list(borders.reshape(-1, 2, 2)), False, INK, max(1, cell // 36))
    for cluster, unit in enumerate(terrain.name_places(clustered, labels)):
        _number(canvas, cluster, corners[unit], max(8, max(canvas.shape) // 140))
    clusters = clustered.levels[clustered.chosen].clusters
    names = [f"{cluster.name} ({len(cluster.members):,})" for cluster in clusters]
    key = _key(names, 1 + TINT * (colours / 255 - 1), canvas.shape[1])
    path.write_bytes(cv2.imencode(".png", np.vstack([canvas, key]))[1])


def fitted(jpeg: bytes, side: int) -> Image.Image:
    """Decode a picture, reduced to fit a square."""
    picture = Image.open(io.BytesIO(jpeg))
    picture.thumbnail((side, side), reducing_gap=1)
    return picture.convert("RGB")


def _key(names: list[str], tints: FloatArray, width: int) -> ByteArray:
    """Draw each cluster's number, colour and name, as a strip of this width in BGR."""
    shown = names[:MOST_KEYED]
    rows = -(-len(shown) // KEY_COLUMNS)
    height = KEY_LINE * (rows + 2)
    figure = new_figure(KEY_WIDTH, height, by_hand=True)
    figure.set_dpi(max(width / KEY_WIDTH, 30))
    caption = (
        "Each cell shows the most typical of the works that fall there, and neighbours look alike. "
        "Lines part the clusters; in brackets, their works."
    )
    caption += f" All {len(names)} are in clusters.csv." * (len(names) > len(shown))
    look: dict[str, Any] = literal_text() | {"va": "center"}
    figure.text(0.01, 1 - 0.8 * KEY_LINE / height, caption, color=GREY, **look)
    for number, name in enumerate(shown):
        column, row = divmod(number, rows)
        x, y = 0.015 + column / KEY_COLUMNS, 1 - (row + 1.9) * KEY_LINE / height
        box = {"facecolor": tints[number], "edgecolor": GREY, "linewidth": 0.5, "pad": 2}
        figure.text(x, y, f"{number:\N{FIGURE SPACE}>2}", bbox=box, **look)
        figure.text(x + 0.024, y, short(name, 92), **look)
    (drawn := FigureCanvasAgg(figure)).draw()
    pixels = cv2.cvtColor(np.asarray(drawn.buffer_rgba()), cv2.COLOR_RGBA2BGR)
    size = width, max(1, round(height * width / KEY_WIDTH))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))


def _number(canvas: ByteArray, cluster: int, corner: IntArray, radius: int) -> None:
    """Write a cluster's number on a disc in a unit's corner."""
    x, y = (corner + radius).tolist()
    font, scale, weight = cv2.FONT_HERSHEY_SIMPLEX, radius / 30, max(1, radius // 12)
    (width, height), _ = cv2.getTextSize(str(cluster), font, scale, weight)
    cv2.circle(canvas, (x, y), radius, INK, cv2.FILLED, cv2.LINE_AA)
    origin = x - width // 2, y + height // 2
    cv2.putText(canvas, str(cluster), origin, font, scale, (255, 255, 255), weight, cv2.LINE_AA)
