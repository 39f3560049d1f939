"""The 100 features from file to row, beside a pipeline of scikit-image, mahotas and SciPy."""

import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
import pyvips
from PIL import Image
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

from benchmarks.baselines import library_pipeline
from benchmarks.harness import DATA, report, seconds
from stylescape.core.settings import FeatureSettings
from stylescape.features.family import Planes
from stylescape.features.thesis.families import families
from stylescape.images.decode import decode

# file name: width, height, type of sample
UNTUNED = {
    "24-megapixel JPEG.jpg": (6000, 4000, np.uint8),
    "12-megapixel PNG.png": (3000, 4000, np.uint8),
    "12-megapixel PNG with Paeth's filter.png": (3000, 4000, np.uint8),
    "12-megapixel 16-bit TIFF.tif": (3000, 4000, np.uint16),
    "64 × 48 PNG.png": (64, 48, np.uint8),
}


def rows(paths, frame):
    settings = FeatureSettings(frame=frame)
    chosen, table = families(settings), []
    for path in paths:
        with path.open("rb") as file:
            image = Planes(decode(file).rgb, settings=settings)
        table.append(np.concatenate([family.measure(image) for family in chosen]))
    return np.array(table)


def compare(what, paths, frames, target=""):
    """Report the ratio of times under each frame, and give the library pipeline's rows."""
    start = time.perf_counter()
    table = [library_pipeline.features(path) for path in paths]
    theirs = (time.perf_counter() - start) / len(paths)
    for frame in frames:
        ours = seconds(partial(rows, paths, frame), repeats=3) / len(paths)
        measured = f"{theirs / ours:.1f}× ({ours * 1e3:.1f} ms against {theirs * 1e3:.0f} ms)"
        report(f"100 features of {what}, frame `{frame}`, one core", measured, target)
    return np.array(table)


def write_scan(path, width, height, kind):
    """Write a picture with masses, texture and grain, so that it compresses as a scan does."""
    rng = np.random.default_rng(0)
    scan = np.full((height, width, 3), 0.5, np.float32)
    for cells, strength in [(6, 0.15), (40, 0.07), (300, 0.03), (2000, 0.01)]:
        layer = strength * rng.standard_normal((cells, cells, 3), np.float32)
        scan += cv2.resize(layer, (width, height), interpolation=cv2.INTER_CUBIC)
    samples = (scan.clip(0, 1) * np.iinfo(kind).max).astype(kind)
    if "Paeth" in path.name:  # as most programs save a photograph; OpenCV takes a simpler filter
        Image.fromarray(samples[..., ::-1]).save(path, compress_level=3)
    else:
        plain = [cv2.IMWRITE_TIFF_COMPRESSION, 1] if path.suffix == ".tif" else []
        path.write_bytes(cv2.imencode(path.suffix, samples, plain)[1])


def compare_decoding(path):
    """Report the time from file to row beside the libraries' times for the bare, whole decode."""
    decoders = {
        "Pillow": lambda: Image.open(path).load(),
        "OpenCV": lambda: cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED),
        "libvips": lambda: pyvips.Image.new_from_file(path, access="sequential").avg(),
        "imagecodecs": lambda: imagecodecs.imread(path),
    }
    times = {name: seconds(call, 5) * 1e3 for name, call in decoders.items()}
    ours, best = seconds(partial(rows, [path], "whole"), 5) * 1e3, min(times, key=times.get)
    report(
        f"A {path.stem}, file to row against the bare decode",
        f"{ours / times[best]:.2f}× ({ours:.0f} ms; fastest library, {best}, {times[best]:.0f} ms; "
        f"Pillow {times['Pillow']:.0f} ms)",
    )


def measure(every):
    paintings = sorted((DATA / "paintings").glob("*/*.jpg"))[::every]
    library_pipeline.features(paintings[0])
    rows(paintings[:1], "whole")

    what, count = f"{len(paintings)} paintings", library_pipeline.SEGMENT_COUNT
    theirs = compare(what, paintings, ["thesis", "whole"], "≥ 25×")
    agreement = spearmanr(rows(paintings, "thesis")[:, count], theirs[:, count]).statistic
    report(f"Segment count of {what}, Spearman with that pipeline", f"{agreement:.3f}", "≥ 0.95")

    with tempfile.TemporaryDirectory() as folder:
        for name, form in UNTUNED.items():
            path = Path(folder, name)
            write_scan(path, *form)
            compare(f"a {path.stem}", [path] * 2, ["whole"])
            if "megapixel" in name:
                compare_decoding(path)


def main(every=4):
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    pyvips.concurrency_set(1)
    pyvips.cache_set_max(0)
    with threadpool_limits(1):
        measure(every)
    cv2.setNumThreads(threads)


if __name__ == "__main__":
    main()
