"""Lesson 05's figures, explorers and exercises."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import facecore as fc
from facecore.methods import middle
from facecore.steps import (
    AXIS,
    COLUMNS,
    CROP,
    DEGREES,
    HEIGHTS,
    RADIUS,
    WIDEST,
    bearings,
    grid_triangles,
    in_crop,
    rasterise,
    subject,
    to_cylinder,
    unwrapped_head,
)
from facecore.teaching import Explorer, Menu, Slider, exercise, plots


def projection_diagram(image: np.ndarray, vectors: np.ndarray, name: str, width: str) -> Figure:
    """Eq. 1 as a product of three pictures: the paper's Figure 1, or for a probe its Figure 3."""
    (m, n), count = image.shape, vectors.shape[1]
    figure, axes = plt.subplots(figsize=(plots.WIDTH, 0.6 + max(m, n) / 56))
    wide, signature = 9 * count, image.T @ vectors
    plots.picture(axes, image.T, extent=(0, m, n, 0))
    axes.text(m / 2, -4, f"${name}^T$: {width} = {n} by m = {m}", ha="center")
    blocks = [
        ("×", vectors, f"$V$: m by M = {count}"),
        ("=", signature, f"${name}^T V$: {width} by M"),
    ]
    for i, (sign, block, title) in enumerate(blocks):
        left = m + 30 + i * (wide + 30)
        scaled, extent = block / abs(block).max(axis=0), (left, left + wide, len(block), 0)
        plots.picture(axes, scaled, extent=extent, cmap="RdBu_r", vmin=-1, vmax=1)
        axes.images[-1].set_interpolation("nearest")
        axes.text(left - 15, min(m, n) / 2, sign, ha="center", va="center", size=18)
        axes.text(left + wide / 2, -4, title, ha="center")
    axes.set(xlim=(0, m + 2 * wide + 65), ylim=(max(m, n), -12))
    return figure


def _on_bearings(axes: Axes, texture: np.ndarray, alpha: float = 1.0) -> None:
    """Draw a texture over an axis of degrees from the nose."""
    half = texture.shape[1] * DEGREES / 2
    extent = (-half, half, len(texture) * DEGREES, 0)
    axes.imshow(texture, "gray", vmin=0, vmax=1, extent=extent, alpha=alpha)


def turn_a_head() -> Explorer:
    """A textured head from the camera, from above, and laid out on the cylinder."""
    figure, (camera, above, flat) = plt.subplots(1, 3, width_ratios=[5, 5, 7], figsize=(8, 3.5))
    angle = np.radians(bearings(WIDEST))
    triangles = grid_triangles(np.arange(CROP[0] * len(angle)).reshape(-1, len(angle)))
    above.add_patch(plt.Circle((0, 0), RADIUS, fill=False, ls=":", color=plots.GREY))
    above.annotate("camera", (0, -122), (0, -160), ha="center", arrowprops={"arrowstyle": "->"})
    above.set(title="From above", xlim=(-115, 115), ylim=(-165, 110), aspect=1)
    above.set_axis_off()
    flat.set(title="The photo, unwrapped", xlabel="bearing θ (degrees)", yticks=[])
    flat.set_xticks(range(-90, 91, 45))
    flat.spines["left"].set_visible(False)
    head = cache(lambda person: unwrapped_head(0, int(person[1:]), WIDEST))

    def draw(person: str, yaw: int) -> str:
        texture, radii = head(person)
        around = np.broadcast_arrays(radii * np.sin(angle), HEIGHTS[:, None], radii * np.cos(angle))
        seen = in_crop(np.dstack(around).reshape(-1, 3) + AXIS, yaw)
        depth, grey = rasterise(np.c_[seen, texture.ravel()], triangles, CROP).T
        photo = grey.T * (0.6 + 0.5 * np.nan_to_num(plots.shade(depth.T, 1), nan=0.3))
        plots.picture(camera, photo, "The photo")

        outline, turned = radii[np.argmax(radii[:90].max(axis=1))], angle - np.radians(yaw)
        x, y, facing = outline * np.sin(turned), -outline * np.cos(turned), abs(turned) < np.pi / 4
        back = np.linspace(turned[-1], turned[0] + 2 * np.pi, 20)  # not in the texture: rounded off
        reach = np.linspace(outline[-1], outline[0], 20) + 14 * np.sin(np.linspace(0, np.pi, 20))
        above.fill(np.r_[x, reach * np.sin(back)], np.r_[y, -reach * np.cos(back)], color="0.88")
        above.plot(x[facing], y[facing], color=plots.ORANGE, lw=3)
        _on_bearings(flat, middle(texture, COLUMNS), alpha=0.2)
        _on_bearings(flat, to_cylinder(photo, yaw))
        flat.plot(
            [yaw - 45, yaw + 45], [2, 2], color=plots.ORANGE, lw=4, scalex=False, scaley=False
        )
        return (
            f"At a yaw of {yaw}°, the bearings {yaw - 45}° to {yaw + 45}° (orange) face the camera"
        )

    return Explorer(
        figure,
        draw,
        "A turned head, its outline from above, and the part of the texture that the photo shows.",
        "simulated",
        yaw=Slider("yaw (degrees)", range(-90, 91, 5), 30),
        person=Menu("person", map(subject, (2, 0, 7, 12))),
    )


def rebuild_a_texture(photos: fc.PhotoSet) -> Explorer:
    """A texture rebuilt from M vectors, which were learned with or without that person."""
    stack, people = photos.textures()
    figure, (whole, rebuilt, errors) = plt.subplots(1, 3, figsize=(plots.WIDTH, 2.8))
    counts = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 80, stack.shape[1]]
    errors.set(xlabel="vectors M", ylabel="RMS error (grey, 0 to 1)", xscale="log", ylim=(0, 0.16))
    errors.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])

    @cache
    def trained(person: str, learned_from: str) -> fc.P2CA:
        chosen = (people != person) | (learned_from == "everyone")
        return fc.P2CA(None).fit(stack[chosen], people[chosen])

    def draw(person: str, count: int, learned_from: str) -> str:
        model, [texture] = trained(person, learned_from), stack[people == person]
        signature = model.transform(texture)
        lost = np.sqrt([np.sum(signature[:, k:] ** 2) / texture.size for k in counts])
        plots.picture(whole, texture, "The texture")
        plots.picture(rebuilt, model.inverse_transform(signature[:, :count]), f"M = {count}")
        errors.plot(counts, lost)
        errors.plot(count, error := lost[counts.index(count)], "o", color=plots.ORANGE, ms=8)
        return f"{signature[:, :count].size:,} numbers, not {texture.size:,}. RMS error {error:.3f}"

    return Explorer(
        figure,
        draw,
        "A texture, the same rebuilt from a few vectors, and the error against their number.",
        photos,
        count=Slider("vectors M", counts, 5),
        person=Menu("person", people, people[2]),
        learned_from=Menu("learned from", ["everyone", "the others only"]),
    )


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


def _errors(photos: fc.PhotoSet, training: slice) -> np.ndarray:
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
def vectors_for_strangers(photos: fc.PhotoSet) -> int:
    """Three people are only three samples for eigensurfaces, so they give two of those.
    Here they are 660 columns, enough to describe other people's columns closely, with
    far fewer than m numbers each.
    """
    stack, people = photos.textures()
    V = fc.P2CA(None).fit(stack[:3], people[:3]).vectors_

    def worst_error(M: int) -> float:
        return max(np.sqrt(np.mean((A - V[:, :M] @ V[:, :M].T @ A) ** 2)) for A in stack[-9:])

    return next(M for M in range(1, len(V) + 1) if worst_error(M) < 0.01)
