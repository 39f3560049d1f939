import sqlite3
from contextlib import closing, nullcontext

import numpy as np
import pytest

import stylescape
from stylescape import InputError
from stylescape.store import database
from stylescape.store.database import open_store


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection:
        connection.executescript(statement)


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
        store.add_measures((n, {"a": np.array([n, -n], "<f8").tobytes()}) for n in range(1, 300))
        asked = np.random.default_rng(0).integers(1, 300, 700)
        assert store.features(["a", "a"], asked).tolist() == [[n, -n] * 2 for n in asked.tolist()]


@pytest.mark.parametrize(
    "damage",
    [
        "",
        "DELETE FROM measures WHERE image = 7",
        "UPDATE measures SET value = 'text' WHERE image = 7",
        "UPDATE measures SET value = zeroblob(7) WHERE image IN (7, 8)",
        "UPDATE measures SET value = iif(image = 7, x'08080808080808', x'07070707070707') "
        "WHERE image IN (7, 8)",
    ],
)
def test_reading_in_bulk_gives_what_was_written_or_notices_damage(tmp_path, damage):
    written = {image: bytes([image]) * min(image - 1, 7 - (image == 9)) for image in range(1, 60)}
    written |= {7: b"\7" * 7, 8: b"\10" * 7}
    with open_store(tmp_path, create=True) as store:
        store.add_measures((n, {"a": value, "b": b"other"}) for n, value in written.items())
        store.commit()
    execute(tmp_path, damage)
    asked = np.array([30, 8, 7, 1, 9, 8, 59])
    for read in (
        lambda store: store.measures("a", asked),
        lambda store: store.scattered("a", asked[::-1])(np.arange(7)[::-1]),
    ):
        noticed = pytest.raises(InputError, match="damaged") if damage else nullcontext()
        with noticed, open_store(tmp_path) as store:
            assert read(store) == [written[image] for image in asked]
