"""The road that every scan takes, simulated or real: points, a pose, a depth map; lesson 01."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from facecore.geometry.depthmap import SHAPE, WINDOW, fill, redraw
from facecore.geometry.orient import orient
from facecore.sources.sets import ScanSet


def prepare_scan(points: np.ndarray, mm_per_unit: float | None = None) -> np.ndarray:
    """The wide map of the face among (n, 3) points, or a ValueError that says why there is none."""
    return orient(points, mm_per_unit).wide


def scan_set(
    wides: Sequence[np.ndarray], meta: pd.DataFrame, origin: str, rejected: pd.DataFrame
) -> ScanSet:
    """Gather wide maps into a set, and cut the paper's map from each."""
    wide = np.array(wides, np.float32).reshape(-1, *SHAPE)
    return ScanSet(fill(wide[WINDOW]), meta, wide, origin, rejected)


def misaligned(scans: ScanSet, degrees: float = 0.0, mm: float = 0.0, seed: int = 0) -> ScanSet:
    """The same scans, oriented worse; lessons 04 and 08.

    Each face is turned about its nose tip and shifted, in random directions. `degrees` and `mm`
    are the root-mean-square angle and distance. One seed gives the same directions at every size.
    """
    if not (0 <= degrees <= 45 and 0 <= mm <= 30):
        raise ValueError(f"Give 0 to 45 degrees and 0 to 30 mm, not {degrees} and {mm}.")
    if not (degrees or mm):
        return scans
    errors = np.random.default_rng(seed).normal(0, 3**-0.5, (len(scans.wide), 2, 3))
    return displaced(scans, degrees * errors[:, 0], mm * errors[:, 1])


def displaced(scans: ScanSet, turns: np.ndarray, shifts: np.ndarray) -> ScanSet:
    """Turn each face by its row of degrees about x, y and z, and shift it by its row of mm."""
    wide, pose = np.empty_like(scans.wide), np.eye(4)
    for i, (turn, shift) in enumerate(zip(turns, shifts, strict=True)):
        pose[:3, :3] = Rotation.from_rotvec(turn, degrees=True).as_matrix()
        pose[:3, 3] = shift
        wide[i] = redraw(scans.wide[i], pose)
    return replace(scans, depth=fill(wide[WINDOW]), wide=wide)
