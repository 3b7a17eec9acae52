"""The ways to name a probe. Each takes the enrolled photos and the unlabelled probes.

Each gives its distances, probe by person in the order of `people`, and the yaw that each implies.
"""

import numpy as np
from scipy.spatial.distance import cdist

from facecore.geometry.cylinder import CROP
from facecore.geometry.join import join, offset_yaw
from facecore.methods.eigensurfaces import Eigensurfaces
from facecore.methods.p2ca import P2CA, PROBE_COLUMNS, VECTORS
from facecore.methods.plda import PartialLDA
from facecore.sources.sets import PhotoSet
from facecore.sources.simulated_photos import ENROL_YAWS, simulate_photos

Match = tuple[np.ndarray, np.ndarray]


def training_photos() -> PhotoSet:
    """Ten simulated people who are in no test, each captured four times under three lights."""
    return simulate_photos(seed=9001, people=10, yaws=ENROL_YAWS)


def captures(photos: PhotoSet) -> tuple[np.ndarray, np.ndarray]:
    """One texture for each person in each split and light, and whose it is; lesson 09."""
    yaws = photos.meta["measured_yaw"].to_numpy()
    groups = list(photos.meta.groupby(["subject", "split", "light"]).indices.values())
    joined = [join(photos.images[rows], yaws[rows]) for rows in groups]
    return np.array(joined), photos.meta["subject"].to_numpy()[[rows[0] for rows in groups]]


def brightness(gallery: PhotoSet, probes: PhotoSet) -> Match:
    """Mean grey alone: what a method must beat to be said to recognise faces."""
    means = [gallery.images[rows].mean() for rows in gallery.views().values()]
    distances = abs(probes.images.mean(axis=(1, 2))[:, None] - means)
    return distances, np.full(distances.shape, np.nan)


def pca(
    gallery: PhotoSet,
    probes: PhotoSet,
    n_components: int | None = None,
    training: PhotoSet | None = None,
) -> Match:
    """The paper's baseline: eigenfaces of the enrolled views and their mirrors; lesson 06."""
    images = np.concatenate([s.images for s in (gallery, training) if s is not None])
    space = Eigensurfaces(n_components).fit(np.concatenate([images, images[..., ::-1]]))
    table = cdist(space.transform(probes.images), space.transform(gallery.images))
    nearest = np.transpose([rows[table[:, rows].argmin(1)] for rows in gallery.views().values()])
    yaws = gallery.meta["measured_yaw"].to_numpy()
    return np.take_along_axis(table, nearest, axis=1), yaws[nearest]


def p2ca(
    gallery: PhotoSet,
    probes: PhotoSet,
    n_components: int | None = VECTORS,
    columns: int | None = PROBE_COLUMNS,
    training: PhotoSet | None = None,
) -> Match:
    """The paper's method: Eq. 3 for the facing `columns` of each probe, on joined photos."""
    enrolled = gallery.textures()[0]
    learnt = enrolled if training is None else np.r_[enrolled, captures(training)[0]]
    return _slide(P2CA(n_components, columns).fit(learnt, range(len(learnt))), enrolled, probes)


def plda(
    gallery: PhotoSet,
    probes: PhotoSet,
    n_components: int | None = VECTORS,
    columns: int | None = PROBE_COLUMNS,
    training: PhotoSet | None = None,
) -> Match:
    """Eq. 3 with Partial LDA's vectors, learnt from `training` or `training_photos()`."""
    model = PartialLDA(n_components, columns).fit(*captures(training or training_photos()))
    return _slide(model, gallery.textures()[0], probes)


def _slide(model: P2CA, enrolled: np.ndarray, probes: PhotoSet) -> Match:
    columns = model.columns or CROP[1]
    model.forget().enrol(enrolled, range(len(enrolled)))
    distances, offsets = model.match(probes.facing(columns))
    return distances, offset_yaw(offsets, columns)
