"""How like a face is what a pose brings to the template? Lesson 01.

Lying close is not enough: most of a ball lies within a few millimetres of a face. So the score
also asks for a face's relief, with a nose, brows, eyes and lips in their places.
"""

import numpy as np
from scipy import ndimage

from facecore.geometry import depthmap
from facecore.geometry.cloud import moved
from facecore.geometry.fit import bump, trust
from facecore.geometry.template import locate

CELL = 5.0  # mm
Y, X = CELL * np.mgrid[-10:17, -11:12]
OVAL = np.clip(4 - 4 * np.hypot(X / 60, (Y - 15) / 68), 0, 1)
WHOLE = 400  # the closeness of a whole, well-fitting face


def likeness(cloud: np.ndarray, points: np.ndarray, normals: np.ndarray, pose: np.ndarray) -> float:
    """Near 1 for a face in its right pose, given a fine cloud and its patches; near 0 for none."""
    near = np.linalg.norm(moved(points, pose), axis=1) < 120
    close = closeness(points[near], normals[near], pose) / WHOLE
    return float(max(2 * relief(moved(cloud, pose)) + min(close, 1), 0) / 3)


def closeness(points: np.ndarray, normals: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """Count patches that lie along the template, less those off it; nose and eyes count most."""
    at = moved(points, poses)
    height, normal, face = locate(at)
    cosine = (normals @ poses[..., :3, :3].mT * normal).sum(axis=-1)
    along = trust(height, 6) * (cosine**2 / ((normal**2).sum(axis=-1) + 1e-3)) ** 3
    weight = face * (1 + 2 * bump(at, (0, 18, 0), (30, 30, np.inf)))
    return (weight * (along - np.where(height > 0, 0.3, 0.1) * (1 - trust(height, 14)))).sum(
        axis=-1
    )


def relief(points: np.ndarray) -> float:
    """How well the hills and hollows of oriented points agree with the template's, from -1 to 1.

    It is the mean of three agreements: down the face, across it, and around the eyes.
    """
    depths, seen = _coarse_maps(points)
    weight = OVAL * seen
    if weight.sum() < OVAL.sum() / 4:
        return 0.0
    bowl = np.stack([X**0, X, Y, X * X, X * Y, Y * Y], axis=-1)
    root = np.sqrt(weight)[seen, None]
    depths -= bowl @ np.linalg.lstsq(bowl[seen] * root, depths[seen] * root)[0]
    layers = np.stack([depths[..., 0] * seen, depths[..., 1] * seen, seen + 1e-9])

    def smoothed(down: float, across: float) -> np.ndarray:
        blurred = depthmap.gaussian(len(X), down) @ layers @ depthmap.gaussian(len(X.T), across)
        return blurred[:2] / blurred[2]

    fine, agreements = smoothed(0.6, 0.6), []
    for widths, part in [((2.5, 0.6), weight), ((0.6, 2.5), weight), ((2, 2), weight * (Y > 20))]:
        a, b = np.arcsinh((fine - smoothed(*widths)) / 1.5)  # so that the nose does not decide all
        agreements.append(2 * (part * a * b).sum() / ((part * (a * a + b * b)).sum() + 1e-9))
    return float(np.mean(agreements))


def _coarse_maps(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The depth of the scan's front, and of the template at the same points, in each cell."""
    column, row = np.rint((points[:, :2] - [X[0, 0], Y[0, 0]]) / CELL).astype(int).T
    inside = (row >= 0) & (row < len(X)) & (column >= 0) & (column < len(X.T))
    points, cell = points[inside], (row * len(X.T) + column)[inside]
    pixels = depthmap.in_pixels(points).T[[1, 0]]
    expected = ndimage.map_coordinates(depthmap.template_map(), pixels, order=1, mode="nearest")
    gap = points[:, 2] - expected
    near, front = abs(gap) < 20, np.full(X.size, -np.inf)
    np.maximum.at(front, cell[near], gap[near])
    kept = near & (gap > front[cell] - 7)
    count, *sums = (np.bincount(cell, kept * z, X.size) for z in (1, points[:, 2], expected))
    return (sums / np.maximum(count, 1)).T.reshape(*X.shape, 2), count.reshape(X.shape) > 0
