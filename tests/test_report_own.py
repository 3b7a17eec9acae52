"""The report on a user's own files, from the command to the page and its tables."""

import os
import re
import sys
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_output
from PIL import Image

import facecore as fc
from facecore import cli
from facecore.report.photo_results import MATRIX_PEOPLE, confusion_matrix
from facecore.simulator.camera import raw_photo
from facecore.simulator.scanner import raw_scan
from facecore.sources.formats.scans import is_scan
from facecore.teaching import tiles
from tools.notebooks import has_picture

NAMES = ["王小明", "<i>ann & co", "=1+1"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Three people. Of each kind, one file shows no face and one is filed under a wrong name."""
    folder = tmp_path_factory.mktemp("study")
    scans, photos = ["path,subject"], ["path,subject,split"]
    for number, name in enumerate(NAMES):
        for condition in ("frontal", "happy", "left"):
            grid, _ = raw_scan(10, number, condition)
            np.save(folder / f"{number}{condition}.npy", grid[np.isfinite(grid[..., 2])])
            owner = NAMES[1] if (number, condition) == (0, "left") else name
            scans.append(f"{number}{condition}.npy,{owner}")
        for sitting, yaw, split in [(1, 0, "enrol"), (1, 45, "enrol"), (2, 0, "probe")]:
            pixels = np.uint8(255 * raw_photo(10, number, yaw, "natural", sitting))
            Image.fromarray(pixels).save(folder / f"{number}{split}{yaw}.png")
            owner = NAMES[1] if (number, split) == (0, "probe") else name
            photos.append(f"{number}{split}{yaw}.png,{owner},{split}")
    ball = np.random.default_rng(0).normal(size=(5000, 3))
    np.save(folder / "ball.npy", 90 * ball / np.linalg.norm(ball, axis=1, keepdims=True))
    Image.new("L", (200, 200), "grey").save(folder / "blank.png")
    scans.append(f"ball.npy,{NAMES[2]}")
    photos += [f"blank.png,{NAMES[2]},probe", f"absent.png,{NAMES[2]},probe"]
    for noun, lines in (("scans", scans), ("photos", photos)):
        (folder / f"{noun}.csv").write_text("\n".join(lines), "utf-8")
    return folder


def report(output, **sources):
    options = [f"--{noun}={source}" for noun, source in sources.items()]
    return cli.main(["report", *options, "-o", str(output)])


@pytest.fixture(scope="module")
def out(study):
    manifests = {noun: study / f"{noun}.csv" for noun in ("scans", "photos")}
    before = [file.read_bytes() for file in manifests.values()]
    assert report(study, **manifests) == 0
    assert [file.read_bytes() for file in manifests.values()] == before
    return study / "facecore-report"


def words(folder, start="", end="Saved tables</h2>"):
    page = (folder / "report.html").read_text("utf-8").split("</nav>")[1]
    page = page[page.index(start) : page.index(end)]
    return " ".join(unescape(re.sub("<[^>]*>", " ", page)).split())


def test_the_page_says_what_was_done(out):
    assert "Patch vote (the default) 50.0%" in words(out)
    assert "13 genuine and 32 impostor pairs" in words(out)
    assert "count as misses: 1. Not scored, being unreadable or copies: 1." in words(out)
    assert "count as non-matches: 1." in words(out)
    scans, photos = words(out, "What was done", "Limits").split("Photos.")
    assert "No split was given" in scans and "40 built-in" in scans and "test 9 3" in scans
    assert "the one that you gave" in photos and "enrol 6 3 probe 3 2" in photos
    assert "not tested, as it needs 10 people" in words(out) and "nan" not in words(out).split()


def test_it_shows_who_was_taken_for_whom(out):
    first, second, _ = NAMES
    case = f"probe {second} 0probe0.png taken for {first} 0enrol0.png should be {second} 1enrol0"
    assert case in words(out)
    assert "0left.npy" in words(out, "worst false accepts", "worst false rejects")
    outcomes = pd.read_csv(out / "photo_outcomes.csv", index_col="path")
    assert list(outcomes.loc["0probe0.png", ["subject", "predicted"]]) == [second, first]
    assert outcomes.loc["2probe0.png", "predicted"] == "'=1+1"
    pairs = pd.read_csv(out / "scan_pairs.csv")
    assert list(pairs["distance"].isna()) == list(pairs["path_b"] == "ball.npy")
    worst = pairs[~pairs["genuine"]].iloc[0]
    assert worst["path_a"][0] == "0" and worst["path_b"] == "0left.npy"


def test_exported_scores_give_our_eer(study, out):
    result = fc.verify(fc.load_scans(study / "scans.csv"))
    labels, scores = np.loadtxt(out / "scans_scores_bob.txt").T
    genuine, impostor = (np.loadtxt(out / f"scans_{k}_pyeer.txt") for k in ("genuine", "impostor"))
    assert list(genuine) == list(scores[labels == 1])
    assert list(impostor) == list(scores[labels == -1])
    assert fc.eer(-genuine, -impostor) == result.eer != result.accepted.eer
    assert pd.read_csv(out / "scan_rates.csv")["value"][0] == pytest.approx(result.eer)
    assert len(np.loadtxt(out / "photos_impostor_pyeer.txt")) == 4 * 2


def test_every_link_leads_somewhere_and_names_stay_text(out):
    page = (out / "report.html").read_text("utf-8")
    targets = {f"#{anchor}" for anchor in re.findall('id="(.*?)"', page)} | set(os.listdir(out))
    assert set(re.findall('href="(.*?)"', page)) <= targets
    assert not re.search('src="(?!data:)|<pre|<script|<i>', page)


def test_the_list_of_files_is_a_manifest_that_keeps_the_rejected_probes(study, out):
    (study / "again.csv").write_bytes((out / "photos.csv").read_bytes())
    first, again = (fc.load_photos(study / name) for name in ("photos.csv", "again.csv"))
    assert fc.identify(again).accuracy == fc.identify(first).accuracy == 2 / 4


def test_no_saved_table_would_pass_for_a_scan(out, tmp_path):
    for file in out.iterdir():
        numbered = re.sub("|".join(map(re.escape, ["'=1+1", *NAMES])), "1", file.read_text("utf-8"))
        (tmp_path / file.name).write_text(200 * numbered[:5000], "utf-8")
        assert not is_scan(tmp_path / file.name), file.name


def test_one_half_failing_does_not_cost_the_other(study, tmp_path, capsys):
    (tmp_path / "few.csv").write_text(f"path,subject\n{study / '0left.npy'},ann\nabsent.ply,bo")
    assert report(tmp_path, scans=tmp_path / "few.csv", photos=study / "photos.csv") == 1
    assert "There is no result for your scans. There is no impostor pair" in words(tmp_path)
    assert "absent.ply" in words(tmp_path) and "(the default) 50.0%" in words(tmp_path)
    assert "No result for the scans" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_folder_names_that_are_not_utf8(study, tmp_path):
    source = tmp_path / os.fsdecode(b"caf\xe9")
    for number, name in enumerate([b"Jos\xe9", b"bo"]):
        (home := source / os.fsdecode(name)).mkdir(parents=True)
        for file in study.glob(f"{number}*.png"):
            (home / file.name).write_bytes(file.read_bytes())
    runs = []
    for _ in range(2):
        assert report(source / "out", photos=source) == 0
        runs.append({file.name: file.read_bytes() for file in source.glob("out/*.csv")})
    assert runs[0] == runs[1] and r"Jos\xe9/0probe0.png" in words(source / "out")


def test_the_matrix_of_many_people_holds_the_commonest_confusions():
    people = [f"p{number:03}" for number in range(1000)]
    rows = [(p, p) for p in people] + 3 * [("p900", "p800")] + [("p900", None)]
    rows += [(p, "p999") for p in people[:50]]
    probes = pd.DataFrame(rows, columns=["subject", "predicted"]).eval("correct=subject==predicted")
    matrix = confusion_matrix(probes)
    assert matrix.shape == (MATRIX_PEOPLE, MATRIX_PEOPLE + 2)
    assert matrix.loc["p900", matrix.index.get_loc("p800")] == 3
    assert matrix.loc["p900", "no face"] == 1 and matrix.loc["p900"].sum() == 5


def test_a_contact_sheet_names_each_file_and_owns_up_to_the_rest(study, monkeypatch):
    photos = fc.load_photos(study / "photos.csv")
    assert all(f"<br>{path}<" in tiles.sheet(photos) for path in photos.meta["path"])
    assert "Only the first 4 of the 9" in tiles.sheet(photos, 4)
    assert "have no tile: 2" in tiles.sheet(photos)
    shown = []
    monkeypatch.setattr(
        tiles, "display", lambda data, metadata, raw: shown.append((data, metadata))
    )
    for origin in ("folder holiday", "real: London", "folder simulated-photos"):
        tiles.show(replace(photos, origin=origin))
    assert [metadata["facecore"]["real_faces"] for _, metadata in shown] == [True, True, False]
    assert has_picture(new_output("display_data", shown[0][0]))
