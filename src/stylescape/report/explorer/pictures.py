"""The page's pictures: the stored JPEG files, byte for byte, in packs of those seen together.

A pack is a script, because from disk a page may show an image file but can neither cut it up nor
save it again. Packs are named by number, so names give nothing away.
"""

import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from stylescape.clustering.results import ClusteredMap
from stylescape.core.arrays import IntArray
from stylescape.core.progress import stage
from stylescape.core.spool import read_runs
from stylescape.report.content import Pictures
from stylescape.report.explorer import terrain
from stylescape.report.explorer.scripts import write_script

# The most packs of each part. Static hosts take 20,000 files, each of up to 25 MB.
COVER_PACKS, THUMBNAIL_PACKS, PREVIEW_PACKS = 1000, 5000, 8000
FULL_PACK = 8_000_000  # bytes of pictures, which a script makes a third more
LEAST_THUMBNAILS = 12  # in a pack, covers aside
FOLDER_SIZE = 1000
SHEET_SIDE, LARGEST_CELL = 1600, 64
# As the page lays them out: a list of galleries, an open one, and a block of the map on a desk.
FIRST_GALLERIES, FIRST_CARDS, OPEN_CARDS, BLOCK_ASPECT = 12, 12, 96, 1.45


def write_pictures(
    folder: Path,
    pictures: Pictures,
    count: int,
    clustered: ClusteredMap | None,
    partitions: Sequence[Sequence[IntArray]],
) -> dict[str, object]:
    """Write the sheet and the packs, and describe them.

    Parameters
    ----------
    partitions : each list of galleries as their members, most typical first; the foremost first
    """
    covers, sheet = np.zeros(0, int), None
    if clustered:
        covers = terrain.covers(clustered)
        aspects, cell = _write_sheet(folder, pictures, covers)
        sheet = {"items": covers, "aspects": aspects, "cell": cell}
        # A block of the map shows whichever of its covers fills it best.
        covers = covers[np.argsort(np.abs(np.log(np.divide(aspects, BLOCK_ASPECT))), stable=True)]
    cards = [
        members[:most]
        for most, some in ((FIRST_CARDS, partitions), (OPEN_CARDS, partitions[:2]))
        for galleries in some
        for members in galleries[:FIRST_GALLERIES]
    ]
    rest = _as_opened(clustered) if clustered else np.arange(count)
    order = np.concatenate([*cards, covers, rest])
    order = order[np.sort(np.unique(order, return_index=True)[1])]
    others = order[~np.isin(order, covers)]
    thumbnails = _cut(covers, COVER_PACKS) + _cut(others, THUMBNAIL_PACKS, LEAST_THUMBNAILS)
    packs = {
        kind: _write_packs(folder, kind, _filled(runs, read_runs(read, runs, folder)), count)
        for kind, runs, read in (
            ("thumbnails", thumbnails, pictures.thumbnails),
            ("previews", _cut(order, PREVIEW_PACKS), pictures.previews),
        )
    }
    write_script(folder, "packs", packs)
    return {"sheet": sheet, "folderSize": FOLDER_SIZE, "previewsPacked": count > PREVIEW_PACKS}


def _as_opened(clustered: ClusteredMap) -> IntArray:
    """List the items as zooming in shows them: one of each unit, then four, then nine."""
    order, starts = terrain.by_unit(clustered)
    ranks = np.arange(len(order)) - np.repeat(starts[:-1], np.diff(starts))
    return order[np.argsort(np.sqrt(ranks).astype(int), stable=True)]


def _cut(items: IntArray, most: int, least: int = 1) -> list[IntArray]:
    """Cut items into at most so many runs, of at least so many each."""
    size = max(least, math.ceil(len(items) / most))
    return [items[start : start + size] for start in range(0, len(items), size)]


def _filled(
    runs: list[IntArray], contents: Iterator[list[bytes]]
) -> Iterator[tuple[IntArray, list[bytes]]]:
    """Give each run's pictures, as one pack or, if they are too large, several."""
    for run, files in zip(runs, contents, strict=True):
        size = max(1, FULL_PACK // max(map(len, files)))
        for start in range(0, len(run), size):
            yield run[start : start + size], files[start : start + size]


def _write_packs(
    folder: Path, kind: str, packs: Iterator[tuple[IntArray, list[bytes]]], count: int
) -> IntArray:
    """Write packs into numbered folders; give each item's pack."""
    numbers = np.zeros(count, np.int32)
    with stage(f"Packing the page's {kind}", count) as packing:
        for number, (items, files) in enumerate(packs):
            inside = f"{kind}/{number // FOLDER_SIZE}"
            if number % FOLDER_SIZE == 0:
                (folder / inside).mkdir(parents=True)
            write_script(folder, str(number), [items.tolist(), *files], inside)
            numbers[items] = number
            packing.advance(len(items))
    return numbers


def _write_sheet(folder: Path, pictures: Pictures, items: IntArray) -> tuple[list[float], int]:
    """Put these items on one sprite sheet, so that the whole map arrives in one request.

    Returns
    -------
    each picture's width over its height, and the side of a cell
    """
    across = math.ceil(math.sqrt(len(items)))
    cell = min(LARGEST_CELL, max(8, SHEET_SIDE // across))
    sheet = Image.new("RGB", (across * cell, math.ceil(len(items) / across) * cell), "grey")
    aspects = []
    for place, file in enumerate(pictures.thumbnails(items)):
        picture = Image.open(io.BytesIO(file))
        aspects.append(max(0.01, round(picture.width / picture.height, 2)))
        picture.thumbnail((cell, cell), reducing_gap=1)
        # Stretched to fill its cell, so that JPEG bleeds no background into its edges.
        sheet.paste(picture.resize((cell, cell)), (place % across * cell, place // across * cell))
    sheet.save(folder / "data" / "covers.jpg", quality=85)
    return aspects, cell
