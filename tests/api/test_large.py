"""What a run does for a million images, tried on a few."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from commands import draw_collection, snapshot
from PIL import Image
from quick import without_figures

import stylescape
from stylescape.api.steps import measured
from stylescape.core import disk
from stylescape.space import neighbours


@pytest.mark.parametrize("options", [{}, {"periods": True, "scaling": "zscore"}])
def test_matrices_on_disk_give_the_same_and_are_never_read_whole(tmp_path, monkeypatch, options):
    images = draw_collection(tmp_path / "images", 16)
    Image.new("RGB", (40, 40), "grey").save(images / "ash/blank.png")
    paths = sorted(file.relative_to(images).as_posix() for file in images.glob("*/*"))
    works = pd.DataFrame({"file": paths, "year": range(1900, 1900 + len(paths))})
    for name, value in {"DOUBLE_CELLS": 0, "ROWS_AT_ONCE": 20, "THREAD_ROWS": 7}.items():
        monkeypatch.setattr(measured, name, value)
    for name, value in {"EXACT_UP_TO": 10, "CELL_SIZE": 4, "CANDIDATES": 20}.items():
        monkeypatch.setattr(neighbours, name, value)

    def run(out):
        with ThreadPoolExecutor(1) as here, without_figures():
            return stylescape.run(
                images, out, features="hu,silhouette", metadata=works, executor=here, **options
            )

    in_memory = run(tmp_path / "memory")
    (tmp_path / "disk").mkdir()
    shutil.copy(tmp_path / "memory/study.sqlite", tmp_path / "disk")
    windows = []
    monkeypatch.setattr(disk, "MEMORY_CELLS", 0)
    monkeypatch.setattr(disk, "WINDOW_CELLS", 1000)
    monkeypatch.setattr(
        disk, "_mapped", lambda *a, real=disk._mapped: windows.append(a) or real(*a)
    )
    monkeypatch.setattr(disk.DiskMatrix, "__array__", lambda *_, **__: pytest.fail("read whole"))
    on_disk = run(tmp_path / "disk")

    assert windows and in_memory.trends is not None
    one, other = snapshot(tmp_path / "memory"), snapshot(tmp_path / "disk")
    assert one.keys() == other.keys()
    # What neighbours share is judged on coarser scores, and sums of products round otherwise.
    differing = {name for name in one if one[name] != other[name]}
    assert all(("/neighbours-" in name or "/measures-" in name) for name in differing), differing
    assert on_disk.similar(paths[0]).equals(in_memory.similar(paths[0]))
