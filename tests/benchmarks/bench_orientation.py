"""Orienting a scan of unknown pose, beside Open3D's feature matching and ICP."""

import numpy as np
import open3d
from scipy.spatial.transform import Rotation

from facecore.geometry import template
from facecore.geometry.cloud import moved
from facecore.geometry.orient import orient
from facecore.simulator.scanner import CONDITIONS, raw_scan
from tests.benchmarks.harness import Timed, row, timed
from tests.benchmarks.orientation_accuracy import gap

registration, Near = open3d.pipelines.registration, open3d.geometry.KDTreeSearchParamHybrid
VOXEL = 4.0


def described(points):
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    cloud = cloud.voxel_down_sample(VOXEL)
    cloud.estimate_normals(Near(2 * VOXEL, 30))
    cloud.orient_normals_towards_camera_location(cloud.get_center())  # all on one side
    return cloud, registration.compute_fpfh_feature(cloud, Near(5 * VOXEL, 100))


def by_open3d(points, face, face_features):
    """The usual steps of global registration: features, RANSAC, then ICP."""
    scan, features = described(points)
    checks = [
        registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        registration.CorrespondenceCheckerBasedOnDistance(1.5 * VOXEL),
    ]
    rough = registration.registration_ransac_based_on_feature_matching(
        *(face, scan, face_features, features, True, 1.5 * VOXEL),
        checkers=checks,
        criteria=registration.RANSACConvergenceCriteria(100_000, 0.999),
    )
    to_plane = registration.TransformationEstimationPointToPlane()
    fine = registration.registration_icp(face, scan, VOXEL, rough.transformation, to_plane)
    return np.linalg.inv(fine.transformation)


def by_facecore(points):
    try:
        return orient(points, 1).pose
    except ValueError:
        return np.eye(4)


def main():
    open3d.utility.random.seed(0)
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    face, rng = described(template.template_points()[:, :3]), np.random.default_rng(0)
    scans, truths, from_eyes = [], [], np.eye(4)
    from_eyes[:3, 3] = 0, 40, -45  # where the point between the eyeballs is in the template
    for number, condition in enumerate([*CONDITIONS] * 5):
        (grid, truth), turn = raw_scan(0, number, condition), np.eye(4)
        turn[:3, :3] = Rotation.random(None, rng).as_matrix()
        scans.append(moved(grid[np.isfinite(grid[..., 2])], turn))
        truths.append(from_eyes @ np.linalg.inv(turn @ truth))
    results = []
    for route in (by_facecore, lambda points: by_open3d(points, *face)):
        poses, seconds = timed(lambda route=route: [route(points) for points in scans], repeats=1)
        misses = sum(max(gap(*pair)) > 20 for pair in zip(poses, truths, strict=True))
        results.append(Timed(misses, seconds / len(scans)))
    ours, theirs = results
    assert ours.answer <= theirs.answer, "facecore missed more faces than Open3D"
    work = f"Orienting one scan of unknown pose; missed {ours.answer} of {len(scans)}"
    row(work, f"Open3D's FPFH, RANSAC and ICP; missed {theirs.answer}", ours, theirs, 2)
