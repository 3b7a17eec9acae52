"""A small, untidy collection of files, such as a colleague might hand over; lesson 10."""

from itertools import cycle
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from facecore.sources.simulated_photos import ENROL_YAWS, raw_photo
from facecore.sources.simulated_scans import raw_scan

SEED = 10


def write_scans(folder: Path) -> Path:
    """Twelve simulated people in sub-folders, in any pose and unit, and five files of no use."""
    rng, units = np.random.default_rng(SEED), cycle([1, 10, 1000, 1])
    for number in range(12):
        (home := folder / f"{number + 1:03}").mkdir(parents=True)
        for condition, suffix in (("frontal", "ply"), ("happy", "ply"), ("left", "npy")):
            grid, _ = raw_scan(SEED, number, condition)
            points = Rotation.from_quat(rng.normal(size=4)).apply(grid[np.isfinite(grid[..., 2])])
            points, file = np.float32(points / next(units)), home / f"{condition}.{suffix}"
            np.save(file, points) if suffix == "npy" else trimesh.PointCloud(points).export(file)
    trimesh.creation.icosphere(4, 90).export(folder / "002" / "calibration.stl")
    (folder / "005" / "up.ply").write_bytes((folder / "005" / "happy.ply").read_bytes()[:5000])
    (folder / "006" / "happy 2.ply").write_bytes((folder / "006" / "happy.ply").read_bytes())
    (folder / "007" / "old.wrl").write_text("#VRML V2.0 utf8\n")
    (folder / "007" / "notes.txt").write_text("Scanned on Monday.\n")
    return folder


def write_photos(folder: Path) -> Path:
    """Eight simulated people in one folder. Of two more probes, one is blank and one is missing."""
    folder.mkdir(parents=True)
    shots = [(yaw, "natural", 1) for yaw in ENROL_YAWS]
    shots += [(-60, "natural", 2), (0, "side", 2), (30, "frontal", 2)]
    lines = ["Path;Subject;Split;Yaw"]
    for number in range(8):
        for yaw, light, sitting in shots:
            name, pixels = f"IMG_{len(lines):04}.png", raw_photo(SEED, number, yaw, light, sitting)
            Image.fromarray(np.uint8(pixels * 255 + 0.5)).save(folder / name, compress_level=1)
            lines.append(
                f"{name};{number + 1:03};" + (f"enrol;{yaw}" if sitting == 1 else "probe;")
            )
    Image.new("L", (200, 200), "grey").save(folder / "IMG_0098.png")
    lines += ["IMG_0098.png;008;probe;", "IMG_0099.png;008;probe;"]
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder / "manifest.csv"
