"""Decoding images, beside the plain library calls."""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pyvips
from PIL import Image, ImageOps

from benchmarks.harness import DATA, report, seconds, watch
from stylescape.images.decode import decode


def ours(paths):
    for path in paths:
        with path.open("rb") as file:
            decode(file)


def pillow(paths):
    for path in paths:
        with Image.open(path) as image:
            np.asarray(ImageOps.exif_transpose(image).convert("RGB"))


def compare(what, paths):
    mine, theirs = (seconds(lambda f=f: f(paths), 3) / len(paths) * 1e3 for f in (ours, pillow))
    report(f"Decode {what}", f"{mine:.1f} ms; plain Pillow {theirs:.1f} ms")


def enlarged(path, width, height):
    image = pyvips.Image.new_from_file(path)
    return image.resize(width / image.width, vscale=height / image.height, kernel="linear")


def main():
    cv2.setNumThreads(1)
    paintings = sorted(DATA.glob("paintings/*/*.jpg"))
    compare("a painting", paintings)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        photograph = enlarged(paintings[0], 6000, 4000)
        photograph.write_to_file(folder / "a.jpg", Q=92)
        photograph.colourspace("rgb16").write_to_file(folder / "a.tif")
        compare("a 24-megapixel JPEG", [folder / "a.jpg"])
        compare("a 24-megapixel 16-bit TIFF", [folder / "a.tif"])

        enlarged(paintings[0], 16_000, 12_500).write_to_file(folder / "scan.tif")
        script = "from stylescape.images.decode import decode; decode(open('scan.tif', 'rb'))"
        took, peak = watch([sys.executable, "-c", script], cwd=folder)
        report("Decode a 200-megapixel TIFF", f"{took:.1f} s, {peak:.2f} GB", "bounded memory")


if __name__ == "__main__":
    main()
