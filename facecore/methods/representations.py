"""The depth map and the twelve surfaces of Heseltine, Pears and Austin's Table 1; lesson 02."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from facecore.methods.checks import finite, look_up
from facecore.methods.filters import (
    GRADIENT,
    LAPLACIAN,
    LARGE_GRADIENT,
    SOBEL_X,
    SOBEL_Y,
    DepthMap,
    Filter,
    sobel_x,
    sobel_y,
)

Representation = str | Callable[[DepthMap], np.ndarray]
"""A name in `REPRESENTATIONS`, or a function of one map."""

CURVE_TYPES = (
    "peak", "ridge", "saddle ridge", "flat", "minimal", "pit", "valley", "saddle valley",
)  # fmt: skip
"""The classes that `curve_type` codes as 1 to 8."""


def magnitude(x: DepthMap, y: DepthMap) -> DepthMap:
    """The length of the vector (x, y) at each pixel."""
    squares = x * x
    squares += y * y
    return np.sqrt(squares, out=squares)


def curvatures(z: DepthMap, mm_per_pixel: float = 1.2) -> tuple[DepthMap, DepthMap]:
    """Mean curvature H in 1/mm, negative on a bump, and Gaussian curvature K in 1/mm²."""
    scale = 1 / (8 * mm_per_pixel)  # from a Sobel kernel's sum to a slope
    zx, zy = scale * sobel_x(z), scale * sobel_y(z)
    zxx, zxy, zyy = scale * sobel_x(zx), scale * sobel_y(zx), scale * sobel_y(zy)
    E, F, G = 1 + zx**2, zx * zy, 1 + zy**2  # Gauss's first fundamental form
    area_squared = E + G - 1
    H = (G * zxx - 2 * F * zxy + E * zyy) / (2 * area_squared * np.sqrt(area_squared))
    K = (zxx * zyy - zxy**2) / area_squared**2
    return H, K


def sign(x: np.ndarray, zero: float) -> np.ndarray:
    """-1, 0 or 1, where everything from -zero to zero counts as 0."""
    return np.subtract(x > zero, x < -zero, dtype=np.int8)


def curve_type(z: DepthMap, flat: float = 1 / 200) -> DepthMap:
    """Each pixel's class by the signs of H and K, where |H| <= flat and |K| <= flat² count as 0."""
    H, K = curvatures(z)
    codes = np.array([[1.0, 2, 3], [4, 4, 5], [6, 7, 8]])  # H = 0 rules out K > 0, as K <= H²
    return codes.take(3 * (1 + sign(H, flat)) + (1 - sign(K, flat**2)))


REPRESENTATIONS: dict[str, Callable[[DepthMap], DepthMap]] = {
    "depth": Filter(),
    "horizontal_gradient": Filter(GRADIENT),
    "vertical_gradient": Filter(GRADIENT.T),
    "horizontal_gradient_large": Filter(LARGE_GRADIENT),
    "vertical_gradient_large": Filter(LARGE_GRADIENT.T),
    "laplacian": Filter(LAPLACIAN),
    "sobel_x": Filter(SOBEL_X),
    "sobel_y": Filter(SOBEL_Y),
    "sobel_magnitude": lambda z: magnitude(sobel_x(z), sobel_y(z)),
    "horizontal_curvature": Filter(SOBEL_X, SOBEL_X),
    "vertical_curvature": Filter(SOBEL_Y, SOBEL_Y),
    "curvature": lambda z: magnitude(sobel_x(sobel_x(z)), sobel_y(sobel_y(z))),
    "curve_type": curve_type,
}
_TAKE_STACKS = tuple(REPRESENTATIONS.values())


def for_stacks(name: Representation) -> Callable[[DepthMap], DepthMap]:
    """A representation as a function of a stack. A user's function gets one map at a time."""
    function = name if callable(name) else look_up(REPRESENTATIONS, name, "representation")

    def one_by_one(maps: DepthMap) -> DepthMap:
        results = [finite(function(z.copy()), "representation's values", 1, 2, 3) for z in maps]
        if len({result.shape for result in results}) > 1:
            raise ValueError("The representation's shape varies. Make it the same for every map.")
        return np.array(results)

    return function if function in _TAKE_STACKS else one_by_one


def represent(depth: ArrayLike, name: Representation) -> DepthMap:
    """One depth map, or each in a stack, as a named representation or by your own function."""
    maps = finite(depth, "depth maps", 2, 3)
    results = np.ascontiguousarray(for_stacks(name)(maps.reshape(-1, *maps.shape[-2:])))
    return results[0] if maps.ndim == 2 else results
