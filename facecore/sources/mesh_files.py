"""Meshes and point clouds, read as points; lesson 10."""

import gzip
import io
import re
import struct
from array import array
from pathlib import Path

import numpy as np
import trimesh

from facecore.sources.limits import LIMITS, Refusal, check

SAMPLES = 300_000  # about two to the square millimetre on a whole head


def surface_points(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Points spread evenly over a mesh: the same ones whatever its pose, unit or winding."""
    if triangles.min() < 0 or triangles.max() >= len(vertices):
        raise Refusal("a face names a vertex that is not in the file; export it again")
    triangles = np.sort(triangles, axis=1)
    parts = np.array_split(triangles, 1 + len(triangles) // 500_000)
    area = np.nan_to_num(np.hstack([trimesh.triangles.area(vertices[p]) for p in parts]), posinf=0)
    if not area.any():
        raise Refusal("its triangles have no area; export it again, without mesh compression")
    total = np.cumsum(np.minimum(area, 10 * np.percentile(area[area > 0], 99)))  # not all on a wall
    steps = np.arange(SAMPLES) + 0.5
    a, b, c = vertices[triangles[np.searchsorted(total, steps / SAMPLES * total[-1])].T]
    uv = np.outer(steps, [0.7548776662, 0.5698402910]) % 1  # a sequence that fills a square evenly
    uv = np.where(uv.sum(axis=1, keepdims=True) > 1, 1 - uv, uv)
    return a + uv[:, :1] * (b - a) + uv[:, 1:] * (c - a)


def read_obj(path: Path) -> np.ndarray:
    """Our own reader, as trimesh misplaces negative indices when objects follow each other."""
    text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    check(text.count(b"\nv "), "points")
    xyz, corners = array("d"), array("q")
    for line in io.TextIOWrapper(io.BytesIO(re.sub(rb"\\\r?\n", b" ", text)), "latin-1"):
        kind, *fields = line.partition("#")[0].split() or [""]
        if kind == "v":
            xyz.extend((float(fields[0]), float(fields[1]), float(fields[2])))
        elif kind == "f":
            face = [int(field.partition("/")[0]) for field in fields]
            face = [i + len(xyz) // 3 if i < 0 else i - 1 for i in face]
            for k in range(2, len(face)):
                corners.extend((face[0], face[k - 1], face[k]))
    vertices = np.reshape(xyz, (-1, 3))
    return surface_points(vertices, np.reshape(corners, (-1, 3))) if corners else vertices


def read_with_trimesh(path: Path) -> np.ndarray:
    """PLY, STL, GLB and OFF. Materials and other files that they name are never opened."""
    kind, content = path.suffix.lower()[1:], path.read_bytes()
    declared = _declared_counts(kind, content[:10_000])
    check(declared[0], "points")
    scene = trimesh.load(
        io.BytesIO(content), kind, force="scene", process=False, skip_materials=True
    )
    assert isinstance(scene, trimesh.Scene)
    nodes = [scene.graph[node] for node in scene.graph.nodes_geometry]
    parts = [(scene.geometry[name], placing) for placing, name in nodes]
    meshes = [(part, placing) for part, placing in parts if len(getattr(part, "faces", ()))]
    parts = meshes or parts
    check(sum(len(part.vertices) for part, _ in parts) // (6 if kind == "stl" else 1), "points")
    placed = [trimesh.transform_points(part.vertices, placing) for part, placing in parts]
    starts = np.cumsum([0, *map(len, placed)])
    faces = [mesh.faces + start for (mesh, _), start in zip(meshes, starts, strict=False)]
    if starts[-1] < declared[0] or sum(map(len, faces)) < declared[1]:
        raise EOFError
    return surface_points(np.vstack(placed), np.vstack(faces)) if meshes else np.vstack(placed)


def _declared_counts(kind: str, header: bytes) -> list[int]:
    """The vertices and faces that a PLY or OFF header promises; 0 where it does not say."""
    patterns = {
        "ply": (rb"element vertex (\d+)", rb"element face (\d+)"),
        "off": (rb"OFF\s+(\d+)", rb"OFF\s+\d+\s+(\d+)"),
    }
    found = [re.search(pattern, header) for pattern in patterns.get(kind, ())]
    return [int(match[1]) if match else 0 for match in found] or [0, 0]


def read_frgc(path: Path) -> np.ndarray:
    """Three lines of heading, then the flags, X, Y and Z of every pixel."""
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        size = int(file.readline(99).split()[0]) * int(file.readline(99).split()[0])
        check(size, "points")
        file.readline(999)
        numbers = file.read(min(200 * size, LIMITS["bytes"])).split()
    flags, *xyz = np.array(numbers, float).reshape(4, size)
    return np.transpose(xyz)[flags != 0]


def read_bosphorus(path: Path) -> np.ndarray:
    """A short binary heading, then the planes X, Y, Z, u and v."""
    with path.open("rb") as file:
        rows, columns, background, name_length = struct.unpack("<HHdH", file.read(14))
        check(rows * columns, "points")
        file.read(name_length + 4)
        planes = np.frombuffer(file.read(), "<f8", 5 * rows * columns).reshape(5, -1)
    return planes[:3, planes[2] != background].T
