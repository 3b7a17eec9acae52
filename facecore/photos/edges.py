"""The directions of a photo's edges, which change less with the light than its greys; lesson 09."""

import numpy as np
from numba import njit
from scipy.ndimage import uniform_filter

DIRECTIONS = 8


def edge_channels(image: np.ndarray, cell: int, reach: int = 9, floor: float = 0.01) -> np.ndarray:
    """How much edge runs in each direction in each `cell` by `cell` block: (rows, columns, 8).

    Each gradient is divided by the typical gradient in the `reach` pixels around it, so that a
    face in shadow counts as much as one in the sun. `floor` keeps mere noise from being blown up.
    """
    down, across = np.gradient(np.asarray(image, np.float32))
    energy = down**2 + across**2
    strength = np.sqrt(energy / (abs(uniform_filter(energy, reach)) + np.float32(floor**2)))
    direction = (np.arctan2(down, across) / np.float32(2 * np.pi) + 1) * DIRECTIONS
    return np.sqrt(_pool(strength, direction, cell))


@njit(cache=True, nogil=True, fastmath=True)
def _pool(strength: np.ndarray, direction: np.ndarray, cell: int) -> np.ndarray:
    """Share each pixel among its two nearest directions and its four nearest cells."""
    rows, columns = strength.shape[0] // cell, strength.shape[1] // cell
    sums = np.zeros((rows + 2, columns + 2, DIRECTIONS), np.float32)
    for y in range(rows * cell):
        row, low = divmod((y + 0.5) / cell + 0.5, 1.0)
        for x in range(columns * cell):
            at = (x + 0.5) / cell + 0.5
            r, c, d = int(row), int(at), int(direction[y, x])
            right, further = at - c, direction[y, x] - d
            for k, share in ((d % DIRECTIONS, 1 - further), ((d + 1) % DIRECTIONS, further + 0)):
                amount = share * strength[y, x] / cell**2
                sums[r, c, k] += amount * (1 - low) * (1 - right)
                sums[r, c + 1, k] += amount * (1 - low) * right
                sums[r + 1, c, k] += amount * low * (1 - right)
                sums[r + 1, c + 1, k] += amount * low * right
    return sums[1:-1, 1:-1]
