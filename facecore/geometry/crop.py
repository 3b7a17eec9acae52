"""From a photo to the paper's 122 by 100 crop, with the backdrop blanked; lesson 05."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from facecore.geometry.cylinder import CROP, PIXEL, mean_view
from facecore.geometry.face_search import locate
from facecore.geometry.finder import Place, Pyramid, Window, grid

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
LARGEST = 1600  # pixels of a photo that are kept
BESIDE = ((50, 84), 3.0)  # the window in which the wall is looked for


class Crop(NamedTuple):
    """A face as the methods see it, which pixels are head, and the yaw that the pixels show."""

    image: np.ndarray
    mask: np.ndarray
    yaw: float


def crop_face(
    pixels: np.ndarray, eyes: np.ndarray | None = None, box: np.ndarray | None = None
) -> Crop:
    """Find the face in (H, W) or (H, W, 3) pixels, set it upright, scale it and cut it out."""
    corner = np.zeros(2, int)
    if box is not None:
        corner, end = np.maximum(box[:2] + np.c_[[-1.25, 1.25]] * box[2:].max(), 0).astype(int)
        pixels = pixels[corner[1] : end[1], corner[0] : end[0]]
    stride = -(-max(*pixels.shape, 1) // LARGEST)
    pixels = np.atleast_3d(pixels[::stride, ::stride])
    if min(pixels.shape[:2]) < 32:
        raise ValueError("The photo or its face box is too small. A face needs 50 pixels or so.")
    white = 65535 if pixels.dtype == np.uint16 else 255 if pixels.dtype.kind in "ui" else 1
    colour = pixels.astype(np.float32) / np.float32(white)
    if not -0.25 <= colour.min() <= colour.max() <= 1.25:
        raise ValueError("The pixels are not all numbers from 0 to 1. Scale them to that range.")
    place = locate(
        photo := Pyramid(colour @ LUMA if colour.shape[2] == 3 else colour[..., 0]),
        None if eyes is None else (eyes - corner) / stride,
        None if box is None else (box - np.r_[corner, 0, 0]) / stride,
    )
    grey, mask = photo.window(place, CROP, PIXEL), ~not_head(colour, place)
    if mask.mean() < 0.25:
        raise ValueError("Too little of the face is in the photo. Use one that shows all of it.")
    return Crop(exposed(np.where(mask, grey, grey[mask].mean())), mask, float(place.yaw))


def exposed(image: np.ndarray) -> np.ndarray:
    """Bring the mean half-way to mid-grey: it is partly the light's, and partly the person's."""
    return np.clip(image * (0.5 / max(float(image.mean()), 0.01)) ** 0.5, 0, 1)


@cache
def outside(yaw: int) -> np.ndarray:
    """How many millimetres outside the mean head each pixel of a crop lies; negative within.

    The neck counts as outside, since a collar may cover it.
    """
    _, y, z = mean_view(yaw).transpose(2, 0, 1)
    head = y > np.interp(z, [-85, -55, 0], [-55, -90, -110])  # the line of the jaw
    return PIXEL * (ndimage.distance_transform_edt(~head) - ndimage.distance_transform_edt(head))


def not_head(colour: np.ndarray, place: Place) -> np.ndarray:
    """The pixels of a crop that lie well outside the mean head, or show the wall beside it."""

    def look(window: Window) -> np.ndarray:
        where = place.pixels(*grid(*window)).round().astype(int)
        inside = where.clip(0, np.reshape(colour.shape[:2], (2, 1, 1)) - 1)
        return np.where((where == inside).all(axis=0)[..., None], colour[*inside], -1)

    beyond, seen, around = outside(round(place.yaw / 3) * 3), look((CROP, PIXEL)), look(BESIDE)
    smooth = ndimage.morphological_gradient(np.log(abs(around).mean(axis=2) + 0.1), 3) < 0.1
    wall = np.zeros(CROP, bool)
    for side in (1, -1) if abs(place.yaw) < 20 else (-place.side,):  # behind a turned head is hair
        beside = (side * grid(*BESIDE)[0] > 78) & (around[..., 0] >= 0)
        if (clear := beside & smooth).sum() > max(20, 0.4 * beside.sum()):
            miss = seen - np.median(around[clear], axis=0)
            level = miss.mean(axis=2, keepdims=True)
            wall |= (abs(level[..., 0]) < 0.08) & (abs(miss - level).max(axis=2) < 0.025)
    wall = ndimage.binary_opening(wall & (beyond > -12))
    rim = (beyond > 3) | (abs(grid(CROP, 1.0)[0]) > CROP[1] / 2 - 2)
    return (
        (beyond > 14)
        | (seen[..., 0] < 0)
        | ndimage.binary_dilation(ndimage.binary_propagation(wall & rim, mask=wall))
    )
