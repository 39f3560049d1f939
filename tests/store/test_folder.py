import hashlib
import itertools
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from commands import snapshot, wait_for

from stylescape import InputError
from stylescape.core.files import exchange, move
from stylescape.store import folder as folders
from stylescape.store import manifest
from stylescape.store.folder import claim
from stylescape.store.manifest import Manifest

ENTRIES = ("a.csv", "b.csv", "page", "explorer")


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write(out, files, fingerprint=""):
    with claim(out, "run", ENTRIES) as folder, folder.replacing(fingerprint) as new:
        put(new, files)


def test_stale_outputs_go_and_a_users_files_stay(tmp_path):
    write(tmp_path, {"a.csv": b"1", "b.csv": b"1", "page/x": b"1", "page/y": b"1"})
    (tmp_path / "notes.txt").write_bytes(b"mine")
    (tmp_path / "page/CNAME").write_bytes(b"mine")
    (tmp_path / "a.csv").write_bytes(b"1, annotated")
    write(tmp_path, {"a.csv": b"2", "page/x": b"2"})
    write(tmp_path, {"a.csv": b"3", "page/x": b"3"})
    assert snapshot(tmp_path) == {
        "a.csv": b"3",
        "a.edited-1.csv": b"1, annotated",
        "notes.txt": b"mine",
        "page/CNAME": b"mine",
        "page/x": b"3",
    }


def test_a_file_that_we_did_not_make_is_not_written_over(tmp_path):
    (tmp_path / "b.csv").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"b\.csv: already there"):
        write(tmp_path, {"b.csv": b"1"})
    assert [path.name for path in tmp_path.iterdir()] == ["b.csv"]


def test_a_copied_folder_is_still_ours(tmp_path):
    write(tmp_path / "one", {"a.csv": b"1"}, "same")
    shutil.copytree(tmp_path / "one", tmp_path / "two", copy_function=shutil.copy)
    os.utime(tmp_path / "two/a.csv", (0, 0))
    with claim(tmp_path / "two", "run", ENTRIES) as folder:
        assert folder.is_current("same")
        assert not folder.is_current("other")


OLD = {"a.csv": b"1", "b.csv": b"1", "explorer/x": b"1", "explorer/data/old.js": b"1"}
NEW = {"a.csv": b"2", "explorer/x": b"2", "explorer/data/new.js": b"2"}
ADDED = {"explorer/CNAME": b"mine", "explorer/.git/HEAD": b"mine"}


def page(files):
    return {name: content for name, content in files.items() if name.startswith("explorer/")}


def cut_short(out, monkeypatch, step, *, killed, exchanging):
    """Stop a swap at its n-th change to the disk. Tell whether it had so many."""
    write(out, OLD)
    put(out, {**ADDED, "a.csv": b"annotated"})
    calls = itertools.count()

    def dying(change):
        def changed(*arguments, **options):
            call = next(calls)
            if call == step or (killed and call > step):  # after a kill, nothing tidies up
                raise KeyboardInterrupt
            return change(*arguments, **options)

        return changed

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        for change in ("replace", "link", "unlink", "rmdir"):
            patch.setattr(os, change, dying(getattr(os, change)))
        patch.setattr(folders, "exchange", dying(exchange) if exchanging else lambda *_: False)
        write(out, NEW)
    return next(calls) > step


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("exchanging", [True, False])
def test_a_swap_cut_short_at_any_step_loses_nothing(tmp_path, monkeypatch, killed, exchanging):
    before = OLD | ADDED | {"a.csv": b"annotated"}
    after = NEW | ADDED | {"a.edited-1.csv": b"annotated"}
    for step in itertools.count():
        out = tmp_path / str(step)
        if not cut_short(out, monkeypatch, step, killed=killed, exchanging=exchanging):
            break
        if not killed:
            assert snapshot(out) in (before, after), step
        elif exchanging and sys.platform != "win32":
            assert page(snapshot(out)) in (page(before), page(after)), step
            assert (out / "a.csv").exists()
        with claim(out, "run", ENTRIES):
            assert snapshot(out) in (before, after), step
        write(out, NEW)
        assert snapshot(out) == after, step
    assert step > 15


def test_a_first_swap_goes_on_without_its_lock_file(tmp_path, monkeypatch):
    def failing(source, target):
        if source.name == "explorer":
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(folders, "move", failing)
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path, OLD)
    assert (tmp_path / "a.csv").exists()
    (tmp_path / folders.LOCK_NAME).unlink(missing_ok=True)
    write(tmp_path, NEW)
    assert snapshot(tmp_path) == NEW


@pytest.mark.parametrize("marked", [False, True])
def test_a_swap_that_had_moved_the_last_outputs_away_is_settled(tmp_path, marked):
    write(tmp_path, OLD)
    put(tmp_path, ADDED)
    work = tmp_path / folders.WORK_NAME
    put(work / "new", NEW)
    (work / "old").mkdir()
    for entry in ("a.csv", "b.csv", "explorer"):
        (tmp_path / entry).rename(work / "old" / entry)
    if marked:
        with manifest.recording(work / "new") as files:
            pass
        Manifest("run", "", files).write(work)
    with claim(tmp_path, "run", ENTRIES):
        assert snapshot(tmp_path) == (NEW if marked else OLD) | ADDED


def test_nothing_of_the_last_page_stays_in_the_next(tmp_path):
    ours = ["index.html", "data/records-0.js", "previews/0/0.jpg", "previews/1/1000.jpg"]
    write(tmp_path, {f"explorer/{name}": b"old" for name in ours})
    copies = ["previews/0/0.webp", "previews/1/1000.jpg.bak", "data/records-0 (1).js"]
    copies += ["index.edited-1.html", "thumbnails/7/7000.edited-2.jpg"]
    added = {"explorer/CNAME": b"mine", "explorer/data/notes.txt": b"mine"}
    put(tmp_path, {f"explorer/{name}": b"saved again" for name in ours + copies} | added)
    new = {"explorer/index.html": b"new", "explorer/previews/0/0.jpg": b"new"}
    write(tmp_path, new)
    aside = {f"explorer.edited-1/{name}": b"saved again" for name in ours + copies}
    assert snapshot(tmp_path) == new | added | aside


def test_a_users_folders_and_links_are_carried_over_whole(tmp_path):
    out = tmp_path / "out"
    write(out, {"page/x": b"1"})
    (out / "page/.git/refs").mkdir(parents=True)
    (out / "page/link").symlink_to(tmp_path)
    write(out, {"page/x": b"2"})
    assert (out / "page/.git/refs").is_dir()
    assert (out / "page/link").readlink() == tmp_path


def test_a_locked_file_leaves_all_the_last_outputs(tmp_path, monkeypatch):
    write(tmp_path, {"a.csv": b"1", "b.csv": b"1"})
    replace = Path.replace

    def locked(source, target):
        if source == tmp_path / "b.csv":
            raise PermissionError
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="Close it"):
        write(tmp_path, {"a.csv": b"2", "b.csv": b"2"})
    assert snapshot(tmp_path) == {"a.csv": b"1", "b.csv": b"1"}


def test_files_that_are_read_early_are_recorded_as_they_end(tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "RESTED_SECONDS", 0.02)
    with manifest.recording(tmp_path) as files:
        for name in ("kept", "changed", "gone"):
            (tmp_path / name).write_text("one")
        wait_for(lambda: len(files) == 3)
        (tmp_path / "changed").write_text("two")
        (tmp_path / "gone").rename(tmp_path / "late")
    digests = {name: digest for name, (_, _, digest) in files.items()}
    one, two = (hashlib.sha256(text).hexdigest()[:16] for text in (b"one", b"two"))
    assert digests == {"kept": one, "changed": two, "late": one}
