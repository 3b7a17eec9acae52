"""Representations, surface space and metrics against SciPy, scikit-learn and geometry."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

import facecore as fc
from facecore.methods.metrics import pairwise, whiten
from facecore.methods.representations import CURVE_TYPES, curvatures
from tests.benchmarks import peers

Y, X = 1.2 * np.mgrid[10:-11:-1, -10:11]


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


@pytest.mark.parametrize("shape", [(3, 105, 60), (2, 3, 2), (1, 1, 1), (2, 1, 7)])
def test_representations_agree_with_scipy(shape):
    maps = 0.2 * noise(*shape)
    expected = peers.representations(maps)
    assert list(expected) == list(fc.REPRESENTATIONS)
    for name, stack in expected.items():
        assert_allclose(fc.represent(maps, name), stack, atol=1e-12)
        assert_allclose(fc.represent(np.asfortranarray(maps[0]), name), stack[0], atol=1e-12)


@pytest.mark.parametrize("shape", [(2, 7, 6), (1, 1, 1), (2, 2, 3)])
def test_each_filters_transpose_gives_the_same_dot_products(shape):
    z, u = np.random.default_rng(0).normal(size=(2, *shape))
    filters = [f for f in fc.REPRESENTATIONS.values() if hasattr(f, "transposed")]
    assert len(filters) == 10
    for f in filters:
        assert np.sum(u * f(z)) == pytest.approx(np.sum(f.transposed(u) * z), abs=1e-9)


@pytest.mark.parametrize("name", fc.REPRESENTATIONS)
def test_integer_maps_give_what_floats_give_and_input_is_left_alone(name):
    integers = np.random.default_rng(0).integers(0, 256, (9, 8), np.uint8)
    floats = integers.astype(float)
    result = fc.represent(floats, name)
    assert_array_equal(fc.represent(integers, name), result)
    assert_array_equal(floats, integers)
    assert not np.shares_memory(result, floats)


@pytest.mark.parametrize("turn", [0, 0.6])
@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("peak", -1, -2),
        ("ridge", -1, 0),
        ("saddle ridge", -2, 1),
        ("flat", 0, 0),
        ("flat", 0.1, 0.1),
        ("minimal", 1, -1),
        ("pit", 1, 2),
        ("valley", 0, 1),
        ("saddle valley", 2, -1),
    ],
)
def test_curve_types_of_quadrics(name, a, b, turn):
    u, v = X * np.cos(turn) + Y * np.sin(turn), Y * np.cos(turn) - X * np.sin(turn)
    codes = fc.represent((a * u**2 + b * v**2) / 60, "curve_type")
    assert np.all(codes[9:12, 9:12] == 1 + CURVE_TYPES.index(name))


def test_a_sphere_has_one_curvature_also_where_it_slopes():
    H, K = curvatures(np.sqrt(60**2 - (X + 15) ** 2 - (Y - 10) ** 2))
    assert_allclose(H[2:-2, 2:-2], -1 / 60, rtol=0.003)
    assert_allclose(K[2:-2, 2:-2], 1 / 60**2, rtol=0.006)


@pytest.mark.parametrize(("shape", "rank"), [((40, 21, 12), 39), ((30, 4), 4), ((2, 5, 5), 1)])
def test_surface_space_agrees_with_scikit_learn(shape, rank):
    maps, others = 1000 + noise(*shape), 1000 + noise(5, *shape[1:])
    ours = fc.Eigensurfaces(40).fit(maps)
    theirs = PCA(rank, svd_solver="full").fit(maps.reshape(len(maps), -1))
    keys = theirs.transform(others.reshape(5, -1))
    assert_allclose(ours.eigenvalues_, theirs.explained_variance_ * (1 - 1 / len(maps)))
    assert_allclose(ours.components_, theirs.components_, atol=1e-9)
    assert_allclose(ours.transform(others), keys, atol=1e-8)
    assert_allclose(ours.transform(others[0]), keys[0], atol=1e-8)
    assert_allclose(ours.inverse_transform(keys).reshape(5, -1), theirs.inverse_transform(keys))
    assert_allclose(ours.inverse_transform(ours.transform(maps)), maps)


def test_a_short_key_is_the_key_of_a_smaller_space():
    maps = noise(8, 5, 4)
    full, small = fc.Eigensurfaces().fit(maps), fc.Eigensurfaces(3).fit(maps)
    rebuilt = small.inverse_transform(small.transform(maps[0]))
    assert_allclose(full.inverse_transform(full.transform(maps[0])[:3]), rebuilt)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_repeated_maps_add_no_components_in_any_unit(scale):
    assert len(fc.Eigensurfaces().fit(scale * np.tile(noise(4, 50), (3, 1))).eigenvalues_) == 3


def test_integer_maps_give_the_same_keys():
    maps = np.random.default_rng(0).integers(0, 256, (6, 5, 4), np.uint8)
    keys = [fc.Eigensurfaces().fit(x).transform(x) for x in (maps, maps.astype(float))]
    assert_array_equal(*keys)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_metrics_agree_with_scipy(offset):
    keys, variances = offset + noise(12, 5), np.array([9, 4, 2, 1, 0.1])
    expected = {
        "euclidean": cdist(keys, keys),
        "cosine": cdist(keys, keys, "cosine"),
        "mahalanobis": cdist(keys, keys, "mahalanobis", VI=np.diag(1 / variances)),
        "weighted_cosine": cdist(keys, keys, "cosine", w=1 / variances),
    }
    assert list(expected) == list(fc.METRICS)
    for metric, distances in expected.items():
        ours = pairwise(keys, metric, variances)
        assert_allclose(ours, distances, atol=1e-12)
        distance, whitened = fc.METRICS[metric]
        plain = whiten(keys, variances) if whitened else keys
        assert_allclose(ours, cdist(plain, plain, distance), atol=1e-9)
        assert_allclose(pairwise(keys[:3], metric, variances, others=keys), ours[:3], atol=1e-7)
        assert_array_equal(ours, ours.T)
        assert not ours.diagonal().any()
    literal = cdist(keys / variances, keys / variances)
    assert_allclose(pairwise(keys, "mahalanobis", variances, exponent=1), literal)


SPACE = fc.Eigensurfaces().fit(noise(4, 3, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fc.represent(X, "sobel"), "choose from depth, horizontal_gradient"),
        (lambda: fc.represent(X * np.nan, "curve_type"), "NaN"),
        (lambda: fc.represent(X[0], "depth"), "2 or 3 axes"),
        (lambda: fc.represent(np.empty((0, 105, 60)), "depth"), "no depth maps"),
        (lambda: fc.Eigensurfaces(0).fit([X, Y]), "from 1 up"),
        (lambda: fc.Eigensurfaces(0.95).fit([X, Y]), "whole number"),
        (lambda: fc.Eigensurfaces().fit([]), "no training maps"),
        (lambda: fc.Eigensurfaces().fit([X]), "at least two"),
        (lambda: fc.Eigensurfaces().fit([X + 0.1] * 41), "do not vary"),
        (lambda: fc.Eigensurfaces().fit([X, X + np.inf]), "infinity"),
        (lambda: SPACE.transform(noise(2, 3)), "as in training"),
        (lambda: SPACE.transform(np.full((3, 2), np.nan)), "NaN"),
        (lambda: SPACE.transform(np.empty((0, 3, 2))), "no maps"),
        (lambda: SPACE.inverse_transform(np.ones(4)), "at most 3"),
        (lambda: pairwise(SPACE.transform([SPACE.mean_] * 2), "cosine"), "no direction"),
        (lambda: pairwise(noise(3, 2), "mahalanobis", [1, 0]), "above zero"),
        (lambda: pairwise(noise(3, 2), "mahalanobis", [1]), "for each weight"),
        (lambda: pairwise(noise(3, 2), "manhattan"), "Unknown metric"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
