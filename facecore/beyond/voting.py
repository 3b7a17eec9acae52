"""Regional voting, the default verifier: parts of two faces vote on how alike they are; lesson 08.

The settings were chosen on simulator seeds from 100 up and on RAP3DF's training people.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from threadpoolctl import threadpool_limits

from facecore.geometry.depthmap import PIXEL, X, Y
from facecore.sources.sets import ScanSet

STEEPEST = 4.0  # a greater slope is a cliff, which a scanner measures badly
BLUR = 3.6  # mm
SAMPLED = slice(1, None, 3)  # after that blur, every third row and column is enough
RADIUS = 18.0  # mm: the reach of a region, and the gap from one region's centre to the next
SLIDE = 2  # rows by which one scan of a pair may move up or down
FLOOR = 0.02  # added to a region's distance, so that no one region can decide a pair

IDEAS = ("regions", "whitening", "symmetry", "sliding", "cohort")
VOTING_LADDER = {
    step: {idea: idea in IDEAS[:count] for idea in IDEAS}
    for count, step in enumerate(["measured slopes", *(f"+ {idea}" for idea in IDEAS)])
}
"""The options of `voting` as its ideas are added one at a time. The last step is the default."""


class Faces(NamedTuple):
    """The same part of many faces, one face a row, the training scans first."""

    values: np.ndarray
    """How each slope differs from the average face's."""
    weights: np.ndarray
    """From 1 where a value was measured to 0 where it was not."""
    places: np.ndarray
    """Each column's (x, y) in mm."""

    def pick(self, rows: np.ndarray) -> "Faces":
        """Some of the faces."""
        return Faces(self.values[rows], self.weights[rows], self.places)


def slopes(depth: np.ndarray, pixel: float) -> np.ndarray:
    """A map's slopes down and across, (2, rows, columns); NaN at holes and cliffs."""
    both = np.stack(np.gradient(depth, pixel))
    return np.where((both**2).sum(axis=0) < STEEPEST**2, both, np.nan)


def mirrored(slope: np.ndarray) -> np.ndarray:
    """The slopes of the mirror image: left and right swap, and the slope across changes sign."""
    return np.stack([slope[0], -slope[1]])[..., ::-1]


def smoothed(views: list[np.ndarray], pixel: float) -> tuple[np.ndarray, np.ndarray]:
    """The local mean of what the views measured, and how much that was, at each `SAMPLED` pixel."""
    down, across = (_blur(n, BLUR / pixel) for n in views[0].shape[1:])
    known = np.isfinite(views)
    total, weight = (down @ a.sum(axis=0) @ across.T for a in (np.where(known, views, 0), known))
    return total / (weight + 1e-4), weight.clip(max=1)


@cache
def _blur(n: int, width: float) -> np.ndarray:
    return gaussian_filter1d(np.eye(n, dtype=np.float32), width, mode="constant")[SAMPLED]


def masked_distances(a: Faces, b: Faces) -> tuple[np.ndarray, np.ndarray]:
    """‖a - b‖² / (‖a‖² + ‖b‖²) for every pair, over what both measured; and how much that was.

    It is 0 for equal faces, about 1 for unrelated ones, and exactly 1 if nothing overlaps.
    """
    seen_a, seen_b = a.values * a.weights, b.values * b.weights
    squares = (seen_a * a.values) @ b.weights.T + a.weights @ (seen_b * b.values).T
    return 1 - 2 * (seen_a @ seen_b.T) / (squares + 1e-6), a.weights @ b.weights.T


def discs(faces: Faces) -> Iterator[Faces]:
    """Cut the faces into overlapping discs."""
    for centre in np.unique(np.rint(faces.places / RADIUS), axis=0) * RADIUS:
        inside = np.linalg.norm(faces.places - centre, axis=1) < RADIUS
        yield Faces(faces.values[:, inside], faces.weights[:, inside], faces.places[inside])


def vote(parts: list[Faces], others: Iterable[Faces]) -> np.ndarray:
    """The geometric mean of the parts' distances, each counted by how much of it overlaps."""
    n = len(parts[0].values)
    total, count = np.zeros((2, n, n), np.float32)
    for a, b in zip(parts, others, strict=True):
        for rows in np.array_split(np.arange(n), 1 + n // 400):  # so that memory stays small
            distances, overlap = masked_distances(a.pick(rows), b)
            total[rows] += overlap * np.log(distances + FLOOR)
            count[rows] += overlap
    return np.exp(total / (count + 1))


def whitened(faces: Faces, people: np.ndarray, share: float, changes_only: bool = False) -> Faces:
    """Turn down each pattern that holds more than about `share` of the training variance.

    `people` says whose each training scan is. The changes between one person's scans count
    again, five times as large. With `changes_only`, no other pattern is turned down.
    """
    seen = faces.values * faces.weights
    training, same = seen[: len(people)], (people[:, None] == people).astype(seen.dtype)
    changes = 5 * (training - same @ training / same.sum(axis=1, keepdims=True))
    both = np.vstack([training, changes])
    _, spread, patterns = np.linalg.svd(changes if changes_only else both, full_matrices=False)
    kept = 1 / np.sqrt(1 + spread**2 / (share * np.sum(both**2) + 1e-12))
    return faces._replace(values=faces.values - (seen @ patterns.T * (1 - kept)) @ patterns)


def against_cohort(distances: np.ndarray, cohort: int) -> np.ndarray:
    """Judge each distance by how far both its scans lie from the first `cohort` scans, strangers.

    The log distance becomes a z-score from each side. The 0.1 steadies a small cohort's spread.
    """
    logs = np.log(distances)
    strangers = logs[:, :cohort]
    z = (logs - strangers.mean(axis=1)[:, None]) / (strangers.std(axis=1)[:, None] + 0.1)
    return np.exp(0.1 * (z + z.T))


def slope_faces(scans: ScanSet, symmetry: bool = True, slide: int = 0) -> Faces:
    """How each scan's slopes differ from the training scans' mean. Symmetry folds them in half.

    `slide` moves the test scans down by some rows. Training scans stay, so whitening is the same.
    """

    def views(wide: np.ndarray) -> list[np.ndarray]:
        slope = slopes(wide, PIXEL)
        return [slope, mirrored(slope)] if symmetry else [slope]

    train = scans.training
    total = sum(np.nansum(views(wide), axis=0) for wide in scans.wide[train])
    count = sum(np.isfinite(views(wide)).sum(axis=0) for wide in scans.wide[train])
    mean = np.float32(total / np.where(count, count, np.nan))
    x, y = (np.stack([axis[SAMPLED, SAMPLED]] * 2) for axis in (X, Y))
    used = (np.hypot(x / 75, (y - 15) / 105) < 1) & ((x > 0) | (not symmetry))
    values, weights = np.empty((2, len(train), used.sum()), np.float32)
    for row, i in enumerate(np.argsort(~train, kind="stable")):
        wide = scans.wide[i]
        if slide and not train[i]:
            wide = np.pad(wide[:-slide], [(slide, 0), (0, 0)], constant_values=np.nan)
        value, weight = smoothed([view - mean for view in views(wide)], PIXEL)
        values[row], weights[row] = value[used], weight[used]
    return Faces(values, weights, np.column_stack([x[used], y[used]]))


def voters(
    scans: ScanSet, regions: bool, whitening: bool, symmetry: bool, slide: int = 0
) -> Iterator[Faces]:
    """The parts that vote: the whole face, or its regions. Whitening acts on both in turn."""
    faces = slope_faces(scans, symmetry, slide)
    people, _ = pd.factorize(scans.meta["subject"][scans.training])
    if whitening:
        faces = whitened(faces, people, share=0.025, changes_only=True)
    if not regions:
        yield faces
        return
    for region in discs(faces):
        yield whitened(region, people, share=0.1) if whitening else region


def regional_voting(
    scans: ScanSet,
    regions: bool = True,
    whitening: bool = True,
    symmetry: bool = True,
    sliding: bool = True,
    cohort: bool = True,
) -> np.ndarray:
    """The default: compare slopes where both scans were measured. Each option adds one idea."""
    trained = scans.training.sum()
    with threadpool_limits(1):  # threads make these many small products crawl if a core is busy
        parts = list(voters(scans, regions, whitening, symmetry))
        distances = vote(parts, parts)
        if sliding:
            slid = voters(scans, regions, whitening, symmetry, SLIDE)
            distances = np.minimum(distances, vote(parts, slid))
    distances = np.minimum(distances, distances.T)  # a sliding down is b sliding up
    if cohort:
        distances = against_cohort(distances, trained)
    np.fill_diagonal(distances, 0)
    return distances[trained:, trained:]
