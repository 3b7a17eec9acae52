import numpy as np
import pytest
import trimesh

from facecore.geometry.cloud import rotation
from facecore.geometry.raster import in_view, rasterise


@pytest.mark.parametrize("winding", [1, -1])
def test_a_sphere_is_drawn_at_its_analytic_depth(winding):
    ball = trimesh.creation.icosphere(5, radius=20)
    vertices = np.column_stack([ball.vertices + [25, 30, 0], ball.vertices[:, 0]])
    image = rasterise(vertices, ball.faces[:, ::winding], (60, 50))
    row, column = np.indices((60, 50))
    radius = np.hypot(column - 25, row - 30)
    inside = radius < 18
    np.testing.assert_allclose(image[inside, 0], np.sqrt(400 - radius[inside] ** 2), atol=0.03)
    np.testing.assert_allclose(image[inside, 1], column[inside] - 25, atol=1e-9)
    assert np.isnan(image[radius > 20.01]).all()


def test_triangles_off_the_image_flat_or_with_nan_draw_nothing():
    corners = [[-9, -9, 1], [-5, -9, 1], [-9, -5, 1], [1, 1, 1], [2, 2, 1], [3, 3, 1], [np.nan] * 3]
    image = rasterise(np.array(corners), np.array([[0, 1, 2], [3, 4, 5], [0, 5, 6]]), (5, 5))
    assert np.isnan(image).all()


def test_a_ball_hides_its_back_and_what_lies_behind_it():
    ball = trimesh.creation.icosphere(3, radius=40)
    points = np.vstack([ball.vertices, [[-90, 0, 0], [-90, 60, 0]]])
    seen = in_view(points, ball.faces, rotation(yaw=90))  # a viewer on the +x side
    assert seen[points[:, 0] > 15].all()
    assert not seen[:-2][ball.vertices[:, 0] < -15].any()
    assert list(seen[-2:]) == [False, True]


def test_the_signs_of_a_turn():
    nose, crown = np.array([0, 0, 1]), np.array([0, 1, 0])
    np.testing.assert_allclose(rotation(yaw=90) @ nose, [-1, 0, 0], atol=1e-12)
    np.testing.assert_allclose(rotation(pitch=90) @ nose, [0, 1, 0], atol=1e-12)
    np.testing.assert_allclose(rotation(roll=90) @ crown, [-1, 0, 0], atol=1e-12)
