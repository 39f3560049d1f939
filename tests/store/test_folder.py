import os
import shutil
from pathlib import Path

import pytest
from commands import snapshot

from stylescape import InputError
from stylescape.store.folder import claim

ENTRIES = ("a.csv", "b.csv", "page")


def write(out, files, fingerprint=""):
    with claim(out, "run", ENTRIES) as folder, folder.replacing(fingerprint) as new:
        for name, content in files.items():
            (new / name).parent.mkdir(exist_ok=True)
            (new / name).write_bytes(content)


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


@pytest.mark.parametrize("step", range(9))
def test_a_swap_cut_short_at_any_step_loses_nothing(tmp_path, monkeypatch, step):
    write(tmp_path, {"a.csv": b"1", "b.csv": b"1", "page/x": b"1"})
    (tmp_path / "page/CNAME").write_bytes(b"mine")
    (tmp_path / "a.csv").write_bytes(b"annotated")
    steps = iter(range(step))

    def dying(move):
        def moved(source, target):
            if next(steps, None) is None:
                raise KeyboardInterrupt  # and so does any attempt to tidy up, as after a kill
            return move(source, target)

        return moved

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying(Path.replace))
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path, {"a.csv": b"2", "page/x": b"2"})
    write(tmp_path, {"a.csv": b"3", "page/x": b"3"})
    after = snapshot(tmp_path)
    assert (after["a.csv"], after["page/x"], after["page/CNAME"]) == (b"3", b"3", b"mine")
    assert b"annotated" in after.values()
    assert "b.csv" not in after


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
