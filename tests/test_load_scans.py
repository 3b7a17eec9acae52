"""From a folder of scan files to a set of faces."""

import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

import facecore as fc
from facecore.geometry.depthmap import WINDOW, fill
from facecore.geometry.raster import rasterise
from facecore.simulator import heads
from facecore.simulator.scanner import raw_scan
from facecore.sources import batch
from facecore.sources.formats import limits
from facecore.sources.formats.scans import prepare_scan_file

HEADS = {"james": ("james/james.obj", 1), "lee": ("lee_perry_smith/LeePerrySmith.glb", 50)}
UNITS = {"mm": 1, "cm": 10, "m": 1000}
KINDS = ("obj", "ply", "stl", "glb", "off", "cloud.ply", "xyz")


def rms(a, b):
    return np.sqrt(np.mean((a - b) ** 2, axis=(-2, -1)))


def save_turned(mesh, path, mm_per_unit, rng):
    turned = Rotation.random(None, rng).apply(np.array(mesh.vertices)) + rng.normal(0, 300, 3)
    shape = trimesh.Trimesh(turned / mm_per_unit, mesh.faces, process=False)
    if path.name.endswith(("cloud.ply", "xyz")):
        shape = trimesh.PointCloud(trimesh.sample.sample_surface(shape, 150_000, seed=0)[0])
    path.parent.mkdir(exist_ok=True)
    shape.export(path)


@pytest.mark.parametrize("head", HEADS)
def test_a_real_head_gives_one_map_in_any_pose_format_and_unit(real_data, tmp_path, head):
    file, scale = HEADS[head]
    mesh = trimesh.load(real_data / "scans" / file, force="mesh", skip_materials=True)
    mesh.apply_scale(scale)
    rng = np.random.default_rng(0)
    for kind, unit in zip(KINDS, [*UNITS] * 3, strict=False):
        save_turned(mesh, tmp_path / head / f"{unit}.{kind}", UNITS[unit], rng)
    made = sorted((tmp_path / head).iterdir())
    original = real_data / "scans" / file
    rows = [f"{original},{head},{scale}", *(f"{path},{head}," for path in made)]
    (tmp_path / "manifest.csv").write_text("\n".join(["path,subject,units", *rows]), "utf-8")
    scans = fc.load_scans(tmp_path)
    assert len(scans.meta) == 1 and list(scans.rejected["cause"]) == [batch.COPY] * len(KINDS)
    calls = [(original, {"units": float(scale)}), *((path, {}) for path in made)]
    depth = fill(np.array(batch.each(prepare_scan_file, calls, ""))[WINDOW])
    assert rms(depth[:, None], depth).max() < 1


def test_depth_images_give_the_face_of_their_mesh(tmp_path):
    vertices, triangles = heads.person(100, 0).vertices, heads.model().triangles
    trimesh.Trimesh(vertices, triangles).export(tmp_path / "a.ply")
    x, y, z = vertices.T
    height = rasterise(np.c_[110 + x, 130 - y, z], triangles, (280, 221))[..., 0]
    zoom = 900 / (800 - z)
    frame = rasterise(np.c_[150 + x * zoom, 150 - y * zoom, z], triangles, (301, 301))[..., 0]
    images = {"h.png": (height + 300) * 100, "d.tif": (900 - height) * 10, "k.png": 800 - frame}
    for name, values in images.items():
        Image.fromarray(np.nan_to_num(values).round().astype(np.uint16)).save(tmp_path / name)
    depths = []
    for row in ["a.ply;1", "h.png;1;0,01;1", "d.tif;1;0,1;1", "k.png;1;;;900"]:
        header = "path;subject;units;mm per pixel;focal length\n"
        (tmp_path / "manifest.csv").write_text(header + row)
        depths += list(fc.load_scans(tmp_path).depth)
    mesh, *others = depths
    assert len(others) == 3 and rms(others, mesh).max() < 1


def test_bad_files_are_set_aside_and_no_file_is_changed(tmp_path, monkeypatch, capsys):
    (ann := tmp_path / "ann").mkdir()
    np.save(ann / "good.npy", raw_scan(100, 0)[0])
    shutil.copy(ann / "good.npy", ann / "twin.npy")
    trimesh.creation.icosphere(4, 90).export(ann / "ball.stl")
    (ann / "cut.ply").write_text("ply")
    (ann / "huge.obj").write_bytes(bytes(2_000_001))
    monkeypatch.setitem(limits.LIMITS, "bytes", 2_000_000)
    names = ["absent.obj", "ball.stl", "cut.ply", "good.npy", "huge.obj", "twin.npy"]
    rows = "".join(f"ann\\{name},007,test\n" for name in names)
    (tmp_path / "list.csv").write_text("path,subject,split\n" + rows)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    scans = fc.load_scans(tmp_path / "list.csv")
    assert list(scans.meta["path"]) == ["ann/good.npy"]
    assert scans.depth.shape == (1, 105, 60) and list(scans.meta["subject"]) == ["007"]
    words = ["missing", "face", "damaged", "limit", "same capture as ann/good.npy"]
    for reason, word in zip(scans.rejected["reason"], words, strict=True):
        assert word in reason
    assert list(scans.rejected["cause"]) == [
        *(batch.UNREADABLE, batch.NO_FACE, batch.UNREADABLE, batch.UNREADABLE, batch.COPY)
    ]
    assert set(scans.rejected["subject"] + scans.rejected["split"]) == {"007test"}
    assert "5 rejected" in capsys.readouterr().out
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


def test_half_a_split_is_refused(tmp_path):
    (tmp_path / "manifest.csv").write_text("path,subject,split\na.obj,a,train\nb.obj,b,")
    with pytest.raises(ValueError, match="b.obj has no split"):
        fc.load_scans(tmp_path)


@pytest.mark.parametrize(("people", "training"), [(2, 0), (5, 0), (6, 2), (12, 4)])
def test_a_small_study_spares_nobody_for_training(tmp_path, capsys, people, training):
    rows = [f"{number}.obj,{number}" for number in range(people)]
    (tmp_path / "manifest.csv").write_text("\n".join(["path,subject", *rows]))
    splits = list(fc.load_scans(tmp_path).rejected["split"])
    assert (splits.count("train"), splits.count("test")) == (training, people - training)
    assert ("built-in simulated people will train" in capsys.readouterr().out) == (not training)


def test_a_log_among_scans_is_not_scored_but_a_faceless_cloud_among_clouds_is(tmp_path):
    (ann := tmp_path / "ann").mkdir()
    np.savetxt(ann / "imu.csv", np.random.default_rng(0).normal(size=(900, 6)), delimiter=",")
    assert list(fc.load_scans(tmp_path).rejected["cause"]) == ["no face"]
    np.save(ann / "1.npy", raw_scan(100, 0)[0].reshape(-1, 3))
    scans = fc.load_scans(tmp_path)
    assert (len(scans.meta), len(scans.rejected), len(scans.lost_scans)) == (1, 1, 0)
