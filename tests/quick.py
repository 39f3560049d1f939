"""Runs that leave out the figures, which take most of a small run's time."""

from contextlib import contextmanager
from unittest.mock import patch

from stylescape.report import mosaic
from stylescape.report.figures.drawing import Drawing


@contextmanager
def without_figures():
    with (
        patch.object(Drawing, "files", lambda _: {".png": b""}),
        patch.object(mosaic, "write_mosaic", lambda *_: None),
    ):
        yield
