"""Partial LDA, which Rama and Tarrés announce but do not define: our reading; lesson 09."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from facecore.beyond.fishersurfaces import fisher
from facecore.methods.eigensurfaces import fix_signs
from facecore.methods.p2ca import P2CA
from facecore.photos.join import join
from facecore.sources.sets import PhotoSet
from facecore.sources.simulated import ENROL_YAWS, TRAINING_SEED, simulate_photos

SHRINKAGE = 0.5  # the share of the within-person scatter that is replaced by an even spread


class PartialLDA(P2CA):
    """P²CA with the vectors along which people differ most, relative to one person's captures."""

    def fit(self, textures: ArrayLike, subjects: ArrayLike) -> Self:
        """Solve S_B v = λ S_W v on several textures of each person, and enrol the textures."""
        M = super().fit(textures, subjects).vectors_.shape[1]
        ratios, directions = fisher(textures, subjects, SHRINKAGE)
        self.eigenvalues_, self.vectors_ = ratios[:M], fix_signs(directions.T[:M]).T
        self.signatures_ = self.transform(textures)
        return self


def training_photos() -> PhotoSet:
    """Ten simulated people who are in no test, each captured four times under three lights."""
    return simulate_photos(seed=TRAINING_SEED, people=10, yaws=ENROL_YAWS)


def captures(photos: PhotoSet) -> tuple[np.ndarray, np.ndarray]:
    """One texture for each person in each split and light, and whose it is; lesson 09."""
    yaws = photos.meta["measured_yaw"].to_numpy()
    groups = list(photos.meta.groupby(["subject", "split", "light"]).indices.values())
    joined = [join(photos.images[rows], yaws[rows]) for rows in groups]
    return np.array(joined), photos.meta["subject"].to_numpy()[[rows[0] for rows in groups]]
