"""Guess where a face lies, in any pose, by letting pairs of points vote; lesson 01.

Stand on a point with its normal as "up". How far away and how high another point is, and how its
normal leans, do not depend on the pose. So each pair in a scan can look up the pairs like it on
the template, and vote for where on the face its first point is and how the face is spun about it.
"""

from functools import cache

import numpy as np
from numba import njit

from facecore.geometry import template
from facecore.geometry.cloud import patches, thin

SPACING, REACH = 8.0, 80.0  # mm between patches, and the longest pair
SPINS, LEANS, RINGS, LEVELS = 32, 7, 10, 27  # how many bins; a bearing has 16 steps to a spin


def guesses(points: np.ndarray, normals: np.ndarray, step: int) -> np.ndarray:
    """Poses that may carry patches onto the template, best first. One in `step` votes."""
    anchors, starts, slots, bearings = _table()
    frames = _frames(points, normals, step)
    votes = np.zeros((len(frames), len(anchors) * SPINS), np.float32)
    for frame, tally in zip(frames, votes, strict=True):
        _vote(_pairs(frame, points, normals), starts, slots, bearings, tally)
    best = np.argsort(-votes.max(axis=1), kind="stable")
    anchor, spin = np.divmod(votes.argmax(axis=1)[best], SPINS)
    angle = spin * 2 * np.pi / SPINS
    turn = np.tile(np.eye(4), (len(best), 1, 1))
    turn[:, 0, 0] = turn[:, 1, 1] = np.cos(angle)
    turn[:, 1, 0], turn[:, 0, 1] = np.sin(angle), -np.sin(angle)
    return anchors[anchor] @ turn @ np.linalg.inv(frames[best])


def _frames(points: np.ndarray, normals: np.ndarray, step: int) -> np.ndarray:
    """Axes standing on every so-manyth patch, with z out of the side that bulges."""
    origins, z = points[::step], normals[::step]
    others = points[:: max(4, len(points) // 2000)]
    near = origins @ others.T * 2 - (others**2).sum(1) > (origins**2).sum(1)[:, None] - REACH**2
    inwards = near @ others - near.sum(axis=1, keepdims=True) * origins
    z = z * np.where((inwards * z).sum(axis=1, keepdims=True) > 0, -1, 1)
    x = np.cross(z, [0.36, 0.48, 0.8001])  # any direction across the normal will do
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    frames = np.tile(np.eye(4), (len(z), 1, 1))
    frames[:, :3] = np.stack([x, np.cross(z, x), z, origins], axis=-1)
    return frames


@cache
def _table() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The template's frames, and its pairs sorted by kind: starts, anchors and bearings."""
    points, normals = patches(thin(template.template_points()[:, :3], 3.5), SPACING)
    face = template.in_face(points)
    points, normals, face = points[face > 0.3], normals[face > 0.3], face[face > 0.3]
    frames = _frames(points, normals, 1)
    frames = frames[np.linalg.norm(points - [0, 20, -20], axis=1) < 55]
    pairs = [_pairs(frame, points, normals) for frame in frames]
    anchor = np.repeat(np.arange(len(frames)), [len(pair) for pair in pairs])
    kind, bearing = np.vstack(pairs).T
    order = np.argsort(kind, kind="stable")
    starts = np.searchsorted(kind[order], np.arange(RINGS * LEVELS * LEANS**2 + 1))
    return frames, starts, (anchor[order] * SPINS).astype(np.int16), bearing[order].astype(np.int16)


def _pairs(frame: np.ndarray, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
    pairs = np.empty((len(points), 2), np.int64)
    return pairs[: _describe(frame, points, normals, pairs)]


@njit(cache=True, nogil=True)
def _describe(f: np.ndarray, points: np.ndarray, normals: np.ndarray, pairs: np.ndarray) -> int:
    """Write the kind and the bearing of each patch within reach of frame `f`, and count them."""
    count = 0
    for i in range(len(points)):
        a, b, c = points[i, 0] - f[0, 3], points[i, 1] - f[1, 3], points[i, 2] - f[2, 3]
        if a * a + b * b + c * c >= REACH**2:
            continue
        x = a * f[0, 0] + b * f[1, 0] + c * f[2, 0]
        y = a * f[0, 1] + b * f[1, 1] + c * f[2, 1]
        z = a * f[0, 2] + b * f[1, 2] + c * f[2, 2]
        radius = np.sqrt(x * x + y * y)
        if radius < SPACING:
            continue
        a, b, c = normals[i, 0], normals[i, 1], normals[i, 2]
        scale = (0.499 if a * f[0, 2] + b * f[1, 2] + c * f[2, 2] > 0 else -0.499) / radius
        u = scale * (a * f[0, 0] + b * f[1, 0] + c * f[2, 0])
        v = scale * (a * f[0, 1] + b * f[1, 1] + c * f[2, 1])
        place = int(radius / REACH * RINGS) * LEVELS + int((z / REACH + 1) / 2 * LEVELS)
        lean = int((u * x + v * y + 0.5) * LEANS) * LEANS + int((v * x - u * y + 0.5) * LEANS)
        pairs[count, 0] = place * LEANS**2 + lean
        pairs[count, 1] = int((np.arctan2(y, x) / (2 * np.pi) + 0.5) * SPINS * 16)
        count += 1
    return count


@njit(cache=True, nogil=True)
def _vote(
    pairs: np.ndarray,
    starts: np.ndarray,
    slots: np.ndarray,
    bearings: np.ndarray,
    tally: np.ndarray,
) -> None:
    """Add to `tally` the anchor and spin that each like pair on the template stands for."""
    for i in range(len(pairs)):
        first, last = starts[pairs[i, 0]], starts[pairs[i, 0] + 1]
        weight = np.float32(1 / np.sqrt(last - first + 10))  # a common kind of pair says little
        for j in range(np.uint64(first), np.uint64(last)):  # unsigned indices are twice as quick
            spin = (bearings[j] - pairs[i, 1] + 8) >> 4 & (SPINS - 1)
            tally[np.uint64(slots[j] + spin)] += weight
