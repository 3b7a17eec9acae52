"""Depth maps: from oriented points to pixels, and on to the paper's 105 by 60; lesson 01."""

from functools import cache, lru_cache

import numpy as np
from scipy import ndimage

from facecore.geometry import template
from facecore.geometry.cloud import moved
from facecore.geometry.raster import grid_triangles, rasterise

SHAPE = (160, 120)
PIXEL = 1.2
"""The size of a depth map's pixel, in mm."""
NOSE = (85, 59.5)
"""The row and column of the origin in a wide map."""
Y, X = (np.indices(SHAPE) - np.reshape(NOSE, (2, 1, 1))) * np.reshape([-PIXEL, PIXEL], (2, 1, 1))
"""Where each pixel of a wide map lies, in mm: x to the right, and y up."""
WINDOW = np.s_[..., 15:120, 30:90]
"""What cuts the paper's map from a wide one: from the forehead to just below the mouth."""
TRIANGLES = grid_triangles(np.arange(X.size).reshape(SHAPE))


def wide_map(points: np.ndarray) -> np.ndarray:
    """The front surface of oriented points as depths in mm, NaN where there are no points."""
    pixels = np.rint(in_pixels(points)[:, :2])
    points = points[((pixels >= 0) & (pixels < SHAPE[::-1])).all(axis=1)]
    return _planes(*in_pixels(points[in_front(points)]).T)


def in_pixels(points: np.ndarray) -> np.ndarray:
    """(column, row, depth) in a wide map, for rows of (x, y, z)."""
    return points / [PIXEL, -PIXEL, 1] + [NOSE[1], NOSE[0], 0]


def in_front(points: np.ndarray) -> np.ndarray:
    """Which points are neither spikes nor hidden behind others, like teeth behind lips."""
    if not len(points):
        raise ValueError("no point lies on the face")
    places = points[:, :2] - points[:, :2].min(axis=0)
    cell = tuple((places.T / _spacing(places / PIXEL) / PIXEL + 2).astype(int))
    front = np.full((cell[0].max() + 3, cell[1].max() + 3), -1e6)
    np.maximum.at(front, cell, points[:, 2])
    covered = ndimage.grey_closing(front, 3)  # a cell may by chance hold hidden points only
    slack = 1 + 2 * np.quantile((covered - front)[front > -1e6], 0.8)  # more where it is noisy
    lowest, highest = ndimage.grey_erosion(covered, 3), ndimage.rank_filter(front, -2, 3)
    return (points[:, 2] > lowest[cell] - slack) & (points[:, 2] < highest[cell] + slack + 1)


def _spacing(places: np.ndarray) -> float:
    """How many pixels apart these places in an image lie, where there are any."""
    pixel = tuple(np.rint(places.T).astype(int))
    hit = np.zeros((pixel[0].max() + 1, pixel[1].max() + 1))
    hit[pixel] = 1
    return 1.1 / np.sqrt(np.median(ndimage.uniform_filter(hit, 15)[hit > 0]))


def _planes(column: np.ndarray, row: np.ndarray, z: np.ndarray) -> np.ndarray:
    """At each pixel, the height of a plane fitted to the nearest few points."""
    pixel = np.rint(row).astype(int) * SHAPE[1] + np.rint(column).astype(int)
    width = 0.6 * _spacing(np.column_stack([row, column]))

    def total(values: np.ndarray) -> np.ndarray:
        return _blur(np.bincount(pixel, values, X.size).reshape(SHAPE), width)

    weight = total(np.ones_like(z)) + 1e-12
    r, c, mean = (total(values) / weight for values in (row, column, z))
    # Least squares from the weighted covariances of row, column and z around each pixel.
    rr, cc = (total(v * v) / weight - m * m + 0.02 for v, m in ((row, r), (column, c)))
    rc, rz, cz = (
        total(values) / weight - means
        for values, means in ((row * column, r * c), (row * z, r * mean), (column * z, c * mean))
    )
    down, across = np.indices(SHAPE) - np.stack([r, c])
    rise = (down * (cc * rz - rc * cz) + across * (rr * cz - rc * rz)) / (rr * cc - rc * rc)
    among_points = (np.hypot(down, across) < 1.3 * width) & (weight > 0.05)
    among_points |= ndimage.binary_closing(among_points) & (weight > 1e-4)  # chance gaps
    return np.where(among_points, mean + rise, np.nan).astype(np.float32)


def _blur(image: np.ndarray, width: float) -> np.ndarray:
    return gaussian(image.shape[-2], width) @ image @ gaussian(image.shape[-1], width)


@lru_cache(64)
def gaussian(n: int, width: float) -> np.ndarray:
    """The matrix that blurs `n` values, with weight 1 on each value itself."""
    gaps = np.subtract.outer(np.arange(n), np.arange(n))
    return np.exp(-np.minimum((gaps / width) ** 2 / 2, 100))


@cache
def template_map() -> np.ndarray:
    """The wide map of the template, carried on smoothly past its outline."""
    points, normals = np.hsplit(template.template_points(), 2)
    return _spread(wide_map(points[normals[:, 2] > 0]))


def fill(maps: np.ndarray) -> np.ndarray:
    """Close the holes of wide maps, or of their windows, leaving measured pixels as they are.

    What is spread into a hole is the difference from a blurred template, so that a missing cheek
    curves away like a cheek and joins the rest without a step.
    """
    mean = _blur(template_map(), 2.5) / _blur(np.ones(SHAPE), 2.5)
    mean = mean if maps.shape[-2:] == SHAPE else mean[WINDOW]
    filled = np.array(maps, float)
    for depth in filled.reshape(-1, *mean.shape):
        holes = np.isnan(depth)
        if holes.any():
            depth[holes] = (mean + _spread(depth - mean))[holes]
    return filled


def _spread(image: np.ndarray) -> np.ndarray:
    """Give each hole a mean of the known pixels, in which the nearest count far the most."""
    known = np.isfinite(image)
    if not known.any():
        raise ValueError("A map with no measured pixel cannot be filled.")
    layers = np.stack([np.where(known, image, 0), known]).astype(float)
    total, weight = np.sum([_blur(layers, w) / w**5 for w in (1, 2.5, 6, 15, 40)], axis=0)
    return np.where(known, image, total / weight)


def redraw(wide: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """The wide map of the same surface after a rigid motion, given as a 4 by 4 matrix."""
    points = moved(np.dstack([X, Y, wide]).reshape(-1, 3), pose)
    return rasterise(in_pixels(points), TRIANGLES, SHAPE)[..., 0].astype(np.float32)
