"""Each scan format gives the surface that was written, or a refusal that names the cause."""

import gzip
import io
import json
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
import trimesh
from PIL import Image

from facecore.sources.formats import limits, meshes
from facecore.sources.formats.scans import is_scan, read_scan

POINTS = np.random.default_rng(0).uniform(1, 99, (12, 3)).round(3)
ROWS, COLUMNS = np.indices((90, 70))
RADIUS = np.hypot(ROWS - 44.5, COLUMNS - 34.5) * 2
DOME = np.sqrt((60**2 - RADIUS**2).clip(0)) * (RADIUS < 55)  # of a ball of 60 mm; 2 mm a pixel
DOME[40:44, 30:34] = 0


@pytest.fixture(autouse=True)
def fewer_samples(monkeypatch):
    monkeypatch.setattr(meshes, "SAMPLES", 4000)


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, **options):
        path = tmp_path / name
        if name.endswith(".npy") and isinstance(content, np.ndarray):
            np.save(path, content)
        elif isinstance(content, np.ndarray):
            Image.fromarray(content).save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_scan(path, **options)[0]

    return write_and_read


def ball_fit(points):
    """The radius of the best sphere, the worst miss, and whether the points face +z."""
    terms = np.c_[2 * points, np.ones(len(points))]
    centre = np.linalg.lstsq(terms, (points**2).sum(axis=1))[0][:3]
    radii = np.linalg.norm(points - centre, axis=1)
    return radii.mean(), np.abs(radii - radii.mean()).max(), points[:, 2].mean() > centre[2]


@pytest.mark.parametrize("kind", ["obj", "ply", "stl", "glb", "off"])
def test_a_mesh_becomes_even_points_on_its_surface(read, kind):
    points = read(f"box.{kind.upper()}", trimesh.creation.box((2, 4, 8)).export(file_type=kind))
    on_side = np.isclose(np.abs(points), [1, 2, 4], atol=1e-6)
    assert on_side.any(axis=1).all()
    assert on_side.mean(axis=0) == pytest.approx(np.array([32, 16, 8]) / 56, abs=0.005)


def test_reversed_winding_changes_nothing(read):
    mesh = trimesh.creation.icosphere(1)
    before = read("a.ply", mesh.export(file_type="ply"))
    mesh.invert()
    assert np.array_equal(before, read("b.ply", mesh.export(file_type="ply")))


def test_obj_with_quads_objects_negative_indices_and_no_mtl(read):
    square = "o z{0}\nusemtl skin\nv 1 1 {0}\nv 2 1 {0} 1 0 0\nv 2 2 {0}\n v\t1 2 {0} # x\nvt 0 0\n"
    faces = "f -4/1 -3/1 \\\r\n-2/1 -1/1\n", "f -4//1 -3//1 -2//1 -1//1\n", "f 9 10 11 12\n"
    text = "".join(square.format(z) + face for z, face in enumerate(faces))
    points = read("a.obj", "mtllib absent.mtl\n" + text)
    for z in range(3):
        assert np.mean(points[:, 2] == z) == pytest.approx(1 / 3, abs=0.01)
        assert points[points[:, 2] == z].mean(axis=0) == pytest.approx([1.5, 1.5, z], abs=0.01)


def test_glb_parts_stand_where_the_scene_puts_them(read):
    scene = trimesh.Scene()
    for x in (10, 20):
        scene.add_geometry(trimesh.creation.box(), transform=np.eye(4) + x * np.eye(4, k=3))
    x = read("a.glb", scene.export(file_type="glb"))[:, 0]
    assert (x.min(), x.mean(), x.max()) == pytest.approx((9.5, 15, 20.5), abs=0.02)


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("", "{} {} {}"),
        ("//X,Y,Z,R\n12\n", "{},{},{},255"),
        ("\ufeff", "{}, {}, {}"),
        ("x;y;z\n", ";"),
        ("", "\t"),
        (",x,y,z\n", "7,{},{},{}"),
        ("12.03.2024 10:15\n", "{} {} {}"),
        ("12 03 2024 scan of Ann\n14\n", "{} {} {} 255 0 0"),
        ("", "{:9.3f},{:6.3f},{:9.3f}"),
        ("id,X (mm),Y (mm),Z (mm)\n", "7,{},{},{}"),
        ('"id","X","Y","Z"\n', '"7","{}","{}","{}"'),
    ],
)
def test_xyz_in_its_dialects(read, heading, line):
    rows = [*POINTS, [np.nan] * 3, [0, 0, 0]]
    with_decimal_commas = [line.join(map(str, row)).replace(".", ",") for row in rows]
    lines = [line.format(*row) for row in rows] if "{" in line else with_decimal_commas
    assert np.array_equal(read("a.xyz", heading + "\r\n".join(lines)), POINTS)


def test_row_numbers_and_a_footer_are_no_points(read):
    lines = ["{},{},{},{}".format(row, *point) for row, point in enumerate(POINTS)]
    assert np.array_equal(read("a.csv", "\n".join([",0,1,2", *lines, "END", ""])), POINTS)


def test_full_columns_of_fixed_width_may_touch(read):
    lines = ["".join(f"{value:8.3f}" for value in point) for point in POINTS - 300]
    assert read("a.xyz", "2024-03-12\n" + "\n".join(lines)) == pytest.approx(POINTS - 300)


@pytest.mark.parametrize("name", ["a.txt", "a.CSV", "a.pts", "a.asc"])
def test_text_is_a_scan_only_if_it_holds_a_cloud(read, tmp_path, name):
    cloud = np.tile(POINTS, (50, 1))
    lines = ["{},{},{}\n".format(*point) for point in cloud]
    assert np.array_equal(read(name, "120\n" + "".join(lines)), cloud)
    assert is_scan(tmp_path / name)
    for other in (
        "",
        "Ann: 1 2 3\n" * 200,
        "subject,age,units,path\n" + "1,30,1,a.ply\n" * 200,
        "".join(lines[:468]),
    ):
        (tmp_path / name).write_text(other)
        assert not is_scan(tmp_path / name)


def test_other_scans_are_known_by_name(tmp_path):
    assert all(is_scan(tmp_path / name) for name in ("a.PLY", "a.abs.gz", "a.pgm", "old.wrl"))
    assert not any(is_scan(tmp_path / name) for name in ("a.mtl", "a.jpg", "a.tar.gz"))


def ply(encoding, *elements):
    """Each element is a name, its properties, and rows of a `struct` format and its values."""
    header, body = f"ply\nformat {encoding} 1.0\ncomment Zoë's end_header\n", b""
    for name, properties, rows in elements:
        header += f"element {name} {len(rows)}\n" + "".join(f"property {p}\n" for p in properties)
        for layout, *values in rows:
            if encoding == "ascii":
                body += " ".join(map(str, values)).encode() + b"\r\n"
            else:
                body += struct.pack((">" if "big" in encoding else "<") + layout, *values)
    return (header + "end_header\n").encode() + body


def faces(*polygons):
    rows = [(f"B{len(corners)}I", len(corners), *corners) for corners in polygons]
    return "face", ["list uchar uint vertex_indices"], rows


ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"]
XYZ = ["double x", "double y", "double z"]
CAMERA = ("camera", ["float focal", "int width"], [("fi", 1.5, 640)])
OBLONG = [(0, 0, 5), (1, 0, 5), (2, 0, 5), (2, 1, 5), (1, 1, 5), (0, 1, 5), (9, 9, 9)]
TEXTURED = (
    "face",
    ["list uchar float texcoord", "list uchar int vertex_index", "uchar red"],
    [("B6fB3iB", 6, *[0.5] * 6, 3, 0, 2, 3, 255), ("BB3iB", 0, 3, 0, 3, 5, 255)],
)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "polygons",
    [
        faces([0, 2, 3], [0, 3, 5]),
        faces([0, 2, 3, 5]),
        faces([0, 1, 4, 5], [1, 2, 3], [1, 3, 4]),
        faces([0, 1, 5], [1, 2, 3, 4, 5]),
        TEXTURED,
    ],
    ids=["triangles", "quad", "mixed", "pentagon", "textured"],
)
def test_ply_with_any_polygons_an_unused_vertex_and_more_elements(read, encoding, polygons):
    vertices = ("vertex", XYZ, [("3d", *point) for point in OBLONG])
    content = ply(encoding, CAMERA, vertices, polygons, ("edge", ["int a"], [("i", 1)]))
    points = read("a.ply", content + b"\n")
    assert points.mean(axis=0) == pytest.approx([1, 0.5, 5], abs=0.01)
    assert np.ptp(points, axis=0) == pytest.approx([2, 1, 0], abs=0.02)
    with pytest.raises(limits.Refusal, match="cut short"):
        read("a.ply", content[:-9])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_ply_cloud_keeps_its_doubles(read, encoding):
    vertices = ("vertex", ["uchar red", *XYZ], [("B3d", 7, *point) for point in POINTS])
    assert np.array_equal(read("a.ply", ply(encoding, vertices, ("face", [], []), CAMERA)), POINTS)


def test_nan_points_are_dropped(read):
    cloud = np.vstack([POINTS, [[np.nan, 1, 1], [1, np.inf, 1]]])
    assert read("a.ply", trimesh.PointCloud(cloud).export(file_type="ply")) == pytest.approx(POINTS)
    assert np.array_equal(read("a.npy", cloud.reshape(2, 7, 3)), POINTS)
    mesh = "v 1 0 5\nv 0 1 5\nv 0 0 5\nv nan nan nan\nf 1 2 4\nf 1 2 3\n"
    assert read("a.obj", mesh)[:, 2] == pytest.approx(np.full(4000, 5))


def test_frgc(read):
    grid = np.vstack([POINTS, np.full((3, 3), -999999)])
    planes = [" ".join(map(str, plane)) for plane in [[1] * 12 + [0] * 3, *grid.T]]
    text = "\r\n".join(["3 rows", "5 columns", "pixels (flag X Y Z):", *planes])
    assert np.array_equal(read("a.abs", text), POINTS)
    assert np.array_equal(read("a.abs.gz", gzip.compress(text.encode())), POINTS)


def test_bosphorus(read):
    planes = np.vstack([np.vstack([np.full((3, 3), -1e9), POINTS]).T, np.ones((2, 15))])
    heading = struct.pack("<HHdH5sI", 3, 5, -1e9, 5, b"a.png", 75)
    assert np.array_equal(read("a.bnt", heading + planes.astype("<f8").tobytes()), POINTS)


@pytest.mark.parametrize(
    ("name", "values", "units"),
    [
        ("16-bit.png", (DOME * 1000).astype(np.uint16), 0.001),
        ("8-bit.png", (DOME * 4).round().astype(np.uint8), 0.25),
        ("grey as colour.png", np.dstack([(DOME * 4).round().astype(np.uint8)] * 3), 0.25),
        ("distance.tiff", np.where(DOME, 9000 - DOME * 10, 0).astype(np.uint16), 0.1),
        ("far is white.png", np.where(DOME, 9000 - DOME * 10, 65535).astype(np.uint16), 0.1),
        ("metres.tif", np.where(DOME, 1 - DOME / 1000, np.nan).astype(np.float32), 1000),
        ("negative.npy", np.where(DOME, DOME - 800, -999999), 1),
    ],
)
def test_a_range_image_keeps_its_precision_its_holes_and_its_outside(read, name, values, units):
    points = read(name, values, units=units, mm_per_pixel=2)
    assert len(points) == np.count_nonzero(DOME)
    assert ball_fit(points) == pytest.approx((60, 0, True), abs=0.2)


@pytest.mark.parametrize("top", [4095, 65535])
def test_pgm_and_text_give_the_depths_as_written(read, top):
    frame = np.where(DOME, 800 - DOME, 0).astype(">u2")
    expected = read("a.npy", frame, focal_length=300)
    text = "\n".join(" ".join(map(str, row)) for row in frame)
    for name, content in [
        ("a.pgm", f"P5 70 90 {top}\n".encode() + frame.tobytes()),
        ("plain.pgm", f"P2 70 90 {top}\n{text}\n"),
        ("a.csv", text.replace(" ", ",")),
    ]:
        assert np.array_equal(read(name, content, focal_length=300), expected)


def test_a_stated_direction_is_obeyed_and_the_top_row_is_up(read):
    points = read("a.npy", DOME[:50], units=1, mm_per_pixel=2, larger_is="farther")
    assert not ball_fit(points)[2]
    assert points[0, 1] > points[-1, 1]


def test_a_camera_frame_is_unprojected(read):
    rays = np.dstack([(COLUMNS - 34.5) / 300, (44.5 - ROWS) / 300, np.ones(ROWS.shape)])
    a, b = (rays**2).sum(axis=2), rays @ [5, 20, 700]
    root = b**2 - a * (5**2 + 20**2 + 700**2 - 60**2)
    frame = np.where(root > 0, (b - np.sqrt(root.clip(0))) / a, 0).round().astype(np.uint16)
    points = read("a.png", frame, focal_length=300)
    assert ball_fit(points) == pytest.approx((60, 0, True), abs=0.6)
    assert points[:, :2].mean(axis=0) == pytest.approx([5, 20], abs=1.5)


def deep_colour_png():
    """Three 16-bit channels, which Pillow cannot write and reads as 8-bit."""
    rows = b"".join(b"\0" + np.repeat(row * 1000, 3).astype(">u2").tobytes() for row in DOME)
    chunks = b"IHDR" + struct.pack(">II5B", 70, 90, 16, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows)
    framed = [
        struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in (*chunks, b"IEND")
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


SCALE = {"units": 1, "mm_per_pixel": 2}
BALL = trimesh.creation.icosphere(2)
REFUSALS = {
    "a.wrl": ("#VRML V2.0 utf8", {}, "convert it to PLY or OBJ"),
    "empty.obj": ("", {}, "no points"),
    "index.obj": ("v 0 0 1\nv 0 1 0\nv 1 0 0\nf 1 2 -4", {}, "vertex that is not in the file"),
    "short.obj": ("v 0 0 1\nv 0 1", {}, "damaged"),
    "short.ply": (BALL.export(file_type="ply")[:-50], {}, "damaged"),
    "text.ply": (BALL.export(file_type="ply", encoding="ascii")[:-500], {}, "damaged"),
    "short.stl": (BALL.export(file_type="stl")[:-50], {}, "damaged"),
    "short.glb": (BALL.export(file_type="glb")[:-50], {}, "damaged"),
    "noise.off": (bytes(range(256)), {}, "damaged"),
    "noise.bnt": (bytes(range(256)), {}, "damaged"),
    "plain.abs.gz": ("3 rows", {}, "damaged"),
    "words.xyz": ("no numbers", {}, "x y z"),
    "grouped.csv": ('1.5,2.5,"-1,002.5"\n', {}, "-1,002.5 has a thousands separator"),
    "points.csv": ("1,5;2,5;-1.002,5\n", {}, "thousands separator"),
    "pickle.npy": (np.array([{}, {}]), {}, "damaged"),
    "flat.npy": (np.ones((50, 2)), {}, "shape"),
    "huge.ply": ("ply\nformat ascii 1.0\nelement vertex 99000000\n", {}, "limit is 10,000,000"),
    "huge.abs": ("50000 rows\n50000 columns\n", {}, "limit"),
    "no scale.png": (DOME.astype(np.uint8), {"mm_per_pixel": 2}, "needs its scale"),
    "texture.png": (np.dstack([ROWS, COLUMNS, ROWS]).astype(np.uint8), SCALE, "colour picture"),
    "deep colour.png": (deep_colour_png(), SCALE, "16-bit"),
    "high byte.png": ((DOME / 20).astype(np.uint8) + ROWS.astype(np.uint8) // 30, SCALE, "8-bit"),
    "clipped.png": ((DOME > 0).astype(np.uint8) * 255, SCALE, "clipped to 8 bits"),
    "frame.png": (DOME.astype(np.uint8), {"focal_length": 300}, "not 8-bit"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(read, name):
    content, options, cause = REFUSALS[name]
    with pytest.raises(limits.Refusal, match=cause):
        read(name, content, **options)


def glb_that_claims(count, copies=1):
    accessor = {"componentType": 5126, "type": "VEC3", "count": count}
    header = json.dumps({"asset": {"version": "2.0"}, "accessors": [accessor] * copies}).encode()
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(header), len(header), b"JSON") + header


def npy_that_claims(shape, kind):
    file = io.BytesIO()
    header = {"descr": kind, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


BALL_PLY = BALL.export(file_type="ply")
CLAIMS = {
    "a.glb": glb_that_claims(3 * 10**9),
    "many.glb": glb_that_claims(9 * 10**6, copies=500),
    "vertices.ply": BALL_PLY.replace(b"vertex 162", b"vertex 9999999"),
    "faces.ply": BALL_PLY.replace(b"face 320", b"face 3000000000"),
    "a.stl": bytes(80) + struct.pack("<I", 4 * 10**9) + bytes(500),
    "a.off": b"OFF\n3 3000000000 0\n0 0 1\n0 1 0\n1 0 0\n3 0 1 2\n",
    "a.npy": npy_that_claims((10**5, 10**5), "<f8"),
    "short.npy": npy_that_claims((9 * 10**6, 9), "<f8"),
    "a.pgm": b"P5 15000 15000 65535\n",
    "a.abs.gz": gzip.compress(b"3000 rows\n3000 columns\npixels\n1 1 1"),
    "a.bnt": struct.pack("<HHdH", 3000, 3000, 0, 0),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_huge_claim_is_refused_without_making_room_for_it(read, name):
    tracemalloc.start()
    try:
        with pytest.raises(limits.Refusal, match="limit|damaged"):
            read(name, CLAIMS[name])
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["a.ply", "a.npy", "a.abs.gz", "a.png"])
def test_a_file_that_has_gone_is_not_called_damaged(tmp_path, name):
    with pytest.raises(limits.Refusal, match=r"could not be read \(No such file"):
        read_scan(tmp_path / name)


@pytest.mark.parametrize("kind", ["obj", "ply", "stl", "glb", "off"])
def test_every_mesh_format_meets_the_limit(read, kind, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "points", 100)
    with pytest.raises(ValueError, match="limit is 100"):
        read(f"a.{kind}", BALL.export(file_type=kind))
