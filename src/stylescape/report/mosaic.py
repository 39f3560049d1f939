"""The map as one large picture, for print."""

from pathlib import Path

import cv2
import numpy as np
from PIL import ImageColor

from stylescape.report.content import Pictures
from stylescape.report.explorer import terrain
from stylescape.report.explorer.pictures import fitted
from stylescape.som.atlas import Atlas

LONGEST_SIDE = 6000
LARGEST_CELL = 320
THUMBNAIL_SIDE = 128
PICTURE_SHARE = 0.88
TINT = 0.2
INK = (44, 40, 36)


def write_mosaic(path: Path, atlas: Atlas, pictures: Pictures) -> None:
    """Write a PNG with each unit's most typical image, whole, on its cluster's colour."""
    width, height = terrain.extent(atlas)
    cell = max(2, min(LARGEST_CELL, int(LONGEST_SIDE / max(width, height)) // 2 * 2))
    canvas = np.full((round(height * cell), round(width * cell), 3), 255, np.uint8)
    corners = (terrain.corners(atlas) * cell).astype(int)
    labels = atlas.levels[atlas.chosen].unit_labels
    colours = np.array([ImageColor.getrgb(colour) for colour in terrain.PALETTE])
    tints = (255 + TINT * (colours - 255))[labels % len(colours), ::-1]
    for (x, y), tint in zip(corners.tolist(), tints.tolist(), strict=True):
        cv2.rectangle(canvas, (x, y), (x + cell - 1, y + cell - 1), tint, cv2.FILLED)

    side = max(1, int(cell * PICTURE_SHARE))
    read = pictures.thumbnail if side <= THUMBNAIL_SIDE else pictures.preview
    for item in terrain.covers(atlas).tolist():
        picture = fitted(read(item), side)
        x, y = corners[atlas.units[item]] + (cell - np.array(picture.size)) // 2
        canvas[y : y + picture.height, x : x + picture.width] = np.asarray(picture)[..., ::-1]

    sides, lines = terrain.walls(atlas)
    borders = (lines[labels[sides[:, 0]] != labels[sides[:, 1]]] * cell).astype(np.int32)
    cv2.polylines(canvas, list(borders.reshape(-1, 2, 2)), False, INK, max(1, cell // 36))
    path.write_bytes(cv2.imencode(".png", canvas)[1])
