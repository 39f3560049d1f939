"""Whatever was not asked for is in no byte of the page, over random options and reruns.

Every cell, heading and file name has a marker of its own, and every picture a colour of its own.
The test works out which of them the options ask for, and looks for all the others.
"""

import base64
import io
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from museum import Museum
from page_scripts import payload_of
from PIL import Image
from quick import without_figures

import stylescape
from stylescape.report.mosaic import write_mosaic

COUNT, RERUNS = 24, 4
ROWS = np.arange(COUNT)
GROUPS = np.array(["qqzqash", "qqzqbirch", "qqzqcedar", "qqzqdamson"])[ROWS % 4]
FOLDERS = np.array(["open", "Miró, Joan", "loans [old]"])[ROWS % 3]
PRICES = 7_654_321 + 1_009 * ROWS  # exact in single precision
COLOURS = np.array(
    [(20 + 100 * (n % 3), 20 + 100 * (n // 3 % 3), 20 + 100 * (n // 9)) for n in ROWS]
)
COLOURS[13] = 220, 220, 220  # in place of a grey, which fills the page's sheet
PRIVATE = ["qqzqdonor", "qqzqremark", "qqzqkind", "qqzqprice"]


def marked(kind):
    return [f"qqzq{kind}{n:02d}x" for n in ROWS]


def catalogue(random):
    table = pd.DataFrame(
        {
            "qqzqdonor": [f"{name}@example.org" for name in marked("donor")],
            "qqzqremark": marked("remark"),
            "qqzqkind": [f"qqzqkind{n % 2}x|qqzqkind{2 + n % 3}x" for n in ROWS],
            "qqzqprice": PRICES,
            "artist": GROUPS,
            "year": 1800 + 30 * (ROWS % 4) + ROWS // 4,
            "title": marked("title"),
            "public": np.where(random.random(COUNT) < 0.7, "yes", "no"),
        }
    )
    table.loc[table["artist"] == "qqzqdamson", "public"] = "no"  # so a whole group may be withheld
    table.loc[:5, "public"] = ["yes", "yes", "yes", "no", "yes", "yes"]
    return table


def some(random, names, chance=0.4):
    return [name for name in names if random.random() < chance]


def unpacked(value):
    """Every text and picture of a script's payload as bytes, and every number in an array."""
    if isinstance(value, np.ndarray):
        yield from (value.tobytes(), value)
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from unpacked(part)
    elif isinstance(value, str | bytes):
        yield value.encode() if isinstance(value, str) else value
    elif value is not None:
        yield np.array([value])


def found_in(page):
    """Give the markers, the rows of the prices and the rows of the pictures in a page."""
    parts, pictured = [], set()
    for path in filter(lambda path: path.is_file(), page.rglob("*")):
        parts += [path.relative_to(page).as_posix().encode(), data := path.read_bytes()]
        parts += unpacked(payload_of(data))
        pictures = [*map(base64.b64decode, re.findall(rb"data:image/jpeg;base64,([\w+/=]+)", data))]
        if data.startswith((b"\xff\xd8", b"\x89PNG")):
            pictures = [data]
        assert pictures or path.parent.parent.name not in ("thumbnails", "previews")
        for picture in [] if path.name.startswith("relief") else pictures:
            image = Image.open(io.BytesIO(picture)).convert("RGB")
            pixels = np.asarray(image, int)[::2, ::2].reshape(-1, 1, 3)
            areas = (abs(pixels - COLOURS).max(axis=2) < 6).sum(axis=0)
            pictured |= set(ROWS[areas > 100])
    text = b"\n".join(part for part in parts if isinstance(part, bytes))
    numbers = np.concatenate([part for part in parts if isinstance(part, np.ndarray)])
    written = re.findall(rb"(?<![\d.])\d{7}\b", text)
    priced = set(ROWS[np.isin(PRICES, [*numbers, *map(int, written)])])
    return set(markers(text.decode("latin-1").lower())), priced, pictured


def markers(text):
    return re.findall(r"qqzq[a-z]+(?:\d+x)?", text)


def check(page, table, kept, columns, shown, *, pictures=False):
    """Hold a page to exactly these rows, of the usual columns and of those that are shown."""
    asked = [*shown, *table.loc[kept, [*columns, *shown]].to_numpy().ravel()]
    words, priced, pictured = found_in(page)
    assert words == set(markers(" ".join(map(str, asked))))
    assert priced == (set(ROWS[kept]) if "qqzqprice" in shown else set())
    assert pictured == (set(ROWS[kept]) if pictures else set())


def meddle(page, random):
    """Do to a page what optimisers, editors, other systems and earlier versions do."""
    for path in [path for path in sorted(page.rglob("*.*")) if random.random() < 0.5]:
        way = random.integers(3)
        if way == 0 and path.suffix == ".jpg":
            Image.open(path).save(path, quality=95, optimize=True)
        elif way == 0:
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        elif way == 1:
            shutil.copy(path, path.with_stem(f"{path.stem}.edited-1"))
        else:
            shutil.copy(path, f"{path}.bak")


def reruns(out, random):
    """Go through a first run that asks for all, and others that ask for some."""
    for rerun in range(RERUNS):
        shown = some(random, PRIVATE, 0.3 if rerun else 1)
        yield rerun > 0, shown, bool(rerun) and random.random() < 0.7
        if not rerun:
            (out / "explorer/CNAME").write_text("example.org")
        assert (out / "explorer/CNAME").read_text() == "example.org"
        meddle(out / "explorer", random)


@pytest.fixture(autouse=True)
def quickly():
    with without_figures():
        yield


@pytest.mark.parametrize("seed", range(2))
def test_run(tmp_path, seed):
    random = np.random.default_rng(seed)
    images, out = tmp_path / "qqzqdisk/images", tmp_path / "out"
    table = catalogue(random)
    table["file"] = [
        f"{folder}/{name}.png" for folder, name in zip(FOLDERS, marked("file"), strict=True)
    ]
    for path, colour in zip(table["file"], COLOURS, strict=True):
        pixels = np.full((48, 48, 3), colour, np.uint8)
        pixels[:6, : random.integers(6, 48)] = random.integers(0, 256, (6, 1, 1))
        (images / path).parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        exif[270] = "qqzqexif"
        Image.fromarray(pixels).save(images / path, exif=exif)
    (images / "open/qqzqbroken.jpg").write_text("no")
    # Second rows that withdraw an image, and a row with no image.
    twice = some(random, ROWS[6:][table["public"][6:] == "yes"], 0.2)
    more = [table.loc[twice].assign(public="no"), table[:1].assign(file="qqzqsold.png")]
    pd.concat([table, *more]).to_csv(tmp_path / "qqzqcatalogue.csv", index=False)
    table.loc[twice, "public"] = "no"

    for later, shown, restricted in reruns(out, random):
        kept = (table["public"] == "yes").to_numpy() | (not restricted)
        left_out = some(random, [random.choice(FOLDERS[1:3]), table["file"][21]], 0.6 * later)
        kept &= ~(np.isin(FOLDERS, left_out) | table["file"].isin(left_out).to_numpy())
        typed = [random.choice([name, str(images / name)]) for name in left_out]
        span = random.choice([None, None, 30])
        with ThreadPoolExecutor(1) as here:
            stylescape.run(
                images,
                out,
                metadata=tmp_path / "qqzqcatalogue.csv",
                features="hu",
                show=shown,
                where=[random.choice(["public!=no", "public=yes"])] * restricted,
                exclude=",".join(typed) or None,
                span=span,
                picture_size=random.choice([40, 800]),
                executor=here,
            )
        usual = ["file", "title"] + ["artist"] * (not span)
        check(out / "explorer", table, kept, usual, shown, pictures=True)


@pytest.mark.parametrize("command", ["cluster", "evolve"])
@pytest.mark.parametrize("seed", range(2))
def test_tables(tmp_path, command, seed):
    random, out = np.random.default_rng(seed), tmp_path / "out"
    whole = catalogue(random)
    whole[["a", "b", "c"]] = random.normal(size=(COUNT, 3)) + 3 * (ROWS % 4)[:, None]
    for _, shown, restricted in reruns(out, random):
        table = whole.drop(columns=some(random, ["title"]))
        kept = (table["public"] == "yes").to_numpy() | (not restricted)
        hidden = some(random, table.columns.intersection(["title"]))
        ignored = ["qqzqprice", *hidden, *some(random, ["qqzqdonor"])]
        options = {"show": shown, "where": ["public!=no"] * restricted}
        options |= {"ignore": ignored} if hidden or random.random() < 0.7 else {"columns": "a,b"}
        usual = ["title"] * ("title" in table and not hidden)
        if random.random() < 0.2:
            options["name_column"], usual = "qqzqremark", ["qqzqremark"]
        if random.random() < 0.5:
            source = tmp_path / "works.csv"
            table.to_csv(source, index=False)
        else:
            source = table.astype({"artist": "category"}).set_index("qqzqdonor")
        if command == "cluster":
            stylescape.cluster(source, out, **options)
        else:
            history = [{}, {"date": "year"}, {"order": GROUPS[3::-1]}][random.integers(3)]
            space = random.choice(["lda", "pca", "pair", "all"])
            stylescape.evolution(source, "artist", out, space=space, **options, **history)
            usual.append("artist")
        check(out / "explorer", table, kept, usual, shown)


def test_withheld_pictures_and_tokens_in_links(tmp_path):
    random, out = np.random.default_rng(0), tmp_path / "out"
    table = catalogue(random).assign(credit=marked("credit"), licence=marked("licence"))
    withheld = (table["public"] == "no").to_numpy()
    with Museum() as museum, ThreadPoolExecutor(1) as here, pytest.MonkeyPatch.context() as patch:
        patch.setattr("stylescape.report.mosaic.write_mosaic", write_mosaic)
        for row, colour in enumerate(COLOURS):
            pixels = np.full((48, 48, 3), colour, np.uint8)
            pixels[:6, : random.integers(6, 48)] = random.integers(0, 256, (6, 1, 1))
            Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
            museum.add(f"/{row}.png", file.getvalue())
        host = museum.url.replace("//", "//ann:qqzqsecret@")
        table["image"] = [f"{host}/{row}.png?token=qqzqsecret" for row in ROWS]
        table["url"] = table["small"] = [f"{host}/work?id={row}&sig=qqzqsecret" for row in ROWS]
        # A second row that withholds a picture, and a link that fails.
        more = [table[:1].assign(public="no"), table[1:2].assign(image=f"{host}/?key=qqzqsecret")]
        withheld = withheld | (ROWS == 0)
        for condition in (None, "public=no"):
            options = {"features": "hu", "executor": here, "withhold": condition, "show": "small"}
            study = stylescape.run(pd.concat([table, *more]), out, **options)
    words, _, pictured = found_in(out / "explorer")
    assert (len(study.images), len(study.skipped)) == (COUNT, 1)
    assert words == set(table[["artist", "title", "credit", "licence"]].to_numpy().ravel())
    assert pictured == set(ROWS[~withheld])
    scripts = b"".join(path.read_bytes() for path in out.glob("explorer/data/*.js")).decode()
    assert [f"{museum.url}/{row}.png" in scripts for row in ROWS] == list(~withheld)
    assert len(study._queries.thumbnails(ROWS)) == (~withheld).sum()
    mosaic = Image.open(out / "figures/mosaic.png").convert("RGB")
    drawn = {colour for area, colour in mosaic.getcolors(1 << 24) if area > 1000}
    in_mosaic = (abs(np.array(list(drawn))[:, None] - COLOURS).max(axis=2) < 4).any(axis=0)
    assert in_mosaic.any() and not in_mosaic[withheld].any()
    files = [path for path in out.rglob("*") if path.is_file()]
    assert not [path for path in files if b"qqzqsecret" in path.read_bytes()]
