"""The facecore command, with a small notebook standing in for the report."""

import csv
import json
import os
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from facecore import cli
from facecore.report import built_in
from facecore.sources import cache

from support.report import publish

SAVE_A_TABLE = "open(os.environ['FACECORE_REPORT_DIR'] + '/t.csv', 'w').close()"


@pytest.fixture
def report(tmp_path, monkeypatch):
    def run(code):
        notebook = new_notebook(cells=[new_code_cell(code)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": ""}
        nbformat.write(notebook, tmp_path / "report.ipynb")
        monkeypatch.setattr(built_in, "NOTEBOOKS", tmp_path)
        monkeypatch.chdir(tmp_path)
        return cli.main(["report", "-o", "out é"])

    return run


def test_the_report_runs_in_this_python_and_hides_its_code(report, tmp_path, monkeypatch):
    (decoy := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (decoy / "kernel.json").write_text(json.dumps({"argv": ["absent"], "display_name": ""}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert report(f"import os, sys; print(sys.prefix); {SAVE_A_TABLE}") == 0
    page = (tmp_path / "out é" / "report.html").read_text("utf-8")
    assert f"<p>{sys.prefix}" in page and 'href="t.csv"' in page
    assert "import os" not in page and (tmp_path / "out é" / "t.csv").exists()


def test_an_invalid_experiment_gives_one_plain_line(report, tmp_path, capsys):
    assert report(f"import os; {SAVE_A_TABLE}; raise ValueError('No genuine pair.')") == 1
    assert capsys.readouterr().err == "facecore: No genuine pair.\n"
    assert not list((tmp_path / "out é").iterdir())


def test_a_bad_source_gives_one_plain_line(tmp_path, capsys):
    (tmp_path / "m.csv").write_text("path,subject\nabsent.obj,ann")
    for source, cause in [("nowhere", "does not exist"), ("m.csv", "gave a face")]:
        assert cli.main(["report", "--scans", str(tmp_path / source), "-o", str(tmp_path)]) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert cause in line


def test_the_page_escapes_output_and_needs_no_script():
    prose = new_markdown_cell("See [lesson 03](03_x.ipynb): $a_1 < b_1$\n\n$$x^2$$")
    cell = new_code_cell(outputs=[new_output("stream", text="<script>")])
    page = built_in.body(new_notebook(cells=[prose, cell]))
    assert page.count("<math") == 2 and "See lesson 03" in page
    assert "<script" not in page and "&lt;script" in page and "$" not in page


def test_names_stay_text_in_a_saved_table(tmp_path, monkeypatch):
    monkeypatch.setenv("FACECORE_REPORT_DIR", str(tmp_path))
    names = ["=1+1", "@A1", "-2+3", "+SUM(1)", "\t=1", "007", "José", "-45°"]
    publish(pd.DataFrame({"=name": names, "rate": -0.5}, index=names), "people")
    with (tmp_path / "people.csv").open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    safe = [f"'{name}" for name in names[:5]] + names[5:]
    assert header == ["", "'=name", "rate"]
    assert rows == [[name, name, -0.5] for name in safe]


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port 9999", "facecore-course", "--port 9999"),
        ("--port 9999 mine", "mine", "--port 9999"),
        ("mine --ip 127.0.0.1 --port=9", "mine", "--ip 127.0.0.1 --port=9"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--ServerApp.base_url /x -y", "facecore-course", "--ServerApp.base_url /x -y"),
    ],
)
def test_jupyter_gets_its_options_with_their_values(words, folder, options, tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.chdir(tmp_path)
    assert cli.main(["lab", *words.split()]) == 0
    assert os.listdir(tmp_path) == [folder] and launched[3:] == options.split()


def test_a_narrow_console_gets_escapes(tmp_path):
    command = [sys.executable, "-m", "facecore", "lab", tmp_path / "王", "--copy-only"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert rb"\u738b" in done.stdout


def test_an_unforeseen_fault_gives_one_plain_line(report, capsys):
    assert report("assert False, 'drifted'") == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "AssertionError drifted" in line


def test_the_cache_can_be_cleared_by_part(empty_cache):
    files = [cache.folder(part) / "face" for part in ("results", "downloads")]
    for file in files:
        file.touch()
    for options, left in [([], [1, 1]), (["--clear", "results"], [0, 1]), (["--clear"], [0, 0])]:
        assert cli.main(["cache", *options]) == 0
        assert [file.exists() for file in files] == left
