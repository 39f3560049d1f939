"""The explorer in Chromium with 1,000 and 100,000 images: first picture, frames and memory."""

import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.harness import report, seconds
from stylescape.report.explorer.site import write_explorer
from tests.explorer.synthetic import make_content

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


def measure(browser, folder):
    """Give the first picture's delay, each canvas's frame times, and the tab's peak memory."""
    delays = []
    for _ in range(5):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(WATCH_FOR_PICTURE)
        page.goto((folder / "index.html").as_uri())
        delays.append(page.evaluate("firstPicture"))
        if len(delays) < 5:
            page.close()
    frames, memory = {}, 0
    for view in ("Map", "Plot", "Evolution", "Clusters", "Groups"):
        page.get_by_role("link", name=view, exact=True).click()
        page.wait_for_selector(f"#tab-{view.lower()}[aria-current]")
        page.wait_for_selector("main[aria-busy=false]")
        if view in ("Map", "Plot"):
            frames[view] = page.evaluate(TOUR)
        memory = max(memory, tab_memory(browser))
    page.fill("#search", "study 7")
    page.wait_for_selector(".chip")
    memory = max(memory, tab_memory(browser))
    page.close()
    return statistics.median(delays), frames, memory


def tab_memory(browser):
    """The resident size of the largest renderer in MB, shared libraries and all."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [psutil.Process(entry["id"]) for entry in processes if entry["type"] == "renderer"]
    return max(renderer.memory_info().rss for renderer in renderers) / 1e6


def main(large=100_000):
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        delays = []
        for count, side in ((1000, 20), (large, 50)):
            folder, content = Path(scratch, str(count)), make_content(count, (side, side), 50)
            writing = seconds(lambda f=folder, c=content: write_explorer(f, c))
            os.sync()  # or the disk is still busy with the files just written
            delay, frames, memory = measure(browser, folder)
            delays.append(delay)
            what = f"Page of {count:,} images"
            report(f"{what}: writing it", f"{writing:.1f} s")
            report(f"{what}: first picture", f"{delay:.0f} ms")
            for view, gaps in frames.items():
                slow = statistics.quantiles(gaps, n=20)[-1]
                measured = f"{statistics.median(gaps):.1f} ms (95th percentile {slow:.0f} ms)"
                report(f"{what}: median frame, {view.lower()}", measured, "under 33 ms")
            report(f"{what}: memory in the tab", f"{memory:.0f} MB", "under 500 MB")
        report("First picture, large over small", f"{delays[1] / delays[0]:.2f}×", "within 3×")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
