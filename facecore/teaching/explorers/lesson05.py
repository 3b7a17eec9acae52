"""Lesson 05's explorers and diagrams: the cylinder, and what M vectors keep of a texture."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from facecore.geometry import cylinder
from facecore.geometry.raster import rasterise
from facecore.methods.p2ca import P2CA
from facecore.sources.heads import subject
from facecore.sources.sets import PhotoSet
from facecore.sources.simulated_textures import unwrapped_head
from facecore.teaching import plots
from facecore.teaching.explorer import Explorer, Menu, Slider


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
    half = texture.shape[1] * cylinder.DEGREES / 2
    extent = (-half, half, len(texture) * cylinder.DEGREES, 0)
    axes.imshow(texture, "gray", vmin=0, vmax=1, extent=extent, alpha=alpha)


def turn_a_head() -> Explorer:
    """A textured head from the camera, from above, and laid out on the cylinder."""
    figure, (camera, above, flat) = plt.subplots(1, 3, width_ratios=[5, 5, 7], figsize=(8, 3.5))
    angle = np.radians(cylinder.bearings(cylinder.WIDEST))
    corner = np.arange(cylinder.CROP[0] * len(angle)).reshape(-1, len(angle))
    a, b, c, d = corner[:-1, :-1], corner[:-1, 1:], corner[1:, :-1], corner[1:, 1:]
    triangles = np.stack([a, b, c, b, d, c], axis=-1).reshape(-1, 3)
    above.add_patch(plt.Circle((0, 0), cylinder.RADIUS, fill=False, ls=":", color=plots.GREY))
    above.annotate("camera", (0, -122), (0, -160), ha="center", arrowprops={"arrowstyle": "->"})
    above.set(title="From above", xlim=(-115, 115), ylim=(-165, 110), aspect=1)
    above.set_axis_off()
    flat.set(title="The photo, unwrapped", xlabel="bearing θ (degrees)", yticks=[])
    flat.set_xticks(range(-90, 91, 45))
    flat.spines["left"].set_visible(False)
    head = cache(lambda person: unwrapped_head(0, int(person[1:]), cylinder.WIDEST))

    def draw(person: str, yaw: int) -> str:
        texture, radii = head(person)
        around = np.broadcast_arrays(
            radii * np.sin(angle), cylinder.HEIGHTS[:, None], radii * np.cos(angle)
        )
        seen = cylinder.in_crop(np.dstack(around).reshape(-1, 3) + cylinder.AXIS, yaw)
        depth, grey = rasterise(np.c_[seen, texture.ravel()], triangles, cylinder.CROP).T
        photo = grey.T * (0.6 + 0.5 * np.nan_to_num(plots.shade(depth.T, 1), nan=0.3))
        plots.picture(camera, photo, "The photo")

        outline, turned = radii[np.argmax(radii[:90].max(axis=1))], angle - np.radians(yaw)
        x, y, facing = outline * np.sin(turned), -outline * np.cos(turned), abs(turned) < np.pi / 4
        back = np.linspace(turned[-1], turned[0] + 2 * np.pi, 20)  # not in the texture: rounded off
        reach = np.linspace(outline[-1], outline[0], 20) + 14 * np.sin(np.linspace(0, np.pi, 20))
        above.fill(np.r_[x, reach * np.sin(back)], np.r_[y, -reach * np.cos(back)], color="0.88")
        above.plot(x[facing], y[facing], color=plots.ORANGE, lw=3)
        _on_bearings(flat, cylinder.middle(texture, cylinder.COLUMNS), alpha=0.2)
        _on_bearings(flat, cylinder.to_cylinder(photo, yaw))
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


def rebuild_a_texture(photos: PhotoSet) -> Explorer:
    """A texture rebuilt from M vectors, which were learned with or without that person."""
    stack, people = photos.textures()
    figure, (whole, rebuilt, errors) = plt.subplots(1, 3, figsize=(plots.WIDTH, 2.8))
    counts = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 80, stack.shape[1]]
    errors.set(xlabel="vectors M", ylabel="RMS error (grey, 0 to 1)", xscale="log", ylim=(0, 0.16))
    errors.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])

    @cache
    def trained(person: str, learned_from: str) -> P2CA:
        chosen = (people != person) | (learned_from == "everyone")
        return P2CA(None).fit(stack[chosen], people[chosen])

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
