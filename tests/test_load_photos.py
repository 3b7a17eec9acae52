"""From a folder of photos to a set of faces."""

import errno
import io
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import facecore as fc
from facecore.simulator.camera import raw_photo
from facecore.sources.batch import NO_FACE, UNREADABLE


def save(path, number=0, yaw=0, sitting=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = raw_photo(100, number, yaw, sitting=sitting)
    Image.fromarray(np.uint8(pixels * 255 + 0.5)).save(path, "PNG")


def test_a_bare_folder_is_split_and_identified(tmp_path, capsys):
    for number, person in enumerate(["007", "NA", "Zoë"]):
        for yaw, sitting in [(-45, 1), (0, 1), (45, 1), (0, 2)]:
            save(tmp_path / person / f"{sitting}{yaw + 45:02}.png", number, yaw, sitting)
    (tmp_path / "NA" / "IMG_1.HEIC").touch()
    photos = fc.load_photos(tmp_path)
    assert "seed 0" in capsys.readouterr().out
    enrolled = photos.meta.query("split == 'enrol'")
    assert list(enrolled["subject"]) == sorted(["007", "NA", "Zoë"] * 3)
    assert sorted(enrolled["path"].str[-6:-4]) == sorted(["00", "45", "90"] * 3)
    assert photos.rejected[["path", "cause"]].values.tolist() == [["NA/IMG_1.HEIC", UNREADABLE]]
    assert fc.identify(photos).outcomes["correct"].sum() == 3


def test_size_and_exif_turn_do_not_change_the_crop(tmp_path):
    save(small := tmp_path / "ann" / "a.png")
    exif = Image.Exif()
    exif[0x0112] = 6
    large = Image.open(small).resize((2176, 2176)).rotate(90)
    large.save(tmp_path / "ann" / "b.jpg", exif=exif)
    [a], [b] = (fc.load_photos(tmp_path / "ann" / name).images for name in ("a.png", "b.jpg"))
    assert np.abs(a - b).mean() < 0.03


def test_a_photo_with_no_face_is_a_lost_probe(tmp_path):
    Image.new("L", (300, 300), 128).save(tmp_path / "wall.png")
    (tmp_path / "manifest.csv").write_text("path,subject\nwall.png,0")
    photos = fc.load_photos(tmp_path)
    assert (photos.images.shape, len(photos.lost_probes)) == ((0, 122, 100), 1)
    assert photos.rejected["cause"].item() == NO_FACE


def test_photos_are_known_by_content(tmp_path, capsys):
    for name, number, sitting in [("1.happy", 1, 1), ("1.sad", 1, 2), ("2.happy", 2, 1)]:
        save(tmp_path / f"subject0{name}", number, sitting=sitting)
    (tmp_path / "Readme.txt").write_text("Fifteen people.")
    photos = fc.load_photos(tmp_path)
    assert list(photos.meta["subject"]) == ["subject01", "subject01", "subject02"]
    assert photos.rejected.empty and "left alone: 1 .txt" in capsys.readouterr().out


def test_a_drive_that_drops_out_costs_that_run_only(tmp_path, monkeypatch, empty_cache):
    save(tmp_path / "faces" / "ann" / "1.png")
    save(flaky := tmp_path / "faces" / "bo" / "1.png", 1)
    opened, really_open = [], Path.open

    def open_only_once(path, *arguments, **options):
        opened.append(path)
        if path == flaky and opened.count(flaky) == 2:  # hashed, but then not read
            raise OSError(errno.EIO, "Input/output error")
        return really_open(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_only_once)
    [lost] = fc.load_photos(tmp_path / "faces").rejected.itertuples()
    assert (lost.path, lost.cause) == ("bo/1.png", UNREADABLE) and "Input/output" in lost.reason
    assert fc.load_photos(tmp_path / "faces").rejected.empty


def test_a_folder_that_will_not_open_is_listed_and_the_run_goes_on(tmp_path, monkeypatch):
    for number, person in enumerate(["ann", "bo", "cy"]):
        for sitting, split in enumerate(["train", "test"], 1):
            save(tmp_path / split / person / "1.png", number, sitting=sitting)

    def guarded(list_folder):
        def attempt(path):
            if Path(path) == tmp_path / "train" / "cy":
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return list_folder(path)

        return attempt

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", guarded(os.scandir))
        patch.setattr(os, "listdir", guarded(os.listdir))
        photos = fc.load_photos(tmp_path)
        with pytest.raises(ValueError, match="cy: you have no permission"):
            fc.load_photos(tmp_path / "train" / "cy")
    [lost] = photos.rejected.itertuples()
    assert (lost.path, lost.subject, lost.split) == ("train/cy", "cy", "enrol")
    assert lost.cause == UNREADABLE and "permission" in lost.reason
    assert fc.identify(photos).outcomes["correct"].sum() == 2


def test_any_name_loads_prints_and_saves(tmp_path, monkeypatch):
    """Only Linux lets a name be other than UTF-8."""
    jose = os.fsdecode(b"Jos\xe9") if sys.platform == "linux" else "José"
    root = tmp_path / f"{jose}李"
    save(root / jose / f"{jose}.png")
    (root / jose / f"Łucja.{jose}").touch()
    (root / jose / "Łucja.png").touch()
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    photos = fc.load_photos(root)
    assert photos.meta["subject"].item() == (r"Jos\xe9" if sys.platform == "linux" else jose)
    assert rb"\u0141ucja.png" in console.buffer.getvalue()
    (tmp_path / "saved.txt").write_text(f"{photos!r}{photos.rejected.to_csv()}", "utf-8")
    photos.meta[["path", "subject"]].to_csv(root / "manifest.csv", index=False)
    assert len(fc.load_photos(root).meta) == 1
