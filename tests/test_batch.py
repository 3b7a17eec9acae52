import errno
import importlib
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from facecore.sources import cache
from facecore.sources.batch import UNREADABLE, Rejection, each
from facecore.sources.formats.limits import Refusal

pytestmark = pytest.mark.usefixtures("empty_cache")
calls = []


def shout(item):
    calls.append(item)
    text = item.read_text() if isinstance(item, Path) else item
    if text == "bad":
        raise ValueError("no face")
    if text == "stop":
        raise KeyboardInterrupt
    return text.upper()


@pytest.fixture(autouse=True)
def forget_calls():
    calls.clear()


def test_results_and_rejections_keep_their_order_and_are_computed_once():
    for _ in range(2):
        assert each(shout, [("a",), ("bad",), ("c",)], "") == ["A", Rejection("no face"), "C"]
    assert calls == ["a", "bad", "c"]


def test_many_items_run_in_other_processes():
    assert each(shout, [(c,) for c in "abcdefgh"], "") == list("ABCDEFGH")
    assert calls == []


def test_an_interrupted_run_resumes():
    with pytest.raises(KeyboardInterrupt):
        each(shout, [("a",), ("stop",), ("c",)], "")
    assert each(shout, [("a",), ("c",)], "") == ["A", "C"]
    assert calls == ["a", "stop", "c"]


def test_a_file_is_known_by_its_content(tmp_path):
    first, moved = tmp_path / "a.txt", tmp_path / "b.txt"
    for path, text in [(first, "x"), (moved, "x"), (first, "y")]:
        path.write_text(text)
        assert each(shout, [(path,)], "") == [text.upper()]
    assert calls == [first, first]


def test_a_truncated_entry_is_computed_again():
    each(shout, [("a",)], "")
    [entry] = cache.entries(shout, [("a",)])
    entry.write_bytes(entry.read_bytes()[:5])
    assert each(shout, [("a",)], "") == ["A"]


def test_readers_never_see_half_an_entry():
    [entry] = cache.entries(shout, [("a",)])

    def write_then_read(value):
        cache.write(entry, np.full(200_000, value))
        return np.ptp(cache.read(entry))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_then_read, range(24))) == {0}


def test_the_key_follows_imported_code_and_named_data_wherever_they_lie(tmp_path, monkeypatch):
    files = {"scan.py": "import facecore.deep", "deep.py": "F = 'mean.npy'", "photo.py": ""}
    files |= {"mean.npy": "1", "table.csv": "1"}
    (tmp_path / "job.py").write_text("def job():\n    from facecore import scan")
    monkeypatch.syspath_prepend(tmp_path)
    job = importlib.import_module("job").job

    def key(name, changes):
        (root := tmp_path / name).mkdir()
        for file, text in (files | changes).items():
            (root / file).write_text(text)
        monkeypatch.setattr(cache, "PACKAGE", root)
        monkeypatch.setattr(cache, "DATA", root)
        return cache.entries(job, [()])

    original = key("a", {})
    assert key("b", {"photo.py": "x = 1", "table.csv": "2"}) == original
    assert key("c", {"deep.py": "F = 'mean.npy'; x = 1"}) != original
    assert key("d", {"mean.npy": "2"}) != original


def test_the_cache_is_private_and_clearing_spares_its_neighbours(empty_cache):
    each(shout, [("a",)], "")
    if os.name == "posix":
        assert all(path.stat().st_mode & 0o077 == 0 for path in empty_cache.rglob("*"))
    shutil.copy(__file__, empty_cache / "mine.py")
    cache.clear("results")
    assert [path.name for path in empty_cache.iterdir()] == ["mine.py"]


def hoard(number):
    """Grow as a worker does after a large mesh, for long enough that joblib notices."""
    if number in (2, 3):
        vars(time).setdefault("hoard", []).append(b"x" * 400_000_000)
        time.sleep(1.1)
    time.sleep(0.2)
    return number


def test_a_worker_that_is_replaced_loses_nothing_and_says_nothing(empty_cache, recwarn):
    assert each(hoard, [(n,) for n in range(10)], "") == list(range(10))
    assert not [warning for warning in recwarn if "worker" in str(warning.message)]


faults = []


def read_flakily(path):
    if faults and path.name == "a":
        faults.pop()(path)
    return path.read_text()


def fail(error):
    def raise_it(*_, **__):
        raise error

    return raise_it


@pytest.mark.parametrize(
    "fault",
    [
        fail(OSError(errno.EIO, "Input/output error")),
        fail(Refusal("it is damaged")),
        fail(MemoryError()),
        Path.unlink,
        lambda path: path.write_text("half"),
    ],
)
def test_a_passing_fault_costs_one_file_for_one_run(tmp_path, fault):
    a, b = tmp_path / "a", tmp_path / "b"
    a.write_text("a"), b.write_text("b")
    faults.append(fault)
    lost, other = each(read_flakily, [(a,), (b,)], "")
    assert (lost.cause, other) == (UNREADABLE, "b")
    a.write_text("a")
    assert each(read_flakily, [(a,), (b,)], "") == ["a", "b"]


def test_a_file_that_cannot_be_hashed_is_not_cached(tmp_path, monkeypatch, empty_cache):
    (file := tmp_path / "a").write_text("a")
    monkeypatch.setattr(cache, "digest", fail(OSError(errno.EIO, "Input/output error")))
    assert each(read_flakily, [(file,)], "")[0].cause == UNREADABLE
    assert not empty_cache.exists()


@pytest.mark.parametrize(
    ("owner", "name", "error", "is_said"),
    [
        (Path, "write_bytes", OSError(errno.ENOSPC, "No space left on device"), True),
        (Path, "mkdir", OSError(errno.EROFS, "Read-only file system"), True),
        (os, "replace", PermissionError(errno.EACCES, "Open in another process"), False),
    ],
)
def test_work_goes_on_without_the_cache(
    monkeypatch, capsys, empty_cache, owner, name, error, is_said
):
    monkeypatch.setattr(owner, name, fail(error))
    assert each(shout, [("a",), ("b",)], "") == ["A", "B"]
    assert capsys.readouterr().out.count(f"{error.strerror}. Set FACECORE_CACHE") == is_said
    assert not list(empty_cache.rglob("*.part"))


def test_compiled_code_runs_where_neither_the_package_nor_the_home_can_be_written(tmp_path):
    package = shutil.copytree(
        cache.PACKAGE, tmp_path / "facecore", ignore=shutil.ignore_patterns("__pycache__")
    )
    for blocked in (package / "__pycache__", package / "geometry" / "__pycache__"):
        blocked.touch()  # a file in a folder's place stops even the superuser
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(package / "__pycache__"))
    settings = os.environ | home | {"NUMBA_CACHE_DIR": "", "PYTHONPATH": str(tmp_path)}
    code = "import numba, facecore.geometry.raster"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=settings, check=True)
