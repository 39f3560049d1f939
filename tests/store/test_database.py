import sqlite3
from contextlib import closing

import numpy as np
import pytest

import stylescape
from stylescape import InputError
from stylescape.store import database
from stylescape.store.database import open_store


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection:
        connection.execute(statement)


def test_a_newer_format_is_refused(tmp_path):
    with open_store(tmp_path, create=True):
        pass
    execute(tmp_path, f"PRAGMA user_version = {database.FORMAT + 1}")
    with pytest.raises(InputError, match="newer stylescape"):
        stylescape.open(tmp_path)


def test_another_programs_database_is_left_alone(tmp_path):
    execute(tmp_path, "CREATE TABLE mine (x)")
    before = (tmp_path / "study.sqlite").read_bytes()
    with pytest.raises(InputError, match="not a store"), open_store(tmp_path, create=True):
        pass
    assert (tmp_path / "study.sqlite").read_bytes() == before


def test_a_folder_with_no_finished_run_says_so(tmp_path):
    with pytest.raises(InputError, match="no study here"):
        stylescape.open(tmp_path)
    with open_store(tmp_path, create=True):
        pass
    with pytest.raises(InputError, match="did not finish"):
        stylescape.open(tmp_path)


def test_a_large_result_is_stored_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "PART_BYTES", 7)
    with open_store(tmp_path, create=True) as store:
        store.replace_results([("large", bytes(range(200)))])
        assert store.result("large") == bytes(range(200))


def test_rows_come_in_the_order_asked_for(tmp_path):
    with open_store(tmp_path, create=True) as store:
        for image in range(1, 300):
            store.add_measures(image, {"a": np.array([image, -image], "<f8").tobytes()})
        asked = np.random.default_rng(0).integers(1, 300, 700)
        assert store.features(["a", "a"], asked).tolist() == [[n, -n] * 2 for n in asked.tolist()]
