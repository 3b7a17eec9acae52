"""Lesson 06's explorer and diagram: a probe sliding along the textures."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from facecore.geometry.join import offset_yaw, window_start
from facecore.methods.p2ca import P2CA, PROBE_COLUMNS, VECTORS, distance_curves
from facecore.sources.sets import PhotoSet
from facecore.teaching import plots
from facecore.teaching.explorer import Explorer, Menu, Slider


def _frame(axes: Axes, left: float, width: int, rows: int) -> None:
    box = plt.Rectangle((left - 0.5, 0), width, rows - 1, fill=False, ec=plots.ORANGE, lw=2)
    axes.add_patch(box)


def stretches_diagram(texture: np.ndarray, probes: PhotoSet) -> Figure:
    """The paper's Figure 2: each probe's facing part, above the stretch of texture most like it."""
    figure, axes = plt.subplots(2, len(probes.meta), figsize=(plots.WIDTH, 3.6), squeeze=False)
    offsets = P2CA().fit([texture], [""]).match(probes.facing())[1][:, 0]
    starts = window_start(probes.meta["measured_yaw"], PROBE_COLUMNS)
    for i, (top, bottom) in enumerate(axes.T):
        plots.picture(top, probes.heads[i], f"probe at {probes.meta['yaw'][i]}°")
        _frame(top, starts[i], PROBE_COLUMNS, len(texture))
        plots.picture(bottom, texture)
        _frame(bottom, offsets[i], PROBE_COLUMNS, len(texture))
    return figure


def slide_a_probe(photos: PhotoSet) -> Explorer:
    """Eq. 3 at work: a probe on its owner's texture, everyone's curves, and the ranking."""
    stack, people = photos.textures()
    model, probes = P2CA(None).fit(stack, people), photos.where("split == 'probe'")
    meta, heads, (_, m, n) = probes.meta, probes.heads, stack.shape
    figure, axes = plt.subplot_mosaic("ptr;pcr", figsize=(8, 4.8), width_ratios=[2.6, 6, 3])
    photo, label, chart, ranks = (axes[name] for name in "ptcr")
    label.set_box_aspect(m / n)
    chart.set_box_aspect(m / n)
    chart.set(xlim=(0, n), ylim=(0, 0.25), xlabel="the probe's middle, j + p/2 (columns)")
    chart.set(ylabel="RMS difference (grey)")
    ranks.set(xlim=(0, 0.2), ylim=(7.6, -0.8), yticks=[], xlabel="lowest RMS difference")
    ranks.set_title("The nearest people")

    facing = cache(probes.facing)

    @cache
    def curves(row: int, count: int, width: int) -> np.ndarray:
        signature = model.transform(facing(width)[[row]])[..., :count]
        return np.sqrt(distance_curves(signature, model.signatures_[..., :count])[0] / (m * width))

    def draw(person: str, yaw: int, light: str, slide: int, count: int, width: int) -> str:
        rows = meta.index[(meta[["subject", "yaw", "light"]] == [person, yaw, light]).all(axis=1)]
        if rows.empty:
            return "No face was found in this photo, so it counts as a miss."
        differences, own = curves(rows[0], count, width), list(people).index(person)
        lowest, head = differences.min(axis=1), heads[rows[0]]
        order = np.argsort(lowest).tolist()
        rival = next(i for i in order if i != own)
        j = int(np.clip(differences[own].argmin() + slide, 0, n - width))

        plots.picture(photo, head, "The probe")
        _frame(photo, int(window_start(meta["measured_yaw"][rows[0]], width)), width, m)
        pasted = stack[own].copy()
        pasted[:, j : j + width] = facing(width)[rows[0]]
        plots.picture(label, pasted, f"On the texture of {person}, at j = {j}")
        _frame(label, j, width, m)

        centres = np.arange(n - width + 1) + width / 2
        chart.plot(centres, differences.T, color="0.85", lw=0.8)
        chart.plot(centres, differences[rival], "--", color=plots.RED)
        chart.plot(centres, differences[own], color=plots.BLUE)
        chart.plot(centres[j], differences[own, j], "o", color=plots.ORANGE, ms=8)
        for rank, i in enumerate(order[:8]):
            colour = {own: plots.BLUE, rival: plots.RED}.get(i, "0.7")
            ranks.plot([0, lowest[i]], [rank, rank], color=colour, lw=8, solid_capstyle="butt")
            ranks.text(0.004, rank - 0.22, people[i] + " (the owner)" * (i == own), size=9)
        best = order[0]
        verdict = "Right" if best == own else f"Wrong: {person} ranks {order.index(own) + 1}"
        implied = round(float(offset_yaw(differences[best].argmin(), width)))
        return f"{verdict}. The nearest is {people[best]}, at an offset that implies {implied}°"

    return Explorer(
        figure,
        draw,
        "A probe laid on its owner's texture, the distance at each offset, and the nearest people.",
        photos,
        slide=Slider("slide from the best j", range(-180, 181, 2), 0),
        person=Menu("person", people, people[2]),
        yaw=Slider("yaw (degrees)", sorted(set(meta["yaw"])), 30),
        light=Menu("light", meta["light"].unique()),
        count=Slider("vectors M", sorted({1, 2, 3, 5, 10, 20, VECTORS, 60, m}), VECTORS),
        width=Slider("probe width p", [2, *range(10, 101, 10)], PROBE_COLUMNS),
    )
