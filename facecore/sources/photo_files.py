"""From one photo file to upright pixels, and on to a face; lesson 10."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from facecore.sources.image_files import decoder_for
from facecore.sources.limits import Refusal, open_image, reading
from facecore.sources.photos import prepare_photo

SUFFIXES = (
    *(".jpg", ".jpeg", ".png", ".gif", ".bmp", ".pgm", ".ppm", ".tif", ".tiff"),
    *(".webp", ".avif", ".heic", ".heif"),
)
# Camera raw files start as TIFF does, and would be read as their thumbnails.
TO_CONVERT = (".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".jp2", ".jxl")
CONVERT = "convert it to JPEG or PNG, for example with Export in a photo viewer"
EYES = ("left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y")
BOX = ("box_centre_x", "box_centre_y", "box_width", "box_height")


def is_photo(path: Path) -> bool:
    """Whether a file starts as an image does, whatever its name.

    One that is only named as a photo counts too, so that it is rejected and not overlooked.
    """
    if path.suffix.lower() in (*SUFFIXES, *TO_CONVERT):
        return True
    try:
        return path.is_file() and decoder_for(path) is not None
    except OSError:
        return True  # it may be one, and reading it will give the reason


def read_photo(path: Path, **position: float) -> tuple[np.ndarray, Any, Any]:
    """Pixels in 0..1, then the eyes and the box in those pixels, or None for each.

    `position` holds a manifest's columns, measured on the upright photo at its full size.
    A large photo is reduced by a whole factor, as far as leaves the face its detail.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise Refusal(f"{path.suffix or 'this'} is not a photo format that is read; {CONVERT}")
    eyes, box = _together(position, EYES), _together(position, BOX)
    with reading("a photo"), open_image(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        factor = max(image.size) // 1000
        for place, height in _places(eyes, box):
            if not ((place >= 0) & (place < image.size)).all():
                raise Refusal(
                    f"the face's position is outside its {image.width} by {image.height} pixels; "
                    "measure from the top left of the upright photo"
                )
            factor = min(factor, int(height) // 150)
        factor = max(factor, 1, max(image.size) // 4000)
        pixels = _pixels(image, factor)
    shift = (factor - 1) / 2  # from a block's first pixel to its centre
    if eyes is not None:
        eyes = tuple(sorted(map(tuple, (eyes - shift) / factor)))
    if box is not None:
        box = (*(box[0] - shift) / factor, *box[1] / factor)
    return pixels, eyes, box


def _together(position: dict[str, float], names: tuple[str, ...]) -> Any:
    values = [position[name] for name in names if name in position]
    if 0 < len(values) < len(names):
        raise Refusal(f"the manifest must give all of {', '.join(names)}, or none")
    return np.reshape(values, (2, 2)) if values else None


def _places(eyes: Any, box: Any) -> list[tuple[np.ndarray, float]]:
    """Each stated position, with the height of face that it implies."""
    places = [] if box is None else [(box[0], box[1, 1])]
    return places if eyes is None else [*places, (eyes, 3 * np.linalg.norm(eyes[0] - eyes[1]))]


def _pixels(image: Image.Image, factor: int) -> np.ndarray:
    if image.mode[0] in "IF":  # more than 8 bits: Pillow's conversions would clip them
        values = np.asarray(image, np.float32)
        white = next(top for top in (1, 255, 4095, 65535) if 0 <= values.max() <= top)
        return np.asarray(Image.fromarray(values.clip(0) / white).reduce(factor))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    if image.mode not in ("L", "RGB"):
        image = image.convert("RGB")
    return np.asarray(image.reduce(factor), np.float32) / 255


def prepare_photo_file(path: Path, position: dict[str, float]) -> Any:
    return prepare_photo(*read_photo(path, **position))
