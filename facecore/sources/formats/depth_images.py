"""Depth images, read as points. They are never resized, so holes stay holes; lesson 10."""

import io
import math
from typing import cast

import numpy as np

from facecore.sources.formats.images import has_16_bit_colour, open_image
from facecore.sources.formats.limits import Refusal, check

NARROWEST = 10  # columns of a depth image; an array with fewer lists points


def read_npy(content: bytes) -> np.ndarray:
    """A depth image, or points."""
    file, npy = io.BytesIO(content), np.lib.format
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, kind = read_header(file)
    sides = [side for side in shape if side != 1]
    check(math.prod(sides[:-1] if sides[-1] < NARROWEST else sides), "points")
    if math.prod(sides) * kind.itemsize > len(content):
        raise EOFError
    return np.load(io.BytesIO(content), allow_pickle=False).squeeze()


def read_image(content: bytes) -> np.ndarray:
    """The values in a PNG, TIFF or PGM file, at their full precision."""
    image = open_image(content)
    check(image.width * image.height, "points")
    if has_16_bit_colour(image):
        raise Refusal("16-bit depth in several channels would be read as 8-bit; save just one")
    if image.mode in ("L", "I") and image.tile and image.tile[0].codec_name.startswith("ppm"):
        _, stated_top = cast(tuple, image.tile[0].args)
        full = np.uint8(255) if image.mode == "L" else np.uint16(65535)
        stretched = np.asarray(image)  # by Pillow, from the top that the header states to `full`
        return np.round(stretched / full * stated_top).astype(full.dtype)
    if image.mode[0] in "IFL" and image.mode != "LA":
        return np.asarray(image)
    red, green, blue, alpha = np.moveaxis(np.asarray(image.convert("RGBA")), 2, 0)
    if (red != green).any() or (red != blue).any():
        raise Refusal("it is a colour picture; export the depth values as 16-bit grey or NPY")
    return red * (alpha > 0)


def measured(values: np.ndarray) -> np.ndarray:
    """Floats, NaN where nothing was measured: zeros, and a flat backdrop at either extreme."""
    depth = np.where(np.isfinite(values) & (values != 0), values, np.nan).astype(float)
    for extreme in (np.nanmin(depth), np.nanmax(depth)):
        if np.mean(depth == extreme) > 0.05:
            depth[depth == extreme] = np.nan
    if np.isnan(depth).all():
        raise Refusal("it holds no depth: it is blank, or 16-bit values were clipped to 8 bits")
    return depth


def from_camera(distance: np.ndarray, focal_length: float) -> np.ndarray:
    """The points behind a pinhole camera's frame, in the unit of its distances."""
    rows, columns = np.indices(distance.shape)
    x, y = columns - columns.mean(), rows.mean() - rows
    return np.dstack([x * distance / focal_length, y * distance / focal_length, -distance])


def from_range_image(depth: np.ndarray, mm_per_pixel: float, larger_is: str) -> np.ndarray:
    """The points of a parallel projection whose values are in millimetres."""
    if (span := np.nanmax(depth) - np.nanmin(depth)) < 15:
        raise Refusal(
            f"its depth spans only {span:.2g} mm; check `units`, "
            "and that 16-bit values were not saved as 8-bit"
        )
    nearer = larger_is == "nearer" if larger_is else _bulge(depth) + _bulge(depth.T) > 0
    rows, columns = np.indices(depth.shape)
    return np.dstack([columns * mm_per_pixel, -rows * mm_per_pixel, depth if nearer else -depth])


def _bulge(depth: np.ndarray) -> float:
    """How far the rows stand above their own ends. A head bulges towards its scanner."""
    rows = (row[~np.isnan(row)] for row in depth)
    return sum(r.sum() - len(r) * (r[0] + r[-1]) / 2 for r in rows if len(r))
