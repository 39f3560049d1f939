"""The page's pictures. Files are named by item number, so names give nothing away."""

import io
import math
from pathlib import Path

from PIL import Image

from stylescape.core.arrays import IntArray
from stylescape.report.content import Pictures

FOLDER_SIZE = 1000
SHEET_SIDE = 1600
LARGEST_CELL = 64


def write_pictures(folder: Path, pictures: Pictures, count: int) -> None:
    """Write each item's thumbnail and preview."""
    for kind, read in {"thumbnails": pictures.thumbnail, "previews": pictures.preview}.items():
        for item in range(count):
            path = folder / kind / str(item // FOLDER_SIZE) / f"{item}.jpg"
            if item % FOLDER_SIZE == 0:
                path.parent.mkdir(parents=True)
            path.write_bytes(read(item))


def write_sheet(folder: Path, pictures: Pictures, items: IntArray) -> dict[str, object]:
    """Put these items on one sprite sheet, so that the whole map arrives in one request."""
    across = math.ceil(math.sqrt(len(items)))
    cell = min(LARGEST_CELL, max(8, SHEET_SIDE // across))
    sheet = Image.new("RGB", (across * cell, math.ceil(len(items) / across) * cell), "grey")
    sizes = []
    for place, item in enumerate(items.tolist()):
        picture = fitted(pictures.thumbnail(item), cell)
        # Stretched to fill its cell, so that JPEG bleeds no background into its edges.
        sheet.paste(picture.resize((cell, cell)), (place % across * cell, place // across * cell))
        sizes.append(picture.width / picture.height)
    sheet.save(folder / "data" / "covers.jpg", quality=85)
    return {"items": items, "aspects": [round(size, 2) for size in sizes], "cell": cell}


def fitted(jpeg: bytes, side: int) -> Image.Image:
    """Decode a picture, reduced to fit a square."""
    picture = Image.open(io.BytesIO(jpeg))
    picture.thumbnail((side, side), reducing_gap=1)
    return picture.convert("RGB")
