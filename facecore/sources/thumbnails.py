"""A photo's face, with a thumbnail by which its copies are known; lesson 10."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from facecore.geometry.crop import LUMA, Crop
from facecore.sources.batch import Rejection
from facecore.sources.photo_files import read_photo
from facecore.sources.photos import prepare_photo

SIZE = (24, 24)
LEAST_CONTRAST = 0.01  # so that a blank photo's noise is not magnified


class Photo(NamedTuple):
    face: Crop | Rejection
    thumbnail: np.ndarray
    """The whole picture in grey, with mean 0 and standard deviation 1."""
    left_top: np.ndarray
    right_bottom: np.ndarray
    """The corners of the part that the manifest points to, in shares of the width and height."""


def prepare_with_thumbnail(path: Path, position: dict[str, float]) -> Photo:
    pixels, eyes, box = read_photo(path, **position)
    face: Crop | Rejection
    try:
        face = prepare_photo(pixels, eyes, box)
    except ValueError as error:
        face = Rejection(str(error))
    grey = Image.fromarray(np.float32(pixels @ LUMA if pixels.ndim == 3 else pixels))
    small = np.asarray(grey.resize(SIZE, Image.Resampling.BILINEAR))
    thumbnail = (small - small.mean()) / max(small.std(), LEAST_CONTRAST)
    if eyes is not None:
        centre, reach = np.mean(eyes, axis=0), np.ptp(eyes, axis=0).max() / 2
    elif box is not None:
        centre, reach = np.array(box[:2]), min(box[2:]) / 4
    else:
        centre, reach = np.zeros(2), np.inf
    return Photo(face, thumbnail, (centre - reach) / grey.size, (centre + reach) / grey.size)
