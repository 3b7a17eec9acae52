"""The one rasteriser: scanner, camera, shadows and cylinders all draw through it."""

import numpy as np
from numba import njit


def rasterise(vertices: np.ndarray, triangles: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Draw triangles with a z-buffer, whichever way they are wound.

    Each row of `vertices` is (column, row, depth, any further values). The result has shape
    (rows, columns, 1 + further values): the depth and the values of the nearest surface, which is
    the one of largest depth, and NaN where there is none. Pixel centres are whole numbers.
    """
    image = np.full((*shape, vertices.shape[1] - 2), np.nan)
    _draw(np.ascontiguousarray(vertices, float), np.ascontiguousarray(triangles, np.int32), image)
    return image


@njit(cache=True, nogil=True)
def _draw(v: np.ndarray, triangles: np.ndarray, image: np.ndarray) -> None:
    rows, columns, channels = image.shape
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, ay, bx, by, cx, cy = v[a, 0], v[a, 1], v[b, 0], v[b, 1], v[c, 0], v[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if not abs(area) > 1e-12:  # no area, or a NaN corner
            continue
        top, bottom = max(min(ay, by, cy), 0.0), min(max(ay, by, cy), rows - 1.0)
        left, right = max(min(ax, bx, cx), 0.0), min(max(ax, bx, cx), columns - 1.0)
        for y in range(int(np.ceil(top)), int(np.floor(bottom)) + 1):
            for x in range(int(np.ceil(left)), int(np.floor(right)) + 1):
                wb = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area
                wc = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area
                wa = 1.0 - wb - wc
                if wa < -1e-9 or wb < -1e-9 or wc < -1e-9:
                    continue
                if not image[y, x, 0] >= wa * v[a, 2] + wb * v[b, 2] + wc * v[c, 2]:
                    for k in range(channels):
                        image[y, x, k] = wa * v[a, k + 2] + wb * v[b, k + 2] + wc * v[c, k + 2]


def in_view(
    points: np.ndarray, triangles: np.ndarray, turn: np.ndarray, pixel: float = 1.5
) -> np.ndarray:
    """Which vertices a distant viewer, or lamp, sees once the mesh has turned by `turn`."""
    seen = points @ turn.T / pixel
    seen[:, :2] -= [seen[:, 0].min(), seen[:, 1].min()]
    column, row = (seen[:, :2] + 0.5).astype(int).T
    depth = rasterise(seen, triangles, (row.max() + 1, column.max() + 1))
    return ~(depth[row, column, 0] > seen[:, 2] + 3)


def grid_triangles(index: np.ndarray) -> np.ndarray:
    """Two triangles for each square of a grid, given the number of the vertex at each node."""
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    return np.stack([a, b, c, b, d, c], axis=-1).reshape(-1, 3).astype(np.int32)
