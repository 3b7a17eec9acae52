"""The template, a middling face, and how far any point lies from it; lesson 01.

Its frame is the frame of every depth map: millimetres from the nose tip, x to the viewer's right,
y up and z towards the viewer.
"""

from functools import cache

import numpy as np
from numba import njit
from scipy.ndimage import distance_transform_edt, gaussian_filter

from facecore.paths import DATA

CENTRE = np.array([0.0, 15.0, -30.0])
CORNER, CELL, CELLS = (-96.0, -104.0, -110.0), 2.0, (97, 115, 72)


@cache
def template_points() -> np.ndarray:
    """The template as rows of (x, y, z) and the outward normal there."""
    return np.load(DATA / "template.npy").astype(float)


def in_face(points: np.ndarray) -> np.ndarray:
    """1 on the face, fading to 0 towards the hair, ears and neck."""
    oval = np.linalg.norm((points - [0, 10, -20]) / [85, 88, 75], axis=-1)
    return np.clip((1 - oval) / 0.2, 0, 1)


@cache
def _field() -> np.ndarray:
    points, normals = np.hsplit(template_points().astype(np.float32), 2)
    cells = np.rint((points - CORNER) / CELL).astype(int)
    inside = np.flatnonzero(((cells >= 0) & (cells < CELLS)).all(axis=1))
    owner = np.full(CELLS, -1)
    owner[tuple(cells[inside].T)] = inside
    reach, nearest = distance_transform_edt(owner < 0, CELL, return_indices=True)
    owner = owner[tuple(nearest)]
    places = np.moveaxis(np.indices(CELLS), 0, -1) * CELL + CORNER
    height = np.einsum("...k,...k", places - points[owner], normals[owner])
    height = np.copysign(np.maximum(abs(height), reach - CELL), height)
    return np.stack([gaussian_filter(height, 0.8), in_face(points)[owner]], -1, dtype=np.float32)


def locate(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's height above the template, the normal under it, and `in_face` there."""
    found = np.zeros((*points.shape[:-1], 5))
    _interpolate(_field(), np.ascontiguousarray(points).reshape(-1, 3), found.reshape(-1, 5))
    return found[..., 0], found[..., 1:4], found[..., 4]


@njit(cache=True, nogil=True)
def _interpolate(field: np.ndarray, points: np.ndarray, found: np.ndarray) -> None:
    for n in range(len(points)):
        x = (points[n, 0] - CORNER[0]) / CELL
        y = (points[n, 1] - CORNER[1]) / CELL
        z = (points[n, 2] - CORNER[2]) / CELL
        if not (0 <= x < CELLS[0] - 1 and 0 <= y < CELLS[1] - 1 and 0 <= z < CELLS[2] - 1):
            found[n, 0] = 99
            continue
        height = dx = dy = dz = face = 0.0
        for corner in range(8):
            a, b, c = corner >> 2, corner >> 1 & 1, corner & 1
            i, j, k = int(x) + a, int(y) + b, int(z) + c
            u, v, w = 1 - abs(x - i), 1 - abs(y - j), 1 - abs(z - k)
            value = field[i, j, k, 0]
            height += u * v * w * value
            dx += (2 * a - 1) * v * w * value
            dy += (2 * b - 1) * u * w * value
            dz += (2 * c - 1) * u * v * value
            face += u * v * w * field[i, j, k, 1]
        found[n, 0], found[n, 4] = height, face
        found[n, 1], found[n, 2], found[n, 3] = dx / CELL, dy / CELL, dz / CELL
