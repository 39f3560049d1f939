"""Extraction on a real scheduler and two workers, on loopback."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pandas as pd
import psutil
import pytest
from commands import draw_collection, snapshot, wait_for
from museum import GUARD, Museum
from quick import without_figures

import stylescape
from stylescape.pipeline import schedule
from stylescape.sources.web.client import Client
from stylescape.store.shelf import SHELF_NAME, shelved

pytest.importorskip("distributed")

HIDE_IMAGES = """
import pathlib
pathlib.Path.open = lambda path, *a, real=pathlib.Path.open, **k: real(
    path.with_suffix(".absent") if path.suffix == ".png" else path, *a, **k
)
"""
OTHER_VERSION = "import stylescape.core.version as v; v.__version__ = '0.0.1'"


@contextmanager
def dask(shell, workers=2, preload="pass", **variables):
    def start(*words):
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        process = subprocess.Popen(
            [*command, "--scheduler-file", str(file), "--dashboard-address", "127.0.0.1:0"],
            env=shell.environment | variables,
            cwd=shell.folder,
            stderr=subprocess.DEVNULL,
        )
        stack.callback(process.wait)
        stack.callback(process.kill)

    file, script = shell.folder / "scheduler.json", shell.folder / "preload.py"
    script.write_text(preload)
    with ExitStack() as stack:
        start("scheduler", "--port", "0")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        for _ in range(workers):
            start("worker", "--nthreads", "1", "--no-nanny", "--preload", str(script))
        yield json.loads(file.read_text())["address"]


def test_dask_gives_the_local_features_though_a_worker_is_killed(shell, tmp_path):
    images = draw_collection(tmp_path / "images", 20)
    local = stylescape.extract(images)

    def decoders():
        return {int(line.split()[1]) for line in shell.log.read_text().splitlines()}

    with dask(shell, DELAY="0.1") as address:
        process = shell.start("features", "images", "-o", "f.parquet", "--scheduler", address)
        wait_for(lambda: len(decoders()) == 2)
        psutil.Process(decoders().pop()).kill()
        assert process.wait(300) == 0, process.stderr.read()
        process.communicate()
    remote = pd.read_parquet(tmp_path / "f.parquet").set_index("path")
    assert len(shell.decoded()) > len(local)  # the dead worker's batch was measured again
    pd.testing.assert_frame_equal(remote, local, check_exact=True)


def test_a_hanging_image_costs_two_workers(shell, images, tmp_path):
    with dask(shell, 3, HANG="ash1.png") as address:
        words = "features", "images", "-o", "f.csv", "--features", "hu", "--timeout", 8
        _, err = shell(*words, "--scheduler", address)
    assert shell.decoded().count("ash1.png") == 2
    assert "ash1.png: still decoding" in err
    assert len(pd.read_csv(tmp_path / "f.csv")) == 17


@pytest.mark.parametrize(
    ("preload", "message"), [(HIDE_IMAGES, "cannot see"), (OTHER_VERSION, "another version")]
)
def test_an_unfit_worker_is_named_as_the_cause(shell, images, preload, message):
    with dask(shell, 1, preload) as address:
        _, err = shell("run", "images", "-o", "out", "--scheduler", address, status=2)
    assert message in err


def test_workers_fetch_for_themselves_and_only_once(shell):
    with (shell.folder / "hooks/sitecustomize.py").open("a") as hooks:
        hooks.write(GUARD)
    with Museum() as museum, dask(shell) as address, without_figures():
        works = pd.DataFrame({"image": [*museum.pictures(12), f"{museum.url}/gone.jpg"]})
        options = {"out": shell.folder / "out", "scheduler": address, "connections": 1}
        museum.delay = 0.05
        with patch.object(Client, "get", side_effect=AssertionError):  # in this process alone
            first = stylescape.run(works, features="hu", **options)
            assert (len(first.images), len(first.skipped), museum.most_busy) == (12, 1, 1)
            assert len(stylescape.run(works, features="silhouette", **options).images) == 12
        assert len(museum.asked) == 13


def test_many_workers_write_the_pictures_themselves(shell, images, tmp_path, caplog):
    def run(out, **options):
        stylescape.run(images, tmp_path / out, features="hu", **options)
        page = snapshot(tmp_path / out / "explorer")
        return page, list((tmp_path / out / SHELF_NAME).glob("*/*"))

    with without_figures():
        with dask(shell) as address:
            page, files = run("few", scheduler=address)
            assert not (tmp_path / "few" / SHELF_NAME).exists()
            with patch.object(schedule, "SHELVING", 1):
                same, files = run("many", scheduler=address)
        assert same == page and len(files) > 1
        (tmp_path / "many").rename(tmp_path / "moved")
        shutil.rmtree(tmp_path / "moved/explorer")
        page, files = run("moved")
        assert page == same and "damaged" not in caplog.text

        files[0].unlink()
        files[1].write_bytes(files[1].read_bytes()[::-1])
        shutil.rmtree(tmp_path / "moved/explorer")
        assert run("moved")[0] == same and "damaged" in caplog.text


def test_a_worker_without_the_shelf_sends_its_pictures(tmp_path):
    assert shelved(str(tmp_path / "elsewhere"), [b"one", b"two"]) == [b"one", b"two"]
