"""The road that every photo takes, simulated or real: from pixels to a `PhotoSet`; lesson 05."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from facecore.geometry.crop import Crop, crop_face
from facecore.geometry.cylinder import CROP
from facecore.sources.sets import PhotoSet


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


def photo_set(
    prepared: list[Crop], meta: pd.DataFrame, origin: str, lost: pd.DataFrame
) -> PhotoSet:
    """Gather crops, one for each row of `meta`. `lost` has the other photos' rows and reasons."""
    images = np.array([crop.image for crop in prepared], np.float32).reshape(-1, *CROP)
    masks = np.array([crop.mask for crop in prepared], bool).reshape(-1, *CROP)
    meta = meta.assign(measured_yaw=np.array([crop.yaw for crop in prepared], float))
    return PhotoSet(images, meta, masks, origin, lost)
