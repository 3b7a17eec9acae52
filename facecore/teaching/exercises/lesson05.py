"""Lesson 05's exercises."""

import numpy as np

import facecore as fc
from facecore.sources.sets import PhotoSet
from facecore.teaching.exercise import exercise

_STACK = np.random.default_rng(5).random((3, 6, 9))
_BASIS = np.linalg.qr(_STACK[1, :, :6]).Q


def _x(angle: np.ndarray, radius: float) -> np.ndarray:
    return np.where(abs(angle) <= 90, radius * np.sin(np.radians(angle)), np.nan)


@exercise(
    hint="Work out θ − φ first. `np.sin` takes radians, and `np.where` can put in the NaN.",
    mistakes={
        "The head turns the wrong way: subtract the yaw.": lambda b, yaw, r: _x(b + yaw, r),
        "You can see the back of the head. Beyond 90° from the camera, give NaN.": (
            lambda b, yaw, r: r * np.sin(np.radians(b - yaw))
        ),
        "That is the place on the label. In the photo it is R sin(θ − φ).": (
            lambda b, yaw, r: np.where(abs(b - yaw) <= 90, r * np.radians(b - yaw), np.nan)
        ),
        "What is out of sight depends on the yaw: test θ − φ, not θ.": (
            lambda b, yaw, r: np.where(abs(b) <= 90, r * np.sin(np.radians(b - yaw)), np.nan)
        ),
        "`np.sin` takes radians, and you gave it degrees.": (
            lambda b, yaw, r: np.where(abs(b - yaw) <= 90, r * np.sin(b - yaw), np.nan)
        ),
    },
    cases=[(np.array([-80.0, -30, 0, 45, 80, 100]), yaw, 83.0) for yaw in (45, -30)],
)
def photo_x(bearings: np.ndarray, yaw: float, radius: float) -> np.ndarray:
    """Only the difference between bearing and yaw matters, which is why a turn is a shift."""
    angle = bearings - yaw
    return np.where(abs(angle) <= 90, radius * np.sin(np.radians(angle)), np.nan)


@exercise(
    hint="Keep `V[:, :M]`. It takes a column of m greys to M weights, and back again.",
    mistakes={
        "That is the signature. Multiply back, to get an image.": lambda A, V, M: A.T @ V[:, :M],
        "Your image lies on its side: transpose it.": lambda A, V, M: A.T @ V[:, :M] @ V[:, :M].T,
        "You took rows of `V`. The vectors are its columns.": lambda A, V, M: V[:M].T @ V[:M] @ A,
        "You used all the vectors, which gives `A` back. Keep the first M.": lambda A, V, M: A,
    },
    cases=[(_STACK[0], _BASIS, 2), (_STACK[2], _BASIS, 4)],
)
def rebuild(A: np.ndarray, V: np.ndarray, M: int) -> np.ndarray:
    """Each column of the result is a weighted sum of the M vectors. No mean is added back,
    because none was taken away.
    """
    signature = A.T @ V[:, :M]
    return V[:, :M] @ signature.T


def _eigenvectors(stack: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(np.sum(stack.mT @ stack, axis=0)).eigenvectors


@exercise(
    hint="The rows of `A` are the columns of `A.T`. `np.linalg.eigh` puts the smallest first.",
    mistakes={
        "Your eigenvectors are rows, not columns.": lambda s, M: _eigenvectors(s).T[::-1][:M],
        "You kept the smallest eigenvalues. `eigh` sorts upwards.": (
            lambda s, M: _eigenvectors(s)[:, :M]
        ),
        "These are the right vectors in the wrong order. Put the largest first.": (
            lambda s, M: _eigenvectors(s)[:, -M:]
        ),
        "These are the paper's vectors, of length m. A row has length n.": (
            lambda s, M: _eigenvectors(s.mT)[:, ::-1][:, :M]
        ),
        "You subtracted the mean texture. P²CA does not.": (
            lambda s, M: _eigenvectors(s - s.mean(axis=0))[:, ::-1][:, :M]
        ),
    },
    cases=[(_STACK, 3)],
    canonical=np.abs,
)
def row_vectors(stack: np.ndarray, M: int) -> np.ndarray:
    """These compress just as well, but each has n entries, one for each bearing. A photo shows
    fewer than n columns, so its rows cannot be multiplied by them.
    """
    C = sum(A.T @ A for A in stack)
    return np.linalg.eigh(C).eigenvectors[:, ::-1][:, :M]


def _errors(photos: PhotoSet, training: slice) -> np.ndarray:
    """The RMS error of each of the last nine textures, for M = 0, 1, 2, ..."""
    stack, people = photos.textures()
    signatures = fc.P2CA(None).fit(stack[training], people[training]).transform(stack[-9:])
    return np.sqrt(np.sum(signatures**2, axis=1)[:, ::-1].cumsum(axis=1)[:, ::-1] / stack[0].size)


@exercise(
    hint="Fit `fc.P2CA(None)` once, to get all m vectors. Then try M = 1, 2, ... with `rebuild`.",
    mistakes={
        "That is enough for the average stranger. It must do for the worst one.": (
            lambda photos: np.argmax(_errors(photos, np.s_[:3]).mean(axis=0) < 0.01)
        ),
        "You learned from the strangers too. Train on the first three people only.": (
            lambda photos: np.argmax(_errors(photos, np.s_[:]).max(axis=0) < 0.01)
        ),
    },
)
def vectors_for_strangers(photos: PhotoSet) -> int:
    """Three people are only three samples for eigensurfaces, so they give two of those.
    Here they are 660 columns, enough to describe other people's columns closely, with
    far fewer than m numbers each.
    """
    stack, people = photos.textures()
    V = fc.P2CA(None).fit(stack[:3], people[:3]).vectors_

    def worst_error(M: int) -> float:
        return max(np.sqrt(np.mean((A - V[:, :M] @ V[:, :M].T @ A) ** 2)) for A in stack[-9:])

    return next(M for M in range(1, len(V) + 1) if worst_error(M) < 0.01)
