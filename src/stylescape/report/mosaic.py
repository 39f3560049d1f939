"""The map as one large picture, for print."""

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pyvips
from PIL import Image

from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import ByteArray, IntArray
from stylescape.images.previews import THUMBNAIL_SIDE, reduced
from stylescape.report.content import Pictures
from stylescape.report.explorer import terrain
from stylescape.report.explorer.palette import channels, cluster_colours
from stylescape.report.figures import drawers
from stylescape.report.figures.drawing import Drawing

USUAL_SIDE = 3600  # 30 cm at 300 dots an inch
LONGEST_SIDE = 7200
LARGEST_CELL = 400
PICTURE_SHARE = 0.88
TINT = 0.32
INK = (44, 40, 36)
DOTS = 300 / 25.4  # a millimetre
PNG_FILTER_UP = 32


def write_mosaic(path: Path, clustered: ClusteredMap, pictures: Pictures) -> None:
    """Write a PNG with each unit's most typical image, whole, on its cluster's colour.

    A key to the clusters stands under it.
    """
    width, height = terrain.extent(clustered)
    units = max(width, height)
    wanted = np.clip(USUAL_SIDE / units, THUMBNAIL_SIDE, LARGEST_CELL)
    cell = max(2, int(min(wanted, LONGEST_SIDE / units)) // 2 * 2)  # even, for half-unit shifts
    canvas = np.full((round(height * cell), round(width * cell), 3), 255, np.uint8)
    level = clustered.levels[clustered.chosen]
    labels = level.unit_labels
    tints = 255 + TINT * (channels(cluster_colours(clustered, labels)) - 255.0)
    corners = (terrain.corners(clustered) * cell).astype(int)
    for (x, y), tint in zip(corners.tolist(), tints[labels].tolist(), strict=True):
        cv2.rectangle(canvas, (x, y), (x + cell - 1, y + cell - 1), tint, cv2.FILLED)

    side, covers = max(1, int(cell * PICTURE_SHARE)), terrain.covers(clustered)

    def paste(corner: IntArray, file: bytes) -> None:
        picture = fitted(file, side)
        x, y = corner + (cell - np.array(picture.shape[1::-1])) // 2
        canvas[y : y + picture.shape[0], x : x + picture.shape[1]] = picture

    files = (pictures.thumbnails if side <= THUMBNAIL_SIDE else pictures.previews)(covers)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(paste, corners[clustered.units[covers]], files))

    sides, lines = terrain.walls(clustered)
    borders = (lines[labels[sides[:, 0]] != labels[sides[:, 1]]] * cell).astype(np.int32)
    cv2.polylines(canvas, list(borders.reshape(-1, 2, 2)), False, INK, max(1, cell // 36))
    for cluster, unit in enumerate(terrain.name_places(clustered, labels)):
        _number(canvas, cluster, corners[unit], max(8, max(canvas.shape) // 140))
    names = [f"{cluster.name} ({len(cluster.members):,})" for cluster in level.clusters]
    key = Drawing("mosaic_key:key_figure", names, tints / 255, canvas.shape[1])
    strip = drawers.ahead(key.pixels)
    size = canvas.shape[1], max(1, round(len(strip) * canvas.shape[1] / strip.shape[1]))
    strip = np.asarray(cv2.resize(strip, size, interpolation=cv2.INTER_AREA))[..., :3]
    above, below = map(pyvips.Image.new_from_array, (canvas, strip))
    whole = above.join(below, "vertical").copy(interpretation="srgb", xres=DOTS, yres=DOTS)
    path.write_bytes(whole.pngsave_buffer(compression=1, filter=PNG_FILTER_UP, keep=0))


def fitted(jpeg: bytes, side: int) -> ByteArray:
    """Decode a picture, reduced to fit a square."""
    picture = Image.open(io.BytesIO(jpeg))
    width, height = (max(1, length * side // max(picture.size)) for length in picture.size)
    picture.draft("RGB", (width, height))
    return reduced(np.asarray(picture.convert("RGB")), side)


def _number(canvas: ByteArray, cluster: int, corner: IntArray, radius: int) -> None:
    """Write a cluster's number on a disc in a unit's corner."""
    x, y = (corner + radius).tolist()
    font, scale, weight = cv2.FONT_HERSHEY_SIMPLEX, radius / 30, max(1, radius // 12)
    (width, height), _ = cv2.getTextSize(str(cluster), font, scale, weight)
    cv2.circle(canvas, (x, y), radius, INK, cv2.FILLED, cv2.LINE_AA)
    origin = x - width // 2, y + height // 2
    cv2.putText(canvas, str(cluster), origin, font, scale, (255, 255, 255), weight, cv2.LINE_AA)
