"""Partial principal component analysis: section II of Rama and Tarrés; lessons 05 and 06."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import irfft, next_fast_len, rfft

from facecore.methods.checks import check_count, check_fitted, check_greys, finite
from facecore.methods.eigensurfaces import fix_signs

Texture = np.ndarray
"""A: m rows by n columns, a head unwrapped from ear to ear; or a stack of such images."""
Signature = np.ndarray
"""Aᵀ V: one row for each column of an image, and one column r_k for each projection vector."""

VECTORS = 30
"""M, the number of projection vectors. The paper leaves it open: see docs/photos.md."""
PROBE_COLUMNS = 40
"""p, the number of a probe's columns that are matched. It is left open too."""
PROBES_AT_ONCE, PEOPLE_AT_ONCE = 32, 32  # so that a block stays in the processor's cache


def middle(images: np.ndarray, columns: int) -> np.ndarray:
    """The middle columns of an image, or of each in a stack; all of them if it has no more."""
    return images[..., max(images.shape[-1] - columns, 0) // 2 :][..., :columns]


def equation_3(probe: Signature, signature: Signature) -> np.ndarray:
    """Σ_k Σ_l (r_k(l) - r_kⁱ(l + j))² at each offset j. Eq. 2 is the case p = n."""
    p, n = len(probe), len(signature)
    return np.array([np.sum((probe - signature[j : j + p]) ** 2) for j in range(n - p + 1)])


def distance_curves(probes: Signature, gallery: Signature) -> np.ndarray:
    """`equation_3` for every probe and person at once: probe by person by offset.

    Σ (r - rⁱ)² = Σ r² + Σ (rⁱ)² - 2 Σ r rⁱ, and the FFT gives the last term at all offsets at once.
    """
    p, n = probes.shape[1], gallery.shape[1]
    if p > n:
        raise ValueError(f"A probe of {p} columns cannot slide along {n}: crop the probe.")
    level = gallery.mean(axis=(0, 1))  # changes no difference, and keeps the three terms small
    probes, gallery, size = probes - level, gallery - level, next_fast_len(n, real=True)
    ours = rfft(probes.transpose(1, 0, 2), size, axis=0)  # frequency first
    theirs = rfft(gallery.transpose(1, 2, 0), size, axis=0)
    spectra = np.conjugate(ours, out=ours) @ theirs
    products = irfft(spectra.transpose(1, 2, 0), size)[..., : n - p + 1]
    running = np.pad(np.sum(gallery**2, axis=2).cumsum(axis=1), ((0, 0), (1, 0)))
    windows = running[:, p:] - running[:, :-p]
    curves = windows - 2 * products
    curves += np.einsum("ilk,ilk->i", probes, probes)[:, None, None]
    return curves.clip(0, out=curves)


def best_matches(probes: Signature, gallery: Signature) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 3's lowest sum for each probe and person, and the offset j at which it occurs."""
    distances = np.empty((len(probes), len(gallery)))
    offsets = np.empty(distances.shape, int)

    def match_block(first_probe: int, first_person: int) -> None:
        some = slice(first_probe, first_probe + PROBES_AT_ONCE)
        people = slice(first_person, first_person + PEOPLE_AT_ONCE)
        curves = distance_curves(probes[some], gallery[people])
        best = curves.argmin(axis=2, keepdims=True)
        offsets[some, people] = best[..., 0]
        distances[some, people] = np.take_along_axis(curves, best, axis=2)[..., 0]

    firsts = range(0, len(probes), PROBES_AT_ONCE), range(0, len(gallery), PEOPLE_AT_ONCE)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda block: match_block(*block), product(*firsts)))
    return distances, offsets


class P2CA:
    """Learn M = `n_components` projection vectors from textures, and match narrower images.

    Of a probe that is wider than `columns`, only the middle is matched; None matches all of it.
    `P2CA().fit(*photos.textures()).predict(probes.facing())` is `identify(photos, "p2ca")`.
    """

    vectors_: np.ndarray
    """V: m rows, and one column v_k for each projection vector."""
    eigenvalues_: np.ndarray
    """The training energy that each v_k captures, largest first."""
    signatures_: Signature
    """The gallery: one signature for each enrolled texture."""
    subjects_: np.ndarray
    """Whose each signature is."""

    def __init__(
        self, n_components: int | None = VECTORS, columns: int | None = PROBE_COLUMNS
    ) -> None:
        check_count(n_components, "n_components")
        check_count(columns, "columns")
        self.n_components, self.columns = n_components, columns

    def fit(self, textures: ArrayLike, subjects: ArrayLike) -> Self:
        """Take the top eigenvectors of C = Σ A Aᵀ, which is not centred, and enrol the textures.

        The paper adds mirror images. They reorder A's columns, so all they do is double C.
        """
        textures = finite(textures, "textures", 3)
        _, m, n = textures.shape
        if (M := self.n_components or m) > m:
            raise ValueError(f"Textures of {m} rows give at most {m} vectors: lower n_components.")
        C = sum(A @ A.T for texture in textures for A in (texture, texture[:, ::-1]))
        values, vectors = np.linalg.eigh(C)
        self.eigenvalues_ = np.maximum(values[::-1][:M], 0)
        self.vectors_ = fix_signs(vectors.T[::-1][:M]).T
        self.range_ = float(textures.min()), float(textures.max())
        self.signatures_, self.subjects_ = np.empty((0, n, M)), np.ravel(subjects)[:0]
        return self.enrol(textures, subjects)

    def enrol(self, textures: ArrayLike, subjects: ArrayLike) -> Self:
        """Add one texture, or a stack, to the gallery. The projection vectors stay as they are."""
        signatures, subjects = self._stack(textures), np.ravel(subjects)
        n = self.signatures_.shape[1]
        if signatures.shape[:2] != (len(subjects), n):
            raise ValueError(f"Give one subject for each texture, and textures of {n} columns.")
        self.signatures_ = np.concatenate([self.signatures_, signatures])
        self.subjects_ = np.concatenate([self.subjects_, subjects])
        return self

    def forget(self) -> Self:
        """Empty the gallery and keep the projection vectors, so as to `enrol` other people."""
        check_fitted(self, "vectors_")
        self.signatures_, self.subjects_ = self.signatures_[:0], self.subjects_[:0]
        return self

    def transform(self, images: ArrayLike) -> Signature:
        """Eq. 1, r_k = Aᵀ v_k, for one image of any width, or for each in a stack."""
        check_fitted(self, "vectors_")
        images, m = finite(images, "images", 2, 3), len(self.vectors_)
        if images.shape[-2] != m:
            raise ValueError(f"The images have {images.shape[-2]} rows: scale them to {m}.")
        return images.mT @ self.vectors_

    def inverse_transform(self, signatures: ArrayLike) -> Texture:
        """The image that a signature describes, V Rᵀ. Fewer columns use the first vectors."""
        check_fitted(self, "vectors_")
        signatures, M = finite(signatures, "signatures", 2, 3), self.vectors_.shape[1]
        if signatures.shape[-1] > M:
            raise ValueError(f"The signatures have too many columns: give at most {M}.")
        return self.vectors_[:, : signatures.shape[-1]] @ signatures.mT

    def curves(self, images: ArrayLike) -> np.ndarray:
        """Eq. 3's sum: image by texture by offset of the first matched column."""
        return distance_curves(self._probes(images), self.signatures_)

    def match(self, images: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The lowest point of each curve, and its offset: both image by texture."""
        return best_matches(self._probes(images), self.signatures_)

    def distances(self, images: ArrayLike) -> np.ndarray:
        """Eq. 3 at the best offset, image by texture."""
        return self.match(images)[0]

    def predict(self, images: ArrayLike) -> np.ndarray:
        """The subject of each image's nearest texture."""
        nearest = self.distances(images).argmin(axis=1)
        return self.subjects_[nearest]

    def _stack(self, images: ArrayLike) -> Signature:
        signatures = self.transform(images)
        check_greys(np.asarray(images), self.range_)
        return np.array(signatures, ndmin=3, copy=None)

    def _probes(self, images: ArrayLike) -> Signature:
        signatures = self._stack(images)
        return middle(signatures.mT, self.columns).mT if self.columns else signatures
