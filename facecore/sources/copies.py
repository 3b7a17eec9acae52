"""One capture saved twice would match itself perfectly, so copies are set aside; lesson 10."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image
from scipy.ndimage import gaussian_filter

from facecore.geometry.depthmap import X, Y, template_map
from facecore.photos.crop import LUMA, Crop, prepare_photo
from facecore.sources.batch import COPY, Rejection
from facecore.sources.formats.photos import read_photo
from facecore.sources.names import on_disk

THUMBNAIL = (24, 24)
LEAST_CONTRAST = 0.01  # so that a blank photo's noise is not magnified
# The most that any pixel of two thumbnails may differ, in standard deviations of their grey.
# Saving again changed one by up to 0.16; the closest two photos of five sets differ by 0.22.
SAME_PICTURE = 0.18
# A camera keeps to one size. So one person's photos of two sizes may differ more, by this root mean
# square: shrinking a small photo without smoothing changed one by up to 0.11.
RESIZED = 0.12
# The median gap between two smoothed surfaces, in mm. Another format or pose gave up to 0.04, and
# a second scan 0.11 or more. A noisy scan's copies differ more: by a share of its roughness.
SAME_SURFACE, ROUGHNESS_SHARE = 0.05, 0.7
SMOOTHING = 2.0  # pixels
FACE = np.s_[15:150:3, 15:105:3]  # the pixels of a wide map that are compared
LEAST_SHARED = 0.1  # the share of those that both scans must have measured
NEIGHBOURS = 2  # how many of the most similar files each file is compared with

Originals = dict[int, int]
"""For the row of each copy, the row of the file that it repeats."""


class Photo(NamedTuple):
    """A photo's face, with a thumbnail by which its copies are known."""

    face: Crop | Rejection
    thumbnail: np.ndarray
    """The whole picture in grey, with mean 0 and standard deviation 1."""
    size: tuple[int, int]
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
    small = np.asarray(grey.resize(THUMBNAIL, Image.Resampling.BILINEAR))
    thumbnail = (small - small.mean()) / max(small.std(), LEAST_CONTRAST)
    if eyes is not None:
        centre, reach = np.mean(eyes, axis=0), np.ptp(eyes, axis=0).max() / 2
    elif box is not None:
        centre, reach = np.array(box[:2]), min(box[2:]) / 4
    else:
        centre, reach = np.zeros(2), np.inf
    corners = (centre - reach) / grey.size, (centre + reach) / grey.size
    return Photo(face, thumbnail, grey.size, *corners)


def by_preference(root: Path, table: pd.DataFrame, faces: list) -> list[int]:
    """The rows, those to keep first: enrolled or training, showing a face, large, plainly named."""
    splits = table.get("split", pd.Series("", table.index))

    def rank(row: int) -> tuple:
        path = table["path"][row]
        is_tested = splits[row] in ("probe", "test")
        return is_tested, isinstance(faces[row], Rejection), -_size(on_disk(root, path)), len(path)

    return sorted(range(len(table)), key=rank)


def _size(path: Path) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def find_originals(sketches: dict[int, np.ndarray], same: Callable[[int, int], bool]) -> Originals:
    """Ask whether each row is the `same` as one of the earlier rows whose sketches are nearest."""
    originals: Originals = {}
    kept: list[int] = []
    # The kept rows' sketches are moved to the front, and their squared lengths noted.
    seen = np.array([sketch.ravel() for sketch in sketches.values()], np.float32)
    squares = np.zeros(len(seen))
    for row, sketch in zip(sketches, seen, strict=True):
        count = len(kept)
        distances = squares[:count] - 2 * (seen[:count] @ sketch)  # squared, less a constant
        nearest = (kept[i] for i in np.argsort(distances)[:NEIGHBOURS])
        original = next((other for other in nearest if same(row, other)), None)
        if original is None:
            seen[count], squares[count] = sketch, sketch @ sketch
            kept.append(row)
        else:
            originals[row] = original
    return originals


def set_aside(faces: list, table: pd.DataFrame, originals: Originals) -> tuple[list, pd.DataFrame]:
    """The faces with a `Rejection` for each copy, and the table with its `copy_of`.

    Of one capture under two names no file is kept, as nothing tells which name is right.
    """
    paths, subjects = list(table["path"]), list(table["subject"])
    disputed = {first: row for row, first in originals.items() if subjects[row] != subjects[first]}
    faces, copy_of = list(faces), [""] * len(faces)
    for row, other in (originals | disputed).items():
        reason = f"it is the same capture as {paths[other]}"
        if row in disputed or other in disputed:
            reason += ", and is filed under two people; remove it from the wrong one"
        else:
            reason += ", which is used in its place"
        faces[row], copy_of[row] = Rejection(reason, COPY), paths[other]
    return faces, table.assign(copy_of=copy_of)


def among_photos(
    results: list[Photo | Rejection], subjects: list[str], order: list[int]
) -> Originals:
    """Whole pictures are compared, because a copy's crop can differ from the first by more than
    a second photo of someone who sits still does.
    """
    photos = {row: photo for row in order if isinstance(photo := results[row], Photo)}

    def same(row: int, other: int) -> bool:
        a, b = photos[row], photos[other]
        has_no_face = isinstance(a.face, Rejection) and isinstance(b.face, Rejection)
        if has_no_face and subjects[row] != subjects[other]:
            return False  # such as two blank frames
        if (a.left_top > b.right_bottom).any() or (b.left_top > a.right_bottom).any():
            return False  # two faces of a group photo
        change = a.thumbnail - b.thumbnail
        if a.size != b.size and subjects[row] == subjects[other] and change.std() < RESIZED:
            return True
        return np.abs(change).max() < SAME_PICTURE

    return find_originals({row: photo.thumbnail for row, photo in photos.items()}, same)


def among_scans(results: list[np.ndarray | Rejection], order: list[int]) -> Originals:
    """Wide maps are compared, so a copy may be in any pose and unit."""
    wides = {row: wide for row in order if isinstance(wide := results[row], np.ndarray)}
    smooth = {row: _smoothed(wide, SMOOTHING)[FACE].copy() for row, wide in wides.items()}
    roughness = {row: _roughness(wide) for row, wide in wides.items()}

    def same(row: int, other: int) -> bool:
        if np.array_equal(wides[row], wides[other], equal_nan=True):
            return True
        limit = max(SAME_SURFACE, ROUGHNESS_SHARE * roughness[other])
        return surface_gap(smooth[row], smooth[other]) < limit

    mean = template_map()[FACE]
    return find_originals({row: np.nan_to_num(face - mean) for row, face in smooth.items()}, same)


def _smoothed(wide: np.ndarray, pixels: float) -> np.ndarray:
    """A blurred map, with NaN in and beside its holes."""
    weight = gaussian_filter(np.isfinite(wide).astype(np.float32), pixels)
    return gaussian_filter(np.nan_to_num(wide), pixels) / np.where(weight > 0.9, weight, np.nan)


def _roughness(wide: np.ndarray) -> float:
    detail = np.abs(wide - _smoothed(wide, 1.0))[FACE]
    return float(np.median(detail[np.isfinite(detail)])) if np.isfinite(detail).any() else 0.0


def surface_gap(a: np.ndarray, b: np.ndarray) -> float:
    """The median gap in mm between two faces, less what a slight shift or turn would explain."""
    x, y, z = X[FACE], Y[FACE], (a + b) / 2
    down, across = np.gradient(z)
    shifts = [np.ones_like(z), across, down]
    turns = [x, across * z, y, down * z, across * y + down * x]
    motions = np.stack(shifts + turns, axis=-1)
    shared = np.isfinite(motions).all(axis=-1)
    if shared.mean() < LEAST_SHARED:
        return np.inf
    motions, gaps = motions[shared], (a - b)[shared]
    trusted = np.ones(len(gaps), bool)
    for _ in range(2):  # the second fit leaves out the fifth that fitted worst, such as hair
        motion = np.linalg.lstsq(motions[trusted], gaps[trusted])[0]
        left = np.abs(gaps - motions @ motion)
        trusted = left <= np.quantile(left, 0.8)
    return float(np.median(left))
