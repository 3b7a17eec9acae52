"""One capture saved twice is set aside, and a second capture is not."""

import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

import facecore as fc
from facecore.simulator.camera import photograph
from facecore.simulator.heads import person
from facecore.simulator.scanner import raw_scan
from facecore.sources import datasets
from facecore.sources.batch import COPY, NO_FACE


def photo(number=0, shot=0):
    """Shots of one sitting, in which the person hits the pose exactly."""
    rng = np.random.default_rng([number, shot])
    pixels = photograph(person(100, number), 0, "natural", rng, pose_error=0)
    return Image.fromarray(np.uint8(pixels * 255 + 0.5))


def load(folder, header, *rows):
    (folder / "manifest.csv").write_text("\n".join([header, *rows]))
    return fc.load_photos(folder)


def copies_in(faces):
    copies = faces.rejected[faces.rejected["cause"] == COPY]
    return dict(zip(copies["path"], copies["copy_of"], strict=True))


def test_a_photo_saved_again_is_set_aside_before_the_split_is_drawn(tmp_path):
    (ann := tmp_path / "ann").mkdir()
    first = photo()
    first.save(ann / "1.tif")
    first.save(ann / "poor.jpg", quality=30)
    first.resize((180, 180)).save(ann / "small.jpg")
    first.convert("L").save(ann / "grey.png")
    first.resize((136, 136), Image.Resampling.NEAREST).save(ann / "jagged.png")
    first.save(ann / "1.gif")
    shutil.copy(ann / "1.tif", ann / "1 (1).tif")
    photos = fc.load_photos(tmp_path)
    assert photos.meta[["path", "split", "copy_of"]].values.tolist() == [["ann/1.tif", "enrol", ""]]
    assert list(copies_in(photos).values()) == ["ann/1.tif"] * 6
    assert photos.rejected["reason"].str.contains("ann/1.tif").all()


def test_photos_of_someone_who_sits_still_are_kept(tmp_path):
    (tmp_path / "ann").mkdir()
    for shot in range(4):
        photo(shot=shot).save(tmp_path / "ann" / f"{shot}.png")
    assert len(fc.load_photos(tmp_path).meta) == 4


def test_the_enrolled_copy_is_kept_and_the_run_goes_on(tmp_path):
    for name, shot in {"a.jpg": (0, 0), "a.png": (0, 0), "b.png": (1, 0), "c.png": (1, 1)}.items():
        photo(*shot).save(tmp_path / name)
    rows = ["a.png,a,probe", "a.jpg,a,enrol", "b.png,b,enrol", "c.png,b,probe", "c.png,b,probe"]
    photos = load(tmp_path, "path,subject,split", *rows)
    assert copies_in(photos) == {"a.png": "a.jpg", "c.png": "c.png"}
    assert list(fc.identify(photos).predicted) == ["b"]


def test_one_capture_under_two_people_is_used_for_neither(tmp_path):
    photo().save(tmp_path / "a.png")
    photo().save(tmp_path / "b.jpg")
    photos = load(tmp_path, "path,subject", "a.png,ann", "b.jpg,bo")
    assert copies_in(photos) == {"a.png": "b.jpg", "b.jpg": "a.png"}
    assert photos.rejected["reason"].str.contains("two people").all()


def test_two_faces_of_a_group_photo_are_no_copies(tmp_path):
    Image.fromarray(np.hstack([photo(0), photo(1)])).save(tmp_path / "both.png")
    header = "path,subject,box_centre_x,box_centre_y,box_width,box_height"
    rows = ["both.png,ann,136,136,130,160", "both.png,bo,408,136,130,160"]
    photos = load(tmp_path, header, *rows, "both.png,bo,412,130,120,150")
    assert list(photos.meta["subject"]) == ["ann", "bo"] and len(copies_in(photos)) == 1


def test_a_photo_without_a_face_is_missed_once_for_each_person(tmp_path):
    Image.new("L", (300, 300), 128).save(tmp_path / "wall.png")
    photos = load(tmp_path, "path,subject", "wall.png,ann", "wall.png,ann", "wall.png,bo")
    assert list(photos.rejected["cause"]) == [NO_FACE, COPY, NO_FACE]


def test_a_scan_saved_again_is_set_aside_and_a_second_scan_is_kept(tmp_path):
    (ann := tmp_path / "ann").mkdir()
    grid, _ = raw_scan(100, 0)
    points = grid[np.isfinite(grid[..., 2])]
    np.save(ann / "1.npy", grid)
    np.savetxt(ann / "rounded.xyz", points, "%.1f")
    turned = Rotation.from_euler("xyz", [70, 20, 130], degrees=True).apply(points) / 1000
    trimesh.PointCloud(turned).export(ann / "turned.ply")
    np.save(ann / "2.npy", raw_scan(100, 0, "frontal again")[0])
    scans = fc.load_scans(tmp_path)
    assert list(scans.meta["path"]) == ["ann/1.npy", "ann/2.npy"]
    assert copies_in(scans) == {"ann/rounded.xyz": "ann/1.npy", "ann/turned.ply": "ann/1.npy"}


@pytest.mark.parametrize("name", ["orl", "cmu", "london", "truedepth", "pointing04", "rap3df"])
def test_real_repeat_captures_are_kept(real_data, name):
    if name in datasets.URLS:
        faces = getattr(datasets, name)()
    else:
        faces = (fc.load_scans if name == "truedepth" else fc.load_photos)(real_data / name)
    assert len(faces.meta) and not copies_in(faces)
