import io
import logging
import sys
import threading
import time

import pytest

from stylescape.core import progress


def wait_for(seen):
    deadline = time.monotonic() + 20
    while not seen():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_long_stage_is_logged_with_its_share(caplog, monkeypatch):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    caplog.set_level(logging.INFO, "stylescape")
    with progress.stage("Mapping"):
        for step in progress.tracked(range(4), "Placing"):
            if step == 3:
                wait_for(lambda: "s); Placing (75%, " in caplog.text)


def test_a_terminal_gets_a_bar(caplog, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "BAR_SECONDS", 0.01)
    caplog.set_level(logging.INFO, "stylescape")
    with progress.stage("Mapping", 4) as running:
        running.advance()
        wait_for(lambda: "Mapping" in terminal.getvalue() and "25%" in terminal.getvalue())
    assert sys.stderr is terminal


def test_a_short_stage_is_silent_and_leaves_no_thread_even_if_it_fails(caplog):
    caplog.set_level(logging.INFO, "stylescape")
    before = set(threading.enumerate())
    with pytest.raises(KeyError), progress.stage("Mapping"):
        raise KeyError
    assert not caplog.text and set(threading.enumerate()) <= before


def test_python_is_silent_unless_messages_are_asked_for(caplog):
    caplog.set_level(logging.WARNING, "stylescape")
    before = set(threading.enumerate())
    with progress.stage("Mapping"):
        assert set(threading.enumerate()) <= before
