"""The kernels of the eigensurface paper's Table 1, and how they are applied; lesson 02."""

from collections.abc import Callable
from functools import reduce

import numpy as np

DepthMap = np.ndarray
"""Rows by columns of heights in mm, larger nearer the viewer; or a stack of such maps."""


GRADIENT = np.array([[-1, 1]])
"""The kernel of the horizontal gradient; its transpose gives the vertical one."""
LARGE_GRADIENT = np.array([[-1, 0, 0, 0, 1]])
LAPLACIAN = np.array([[0, 1, 0], [1, -4, 1], [0, 1, 0]])
"""The kernel of the Laplacian, as Table 1 prints it."""
SOBEL_X = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
"""Sobel's kernel for the slope to the right."""
SOBEL_Y = np.array([[1, 2, 1], [0, 0, 0], [-1, -2, -1]])
"""Sobel's kernel for the slope upwards, as Table 1 prints it."""


def correlate(z: DepthMap, kernel: np.ndarray) -> DepthMap:
    """Centre the kernel on each pixel, multiply and add. Edge pixels repeat beyond the border."""
    padded, (rows, columns) = _padded(z, kernel), z.shape[-2:]
    total = np.zeros(z.shape)
    for down, across in np.argwhere(kernel):
        total += kernel[down, across] * padded[..., down : down + rows, across : across + columns]
    return total


def _padded(z: DepthMap, kernel: np.ndarray) -> DepthMap:
    """As `np.pad(z, ..., "edge")`, which is slow to start."""
    (height, width), (rows, columns) = kernel.shape, z.shape[-2:]
    top, left = height // 2, width // 2
    padded = np.empty((*z.shape[:-2], rows + height - 1, columns + width - 1))
    inner = padded[..., top : top + rows, :]
    inner[..., :left], inner[..., left + columns :] = z[..., :1], z[..., -1:]
    inner[..., left : left + columns] = z
    padded[..., :top, :], padded[..., top + rows :, :] = inner[..., :1, :], inner[..., -1:, :]
    return padded


class Filter:
    """A linear representation F: some kernels, applied one after the other."""

    def __init__(self, *kernels: np.ndarray) -> None:
        self.kernels = kernels

    def __call__(self, z: DepthMap) -> DepthMap:
        return reduce(correlate, self.kernels, z.copy())

    def transposed(self, u: DepthMap) -> DepthMap:
        """Fᵀ u. As u · (F z) = (Fᵀ u) · z, a few eigensurfaces can be filtered for many maps."""
        return reduce(_handed_back, reversed(self.kernels), u)


def _handed_back(u: DepthMap, kernel: np.ndarray) -> DepthMap:
    """`correlate` in reverse: each pixel hands its value to those that it would have read."""
    (height, width), (rows, columns) = kernel.shape, u.shape[-2:]
    top, left = height // 2, width // 2
    padded = np.zeros((*u.shape[:-2], rows + height - 1, columns + width - 1))
    for down, across in np.argwhere(kernel):
        padded[..., down : down + rows, across : across + columns] += kernel[down, across] * u
    inner = padded[..., top : top + rows, :]  # the border's share goes to the edge pixels
    inner[..., 0, :] += padded[..., :top, :].sum(axis=-2)
    inner[..., -1, :] += padded[..., top + rows :, :].sum(axis=-2)
    inner[..., left] += inner[..., :left].sum(axis=-1)
    inner[..., left + columns - 1] += inner[..., left + columns :].sum(axis=-1)
    return inner[..., left : left + columns]


def sobel_x(z: DepthMap) -> DepthMap:
    """`correlate(z, SOBEL_X)` in three sums: right less left, then twice add the row below."""
    line, below, as_maps = _as_line(z)
    return as_maps(_smoothed(line[2:] - line[:-2], below))


def sobel_y(z: DepthMap) -> DepthMap:
    """`correlate(z, SOBEL_Y)` likewise: above less below, then twice add the next column."""
    line, below, as_maps = _as_line(z)
    return as_maps(_smoothed(line[: -2 * below] - line[2 * below :], 1))


def _smoothed(line: np.ndarray, step: int) -> np.ndarray:
    """The weights 1, 2, 1 are those of adding neighbours twice."""
    pairs = line[:-step] + line[step:]
    return pairs[:-step] + pairs[step:]


def _as_line(z: DepthMap) -> tuple[np.ndarray, int, Callable]:
    """The padded maps as one long line, on which each neighbour of a pixel is a fixed step ahead.

    Also gives the step to the pixel below, and a function that reads such a line as maps again.
    """
    padded = _padded(z, SOBEL_X)

    def as_maps(line: np.ndarray) -> DepthMap:
        return np.ndarray(z.shape, float, line, strides=padded.strides)

    return padded.ravel(), padded.shape[-1], as_maps
