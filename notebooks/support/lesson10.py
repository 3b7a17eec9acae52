"""Lesson 10's figures, explorers and exercises, and its example files."""

from itertools import cycle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

import facecore as fc
from facecore.steps import ENROL_YAWS, raw_photo, raw_scan
from facecore.teaching import Explorer, Slider, exercise, plots


def study_size(scans: fc.ScanSet) -> Explorer:
    """Eight studies of one system, each on a few of the test people; lesson 10."""
    whole = fc.verify(scans, "eigensurface")
    names, counts = np.unique(whole.subjects, return_counts=True)
    orders = [np.random.default_rng(study).permutation(names[counts > 1]) for study in range(8)]
    figure, axes = plt.subplots()
    axes.axhline(whole.eer, color=plots.GREY, linestyle="--", label="all test people")
    axes.set(xlabel="study", ylabel="EER and 95% interval", xlim=(0.5, 8.5), ylim=(-0.01, 0.6))
    axes.legend(loc="upper right")
    plots.percent(axes.yaxis)

    def draw(people: int) -> str:
        picks = [np.flatnonzero(np.isin(whole.subjects, order[:people])) for order in orders]
        studies = [fc.eer_estimate(whole.distances[np.ix_(i, i)], whole.subjects[i]) for i in picks]
        rate, low, high = np.transpose([study.summary for study in studies])
        axes.vlines(range(1, 9), low, high, color=plots.BLUE, alpha=0.6)
        axes.plot(range(1, 9), rate, "o", color=plots.BLUE)
        return f"With {people} people, one system scores from {min(rate):.0%} to {max(rate):.0%}"

    alt = "The EERs of eight small studies, with their intervals, around the EER of all people."
    return Explorer(figure, draw, alt, scans, people=Slider("people", range(4, 41, 2), 8))


def _blocks(depth: np.ndarray) -> np.ndarray:
    return depth.reshape(len(depth) // 2, 2, -1, 2)


@exercise(
    hint="`depth.reshape(rows // 2, 2, columns // 2, 2)` puts each block on axes 1 and 3.",
    mistakes={
        "You averaged the zeros in, so each hole pulls its neighbours towards the camera.": (
            lambda depth: _blocks(depth).mean(axis=(1, 3))
        ),
        "You kept one pixel of each block. That is safe, but it wastes the other three.": (
            lambda depth: depth[::2, ::2]
        ),
        "A block with no measurement came out as NaN. In this format a hole is 0.": (
            lambda depth: np.ma.masked_equal(_blocks(depth), 0).mean(axis=(1, 3)).filled(np.nan)
        ),
    },
    cases=[(np.array([[800, 802, 0, 806, 0, 0], [804, 806, 808, 810, 0, 0]] * 2, float),)],
)
def halve(depth: np.ndarray) -> np.ndarray:
    """Zeros add nothing to a block's sum, so only the count needs care."""
    blocks = depth.reshape(len(depth) // 2, 2, -1, 2)
    measured = (blocks > 0).sum(axis=(1, 3))
    return blocks.sum(axis=(1, 3)) / np.maximum(measured, 1)


@exercise(
    hint="A person with k scans gives k(k - 1)/2 genuine pairs. All other pairs are impostors.",
    mistakes={
        "You counted each pair twice, once in each order.": (
            lambda counts: ((counts * (counts - 1)).sum(), counts.sum() ** 2 - (counts**2).sum())
        ),
        "Those are the right numbers. Put the genuine pairs first.": lambda counts: (
            (counts.sum() ** 2 - (counts**2).sum()) // 2,
            (counts * (counts - 1) // 2).sum(),
        ),
        "Your second number counts all pairs. Take the genuine ones away.": lambda counts: (
            (counts * (counts - 1) // 2).sum(),
            counts.sum() * (counts.sum() - 1) // 2,
        ),
    },
    cases=[(np.array([3, 3, 3]),), (np.array([1, 2, 6, 1]),)],
)
def count_pairs(counts: np.ndarray) -> tuple[int, int]:
    """Genuine pairs are the scarce kind: 30 people scanned twice give 30, and 1,740 impostors.

    One more false rejection then moves the false reject rate by over three points.
    """
    genuine = (counts * (counts - 1) // 2).sum()
    return genuine, counts.sum() * (counts.sum() - 1) // 2 - genuine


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
