"""The cylinder around a head, and how crops and meshes unwrap onto it; lesson 05.

A texture has the rows of a crop, and one column for each step of bearing around the head. Heads
are in millimetres from the point between the eyeballs.
"""

from functools import cache

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter, map_coordinates

from facecore.geometry.cloud import rotation
from facecore.geometry.raster import grid_triangles, rasterise
from facecore.methods.p2ca import middle
from facecore.photos.finder import CROP_CENTRE, grid, weights

CROP = (122, 100)
"""The rows and columns of a crop."""
CROP_PIXEL = 1.55  # mm, so that 62 mm between the eyes are 40 pixels
AXIS = np.array([0.0, 0.0, -60.0])
"""A point on the cylinder's upright axis, in mm from between the eyeballs."""
RADIUS = 83.0
"""The cylinder's radius in mm."""
DEGREES = float(np.degrees(CROP_PIXEL / RADIUS))
"""The bearing that one column of the cylinder spans, which makes it as wide as a crop's."""
COLUMNS = 168
"""The columns that span the paper's 180 degrees of the cylinder."""
WIDEST = 230
"""The columns that reach to behind the ears."""
HEIGHTS = CROP_CENTRE[1] - grid(CROP, CROP_PIXEL)[1, :, 0]
"""The height of each row, in mm above the eyes."""
HANDOVER = 3.0  # degrees in which one unwrapped photo gives way to the next


def bearings(columns: int = COLUMNS) -> np.ndarray:
    """Each column's degrees from the nose, positive to the image's right."""
    return middle((np.arange(WIDEST) - (WIDEST - 1) / 2) * DEGREES, columns)


def unwrap(
    vertices: np.ndarray, triangles: np.ndarray, values: np.ndarray, columns: int = COLUMNS
) -> np.ndarray:
    """Draw a mesh's outermost surface on the cylinder: (rows, columns, radius and then values)."""
    x, y, z = (vertices - AXIS).T
    bearing = np.degrees(np.arctan2(x, z))
    where = [
        (bearing - bearings(columns)[0]) / DEGREES,
        (HEIGHTS[0] - y) / CROP_PIXEL,
        np.hypot(x, z),
    ]
    whole = np.ptp(bearing[triangles], axis=1) < 180  # others cross the cut behind the head
    return rasterise(np.column_stack([*where, values]), triangles[whole], (CROP[0], columns))


def in_crop(points: np.ndarray, yaw: float) -> np.ndarray:
    """The (column, row, depth) in a crop of points on a head that has turned by `yaw`."""
    seen = (points - CROP_CENTRE) @ rotation(yaw).T / CROP_PIXEL
    return seen * [1, -1, 1] + [(CROP[1] - 1) / 2, (CROP[0] - 1) / 2, 0]


@cache
def mean_head(columns: int = WIDEST) -> np.ndarray:
    """The point of the mean head that each pixel of a texture shows: (rows, columns, 3)."""
    radii, angle = middle(weights()["radii"], columns), np.radians(bearings(columns))
    heights = np.broadcast_to(HEIGHTS[:, None], radii.shape)
    return np.dstack([radii * np.sin(angle), heights, radii * np.cos(angle)]) + AXIS


@cache
def mean_view(yaw: int) -> np.ndarray:
    """The point of the mean head that each pixel of a crop shows, or NaN: (rows, columns, 3)."""
    points = mean_head()[np.r_[0, 0 : CROP[0], -1], ::2].copy()
    points[0, :, 1] += CROP_PIXEL  # so that the first and last rows are covered
    points[-1, :, 1] -= CROP_PIXEL
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    ring = np.column_stack([index[:, -1], index])  # closed behind the head
    triangles, points = grid_triangles(ring[:, ::-1]), points.reshape(-1, 3)
    return rasterise(np.c_[in_crop(points, yaw), points], triangles, CROP)[..., 1:].astype("f")


def to_cylinder(head: np.ndarray, yaw: float, columns: int = COLUMNS) -> np.ndarray:
    """Lay one of `PhotoSet.heads` on the mean head and unwrap it. NaN marks what is not seen."""
    column, row, _ = in_crop(mean_head(columns), yaw).transpose(2, 0, 1)
    strip = map_coordinates(head, [row.round(), column], order=1, cval=np.nan)
    return np.where(abs(bearings(columns) - yaw) < 85, strip, np.nan)


def unwrapped_window(crop: np.ndarray, yaw: float, columns: int) -> np.ndarray:
    """The `columns` of a crop's unwrapped picture that lie around the bearing of the camera."""
    start = np.clip(round((WIDEST - columns) / 2 + yaw / DEGREES), 0, WIDEST - columns)
    return spread(to_cylinder(crop, yaw, WIDEST)[:, start : start + columns])


def unwrapped_views(crops: np.ndarray, yaws: np.ndarray) -> np.ndarray:
    """A cylinder from photos: unwrap each, and take each column from those that face it best."""
    strips = np.array([to_cylinder(*view, WIDEST) for view in zip(crops, yaws, strict=True)])
    nearness = np.exp(-abs(bearings(WIDEST) - yaws[:, None]) / HANDOVER)
    weights = nearness[:, None] * np.isfinite(strips)
    with np.errstate(invalid="ignore"):  # what no photo shows
        return spread(np.nansum(weights * strips, axis=0) / weights.sum(axis=0))


def spread(image: np.ndarray) -> np.ndarray:
    """Give each NaN the value of the nearest pixel that has one."""
    return image[*distance_transform_edt(np.isnan(image), None, False, True)]


@cache
def _depth(yaw: int) -> np.ndarray:
    return gaussian_filter(spread(in_crop(mean_view(yaw), yaw)[..., 2]), 4)


def turned(crop: np.ndarray, yaw: float, to: int) -> np.ndarray:
    """How a crop taken at `yaw` would look from the yaw `to`, were it painted on the mean head."""
    half, angle = (CROP[1] - 1) / 2, np.radians(yaw - to)
    source = half + (np.arange(CROP[1]) - half) * np.cos(angle) - _depth(to) * np.sin(angle)
    source = source.clip(0, CROP[1] - 1)
    left = np.minimum(source.astype(int), CROP[1] - 2)  # each pixel comes from between two
    at = left + CROP[1] * np.arange(CROP[0])[:, None]
    first, second = crop.take(at), crop.take(at + 1)
    return (first + (source - left) * (second - first)).astype(crop.dtype)
