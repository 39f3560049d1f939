"""Credit lines and licences on the page, and what stands in the place of a withheld picture."""

import io
from collections.abc import Callable
from functools import cache, partial

import pandas as pd
from PIL import Image, ImageDraw

from stylescape.core.arrays import BoolArray, IntArray
from stylescape.images.previews import THUMBNAIL_SIDE
from stylescape.report.content import Pictures
from stylescape.report.section import Section

BLANK_SIDE = 800
PAPER, INK = "#e6e3dd", "#6b6862"


def withholding(pictures: Pictures, withheld: BoolArray, side: int) -> Pictures:
    """Give pictures from which nothing can draw a withheld one."""

    def screened(
        read: Callable[[IntArray], list[bytes]], most: int, items: IntArray
    ) -> list[bytes]:
        files = zip(read(items), withheld[items].tolist(), strict=True)
        return [_blank(min(side, most)) if hidden else file for file, hidden in files]

    return Pictures(
        partial(screened, pictures.thumbnails, THUMBNAIL_SIDE),
        partial(screened, pictures.previews, BLANK_SIDE),
    )


def rights_section(items: pd.DataFrame) -> Section:
    """Give the page each distinct credit line and licence once, and whose they are."""
    page: dict[str, object] = {}
    for name in ("credit", "licence"):
        if (items[name] != "").any():
            codes, texts = pd.factorize(items[name])
            page[name] = {"codes": codes, "texts": texts.tolist()}
    if items["withheld"].any():
        page["withheld"] = items["withheld"].to_numpy().nonzero()[0]
    return Section(page={"rights": page} if page else {})


@cache
def _blank(side: int) -> bytes:
    picture = Image.new("RGB", (side, side), PAPER)
    ImageDraw.Draw(picture).text(
        (side / 2, side / 2),
        "Picture\nwithheld",
        INK,
        anchor="mm",
        align="center",
        font_size=max(min(side // 7, 64), 1),
    )
    picture.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()
