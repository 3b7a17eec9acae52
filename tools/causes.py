"""Why a claim fails: change one thing about the data, and measure again; the report.

The sizes of the changes were picked on simulator seed 100.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter, shift

from facecore.evaluation.identify import identify
from facecore.evaluation.intervals import Estimate, accuracy_estimate
from facecore.geometry.depthmap import WINDOW, fill
from facecore.methods.p2ca import P2CA, middle
from facecore.photos.cylinder import unwrapped_views
from facecore.report.photo_claims import Probes
from facecore.report.scan_claims import CURVATURES, DEPTH, GRADIENTS, SCAN_CLAIMS, Systems
from facecore.sources.scans import displaced, misaligned
from facecore.sources.sets import PhotoSet, ScanSet

FAMILIES = {"depth": DEPTH, "gradients": GRADIENTS, "curvatures": CURVATURES}
TO_THE_CHIN = 25  # rows by which the paper's window must move down to take in the chin
WIDE_WINDOW = 60  # columns: at 45 degrees the middle ones then hold the whole nose


def scan_causes(scans: ScanSet) -> dict[str, Estimate]:
    """Claims E1 to E11 and the families' mean EERs after each change, named `change: quantity`."""
    turns, shifts = np.random.default_rng(0).normal(size=(2, len(scans.depth), 3))
    tested = (scans.meta["split"] == "test").to_numpy()[:, None]
    nearer = shifts * [0, 0, 1.5]
    lower = np.roll(fill(scans.wide), -TO_THE_CHIN, axis=1)[WINDOW]
    changed = {
        "no change": scans,
        "turned by 4°": misaligned(scans, 4, 0),
        "shifted by 4 mm": misaligned(scans, 0, 4),
        "nodded 4°, slid 2 mm": displaced(scans, turns * [4, 0, 0], shifts * [0, 2, 2]),
        "depth out by 1.5 mm": displaced(scans, 0 * turns, nearer),
        "that, and test faces 5 mm high": displaced(scans, 0 * turns, nearer + tested * [0, 5, 0]),
        "window down to the chin": replace(scans, depth=lower),
        "smoothed by 2 pixels": replace(scans, depth=gaussian_filter(scans.depth, (0, 2, 2))),
    }
    changes = {change: Systems(faces) for change, faces in changed.items()}
    changes["10 eigensurfaces"] = Systems(scans, n_components=10)
    changes["dividing by λ, not √λ"] = Systems(scans, exponent=1)
    results = {}
    for change, systems in changes.items():
        for family, names in FAMILIES.items():
            results[f"{change}: {family}"] = systems.mean(names)
        for claim in (f"E{number}" for number in range(1, 12)):
            results[f"{change}: {claim}"] = SCAN_CLAIMS[claim].measure(systems)
    return results


def photo_causes(photos: PhotoSet) -> dict[str, Estimate]:
    """Rank-1 of both methods after each change to the probes, named `change: method`."""
    probe = (photos.meta["split"] == "probe").to_numpy()[:, None, None]
    signs = np.random.default_rng(0).choice([-1, 1], len(photos.images))

    def moved(rows: int) -> np.ndarray:
        pairs = zip(photos.images, signs, strict=True)
        return np.array([shift(i, (sign * rows, 0), order=0, mode="nearest") for i, sign in pairs])

    walled = np.where(photos.masks, photos.images, 0.85)
    changes = {  # the probes, and P²CA's options
        "no change": (photos.images, {}),
        "all 100 columns": (photos.images, {"columns": 100}),
        "all 100, and a bright backdrop": (walled, {"columns": 100}),
        "rows out by 2 pixels": (moved(2), {}),
        "rows out by 5 pixels": (moved(5), {}),
    }
    results = {}
    for change, (images, options) in changes.items():
        probes_only = replace(photos, images=np.where(probe, images, photos.images))
        results[f"{change}: P²CA"] = identify(probes_only, "p2ca", **options).estimate
        # PCA enrols whole photos, so it meets a backdrop on both sides of the match.
        for_pca = replace(photos, images=walled) if images is walled else probes_only
        results[f"{change}: PCA"] = identify(for_pca, "pca").estimate
    probes = Probes(photos)
    enrolled = probes.table["yaw"].isin(photos.where("split == 'enrol'").meta["yaw"])
    for part, among in [("yaws that were enrolled", enrolled), ("yaws between those", ~enrolled)]:
        for method, column in [("P²CA", "p2ca"), ("PCA", "pca")] if among.any() else []:
            correct, subjects = probes.table[column], probes.table["subject"]
            results[f"only {part}: {method}"] = accuracy_estimate(correct, subjects, among=among)
    return results


def geometries(photos: PhotoSet) -> dict[str, Estimate]:
    """P²CA's rank-1 at each enrolled turn, when texture and probe do or do not share a geometry."""
    probes, yaws = photos.where("split == 'probe'"), photos.meta["measured_yaw"].to_numpy()
    joined, people = photos.textures()
    views = photos.views().values()
    cylinders = np.array([unwrapped_views(photos.images[rows], yaws[rows]) for rows in views])
    recipes = {
        "joined photos, facing columns": (joined, probes.facing()),
        "cylinder, probe unwrapped": (cylinders, probes.unwrapped(WIDE_WINDOW)),
        "cylinder, probe flat": (cylinders, middle(probes.images, WIDE_WINDOW)),
    }
    results, subjects = {}, probes.meta["subject"]
    for turn in (0, 45, 90):
        among = probes.meta["yaw"].abs() == turn
        for recipe, (textures, windows) in recipes.items():
            named = P2CA(columns=None).fit(textures, people).predict(windows)
            results[f"{turn}°: {recipe}"] = accuracy_estimate(named == subjects, subjects, 0, among)
    return results
