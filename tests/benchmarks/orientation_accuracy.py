"""How closely a person's scans agree once oriented, judged by the simulator's true poses.

python -m tests.benchmarks.orientation_accuracy 0 1 2     (the seeds)
"""

import sys

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from facecore.geometry.orient import orient
from facecore.simulator.heads import ANCESTRIES, person
from facecore.simulator.scanner import raw_scan
from facecore.sources.simulated import scan_plan

HARD = ["left", "right", "up", "down", "hand"]


def gap(pose, other):
    """Degrees between two poses of the same points, and mm between their nose tips."""
    between = pose @ np.linalg.inv(other)
    angle = Rotation.from_matrix(between[:3, :3]).magnitude()
    return np.degrees(angle), np.linalg.norm(between[:3, 3])


def errors(seed):
    for number, scans in scan_plan(seed, scans=400, train=0).groupby("number"):
        ancestry, frontal = ANCESTRIES[person(seed, number).ancestry.argmax()], None
        for condition in scans["condition"]:  # the frontal one comes first
            grid, truth = raw_scan(seed, number, condition)
            try:
                face = orient(grid)
            except ValueError:
                yield condition, ancestry, np.inf, np.inf, 0
                continue
            if condition == "frontal":
                frontal = face.pose @ truth
            elif frontal is not None:
                yield condition, ancestry, *gap(face.pose @ truth, frontal), face.likeness


if __name__ == "__main__":
    rows = [row for seed in sys.argv[1:] or [0, 1, 2] for row in errors(int(seed))]
    table = pd.DataFrame(rows, columns=["condition", "ancestry", "degrees", "mm", "likeness"])
    hard = table["hard"] = table["condition"].isin(HARD)
    table["within"] = (table["degrees"] <= 2 + 2 * hard) & (table["mm"] <= 2 + hard)
    print(f"{np.isinf(table['mm']).sum()} rejected. Within 2° and 2 mm, or 4° and 3 mm if hard:")
    for by in ("hard", "condition", "ancestry"):
        summary = table.groupby(by).agg(
            scans=("mm", "size"),
            within=("within", "mean"),
            median_degrees=("degrees", "median"),
            median_mm=("mm", "median"),
            least_likeness=("likeness", "min"),
        )
        print(summary.round(3).to_string(), end="\n\n")
