"""On the command line, other processes draw the figures."""

import io
import os
import signal
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from commands import snapshot, wait_for
from PIL import Image

import stylescape

pytestmark = pytest.mark.skipif(os.cpu_count() < 2, reason="one core draws by itself")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks for the fork server")
CLUSTER = ("cluster", "table.csv", "-o", "out")


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 3)) + 9 * np.eye(3)[np.arange(60) % 3]
    return pd.DataFrame(values.round(3), columns=["red", "größe", "blue"])


@pytest.fixture(scope="module")
def drawn_here(table, tmp_path_factory):
    stylescape.cluster(table, out := tmp_path_factory.mktemp("here"))
    return snapshot(out / "figures")


@pytest.fixture(autouse=True)
def saved(table, tmp_path):
    table.to_csv(tmp_path / "table.csv", index=False)


def servers(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "forkserver" in " ".join(child.cmdline())]


def test_they_draw_what_python_does_and_run_nothing_of_the_users(shell, tmp_path, drawn_here):
    (tmp_path / "matplotlib.py").write_text("open('imported', 'w')")
    shell(*CLUSTER)
    assert snapshot(tmp_path / "out/figures") == drawn_here
    assert len(drawn_here) == 8 and not (tmp_path / "imported").exists()
    assert round(Image.open(io.BytesIO(drawn_here["hits.png"])).info["dpi"][0]) == 200


@on_linux
def test_the_figures_are_drawn_though_the_drawers_are_killed(shell, tmp_path, drawn_here):
    process = shell.start(*CLUSTER)
    wait_for(lambda: servers(process))
    (server,) = servers(process)
    wait_for(server.children)
    for drawer in server.children():
        drawer.kill()
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert snapshot(tmp_path / "out/figures") == drawn_here


def test_the_figures_are_drawn_though_no_drawer_can_start(shell, tmp_path, drawn_here):
    (deep := tmp_path / ("long" * 40)).mkdir()  # too long for a socket's name
    shell(*CLUSTER, TMPDIR=str(deep))
    assert snapshot(tmp_path / "out/figures") == drawn_here


@on_linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_drawer_outlives_the_command(shell, ending):
    process = shell.start(*CLUSTER)
    wait_for(lambda: servers(process) and servers(process)[0].children())
    (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
    # The pipes close only once every process that holds them has ended.
    assert "Traceback" not in process.communicate(timeout=120)[1] or ending == signal.SIGKILL


def test_an_error_is_one_message(shell):
    assert shell("cluster", "absent.csv", "-o", "out", status=2)[1].count("\n") == 1
