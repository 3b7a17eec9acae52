"""Surface space and face keys: sections 5 and 6 of Heseltine, Pears and Austin; lesson 03."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from facecore.methods.checks import check_count, check_fitted, check_greys, finite

FaceKey = np.ndarray
"""Ω: one weight for each eigensurface; or a stack of such keys."""


def fix_signs(vectors: np.ndarray) -> np.ndarray:
    """An eigenvector's sign is free. Make each row's largest entry positive, on every machine."""
    return vectors * np.where(vectors.max(axis=1) >= -vectors.min(axis=1), 1, -1)[:, None]


class SurfaceSpace:
    """Principal components of maps. It keeps at most `n_components`, and none of zero variance."""

    mean_: np.ndarray
    """Ψ, the average surface, in the shape of one map."""
    components_: np.ndarray
    """The eigensurfaces u_k, flattened: one unit vector a row."""
    eigenvalues_: np.ndarray
    """λ_k, the training maps' variance along each eigensurface, largest first."""

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, maps: ArrayLike, subjects: object = None) -> Self:
        """Find the eigenvectors of C = A Aᵀ / M through those of the M by M matrix Aᵀ A / M.

        PCA makes no use of the `subjects`.
        """
        check_count(self.n_components, "n_components")
        maps = finite(maps, "training maps", 2, 3, 4)
        M, mean = len(maps), maps.mean(axis=0)
        A = (maps - mean).reshape(M, -1).T
        values, vectors = np.linalg.eigh(A.T @ A / M)
        rounding = 1e-11 * values[-1] + 1e-26 * np.sum(mean**2)
        keep = np.flatnonzero(values > rounding)[::-1][: self.n_components]
        if len(keep) == 0:
            raise ValueError("The training maps do not vary: give at least two different ones.")
        self.mean_, self.eigenvalues_ = mean, values[keep]
        self.range_ = float(maps.min()), float(maps.max())
        self.components_ = fix_signs((vectors[:, keep] / np.sqrt(M * values[keep])).T @ A.T)
        return self

    def transform(self, maps: ArrayLike) -> FaceKey:
        """The face key of one map, or of each in a stack: ω_k = u_kᵀ (Γ - Ψ)."""
        centred = self._flattened(maps) - self.mean_.ravel()
        return centred @ self.components_.T

    def inverse_transform(self, keys: ArrayLike) -> np.ndarray:
        """The map that a key describes: Ψ + Σ ω_k u_k. A short key uses the first eigensurfaces."""
        check_fitted(self, "components_")
        keys, most = finite(keys, "face keys", 1, 2), len(self.components_)
        if (k := keys.shape[-1]) > most:
            raise ValueError(f"The keys have {k} weights: give at most {most}, one a component.")
        surfaces = self.components_[:k].reshape(k, *self.mean_.shape)
        return self.mean_ + np.tensordot(keys, surfaces, axes=1)

    def _flattened(self, maps: ArrayLike) -> np.ndarray:
        """One map as a vector, or a stack as rows, once they are known to be like the training."""
        check_fitted(self, "components_")
        maps, shape = finite(maps, "maps"), self.mean_.shape
        if maps.shape[-len(shape) :] == shape:
            maps = maps.reshape(*maps.shape[: -len(shape)], self.mean_.size)
        elif maps.shape[1:] != (self.mean_.size,):  # they may be flat already
            raise ValueError(f"The maps have shape {maps.shape}: give {shape}, as in training.")
        check_greys(maps, self.range_)
        return maps
