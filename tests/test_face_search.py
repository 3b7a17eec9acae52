"""A photo gives its one upright face, or says why it does not."""

import numpy as np
import pytest
from PIL import Image

from facecore.photos import face_search
from facecore.photos.crop import prepare_photo
from facecore.simulator.camera import raw_photo

SEED, SIDE = 106, 272
BOX, EYES = np.array([136.0, 150, 120, 140]), np.array([[112.0, 128], [162, 130]])


def alike(a, b):
    return np.corrcoef(a.image.ravel(), b.image.ravel())[0, 1]


def shrunk(photo, factor):
    side = round(SIDE * factor)
    small = np.asarray(Image.fromarray(np.uint8(255 * photo)).resize((side, side))) / 255
    return np.pad(small, ((0, SIDE - side), (0, 0), (0, 0)), mode="edge")


@pytest.mark.parametrize(("yaw", "size"), [(0, 1), (0, 0.75), (45, 1), (-90, 0.8)])
def test_two_like_sized_faces_are_rejected(yaw, size):
    pair = np.hstack([raw_photo(SEED, 0), shrunk(raw_photo(SEED, 1, yaw), size)])
    with pytest.raises(ValueError, match="more than one face.*box"):
        prepare_photo(pair)


def test_two_heads_that_touch_are_rejected():
    with pytest.raises(ValueError, match="more than one face"):
        prepare_photo(np.hstack([raw_photo(SEED, 0)[:, :195], raw_photo(SEED, 1)[:, 77:]]))


@pytest.mark.parametrize("hint", [{"box": BOX}, {"eyes": EYES}])
def test_a_hint_chooses_one_of_two(hint):
    first = raw_photo(SEED, 0, pose_error=0)
    pair = np.hstack([first, raw_photo(SEED, 1)])
    assert alike(prepare_photo(pair, **hint), prepare_photo(first, **hint)) > 0.95


@pytest.mark.parametrize("size", [0.3, 0.5])
@pytest.mark.parametrize("yaw", [0, 60, -90])
def test_a_much_smaller_face_is_background(yaw, size):
    near = raw_photo(SEED, 2, yaw)
    both = np.hstack([near, shrunk(raw_photo(SEED, 3), size)])
    assert alike(prepare_photo(both), prepare_photo(near)) > 0.9


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("boxed", [False, True])
def test_a_turned_face_that_passes_the_bar_is_rejected(monkeypatch, turns, boxed):
    monkeypatch.setattr(face_search, "BARS", ((0, 1), (0.0, 0.0)))
    monkeypatch.setattr(face_search, "VOUCHED", 0.0)
    photo = np.rot90(np.pad(raw_photo(SEED, 4), ((0, 0), (0, 200), (0, 0)), "edge"), turns)
    x, y = {1: (150, 335), 2: (335, 121), 3: (121, 136)}[turns]
    with pytest.raises(ValueError, match="sideways or upside down"):
        prepare_photo(photo, box=(x, y, 130, 130) if boxed else None)


def test_given_eyes_do_not_vouch_for_a_face_upside_down(monkeypatch):
    monkeypatch.setattr(face_search, "VOUCHED", 0.0)
    with pytest.raises(ValueError, match="upside down"):
        prepare_photo(np.rot90(raw_photo(SEED, 0, pose_error=0), 2), eyes=SIDE - 1 - EYES)


def test_an_upright_face_in_doubt_keeps_its_crop(monkeypatch):
    photo = raw_photo(SEED, 4, 30)
    sure = prepare_photo(photo)
    monkeypatch.setattr(face_search, "UPRIGHT", np.inf)
    assert np.array_equal(prepare_photo(photo).image, sure.image)


def test_real_faces_pass_upright_and_never_upside_down(real_data):
    for person in range(1, 21):
        photo = np.asarray(Image.open(real_data / "orl" / f"s{person}" / "1.pgm"))
        prepare_photo(photo)
        with pytest.raises(ValueError, match="upright"):
            prepare_photo(np.rot90(photo, 2))
