"""An output folder holds one whole run, and nothing else in it is ever lost."""

import errno
import os
from pathlib import Path

import pytest

from facecore import cli
from facecore.report.folder import RECORD, SPARE, deliver, draft_in

FIRST = {"report.html": "first", "photos.csv": "first", "scans.csv": "first"}
SECOND = {"report.html": "second", "photos.csv": "second"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)


def run(folder, files, **options):
    with draft_in(folder) as draft:
        write(draft, files)
        return deliver(draft, **options)


def held(folder):
    return {f.name: f.read_text() for f in folder.iterdir() if f.is_file() and f.name != RECORD}


def test_a_rerun_replaces_the_last_run_and_nothing_else(tmp_path):
    write(tmp_path, {"notes.csv": "mine"})
    assert run(tmp_path, FIRST) == run(tmp_path, SECOND) == tmp_path
    assert held(tmp_path) == SECOND | {"notes.csv": "mine"}
    assert len(os.listdir(tmp_path)) == 4


@pytest.mark.parametrize("mine", [{"photos.csv": "manifest"}, FIRST, FIRST | {RECORD: "[1"}])
def test_files_with_no_record_are_kept(tmp_path, mine):
    write(tmp_path, mine)
    before = held(tmp_path)
    assert run(tmp_path, FIRST) == run(tmp_path, SECOND) == tmp_path / SPARE
    assert held(tmp_path) == before and held(tmp_path / SPARE) == SECOND


@pytest.mark.parametrize("name", FIRST)
def test_an_edited_run_is_kept(tmp_path, name):
    run(tmp_path, FIRST)
    write(tmp_path, {name: "edited", SPARE: "a file"})
    assert held(run(tmp_path, SECOND)) == SECOND
    assert held(tmp_path) == FIRST | {name: "edited", SPARE: "a file"}


def test_a_run_is_kept_from_half_a_run_and_from_one_that_read_it(tmp_path):
    run(tmp_path, FIRST)
    assert run(tmp_path, SECOND, whole=False) == tmp_path / SPARE
    assert run(tmp_path, SECOND, sources=[tmp_path / "photos.csv"]) == tmp_path / SPARE
    assert held(tmp_path) == FIRST


@pytest.mark.parametrize("stop_at", range(7))
def test_a_stop_at_any_move_leaves_the_last_run_whole(tmp_path, monkeypatch, stop_at):
    run(tmp_path, FIRST)
    rename, moves = Path.rename, iter(range(99))

    def stopping(source, target):
        rename(source, target)
        if next(moves) == stop_at:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", stopping)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, SECOND)
    assert held(tmp_path) == FIRST and run(tmp_path, SECOND) == tmp_path


def test_a_bad_output_is_refused_before_the_source_is_read(tmp_path, monkeypatch, capsys):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    write(tmp_path, {"file": ""})
    monkeypatch.setattr("tempfile.mkdtemp", read_only)
    for output in (tmp_path, tmp_path / "file", tmp_path / "file" / "below"):
        assert cli.main(["report", "--photos", "nowhere", "-o", str(output)]) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert "cannot be written" in line and "a folder that you may write to" in line
