"""The explorer in Chromium with 1,000 and 100,000 images: files, waits, frames and memory."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.harness import RELEASE, ROOT, report, seconds
from stylescape.report.explorer.site import write_explorer
from tests.explorer.synthetic import make_content

SCREEN = {"width": 1440, "height": 900}
# Resolves on the frame after the first in which a picture, not the map's ground, is drawn.
WATCH_FOR_PICTURE = """
window.firstPicture = new Promise((resolve) => {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
    if (source instanceof ImageBitmap) {
      CanvasRenderingContext2D.prototype.drawImage = drawImage;
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }
    drawImage.call(this, source, ...place);
  };
});
"""
# A turn of the wheel or a pan on every frame: in, across, further in, across, and out again.
TOUR = """async () => {
  const canvas = document.querySelector("main canvas");
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const at = { clientX: left + width / 2, clientY: top + height / 2 };
  const wheel = (deltaY) => () => canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, ...at }));
  const pan = (key) => () =>
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true }));
  const legs = [wheel(-20), pan("ArrowRight"), wheel(-15), pan("ArrowUp"), wheel(35)];
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (const step of legs.flatMap((leg, i) => Array(i % 2 ? 25 : 50).fill(leg))) {
    step();
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""
# From a change of the address until the page has caught up with it.
STEP = """async (hash) => {
  const main = document.querySelector("main");
  const start = performance.now();
  await new Promise((resolve) => {
    const done = () => main.ariaBusy === "false" && resolve();
    new MutationObserver(done).observe(main, { attributeFilter: ["aria-busy"] });
    location.hash = hash;
  });
  const taken = performance.now() - start;
  await new Promise((resolve) => setTimeout(resolve, 200));
  return taken;
}"""
# Each is taken for 0, which loads what it needs, and then for 1 to 5.
STEPS = {
    "the map in other colours": "view=map&colour=feature:f{}",
    "the plot on another axis": "view=plot&x=feature:f{}",
    "a search on the map": "view=map&q=study+1{}",
    "a search in the clusters": "view=clusters&q=study+2{}",
    "a range of years in the groups": "view=groups&range:year=162{},1930",
    "a range of years on the plot": "view=plot&range:year=163{},1930",
    "a column's value, with the filters open": "view=map&is:medium=oil&range:year=164{},",
    "one image": "view=clusters&image={}007",
}
WRITE = """
import sys, pathlib
from stylescape.report.explorer.site import write_explorer
from tests.explorer.synthetic import make_content
write_explorer(pathlib.Path(sys.argv[1]), make_content(int(sys.argv[2]), (50, 50), 50))
"""


@contextmanager
def browsing():
    """Give a browser and a folder for pages."""
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")), Path(scratch)


def first_picture(browser, folders):
    """Open the pages in turn, seven times; give each one's median delay in ms."""
    os.sync()  # or the disk is still busy with the files just written
    delays = {folder: [] for folder in folders}
    for folder in folders * 7:
        page = browser.new_page(viewport=SCREEN)
        page.add_init_script(WATCH_FOR_PICTURE)
        page.goto((folder / "index.html").as_uri())
        delays[folder].append(page.evaluate("firstPicture"))
        page.close()
    return [statistics.median(taken) for taken in delays.values()]


def files(folder):
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return f"{len(sizes):,}, of {sum(sizes) / 1e6:,.0f} MB; the largest, {max(sizes) / 1e6:.1f} MB"


def opening(count=100_000, earlier=RELEASE):
    """Count the files and time the first picture, beside the page of an earlier commit."""
    with browsing() as (browser, scratch):
        small, large, before = folders = [scratch / name for name in ("small", "large", "before")]
        for folder, size, side in ((small, 1000, 20), (large, count, 50)):
            content = make_content(size, (side, side), 50)
            writing = seconds(lambda f=folder, c=content: write_explorer(f, c))
            report(f"Page of {size:,} images: writing it", f"{writing:.1f} s")
            report(f"Page of {size:,} images: files", files(folder), "under 20,000, of 25 MB each")
        archive = subprocess.check_output(["git", "archive", earlier, "src", "tests"], cwd=ROOT)
        subprocess.run(["tar", "x", "-C", scratch], input=archive, check=True)
        command = [sys.executable, "-c", WRITE, before, str(count)]
        subprocess.run(command, cwd=scratch, env=os.environ | {"PYTHONPATH": "src"}, check=True)
        report(f"At {earlier}: files", files(before))
        few, many, then = first_picture(browser, folders)
    report("First picture, 1,000 images", f"{few:.0f} ms")
    report(f"First picture, {count:,} images", f"{many:.0f} ms", "within 3× of that")
    report(f"At {earlier}: first picture", f"{then:.0f} ms", "no quicker than today")


def using(count=100_000):
    """Time frames while panning and zooming, and a visitor's steps; watch the tab's memory."""
    with browsing() as (browser, folder):
        write_explorer(folder, make_content(count, (50, 50), 50))
        os.sync()
        page = browser.new_page(viewport=SCREEN)
        page.goto((folder / "index.html").as_uri())
        page.wait_for_selector("main[aria-busy=false]")
        what, memory = f"Page of {count:,} images", 0
        for view in ("map", "plot", "evolution"):
            page.evaluate(STEP, f"view={view}")
            gaps = page.evaluate(TOUR)
            slow = statistics.quantiles(gaps, n=20)[-1]
            measured = f"{statistics.median(gaps):.1f} ms (95th percentile {slow:.0f} ms)"
            report(f"{what}: median frame, {view}", measured, "under 33 ms")
            memory = max(memory, tab_memory(browser))
        report(f"{what}: memory in the tab, after those", f"{memory:.0f} MB", "under 500 MB")
        for name, address in STEPS.items():
            if "filters open" in name:
                page.click("#show-filters")
            first, *later = (page.evaluate(STEP, address.format(turn)) for turn in range(6))
            measured = f"{statistics.median(later):.0f} ms; the first, {first:.0f} ms"
            report(f"{what}: {name}", measured, "33 ms" * ("search" in name))
            memory = max(memory, tab_memory(browser))
        page.request_gc()
        page.wait_for_timeout(2000)
        measured = f"{memory:.0f} MB; {tab_memory(browser):.0f} MB once garbage is collected"
        report(f"{what}: memory in the tab, after all steps", measured, "under 500 MB")


def tab_memory(browser):
    """The resident size of the largest renderer in MB, shared libraries and all."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [psutil.Process(entry["id"]) for entry in processes if entry["type"] == "renderer"]
    return max(renderer.memory_info().rss for renderer in renderers) / 1e6


def main(count=100_000):
    opening(count)
    using(count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
