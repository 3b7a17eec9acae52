"""Lesson 03's figures, explorers and exercises."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

import facecore as fc
from facecore.steps import NOSE, WINDOW, Y
from facecore.teaching import Explorer, Menu, Slider, exercise, plots


def _signed(space: fc.Eigensurfaces, k: int) -> tuple[np.ndarray, dict]:
    surface = space.components_[k].reshape(space.mean_.shape)
    top = np.percentile(abs(surface), 99.5)
    return surface, {"cmap": "RdBu_r", "vmin": -top, "vmax": top}


def figure_2(space: fc.Eigensurfaces) -> Figure:
    """The average surface, the first eight eigensurfaces, and the faces at either end of each."""
    figure, axes = plt.subplots(3, 9, figsize=(plots.WIDTH, 5.2))
    for panel, words in zip(axes[::2, 0], ["average\n+ 3 σ", "average\n− 3 σ"], strict=True):
        panel.text(0.5, 0.5, words, ha="center", va="center")
        panel.set_axis_off()
    plots.picture(axes[1, 0], plots.shade(space.mean_), "average")
    for k, (above, middle, below) in enumerate(axes.T[1:]):
        surface, colours = _signed(space, k)
        step = 3 * np.sqrt(space.eigenvalues_[k]) * surface
        plots.picture(above, plots.shade(space.mean_ + step))
        plots.picture(middle, surface, f"u{k + 1}", **colours)
        plots.picture(below, plots.shade(space.mean_ - step))
    return figure


def walk(scans: fc.ScanSet) -> Explorer:
    """Walk from the average face along one eigensurface; lesson 03."""
    space = fc.Eigensurfaces().fit(scans.depth[scans.rows("train")])
    height, middle = Y[WINDOW][:, 0], int(NOSE[1]) - WINDOW[2].start
    figure, (left, centre, side) = plt.subplots(1, 3, figsize=(7, 3.7), width_ratios=[1, 1, 1.2])
    side.plot(space.mean_[:, middle], height, "--", color=plots.GREY, lw=1, label="average")
    side.set(xlabel="depth (mm)", ylabel="height (mm)", xlim=(-40, 45), title="profile")
    side.set_aspect("equal")
    side.legend(loc="upper right", handlelength=1.2)

    def draw(k: int, steps: float) -> str:
        surface, colours = _signed(space, k - 1)
        change = steps * np.sqrt(space.eigenvalues_[k - 1]) * surface
        plots.picture(left, surface, f"eigensurface {k}", **colours)
        plots.picture(centre, plots.shade(space.mean_ + change), f"average {steps:+g} σ")
        side.plot((space.mean_ + change)[:, middle], height)
        share = space.eigenvalues_[k - 1] / space.eigenvalues_.sum()
        return (
            f"{share:.2%} of the variance; no point has moved more than {abs(change).max():.1f} mm"
        )

    return Explorer(
        figure,
        draw,
        "An eigensurface, the average face moved along it, and that face's profile.",
        scans,
        k=Slider("eigensurface", range(1, len(space.eigenvalues_) + 1)),
        steps=Slider("standard deviations", np.arange(-4, 4.5, 0.5).tolist(), 2),
    )


def rebuild(scans: fc.ScanSet) -> Explorer:
    """Rebuild a face from its first k weights; lesson 03."""
    train, test = (scans.depth[scans.rows(split)] for split in ("train", "test"))
    space, conditions = fc.Eigensurfaces().fit(train), scans.meta["condition"][scans.rows("test")]
    faces = {
        "a stranger": test[0],
        "a training face": train[0],
        "a stranger, smiling": test[conditions == "happy"][0],
        "a stranger, upside down": test[0, ::-1],
    }
    count = len(space.eigenvalues_)
    figure, axes = plt.subplots(1, 4, figsize=(plots.WIDTH, 3.2), width_ratios=[1, 1, 1, 1.5])
    axes[3].set(xlabel="eigensurfaces", ylabel="RMS error (mm)", xlim=(-1, count + 1))

    def draw(face: str, k: int) -> str:
        depth = faces[face]
        rebuilt = space.inverse_transform(space.transform(depth) * np.tri(count + 1, count, -1))
        errors = np.sqrt(np.mean((rebuilt - depth) ** 2, axis=(1, 2)))
        plots.picture(axes[0], plots.shade(depth), "the scan")
        plots.picture(axes[1], plots.shade(rebuilt[k]), "rebuilt")
        plots.picture(axes[2], depth - rebuilt[k], "missed (±3 mm)", cmap="RdBu_r", vmin=-3, vmax=3)
        axes[3].plot(errors, marker="o", markevery=[k])
        axes[3].set_ylim(0, np.ceil(errors[0] + 0.1))
        return f"From {k} of {count} weights, the RMS error is {errors[k]:.2f} mm"

    return Explorer(
        figure,
        draw,
        "A scan, its reconstruction, what that misses, and the error for each number of weights.",
        scans,
        face=Menu("face", faces),
        k=Slider("eigensurfaces", range(count + 1), 5),
    )


_faces = np.random.default_rng(0).normal(10, 1, (5, 7))
_space = fc.Eigensurfaces(3).fit(_faces[:4])


@exercise(
    hint="Two matrix products: one from the face to its key, and one back again.",
    mistakes={
        "Subtract the average before projecting.": lambda face, mean, U: mean + U @ face @ U,
        "Add the average back at the end.": lambda face, mean, U: U @ (face - mean) @ U,
        "Subtract the average first, and add it back at the end.": lambda face, _, U: U @ face @ U,
        "That is the key. Now turn it back into a face.": lambda face, mean, U: U @ (face - mean),
    },
    cases=[(_faces[4], _space.mean_, _space.components_)],
)
def nearest_face(face: np.ndarray, mean: np.ndarray, U: np.ndarray) -> np.ndarray:
    """The part left over is at right angles to every eigensurface, so no key can come closer."""
    key = U @ (face - mean)
    return mean + key @ U


def _top(rows: np.ndarray, k: int) -> np.ndarray:
    return np.linalg.svd(rows, full_matrices=False).Vh[:k]


@exercise(
    hint="`np.linalg.svd(X, full_matrices=False)` gives P, s and Qᵀ with X = P diag(s) Qᵀ. "
    "Put that into XᵀX / M.",
    mistakes={
        "Subtract the average face first.": lambda faces, k: _top(faces, k),
        "That is P, with one entry a face. The eigensurfaces are the rows of Qᵀ.": (
            lambda faces, k: np.linalg.svd(faces - faces.mean(axis=0), full_matrices=False).U[:k]
        ),
        "Your eigensurfaces are columns. Return them as rows.": (
            lambda faces, k: _top(faces - faces.mean(axis=0), k).T
        ),
        "You subtracted one number. Each pixel has its own mean: use `axis=0`.": (
            lambda faces, k: _top(faces - faces.mean(), k)
        ),
        "Those are the small eigenvectors, with one entry a face. You need one entry a pixel.": (
            lambda faces, k: _top((faces - faces.mean(axis=0)).T, k)
        ),
    },
    cases=[(_faces, 3)],
    canonical=np.abs,
)
def eigensurfaces(faces: np.ndarray, k: int) -> np.ndarray:
    """With centred rows X = P diag(s) Qᵀ, the covariance is Q diag(s² / M) Qᵀ.

    So the rows of Qᵀ are the eigensurfaces, already sorted and of unit length, and the eigenvalues
    are s² / M. This is slower than the small eigenproblem, but keeps more digits of the weak ones.
    """
    _, _, Qt = np.linalg.svd(faces - faces.mean(axis=0), full_matrices=False)
    return Qt[:k]


@exercise(
    hint="`np.cumsum` gives the variance kept by the first 1, 2, 3, ... eigensurfaces.",
    mistakes={
        "That is an index, and counts from 0. A count is one more.": (
            lambda values, share: np.argmax(values.cumsum() >= share * values.sum())
        ),
        "Exactly `share` is enough: compare with `>=`.": (
            lambda values, share: 1 + np.argmax(values.cumsum() > share * values.sum())
        ),
        "Eigenvalues are variances already: do not square them.": (
            lambda values, share: 1 + np.argmax(np.cumsum(values**2) >= share * np.sum(values**2))
        ),
        "Compare with a share of the total, not with the share itself.": (
            lambda values, share: 1 + np.argmax(values.cumsum() >= share)
        ),
    },
    cases=[(np.array([50.0, 25, 12, 8, 4, 1]), share) for share in (0.4, 0.75, 0.8, 0.9)],
)
def how_many(eigenvalues: np.ndarray, share: float) -> int:
    """Count the running totals that fall short, and add the one that does not.

    Depth needs few, because broad changes of shape hold most of its variance. The Laplacian drops
    those and keeps fine detail and noise, which differ in a new way on every face.
    """
    return int(np.sum(eigenvalues.cumsum() < share * eigenvalues.sum())) + 1


def _error(scans: fc.ScanSet, flip: int = 2, split: str = "test", each: bool = False) -> float:
    train, maps = (scans.depth[scans.meta["split"] == name] for name in ("train", split))
    space = fc.Eigensurfaces().fit(np.concatenate([train, np.flip(train, flip)]))
    squares = (space.inverse_transform(space.transform(maps)) - maps) ** 2
    return np.sqrt(squares.mean(axis=(1, 2) if each else None)).mean()


@exercise(
    hint="A stack has axes (face, row, column), so `train[:, :, ::-1]` mirrors every face.",
    mistakes={
        "You turned the faces upside down. Reverse the last axis.": lambda s: _error(s, flip=1),
        "You reversed the order of the faces, or added no mirrors.": lambda s: _error(s, flip=0),
        "That averages each scan's RMS. Take one root, at the end.": lambda s: _error(s, each=True),
        "Training faces are rebuilt perfectly. Use the test set.": lambda s: _error(s, 2, "train"),
    },
    tolerance=0.002,
)
def error_with_mirrors(scans: fc.ScanSet) -> float:
    """The error falls, but by much less than half, although there are now 79 eigensurfaces.

    Faces are nearly symmetric, so a mirror image is nearly a repeat. Each new eigensurface is
    either symmetric or antisymmetric, and the 39 symmetric ones know no more people than before.
    """
    train, test = (scans.depth[scans.meta["split"] == name] for name in ("train", "test"))
    space = fc.Eigensurfaces().fit(np.concatenate([train, train[:, :, ::-1]]))
    rebuilt = space.inverse_transform(space.transform(test))
    return np.sqrt(np.mean((rebuilt - test) ** 2))
