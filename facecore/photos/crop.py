"""From a photo to the paper's 122 by 100 crop, with the backdrop blanked; lesson 05."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from facecore.photos.cylinder import CROP, CROP_PIXEL, mean_view
from facecore.photos.face_search import find_face
from facecore.photos.finder import Place, Pyramid, Window, grid

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
LARGEST = 1600  # pixels of a photo that are kept
SMALLEST = 32  # pixels of a photo's shorter side
BOX_REACH = 1.25  # how many times a face box's size is kept on each side of its centre
LEAST_HEAD = 0.25  # the share of a crop that must be head

# Millimetres outside the mean head's outline; negative within.
SURELY_NOT_HEAD, RIM, DEEPEST_WALL = 14, 3, -12
JAW = ([-85, -55, 0], [-55, -90, -110])  # the height of its line at three depths, in mm

# Finding the wall.
BESIDE = ((50, 84), 3.0)  # the window in which it is looked for
CLEAR_OF_HEAD = 78  # mm to one side of the head's centre
FRONTAL = 20  # degrees; behind a head that is turned further lies hair, not wall
SMOOTH = 0.1  # the most that the logarithm of a wall's grey changes among neighbours
FEWEST_PIXELS, LEAST_SHARE = 20, 0.4  # of a side that must be smooth
SAME_GREY, SAME_TINT = 0.08, 0.025  # how far a pixel may lie from the wall's colour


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
        reach = BOX_REACH * box[2:].max()
        corner, end = np.maximum([box[:2] - reach, box[:2] + reach], 0).astype(int)
        pixels = pixels[corner[1] : end[1], corner[0] : end[0]]
    stride = -(-max(*pixels.shape, 1) // LARGEST)
    pixels = np.atleast_3d(pixels[::stride, ::stride])
    if min(pixels.shape[:2]) < SMALLEST:
        raise ValueError("The photo or its face box is too small. A face needs 50 pixels or so.")
    white = 65535 if pixels.dtype == np.uint16 else 255 if pixels.dtype.kind in "ui" else 1
    colour = pixels.astype(np.float32) / np.float32(white)
    if not -0.25 <= colour.min() <= colour.max() <= 1.25:
        raise ValueError("The pixels are not all numbers from 0 to 1. Scale them to that range.")
    place = find_face(
        photo := Pyramid(colour @ LUMA if colour.shape[2] == 3 else colour[..., 0]),
        None if eyes is None else (eyes - corner) / stride,
        None if box is None else (box - np.r_[corner, 0, 0]) / stride,
    )
    grey, mask = photo.window(place, CROP, CROP_PIXEL), ~not_head(colour, place)
    if mask.mean() < LEAST_HEAD:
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
    head = y > np.interp(z, *JAW)
    return CROP_PIXEL * (
        ndimage.distance_transform_edt(~head) - ndimage.distance_transform_edt(head)
    )


def not_head(colour: np.ndarray, place: Place) -> np.ndarray:
    """The pixels of a crop that lie well outside the mean head, or show the wall beside it."""
    beyond, seen = outside(round(place.yaw / 3) * 3), _look(colour, place, (CROP, CROP_PIXEL))
    wall = np.zeros(CROP, bool)
    for wall_colour in _wall_colours(colour, place):
        miss = seen - wall_colour
        grey = miss.mean(axis=2, keepdims=True)
        wall |= (abs(grey[..., 0]) < SAME_GREY) & (abs(miss - grey).max(axis=2) < SAME_TINT)
    wall = ndimage.binary_opening(wall & (beyond > DEEPEST_WALL))
    rim = (beyond > RIM) | (abs(grid(CROP, 1.0)[0]) > CROP[1] / 2 - 2)
    wall_from_rim = ndimage.binary_dilation(ndimage.binary_propagation(wall & rim, mask=wall))
    return (beyond > SURELY_NOT_HEAD) | (seen[..., 0] < 0) | wall_from_rim


def _wall_colours(colour: np.ndarray, place: Place) -> Iterator[np.ndarray]:
    """The colour on each side of the head, where that side is plain."""
    around = _look(colour, place, BESIDE)
    smooth = ndimage.morphological_gradient(np.log(abs(around).mean(axis=2) + 0.1), 3) < SMOOTH
    for side in (1, -1) if abs(place.yaw) < FRONTAL else (-place.side,):
        beside = (side * grid(*BESIDE)[0] > CLEAR_OF_HEAD) & (around[..., 0] >= 0)
        if (beside & smooth).sum() > max(FEWEST_PIXELS, LEAST_SHARE * beside.sum()):
            yield np.median(around[beside & smooth], axis=0)


def _look(colour: np.ndarray, place: Place, window: Window) -> np.ndarray:
    """The colours in a window around a place; -1 where it leaves the photo."""
    where = place.pixels(*grid(*window)).round().astype(int)
    inside = where.clip(0, np.reshape(colour.shape[:2], (2, 1, 1)) - 1)
    return np.where((where == inside).all(axis=0)[..., None], colour[*inside], -1)


def prepare_photo(
    pixels: ArrayLike, eyes: ArrayLike | None = None, box: ArrayLike | None = None
) -> Crop:
    """Find and crop the face in a grey or colour photo, or raise `ValueError` if it has none.

    `eyes` are two (x, y), and `box` is a face's centre x, centre y, width and height, in pixels.
    """
    pixels = np.asarray(pixels)
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,)):
        raise ValueError(f"The photo has shape {pixels.shape}. Give (H, W) or (H, W, 3).")
    size = np.array(pixels.shape[1::-1])
    if eyes is not None:
        eyes = np.asarray(eyes, float)
        if eyes.shape != (2, 2) or not np.all((eyes >= 0) & (eyes <= size)):
            raise ValueError("The eyes are not in the photo. Give two (x, y), in pixels.")
        if np.hypot(*(eyes[0] - eyes[1])) < 2:
            raise ValueError("Both eyes are at one point. For a profile, give a face box.")
        eyes = eyes[np.argsort(eyes[:, 0])]
    if box is not None:
        box = np.asarray(box, float)
        if box.shape != (4,) or not np.all((box > 0) & (box < [*size, np.inf, np.inf])):
            raise ValueError(
                "The face box is not in the photo. Give centre x, centre y, width and height."
            )
    return crop_face(pixels, eyes, box)
