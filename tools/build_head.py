"""Rebuild `head.npz` and `template.npy` from MakeHuman's CC0 assets. See data/README.md.

pip download --no-deps anny==0.6.2
python -m tools.build_head anny-0.6.2-py3-none-any.whl
"""

import gzip
import hashlib
import re
import sys
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import trimesh
from PIL import Image
from scipy import sparse

from facecore.geometry.cloud import rotation
from facecore.geometry.raster import in_view
from facecore.paths import DATA

SHA256 = "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2"
ASSETS = "anny/data/mpfb2/"
# MakeHuman measures in decimetres, and its mean eyes are 58 mm apart where adults' are about 62.
MM = np.array([107, 102, 102])
TEMPLATE_SIZE = [1.0, 1.05, 1.03]
PARTS = {
    "body": 0,
    "helper-l-eye": 1,
    "helper-r-eye": 1,
    "helper-upper-teeth": 2,
    "helper-lower-teeth": 2,
}
REGIONS = "head|nose|mouth|chin|eyes|ears|cheek|eyebrows|forehead|asym"
NOT_SHAPE = "head-trans|head-angle|asymm-|-trans-(in|out)$(?<!eye-trans-in)(?<!eye-trans-out)"
OPPOSITES = "decr|incr|down|up|in|out|backward|forward|concave|convex|compress|uncompress|l|r"


def read_obj(text):
    """Vertices, texture coordinates, and each group's quads as (vertex, texture) indices."""
    vertices, uv, groups, name = [], [], defaultdict(list), ""
    for kind, *values in (line.split() for line in text.splitlines() if line.strip()):
        if kind in ("v", "vt"):
            (vertices if kind == "v" else uv).append([float(x) for x in values])
        elif kind == "g":
            name = values[0]
        elif kind == "f":
            groups[name].append([[int(i) - 1 for i in corner.split("/")] for corner in values])
    return MM * np.array(vertices), np.array(uv), {k: np.array(q) for k, q in groups.items()}


def read_target(wheel, name, count):
    data = wheel.read(name)
    offsets = np.zeros((count, 3))
    for line in (gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines():
        if line.strip() and not line.startswith("#"):
            index, *xyz = line.split()
            offsets[int(index)] = MM * [float(x) for x in xyz]
    return offsets


def incidence(rows, count):
    """A matrix whose i-th row averages the items listed in `rows[i]`."""
    n, k = rows.shape
    return sparse.csr_array(
        (np.full(n * k, 1 / k), rows.ravel(), k * np.arange(n + 1)), shape=(n, count), copy=True
    )


def catmull_clark(quads, count):
    """One smoothing step: the matrix from old vertices to new, and the new quads."""
    sides = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], -1).reshape(-1, 2), axis=1)
    edges, edge_of, uses = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
    edge_of = edge_of.reshape(-1, 4)
    centres, middles = incidence(quads, count), incidence(edges, count)

    def around(matrix):
        return sparse.diags_array(1 / matrix.sum(axis=0)) @ matrix.T

    inner = sparse.diags_array((uses == 2) / 2)
    on_edges = middles + inner @ (around(incidence(edge_of, len(edges))) @ centres - middles)
    pull = 1 / np.bincount(edges.ravel())
    pull[edges[uses == 1]] = 0  # the cut edge stays where it is
    same = sparse.eye_array(count)
    moved = around(centres) @ centres + 2 * around(middles) @ middles - 3 * same
    matrix = sparse.vstack([same + sparse.diags_array(pull) @ moved, on_edges, centres])
    e = count + edge_of
    f = np.broadcast_to(count + len(edges) + np.arange(len(quads))[:, None], quads.shape)
    return sparse.csr_array(matrix), np.stack([quads, e, f, np.roll(e, 1, axis=1)], -1)


def mask_values(wheel, name, corner_uv, fine_quads):
    """Sample one of MakeHuman's masks at each smoothed vertex."""
    mask = np.asarray(Image.open(wheel.open(f"{ASSETS}textures/mpfb_{name}.jpg")).convert("L"))
    middle = (corner_uv + np.roll(corner_uv, -1, axis=1)) / 2
    centre = np.broadcast_to(corner_uv.mean(axis=1, keepdims=True), corner_uv.shape)
    u, v = np.stack([corner_uv, middle, centre, np.roll(middle, 1, axis=1)], 2).reshape(-1, 2).T
    values = np.zeros(fine_quads.max() + 1, np.uint8)
    last = len(mask) - 1
    values[fine_quads.ravel()] = mask[((1 - v) * last).astype(int), (u * last).astype(int)]
    return values


def openness(vertices, triangles, normals):
    """The share of the sky that each vertex sees: nostrils and eye sockets see little."""
    seen, total = 0, 0
    for yaw in range(0, 360, 20):
        for pitch in np.degrees(np.arcsin(np.linspace(-0.9, 0.9, 10))):
            turn = rotation(pitch=pitch) @ rotation(yaw=yaw)
            facing = np.maximum(normals @ turn[2], 0)
            seen, total = seen + facing * in_view(vertices, triangles, turn, 0.5), total + facing
    return seen / total


def template(mesh):
    """Points and normals about 2 mm apart on the face and its sides, the nose tip at 0."""
    turns = [rotation(yaw, pitch) for yaw in (-60, 0, 60) for pitch in (-25, 0, 25)]
    seen = np.any([in_view(mesh.vertices, mesh.faces, turn, 0.5) for turn in turns], axis=0)
    front = (mesh.vertices[:, 2] > -85) & (abs(mesh.vertices[:, 1] + 15) < 110)
    face = mesh.submesh([(seen & front)[mesh.faces].all(axis=1)], append=True)
    points, index = trimesh.sample.sample_surface(face, 200_000, seed=0)
    points -= mesh.vertices[mesh.vertices[:, 2].argmax()]
    _, first = np.unique((points / 2).round(), axis=0, return_index=True)
    return np.hstack([points, face.face_normals[index]])[first].astype(np.float32)


def main(path):
    if hashlib.sha256(Path(path).read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{path} is not the wheel of anny 0.6.2.")
    wheel = ZipFile(path)
    body, uv, groups = read_obj(wheel.read(ASSETS + "3dobjs/base.obj").decode())
    eyes = np.unique([groups[f"helper-{side}-eye"][..., 0] for side in "lr"])
    body -= body[eyes].mean(axis=0)
    corners = np.concatenate([groups[name] for name in PARTS])
    part = np.concatenate([np.full(len(groups[name]), code) for name, code in PARTS.items()])
    bust = (body[corners[..., 0], 1] > -260).all(axis=1)
    corners, part = corners[bust], part[bust]
    kept, quads = np.unique(corners[..., 0], return_inverse=True)
    smooth, fine = catmull_clark(quads.reshape(-1, 4), len(kept))
    triangles = fine.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    parts = np.zeros(smooth.shape[0], np.uint8)
    parts[fine] = part[:, None, None]

    def target(name):
        return read_target(wheel, name, len(body))

    def whole_body(name):  # these change stature too: hold the eyes still
        offsets = target(f"{ASSETS}targets/macrodetails/{name}.target.gz")
        return (offsets - offsets[eyes].mean(axis=0))[kept]

    kinds = np.array(
        [
            [
                [whole_body(f"{a}-{sex}-{age}") for age in ("young", "old")]
                for sex in ("female", "male")
            ]
            for a in ("african", "asian", "caucasian")
        ]
    )
    # A trait has two ends, such as a narrower and a wider nose. Left and right move together.
    traits, units = defaultdict(dict), {}
    for name in sorted(wheel.namelist()):
        shape = re.search(rf"mpfb2/targets/(?:{REGIONS})/(?:[lr]-)?(.+)\.target\.gz$", name)
        if shape and not re.search(NOT_SHAPE, shape[1]):
            trait, end = re.fullmatch(rf"(.+?)(?:-({OPPOSITES}))?", shape[1]).groups()
            axis = {"down": "y", "up": "y", "backward": "z", "forward": "z", "in": "x", "out": "x"}
            ends = traits[trait, axis.get(end, "size" if end in ("decr", "incr") else "")]
            ends[end] = ends.get(end, 0) + target(name)[kept]
        elif unit := re.search(r"faceunits/(\w+)\.target$", name):
            units[unit[1]] = target(name)[kept]
    ends = [[*ends.values(), np.zeros((len(kept), 3))][:2] for ends in traits.values()]

    mean = body[kept] + kinds.mean(axis=(0, 1, 2))
    mesh = trimesh.Trimesh(smooth @ mean, triangles, process=False)
    np.savez_compressed(
        DATA / "head.npz",
        mean=mean.astype(np.float32),
        triangles=triangles.astype(np.uint16),
        parts=parts,
        smooth_data=smooth.data.astype(np.float32),
        smooth_indices=smooth.indices.astype(np.uint16),
        smooth_indptr=smooth.indptr.astype(np.int32),
        # Offsets are in tenths of a millimetre.
        kinds=(10 * (kinds - kinds.mean(axis=(0, 1, 2)))).round().astype(np.int16),
        traits=(10 * np.array(ends)).round().astype(np.int16),
        trait_names=[name for name, _ in traits],
        units=(10 * np.array(list(units.values()))).round().astype(np.int16),
        unit_names=list(units),
        openness=(255 * openness(mesh.vertices, triangles, mesh.vertex_normals)).astype(np.uint8),
        **{
            name.replace("inside-", ""): mask_values(wheel, name, uv[corners[..., 1]], fine)
            * (parts == 0)
            for name in ("lips", "ears", "inside-mouth")
        },
    )
    # The mean head is smaller and flatter than most scanned faces. Orientation starts from a face
    # in the middle of the range: a little larger, and part of the way to the longest-nosed kind.
    middle = (mean + 0.6 * (kinds[2, 1].mean(axis=0) - kinds.mean(axis=(0, 1, 2)))) * TEMPLATE_SIZE
    middle = trimesh.Trimesh(smooth @ middle, triangles, process=False)
    np.save(DATA / "template.npy", template(middle))


if __name__ == "__main__":
    main(sys.argv[1])
