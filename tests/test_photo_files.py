"""Each kind of photo gives the picture that was written, or a refusal that names the cause."""

import errno
import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, features

from facecore.sources.copies import prepare_with_thumbnail
from facecore.sources.formats.limits import Refusal
from facecore.sources.formats.photos import BOX, EYES, is_photo, read_photo

ROWS, COLUMNS = np.indices((60, 40))
RAMP = (3 * ROWS + COLUMNS).astype(np.uint8)
GREY = Image.fromarray(RAMP)


def grey(pixels):
    return pixels if pixels.ndim == 2 else pixels.mean(axis=2)


def deep(values, bits):
    return values * np.uint16(2 ** (bits - 8))


def encoded(image, kind, **options):
    if kind == "AVIF" and not features.check("avif"):
        pytest.skip("this build of Pillow has no AVIF")
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, quality=95, **options)
    else:
        image.save(file, kind, quality=95, **options)
    return file.getvalue()


def error_of(path, content, expected=RAMP / 255):
    path.write_bytes(content)
    return np.abs(grey(read_photo(path)[0]) - expected).max()


@pytest.mark.parametrize(
    ("name", "image"),
    [
        *((f"a.{kind}", GREY) for kind in ("JPG", "png", "bmp", "pgm", "tiff")),
        *(("a.tif", GREY.convert(mode)) for mode in ("RGB", "RGBA", "LA", "P", "CMYK")),
        *((f"a.{kind}", Image.fromarray(RAMP * np.uint16(257))) for kind in ("png", "tif")),
        ("16-bit.pgm", Image.fromarray(RAMP * np.int32(257))),
        *((f"{bits}.png", Image.fromarray(deep(RAMP, bits))) for bits in (10, 12, 14)),
        ("float.tif", Image.fromarray(RAMP / np.float32(255))),
    ],
)
def test_every_format_and_depth_gives_the_same_greys(tmp_path, name, image):
    image.save(tmp_path / name)
    assert np.abs(grey(read_photo(tmp_path / name)[0]) - RAMP / 255).max() < 0.015


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("name", ["subject01.happy", "a", "a.heic", "a.jpg"])
def test_a_photo_is_known_by_its_content(tmp_path, kind, name):
    assert error_of(tmp_path / name, encoded(GREY.convert("RGB"), kind)) < 0.025
    assert is_photo(tmp_path / name)


@pytest.mark.parametrize(
    "content", [b"", b"BMI of each person, in kg/m2", b"P1 is Ann", b"%!PS", b"\0\0\0 ftypqt  "]
)
def test_other_files_are_no_photos_unless_named_so(tmp_path, content):
    for name in ("notes", "a.jpg"):
        (tmp_path / name).write_bytes(content)
        assert is_photo(tmp_path / name) == (name == "a.jpg")
        with pytest.raises(Refusal, match="not a photo"):
            read_photo(tmp_path / name)
    assert not is_photo(tmp_path)


@pytest.mark.parametrize(("white", "hot"), [(1, 1.01), (1, 900), (1, np.nan), (255, 256)])
def test_one_odd_float_does_not_darken_the_rest(tmp_path, white, hot):
    values = np.float32(RAMP / 255 * white)
    values[0, 0] = hot
    Image.fromarray(values).save(tmp_path / "a.tif")
    assert read_photo(tmp_path / "a.tif")[0][1:] == pytest.approx(RAMP[1:] / 255, abs=1e-6)


def test_floats_with_highlights_over_1_keep_them(tmp_path):
    values = np.float32(RAMP / RAMP.max())
    Image.fromarray(1.2 * values).save(tmp_path / "a.tif")
    assert read_photo(tmp_path / "a.tif")[0] == pytest.approx(values, abs=0.02)


def png(width, height, bits, colour_type, rows):
    header = b"IHDR" + struct.pack(">II5B", width, height, bits, colour_type, 0, 0, 0)
    chunks = header, b"IDAT" + zlib.compress(rows), b"IEND"
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def colour_tiff(values, compressed):
    data = zlib.compress(values.tobytes()) if compressed else values.tobytes()
    tags = {256: 40, 257: 60, 258: 16, 259: 8 if compressed else 1, 262: 2, 273: 110, 277: 3}
    entries = (struct.pack("<HHII", tag, 4, 1, n) for tag, n in {**tags, 279: len(data)}.items())
    return b"II*\0" + struct.pack("<IH", 8, 8) + b"".join(entries) + bytes(4) + data


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
def test_colour_in_16_bits_keeps_its_greys(tmp_path, bits):
    values = np.dstack([deep(RAMP, bits)] * 3)
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    for content in png(40, 60, 16, 2, rows), colour_tiff(values, False), colour_tiff(values, True):
        assert error_of(tmp_path / "a", content) < 0.005


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_exif_turns_a_photo_upright(tmp_path, kind, mode):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown turned clockwise
    lying = Image.fromarray(np.rot90(RAMP)).convert(mode)
    assert error_of(tmp_path / "a", encoded(lying, kind, exif=exif.tobytes())) < 0.025


def test_an_avif_that_pillow_was_not_built_for_is_not_called_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(features, "check", lambda feature: False)
    (tmp_path / "a").write_bytes(b"\0\0\0 ftypavif")
    with pytest.raises(Refusal, match="cannot read AVIF; convert it"):
        read_photo(tmp_path / "a")


def test_what_is_transparent_becomes_a_white_backdrop(tmp_path):
    Image.fromarray(np.dstack([RAMP, (ROWS > 9) * np.uint8(255)])).save(tmp_path / "a.png")
    pixels = grey(read_photo(tmp_path / "a.png")[0])
    assert pixels == pytest.approx(np.where(ROWS > 9, RAMP / 255, 1))


def test_positions_follow_a_large_photo_as_it_is_reduced(tmp_path):
    image = Image.new("L", (3000, 2000))
    for x in (1201, 1501):
        image.paste(255, (x - 1, 900, x + 2, 903))
    image.save(tmp_path / "a.png", compress_level=1)
    position = zip((*EYES, *BOX), (1501, 901, 1201, 901, 1351, 1000, 600, 900), strict=True)
    pixels, eyes, box = read_photo(tmp_path / "a.png", **dict(position))
    assert np.array_equal(np.argwhere(pixels == 1)[:, ::-1], eyes)
    assert (pixels.shape, box) == ((667, 1000), (450, 333, 200, 300))


def test_a_refusal_names_the_cause(tmp_path):
    GREY.save(whole := tmp_path / "a.bmp")
    content = whole.read_bytes()
    huge = [content[:18] + struct.pack("<ii", side, side) + content[26:] for side in (17000, 60000)]
    for name, data, position, cause in [
        ("a.dng", encoded(GREY, "TIFF"), {}, "convert it to JPEG"),
        ("a.heic", encoded(GREY, "HEIF")[:-50], {}, "cut short"),
        ("a.png", png(10**6, 10**6, 8, 0, b""), {}, "limit is 250,000,000"),
        ("a.gif", b"GIF89a\xff\xff\xff\xff" + encoded(GREY, "GIF")[10:], {}, "limit"),
        ("a.jpg", b"<html>", {}, "damaged"),
        ("a.bmp", content[:-500], {}, "cut short"),
        ("a.bmp", huge[0], {}, "limit is 250,000,000"),
        ("a.bmp", huge[1], {}, "limit is 250,000,000"),
        ("a.bmp", content, {"left_eye_x": 3}, "all of left_eye_x"),
        ("a.bmp", content, dict.fromkeys(BOX, 50), "outside its 40 by 60"),
    ]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(Refusal, match=cause):
            read_photo(tmp_path / name, **position)


def test_a_fault_of_the_disk_is_not_called_damage(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.EIO, "Input/output error")

    with pytest.raises(Refusal, match=r"could not be read \(No such file"):
        read_photo(tmp_path / "gone.png")
    GREY.save(tmp_path / "a", "PNG")
    monkeypatch.setattr(Path, "open", fail)
    assert is_photo(tmp_path / "a")
    with pytest.raises(Refusal, match=r"could not be read \(Input/output error\)"):
        read_photo(tmp_path / "a")


def test_a_photo_without_a_face_is_no_refusal(tmp_path):
    GREY.save(tmp_path / "a.png")
    face = prepare_with_thumbnail(tmp_path / "a.png", {}).face
    assert face.cause == "no face" and "No face" in face.reason


def test_200_megapixels_load_and_pillow_stays_as_it_was(tmp_path):
    Image.new("L", (16320, 12240), 51).save(tmp_path / "large.jpg")
    (tmp_path / "a.heic").write_bytes(encoded(GREY, "HEIF"))
    script = """
from pathlib import Path
from PIL import Image, features
Image.init()
before = Image.MAX_IMAGE_PIXELS, set(Image.OPEN)
from facecore.sources.formats.photos import read_photo
import sys
assert abs(read_photo(Path(sys.argv[1], "large.jpg"))[0] - 0.2).max() < 0.01
read_photo(Path(sys.argv[1], "a.heic"))
assert before == (Image.MAX_IMAGE_PIXELS, set(Image.OPEN))
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
