"""A simulated database shaped like the eigensurface paper's; lesson 01."""

from dataclasses import replace

import numpy as np
import pandas as pd

from facecore.sources.batch import each
from facecore.sources.heads import check_settings, person, subject
from facecore.sources.scanner import CONDITIONS, NOISE, POSE_ERROR, scan
from facecore.sources.scans import prepare_scan, scan_set
from facecore.sources.sets import ScanSet, sift

TRAINING_SEED = 9001  # of people who only ever train
BUILT_IN = "built_in"  # the column of `meta` that marks them


def simulate_scans(
    seed: int = 0,
    people: int = 100,
    scans: int = 330,
    train: int = 40,
    train_captures: int = 1,
    noise: float = NOISE,
    pose_error: float = POSE_ERROR,
) -> ScanSet:
    """Scan simulated people, then find and orient each face as if it came from a file.

    `train` of the people give one frontal scan each for training. The others share the rest of
    the `scans`: a frontal one each, then other conditions at random. `train_captures` above 1 adds
    further conditions of each training person and leaves the test set as it is. `noise` is the
    sensor's error in mm, and `pose_error` how many degrees people miss a pose by.
    """
    check_settings(seed, noise, pose_error)
    plan = scan_plan(seed, people, scans, train, train_captures)
    shots = zip(plan["number"], plan["condition"], strict=True)
    calls = [(seed, *shot, float(noise), float(pose_error)) for shot in shots]
    meta = plan.drop(columns="number").assign(path=plan["subject"] + " " + plan["condition"])
    wides, meta, lost = sift(each(_prepared, calls, "Scanning and orienting"), meta)
    return scan_set(wides, meta.drop(columns="path"), "simulated", lost)


def with_training(scans: ScanSet) -> ScanSet:
    """A set with fewer than two training people gains forty simulated ones, at its end."""
    if scans.meta["subject"][scans.meta["split"] == "train"].nunique() >= 2:
        return scans
    lent = simulate_scans(TRAINING_SEED, people=41, scans=41, train=40).where("split == 'train'")
    if lent.depth.shape[1:] != scans.depth.shape[1:]:
        raise ValueError("Maps of your own size need two training people. Move people to `train`.")
    print("These scans have too few training people, so 40 built-in simulated people train.")
    theirs = lent.meta.assign(subject="built-in " + lent.meta["subject"], **{BUILT_IN: True})
    return replace(
        scans,
        depth=np.concatenate([scans.depth, lent.depth]),
        wide=np.concatenate([scans.wide, lent.wide]),
        meta=pd.concat([scans.meta.assign(**{BUILT_IN: False}), theirs], ignore_index=True),
    )


def scan_plan(
    seed: int = 0, people: int = 100, scans: int = 330, train: int = 40, train_captures: int = 1
) -> pd.DataFrame:
    """Who is scanned under which condition: `number`, `subject`, `condition` and `split`."""
    tested, (frontal, *others) = people - train, CONDITIONS
    if not (train >= 0 and 0 < tested <= scans - train <= 10 * tested and 0 < train_captures <= 10):
        raise ValueError(
            f"{scans} scans cannot be shared among {people} people, {train} of them for training. "
            "Leave at least one person for testing, and give each person from 1 to 10 scans."
        )
    rng = np.random.default_rng([seed, people, scans])
    extra = rng.permutation(np.repeat(np.arange(tested), len(others)))[: scans - people]
    counts = [*[train_captures - 1] * train, *np.bincount(extra, minlength=tested)]
    rows = [
        (number, subject(number), condition, "train" if number < train else "test")
        for number, count in enumerate(counts)
        for condition in [frontal, *(others[i] for i in sorted(rng.permutation(9)[:count]))]
    ]
    return pd.DataFrame(rows, columns=["number", "subject", "condition", "split"])


def raw_scan(
    seed: int,
    number: int,
    condition: str = "frontal",
    noise: float = NOISE,
    pose_error: float = POSE_ERROR,
    turn: tuple[float, float, float] = (0, 0, 0),
) -> tuple[np.ndarray, np.ndarray]:
    """One scan of the database as the scanner gave it, and its true pose: see `scanner.scan`."""
    if condition not in CONDITIONS:
        raise ValueError(f"Unknown condition {condition!r}: choose from {', '.join(CONDITIONS)}.")
    rng = np.random.default_rng([seed, number, 3, list(CONDITIONS).index(condition)])
    return scan(person(seed, number), condition, rng, noise, pose_error, turn)


def _prepared(
    seed: int, number: int, condition: str, noise: float, pose_error: float
) -> np.ndarray:
    grid, _ = raw_scan(seed, number, condition, noise, pose_error)
    return prepare_scan(grid[np.isfinite(grid[..., 2])])
