"""Point clouds: moving them, thinning them, and finding their normals; lesson 01."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation


def cubes(points: np.ndarray, size: float) -> np.ndarray:
    """Number the occupied cubes of this size, and say which one each point is in."""
    x, y, z = np.floor(points.T / size + 0.318).astype(np.int64)  # walls off any sensor's lattice
    return np.unique((x << 42) + (y << 21) + z, return_inverse=True)[1]


def thin(points: np.ndarray, size: float) -> np.ndarray:
    """The mean of the points in each occupied cube of this size."""
    cube = cubes(points, size)
    return np.column_stack([np.bincount(cube, x) for x in points.T]) / np.bincount(cube)[:, None]


def patches(points: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Points about `size` apart on the surface and their unit normals, which may point inwards."""
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    centres = thin(points, size)
    reach, index = tree.query(centres, 14)
    surface = reach[:, -1] <= 2 * np.median(reach[:, -1])  # the others are stray points
    near = points[index[surface]]
    near -= near.mean(axis=1, keepdims=True)
    return centres[surface], np.linalg.eigh(near.mT @ near).eigenvectors[:, :, 0].copy()


def moved(points: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """Points after the rigid motion in a 4 by 4 matrix, or in each of a stack of them."""
    return points @ pose[..., :3, :3].mT + pose[..., None, :3, 3]


def rotation(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> np.ndarray:
    """The matrix `R` of a head turn in degrees, to be used as `points @ R.T`.

    Positive yaw points the nose to the image's left, positive pitch points it up, and positive
    roll turns the face anticlockwise.
    """
    return Rotation.from_euler("ZYX", [roll, -yaw, -pitch], degrees=True).as_matrix()
