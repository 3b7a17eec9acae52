"""Photos against scans, and both together, on simulated people who have both; the report."""

import numpy as np
import pandas as pd

from facecore.evaluation.intervals import Estimate, accuracy_estimate, eer_estimate
from facecore.evaluation.models import Eigensurfaces
from facecore.methods.metrics import pairwise
from facecore.methods.p2ca import P2CA
from facecore.photos.cylinder import WIDEST
from facecore.simulator.camera import LIGHTS, unwrapped_head
from facecore.simulator.scanner import CONDITIONS
from facecore.sources.scans import misaligned
from facecore.sources.sets import PhotoSet, ScanSet
from facecore.sources.simulated import scan_plan, simulate_scans, take_photos

SHARED = ("frontal", "close", "frontal again", "left", "right")  # what a camera can repeat


def captures(seed: int) -> tuple[pd.DataFrame, ScanSet, PhotoSet]:
    """A photo for each scan, at its yaw and in a random light. Rows give both their positions."""
    plan = scan_plan(seed).query("condition in @SHARED")
    plan = plan.assign(
        yaw=[CONDITIONS[condition][0] for condition in plan["condition"]],
        light=np.random.default_rng(seed).choice(list(LIGHTS), len(plan)),
        sitting=[1 + SHARED.index(condition) for condition in plan["condition"]],
        path=plan["subject"] + " " + plan["condition"],
    )
    scans, photos = simulate_scans(seed), take_photos(seed, plan)
    rows = photos.meta.reset_index(names="photo").merge(scans.meta.reset_index(names="scan"))
    return rows.merge(plan[["path", "number"]]), scans, photos


def depth_and_texture(seed: int) -> dict[str, Estimate]:
    """Each paper's method on photos, on scans and on both, named `measure, case: source`.

    P²CA's gallery is unwrapped from the simulator's true vertices, as by a perfect 3D scanner.
    """
    rows, scans, photos = captures(seed)
    train, subjects = (rows["split"] == "train").to_numpy(), rows["subject"].to_numpy()
    enrol = ~train & (rows["condition"] == "frontal").to_numpy()
    probe, people, images = ~train & ~enrol, subjects[enrol], photos.images[rows["photo"]]
    unwrapped = np.array(
        [unwrapped_head(seed, number, WIDEST)[0] for number in rows["number"][enrol]]
    )
    windows = photos.unwrapped()[rows["photo"]]  # in the geometry of those textures

    def eigen(maps: np.ndarray) -> np.ndarray:
        space = Eigensurfaces().fit(maps[train])
        return pairwise(space.transform(maps), "weighted_cosine", space.eigenvalues_)

    def partial(gallery: np.ndarray, maps: np.ndarray) -> np.ndarray:
        """Eq. 3 as logarithms, so that greys and millimetres can be added."""
        return np.log(P2CA().fit(gallery, people).distances(maps[probe]))

    results, frontal = {}, (rows["yaw"] == 0).to_numpy()
    cases = {
        "frontal": (scans, frontal),
        "with turns": (scans, np.ones_like(frontal)),
        "frontal, scans out by 4° and 4 mm": (misaligned(scans, 4, 4), frontal),
    }
    for case, (source, chosen) in cases.items():
        depth, test = source.depth[rows["scan"]], chosen & ~train
        for name, table in _and_sum(eigen(images), eigen(depth)).items():
            results[f"EER, {case}: {name}"] = eer_estimate(table[test][:, test], subjects[test])
        tables = _and_sum(partial(unwrapped, windows), partial(depth[enrol], depth))
        for name, table in tables.items():
            correct = (people[table.argmin(axis=1)] == subjects[probe])[chosen[probe]]
            results[f"rank-1, {case}: {name}"] = accuracy_estimate(
                correct, subjects[probe & chosen]
            )
    return results


def _and_sum(photo: np.ndarray, scan: np.ndarray) -> dict[str, np.ndarray]:
    return {"photo": photo, "scan": scan, "both": photo + scan}
