"""Lesson 06's exercises."""

from collections.abc import Callable

import numpy as np

import facecore as fc
from facecore.sources.sets import PhotoSet
from facecore.teaching.exercise import exercise

_RNG = np.random.default_rng(6)
_TABLE = _RNG.random((4, 7))


@exercise(
    hint="`argmin` counts through the flattened table. `np.unravel_index` turns that into (i, j).",
    mistakes={
        "That is (j, i). The person comes first.": lambda t: divmod(t.argmin(), t.shape[1])[::-1],
        "That is the worst match. These are distances.": lambda t: divmod(t.argmax(), t.shape[1]),
        "You averaged over the offsets. Only a person's best offset counts.": (
            lambda t: (t.mean(axis=1).argmin(), t[t.mean(axis=1).argmin()].argmin())
        ),
    },
    cases=[(_TABLE,), (np.array([[5.0, 4, 5], [9, 9, 1], [6, 7, 8]]),)],
)
def best_match(curves: np.ndarray) -> tuple:
    """One minimum answers two questions: who it is, and which way they face."""
    return np.unravel_index(curves.argmin(), curves.shape)


def _windows(probe: np.ndarray, signature: np.ndarray) -> np.ndarray:
    """Offset by column by vector."""
    return np.lib.stride_tricks.sliding_window_view(signature, len(probe), axis=0).mT


def _left_over(scaled: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """The least Σ (g scaled - fixed)² at each offset."""
    a, b, ab = (np.sum(x, axis=(-2, -1)) for x in (scaled**2, fixed**2, scaled * fixed))
    return b - ab**2 / a


def _matched(probe: np.ndarray, signature: np.ndarray, size: Callable) -> list[float]:
    """The curve when the gain makes the probe's `size` equal to the window's."""
    return [np.sum((size(w) / size(probe) * probe - w) ** 2) for w in _windows(probe, signature)]


@exercise(
    hint="Differentiate Σ (g r − w)² with respect to g, and set it to zero. Each offset has its "
    "own window w, and so its own g.",
    mistakes={
        "That is Eq. 3 as it stands, with g = 1.": lambda r, s: np.sum(
            (r - _windows(r, s)) ** 2, (1, 2)
        ),
        "You scaled the window. Scale the probe.": lambda r, s: _left_over(_windows(r, s), r),
        "Your gain makes the means equal. Another g gives a smaller sum: see the hint.": (
            lambda r, s: _matched(r, s, np.mean)
        ),
        "Your gain makes the lengths equal. Another g gives a smaller sum: see the hint.": (
            lambda r, s: _matched(r, s, np.linalg.norm)
        ),
        "The last offset is missing: j runs from 0 to n − p, both included.": (
            lambda r, s: _left_over(r, _windows(r, s))[:-1]
        ),
    },
    cases=[(_RNG.random((3, 2)), _RNG.random((8, 2)))],
)
def exposure_free_curve(probe: np.ndarray, signature: np.ndarray) -> np.ndarray:
    """The best gain is g = Σ r w / Σ r². Projection is linear, so scaling the signature is scaling
    the photo. One gain cannot undo a lamp at the side, which brightens only half of the face.
    """
    p, curve = len(probe), []
    for j in range(len(signature) - p + 1):
        window = signature[j : j + p]
        gain = np.sum(probe * window) / np.sum(probe**2)
        curve.append(np.sum((gain * probe - window) ** 2))
    return np.array(curve)


def _searched(photos: PhotoSet, shifts: list[int], pick: np.ufunc) -> float:
    model = fc.P2CA().fit(*photos.textures())
    natural = photos.where("split == 'probe' and light == 'natural'")
    tables = [model.distances(np.roll(natural.facing(), 4 + s, axis=1)) for s in shifts]
    return np.mean(model.subjects_[pick.reduce(tables).argmin(axis=1)] == natural.meta["subject"])


@exercise(
    hint="`model.distances(np.roll(low, shift, axis=1))` is probe by person. Take the smallest of "
    "the seven tables, then each row's `argmin`, and look that up in `model.subjects_`.",
    mistakes={
        "That is the accuracy with no search.": lambda photos: _searched(photos, [0], np.minimum),
        "That is a percentage. Give a fraction, between 0 and 1.": (
            lambda photos: 100 * _searched(photos, [-6, -4, -2, 0, 2, 4, 6], np.minimum)
        ),
        "You added the distances of the shifts. Keep the smallest.": (
            lambda photos: _searched(photos, [-6, -4, -2, 0, 2, 4, 6], np.add)
        ),
    },
    tolerance=0.005,
)
def searched_accuracy(photos: PhotoSet) -> float:
    """The search wins back about what the bad crop lost, at seven times the work. It can beat the
    unspoilt probes where their own crops were a little out, but it gives strangers more chances
    too. Unlike a sideways shift, each vertical one needs a new projection. Lesson 09 goes on.
    """
    model = fc.P2CA().fit(*photos.textures())
    natural = photos.where("split == 'probe' and light == 'natural'")
    low = np.roll(natural.facing(), 4, axis=1)
    tables = [model.distances(np.roll(low, shift, axis=1)) for shift in range(-6, 7, 2)]
    named = model.subjects_[np.min(tables, axis=0).argmin(axis=1)]
    return np.mean(named == natural.meta["subject"])
