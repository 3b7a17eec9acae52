"""From one scan file of any format to points, and on to a face; lesson 10."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from facecore.sources.formats import depth_images, meshes, text_clouds
from facecore.sources.formats.limits import Refusal, first_bytes, reading
from facecore.sources.scans import prepare_scan

IMAGES = (".png", ".tif", ".tiff", ".pgm")  # depth, or else a mesh's texture
TEXT = (".txt", ".csv", ".pts", ".asc")  # a cloud, or else notes, landmarks or a manifest
TO_CONVERT = (".wrl", ".vrml", ".x3d", ".fbx", ".gltf", ".dae", ".3ds", ".3mf", ".usdz", ".pcd")
READERS: dict[str, Callable[[bytes], np.ndarray]] = {
    ".obj": meshes.read_obj,
    ".ply": meshes.read_ply,
    ".stl": partial(meshes.read_with_trimesh, kind="stl"),
    ".glb": partial(meshes.read_with_trimesh, kind="glb"),
    ".off": partial(meshes.read_with_trimesh, kind="off"),
    **dict.fromkeys((".xyz", *TEXT), text_clouds.read_cloud),
    **dict.fromkeys((".abs", ".abs.gz"), meshes.read_frgc),
    ".bnt": meshes.read_bosphorus,
    ".npy": depth_images.read_npy,
    **dict.fromkeys(IMAGES, depth_images.read_image),
}
CONVERT = "convert it to PLY or OBJ, for example with File > Export Mesh As in MeshLab"


def is_scan(path: Path) -> bool:
    """Whether a file is named as a scan. Text must also hold lines of numbers, as a cloud does."""
    if path.suffix.lower() not in TEXT:
        return path.name.lower().endswith((*READERS, *TO_CONVERT))
    start = first_bytes(path, text_clouds.SAMPLE)
    return start is None or text_clouds.is_cloud(start)


def read_scan(
    path: Path,
    units: float | None = None,
    mm_per_pixel: float | None = None,
    focal_length: float | None = None,
    larger_is: str = "",
) -> tuple[np.ndarray, float | None]:
    """A file's (n, 3) points, and their millimetres per unit if known. Options as in a manifest."""
    suffix = next((s for s in READERS if path.name.lower().endswith(s)), None)
    if not suffix:
        raise Refusal(f"{path.suffix or 'this'} is not a scan format that is read; {CONVERT}")
    with reading(path, f"in {suffix[1:].upper()} format") as content:
        values = READERS[suffix](content)
        if values.ndim == 2 and values.shape[1] >= depth_images.NARROWEST:
            values = _depth_points(values, units, mm_per_pixel, focal_length, larger_is)
            units = units if focal_length else 1.0
        elif not 3 <= values.shape[-1] < depth_images.NARROWEST:
            raise Refusal(f"its shape {values.shape} is neither an image nor (n, 3) points")
        points = values[..., :3].reshape(-1, 3).astype(float)
    hit = (np.abs(points) < 1e20).all(axis=1) & points.any(axis=1)  # not NaN, huge or 0, 0, 0
    points = points[hit]
    if not len(points):
        raise Refusal("it holds no points: it is damaged or empty; export it again")
    return points, units


def _depth_points(
    values: np.ndarray, units: float | None, pixel: float | None, focal: float | None, larger: str
) -> np.ndarray:
    depth = depth_images.measured(values)
    if focal and not pixel:
        if values.itemsize == 1 or larger == "nearer":
            raise Refusal("a camera's frame must hold distances, in 16 bits or more, not 8-bit")
        return depth_images.from_camera(np.abs(depth), focal)
    if pixel and units and not focal:
        return depth_images.from_range_image(depth * units, pixel, larger)
    raise Refusal(
        "a depth image needs its scale in a manifest: either `mm_per_pixel` and `units` "
        "(a range image), or `focal_length` (a camera's frame)"
    )


def prepare_scan_file(path: Path, options: dict[str, Any]) -> np.ndarray:
    return prepare_scan(*read_scan(path, **options))


def read_rap3df(path: Path) -> np.ndarray:
    """The points, in mm, of one of RAP3DF's frames, whose steps are 4 mm near and 8 mm far."""
    with reading(path, "a RAP3DF frame") as content:
        code = np.frombuffer(content, "<u2").reshape(149, 119).astype(float)
    distance = np.where(code < 128, 514 + 4 * code, 1028 + 8 * (code - 128))
    return depth_images.from_camera(distance, focal_length=365)[code > 0]


def prepare_rap3df_file(path: Path, options: dict[str, Any]) -> np.ndarray:
    return prepare_scan(read_rap3df(path), 1.0)
