"""Meshes and point clouds, read as points; lesson 10."""

import gzip
import io
import json
import re
import struct
from array import array

import numpy as np
import trimesh

from facecore.sources.formats import ply
from facecore.sources.formats.limits import Refusal, check

SAMPLES = 300_000  # about two to the square millimetre on a whole head
CORNERS_A_VERTEX = 6  # in a mesh of triangles
FRGC_BYTES_A_PIXEL = 200  # at the very most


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


def read_obj(content: bytes) -> np.ndarray:
    """Our own reader, as trimesh misplaces negative indices when objects follow each other."""
    text = content.removeprefix(b"\xef\xbb\xbf")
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


def read_ply(content: bytes) -> np.ndarray:
    """A mesh of any polygons, or a cloud."""
    vertices, faces = ply.vertices_and_faces(content)
    triangles = trimesh.geometry.triangulate_quads(faces)
    return surface_points(vertices, triangles) if len(triangles) else vertices


def read_with_trimesh(content: bytes, kind: str) -> np.ndarray:
    """STL, GLB and OFF. Materials and other files that they name are never opened."""
    if kind == "glb":
        _check_glb(content)
    header = re.search(rb"OFF\s+(\d+)\s+(\d+)", content[:10_000]) if kind == "off" else None
    stated_vertices, stated_faces = map(int, header.groups()) if header else (0, 0)
    check(stated_vertices, "points")
    scene = trimesh.load(
        io.BytesIO(content), kind, force="scene", process=False, skip_materials=True
    )
    assert isinstance(scene, trimesh.Scene)
    nodes = [scene.graph[node] for node in scene.graph.nodes_geometry]
    parts = [(scene.geometry[name], placing) for placing, name in nodes]
    meshes = [(part, placing) for part, placing in parts if len(getattr(part, "faces", ()))]
    parts = meshes or parts
    count = sum(len(part.vertices) for part, _ in parts)
    check(count // CORNERS_A_VERTEX if kind == "stl" else count, "points")
    placed = [trimesh.transform_points(part.vertices, placing) for part, placing in parts]
    starts = np.cumsum([0, *map(len, placed)])
    faces = [mesh.faces + start for (mesh, _), start in zip(meshes, starts, strict=False)]
    if count < stated_vertices or sum(map(len, faces)) < stated_faces:
        raise EOFError
    return surface_points(np.vstack(placed), np.vstack(faces)) if meshes else np.vstack(placed)


def _check_glb(content: bytes) -> None:
    """trimesh makes room for every array that the header names, even one that has no data."""
    (length,) = struct.unpack_from("<I", content, 12)
    without_data = 0
    for accessor in json.loads(content[20 : 20 + length]).get("accessors", []):
        count = accessor["count"] // (CORNERS_A_VERTEX if accessor["type"] == "SCALAR" else 1)
        without_data += 0 if "bufferView" in accessor else count
        check(max(count, without_data), "points")


def read_frgc(content: bytes) -> np.ndarray:
    """Three lines of heading, then the flags, X, Y and Z of every pixel; gzipped or not."""
    packed = io.BytesIO(content)
    file = gzip.GzipFile(fileobj=packed) if content.startswith(b"\x1f\x8b") else packed
    size = int(file.readline(99).split()[0]) * int(file.readline(99).split()[0])
    check(size, "points")
    file.readline(999)
    text = bytearray()
    while len(text) < FRGC_BYTES_A_PIXEL * size and (more := file.read(1_000_000)):
        text += more
    flags, *xyz = np.fromstring(bytes(text), sep=" ").reshape(4, size)
    return np.transpose(xyz)[flags != 0]


def read_bosphorus(content: bytes) -> np.ndarray:
    """A short binary heading, then the planes X, Y, Z, u and v."""
    file = io.BytesIO(content)
    rows, columns, background, name_length = struct.unpack("<HHdH", file.read(14))
    check(rows * columns, "points")
    file.read(name_length + 4)
    planes = np.frombuffer(file.read(), "<f8", 5 * rows * columns).reshape(5, -1)
    return planes[:3, planes[2] != background].T
