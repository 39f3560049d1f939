"""Search in words: its precision in Python and in the page, painters, and speed."""

import shutil
import statistics
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright

import stylescape
from benchmarks.harness import DATA, report, seconds
from benchmarks.page import STEP
from benchmarks.recognition import PAINTINGS, accuracy
from stylescape.core.settings import FeatureSettings
from stylescape.features.phrases import listed_words
from stylescape.features.subject import CONTENT, folder_of
from stylescape.report.explorer.site import write_explorer
from stylescape.report.subjects import subject_page
from stylescape.space.subjects import SubjectIndex
from stylescape.space.vocabulary import forms_of, key_of

GOGH = DATA / "van_gogh"
ABSENT = "aeroplane giraffe computer penguin skyscraper astronaut pizza elephant submarine tennis"
BROAD = "snow park road river building food furniture sky beach city water clouds"


def average_precision(found, right):
    """A right image that is not listed counts as never found."""
    hits = pd.Index(found).isin(right)
    return (hits.cumsum() / np.arange(1, len(hits) + 1))[hits].sum() / len(right)


def answer_key(study):
    titles = study.images.set_index("path")["title"]
    for query, pattern in pd.read_csv(GOGH / "queries.csv").itertuples(index=False):
        yield query, titles.index[titles.str.contains(pattern, case=False)]


@contextmanager
def opened(folder):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((folder / "index.html").resolve().as_uri())
        page.wait_for_selector("main[aria-busy=false]")
        yield page


def answer(page, query):
    """Search by subject; give the milliseconds until the page has caught up."""
    return page.evaluate(STEP, f"view=clusters&in=subject&q={query}")


def precision(study):
    key, count = dict(answer_key(study)), len(study.images)
    for name, n, target in [("all images ranked", count, "≥ 0.80"), ("matches alone", None, "")]:
        scores = [average_precision(study.search(q, n)["path"], key[q]) for q in key]
        report(f"Mean average precision, {name}", f"{np.mean(scores):.3f}", target)
    silent = sum(study.search(word).empty for word in ABSENT.split())
    report("Things that he never painted, and nothing fits", f"{silent} of {len(ABSENT.split())}")
    found = sum(not study.search(word).empty for word in BROAD.split())
    report("Broad words for what he did paint, and found", f"{found} of {len(BROAD.split())}")


def page_precision(study):
    """Compare the table that the page saves with Python's ranking of all images."""
    known, pairs = forms_of(listed_words("vocabulary")), []
    with opened(study.folder / "explorer") as page:
        for query, right in answer_key(study):
            answer(page, query)
            with page.expect_download() as download:
                page.click("#save")
            lists = pd.read_csv(download.value.path()), study.search(query, len(study.images))
            scores = [average_precision(one["path"], right) for one in lists]
            pairs.append([key_of(query) in known, *scores])
    pairs = pd.DataFrame(pairs, columns=["known", "page", "python"])
    for name, some in [("phrases of the vocabulary", pairs[pairs["known"]]), ("all", pairs)]:
        ratio = some["page"].mean() / some["python"].mean()
        report(
            f"The page's precision over Python's, {name} ({len(some)})", f"{ratio:.3f}", "≥ 0.95"
        )
    data = study.folder / "explorer" / "data"
    size = sum((data / f"{name}.js").stat().st_size for name in ("words", "subjects"))
    report("Bytes an image, with the vocabulary", f"{size / len(study.images):.0f}", "≤ 300")


def painters():
    table = stylescape.extract(PAINTINGS, features="thesis,style,neural,subject")
    table = table.loc[:, ~table.columns.str.startswith(CONTENT)]  # as a run studies it
    report("Painter, `subject`", accuracy(table.filter(like="subject_")))
    report("Painter, all four sets", accuracy(table), "≥ 90%")


def speed(count=64):
    """From files to vectors, on all cores, with the models loaded."""
    import loky
    import torch
    from transformers import AutoImageProcessor, SiglipVisionModel

    torch.set_num_threads(loky.cpu_count())
    paths = sorted(PAINTINGS.glob("*/*.jpg"))[::3][:count]
    model = SiglipVisionModel.from_pretrained(folder_of(FeatureSettings())).eval()
    prepare = AutoImageProcessor.from_pretrained(FeatureSettings.subject_model)

    @torch.inference_mode()
    def plain(paths):
        for start in range(0, len(paths), 8):
            images = [Image.open(path).convert("RGB") for path in paths[start : start + 8]]
            model(**prepare(images=images, return_tensors="pt"))

    def ours(paths):
        stylescape.extract(paths, features="subject")

    rates = []
    for measure in (ours, plain):
        measure(paths[:8])
        rates.append(len(paths) / seconds(lambda measure=measure: measure(paths)))
    measured = f"{rates[0]:.1f}; a float32 loop {rates[1]:.1f}; {rates[0] / rates[1]:.2f}×"
    report("Images a second, `subject`", measured, "≥ 2×")


def page_speed(count=100_000):
    """From a change of the search to the redrawn page, with as many matches as the page holds."""
    from tests.explorer.synthetic import make_content

    random, phrases = np.random.default_rng(0), listed_words("vocabulary")
    sizes = count // 5 // (1 + np.arange(len(phrases))) ** 0.5
    matches = [random.choice(count, int(size), replace=False) for size in sizes]
    nothing = np.zeros((count, 1), int)
    scripts = subject_page(SubjectIndex(*[nothing] * 5), [], phrases, matches, nothing)
    del scripts["cluster-subjects"]
    with tempfile.TemporaryDirectory() as scratch:
        write_explorer(Path(scratch), make_content(count), scripts)
        with opened(Path(scratch)) as page:
            first = answer(page, "boat") / 1e3
            times = [answer(page, phrase) for phrase in phrases[:400:20]]
    measured = f"{statistics.median(times):.0f} ms; the first, which loads, {first:.1f} s"
    report(f"A search in the page, {count:,} images", measured, "a frame or two")


def main():
    if not find_spec("torch"):
        return
    with tempfile.TemporaryDirectory() as out:
        study = stylescape.run(GOGH, out, features="subject", metadata=GOGH / "works.csv")
        precision(study)
        page_precision(study)
    painters()
    speed()
    page_speed()


if __name__ == "__main__":
    main()
