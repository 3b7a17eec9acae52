"""The default identifier: turn the enrolled views to the probe, and let patches vote; lesson 09."""

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.experiments.identifiers import Match
from facecore.geometry.cylinder import turned
from facecore.methods.edges import edge_channels
from facecore.methods.patches import patch_likeness, votes
from facecore.sources.sets import PhotoSet

SHORTLIST = 30


def channels(crop: np.ndarray, edges: bool = True) -> np.ndarray:
    """A crop in cells of 2 by 2 pixels: the edge directions of its fine detail, or its greys."""
    if not edges:
        return (crop - crop.mean()).reshape(len(crop) // 2, 2, -1, 2).mean(axis=(1, 3))[..., None]
    cells = edge_channels(crop - gaussian_filter(crop, 3), cell=2, reach=21)
    return cells - cells.mean()


def nearest_yaw(yaws: np.ndarray) -> np.ndarray:
    """Yaws in steps of ten degrees, so that many probes share one turning of the gallery."""
    return np.round(np.clip(yaws, -90, 90), -1).astype(int)


def expected(
    crops: np.ndarray,
    yaws: np.ndarray,
    yaw: int,
    edges: bool = True,
    turn: bool = True,
    blend: bool = True,
) -> np.ndarray:
    """The channels that a person's enrolled crops lead us to expect at a yaw.

    It takes the nearest view or, with `blend`, all near views. Mirror images stand in for a side
    of the face that was not enrolled.
    """
    both, yaws = [*crops, *crops[..., ::-1]], np.r_[yaws, -yaws]
    weights = np.exp(-abs(yaws - yaw) / 15) * np.repeat([1, 0.1], len(yaws) // 2)
    used = np.flatnonzero(weights >= weights.max() * (0.2 if blend else 1))
    seen = [channels(turned(both[i], yaws[i], yaw) if turn else both[i], edges) for i in used]
    return np.average(seen, axis=0, weights=np.float32(weights[used]))


def shortlist(probes: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """People ranked for each probe by one quick comparison of whole, blurred faces."""
    a, b = (
        gaussian_filter(x, 1.5, axes=(1, 2))[:, ::2, ::2].reshape(len(x), -1)
        for x in (probes, faces)
    )
    a, b = a - b.mean(axis=0), b - b.mean(axis=0)
    return np.argsort(-(a @ b.T) / (np.linalg.norm(b, axis=1) + 1e-6), axis=1, kind="stable")


def patch_vote(
    gallery: PhotoSet,
    probes: PhotoSet,
    edges: bool = True,
    turn: bool = True,
    reach: int = 2,
    blend: bool = True,
    vote: bool = True,
) -> Match:
    """Each option switches one idea; `reach` is how many cells a patch may move.

    The distance is exp(-score), which is under 3. People not on a probe's shortlist get 3 plus
    their rank in the quick comparison.
    """
    if reach not in range(9):
        raise ValueError(f"The reach is {reach!r}: give a whole number of cells from 0 to 8.")
    people, enrolled = gallery.views().values(), gallery.meta["measured_yaw"].to_numpy()
    measured = probes.meta["measured_yaw"].to_numpy()
    nearest = nearest_yaw(measured)
    distances = np.empty((len(measured), len(people)))
    for yaw in np.unique(nearest).tolist():
        rows = np.flatnonzero(nearest == yaw)
        seen = np.array([channels(probes.images[row], edges) for row in rows])
        faces = np.array(
            [expected(gallery.images[i], enrolled[i], yaw, edges, turn, blend) for i in people]
        )
        ranks = shortlist(seen, faces).argsort(axis=1)
        likeness: list[list[np.ndarray]] = [[] for _ in rows]
        for person in np.flatnonzero((ranks < SHORTLIST).any(axis=0)):
            asking = np.flatnonzero(ranks[:, person] < SHORTLIST)
            for i, patches in zip(
                asking, patch_likeness(seen[asking], faces[person], reach), strict=True
            ):
                likeness[i].append(patches)
        scores = np.mean([votes(np.array(x)) if vote else x for x in likeness], axis=(2, 3))
        table = 3.0 + ranks
        table[ranks < SHORTLIST] = np.exp(-scores.ravel())
        distances[rows] = table
    return distances, np.broadcast_to(measured[:, None], distances.shape)
