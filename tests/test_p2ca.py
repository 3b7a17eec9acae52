"""P²CA against the singular value decomposition, and Eqs. 2 and 3 written as plain loops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import facecore as fc
from facecore import methods

TEXTURES = np.random.default_rng(0).integers(0, 256, (4, 9, 23), np.uint8)
NAMES = ["007", "NA", "c", "d"]


def model(*settings):
    return fc.P2CA(*settings).fit(TEXTURES, NAMES)


def equation_3(image, texture, V):
    r, r_i = image.T @ V, texture.T @ V
    (p, M), n = r.shape, len(r_i)
    return [
        sum((r[column, k] - r_i[column + j, k]) ** 2 for k in range(M) for column in range(p))
        for j in range(n - p + 1)
    ]


def test_vectors_are_singular_vectors_of_the_uncentred_columns_and_their_mirrors():
    U, singular, _ = np.linalg.svd(np.hstack([*TEXTURES, *TEXTURES[..., ::-1]]).astype(float))
    assert_allclose(abs(model(5).vectors_.T @ U[:, :5]), np.eye(5), atol=1e-9)
    assert_allclose(model(5).eigenvalues_, singular[:5] ** 2)
    assert len(model(5).signatures_) == len(TEXTURES)


@pytest.mark.parametrize("p", [1, 8, 22, 23])
@pytest.mark.parametrize(("level", "dtype"), [(0, np.uint8), (60000, np.float32), (1e7, float)])
def test_equation_3_agrees_with_loops_also_on_very_bright_images(p, level, dtype):
    noise = np.random.default_rng(p).integers(0, 4, (3, 9, p))
    textures, images = (TEXTURES % 4).astype(dtype) + level, noise.astype(dtype) + level
    fitted = fc.P2CA(4).fit(textures, NAMES)
    curves = np.array([[equation_3(a, b, fitted.vectors_) for b in textures] for a in images])
    assert_allclose(fitted.curves(images), curves, rtol=1e-6)
    plain = methods.equation_3(fitted.transform(images[0]), fitted.signatures_[1])
    assert_allclose(plain, curves[0, 1], rtol=1e-6)
    assert_allclose(fitted.distances(images), curves.min(axis=2), rtol=1e-6)


def test_strips_are_found_where_they_were_cut_across_several_blocks():
    rng = np.random.default_rng(0)
    textures, who, at = rng.random((70, 6, 19)), rng.integers(0, 70, 300), rng.integers(0, 13, 300)
    strips = [textures[i, :, j : j + 7] for i, j in zip(who, at, strict=True)]
    fitted = fc.P2CA(4).fit(textures, range(70))
    distances, offsets = fitted.match(strips)
    assert_array_equal(fitted.predict(strips), who)
    assert_array_equal(offsets[np.arange(300), who], at)
    assert 0 <= distances.min(axis=1).min() <= distances.min(axis=1).max() < 1e-10


def test_all_vectors_lose_nothing():
    full, pixels = model(None), TEXTURES.astype(float)
    assert_allclose(full.inverse_transform(full.signatures_), pixels, atol=1e-9)
    squares = np.sum((pixels - pixels[0]) ** 2, axis=(1, 2))
    assert_allclose(full.distances(TEXTURES[0]), [squares], atol=1e-6)


def test_reconstruction_loses_the_energy_of_the_vectors_left_out():
    full = model(9)
    error = full.inverse_transform(full.signatures_[..., :3]) - TEXTURES
    assert 2 * np.sum(error**2) == pytest.approx(full.eigenvalues_[3:].sum())


def test_only_the_middle_columns_are_matched():
    assert_allclose(model(4, 6).curves(TEXTURES[..., :12]), model(4).curves(TEXTURES[..., 3:9]))
    assert_allclose(model(4, 20).curves(TEXTURES[..., :12]), model(4).curves(TEXTURES[..., :12]))


def test_enrolling_leaves_the_vectors_alone():
    fitted, newcomer = model(4), TEXTURES[0, ::-1]
    fitted.enrol(newcomer, "a longer name")
    assert_array_equal(fitted.vectors_, model(4).vectors_)
    assert list(fitted.predict([newcomer[:, 5:15], TEXTURES[0, :, :10]])) == [
        "a longer name",
        "007",
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: model(10), "at most 9"),
        (lambda: model(0), "from 1 up"),
        (lambda: model(3).predict(TEXTURES / 255), "one scale"),
        (lambda: fc.P2CA(3).fit(TEXTURES / 255, NAMES).predict(TEXTURES), "by 255"),
        (lambda: fc.P2CA(3).fit(TEXTURES / 255, NAMES).enrol(TEXTURES, NAMES), "by 255"),
        (lambda: fc.Eigensurfaces().fit(TEXTURES / 255).transform(TEXTURES), "by 255"),
        (lambda: fc.P2CA().predict(TEXTURES), "call `fit`"),
        (lambda: fc.P2CA().enrol(TEXTURES, NAMES), "call `fit`"),
        (lambda: fc.Eigensurfaces().transform(TEXTURES), "call `fit`"),
        (lambda: model(3).distances(np.ones((9, 24))), "cannot slide"),
        (lambda: model(3).distances(np.ones((8, 5))), "8 rows"),
        (lambda: model(3).predict(np.full((9, 5), np.nan)), "NaN"),
        (lambda: model(3).predict([]), "no images"),
        (lambda: model(3).enrol(np.ones((9, 5)), "e"), "23 columns"),
        (lambda: model(3).inverse_transform(np.ones((23, 4))), "at most 3"),
        (lambda: fc.P2CA(3).fit([], []), "no textures"),
        (lambda: fc.P2CA(3).fit(TEXTURES, NAMES[:3]), "one subject for each"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
