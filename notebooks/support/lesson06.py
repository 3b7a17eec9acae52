"""Lesson 06's figures, explorers and exercises."""

from collections.abc import Callable
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import facecore as fc
from facecore.methods import PROBE_COLUMNS, VECTORS, distance_curves
from facecore.steps import offset_yaw, window_start
from facecore.teaching import Explorer, Menu, Slider, exercise, plots


def _frame(axes: Axes, left: float, width: int, rows: int) -> None:
    box = plt.Rectangle((left - 0.5, 0), width, rows - 1, fill=False, ec=plots.ORANGE, lw=2)
    axes.add_patch(box)


def stretches_diagram(texture: np.ndarray, probes: fc.PhotoSet) -> Figure:
    """The paper's Figure 2: each probe's facing part, above the stretch of texture most like it."""
    figure, axes = plt.subplots(2, len(probes.meta), figsize=(plots.WIDTH, 3.6), squeeze=False)
    offsets = fc.P2CA().fit([texture], [""]).match(probes.facing())[1][:, 0]
    starts = window_start(probes.meta["measured_yaw"], PROBE_COLUMNS)
    for i, (top, bottom) in enumerate(axes.T):
        plots.picture(top, probes.heads[i], f"probe at {probes.meta['yaw'][i]}°")
        _frame(top, starts[i], PROBE_COLUMNS, len(texture))
        plots.picture(bottom, texture)
        _frame(bottom, offsets[i], PROBE_COLUMNS, len(texture))
    return figure


def slide_a_probe(photos: fc.PhotoSet) -> Explorer:
    """Eq. 3 at work: a probe on its owner's texture, everyone's curves, and the ranking."""
    stack, people = photos.textures()
    model, probes = fc.P2CA(None).fit(stack, people), photos.where("split == 'probe'")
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


def _searched(photos: fc.PhotoSet, shifts: list[int], pick: np.ufunc) -> float:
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
def searched_accuracy(photos: fc.PhotoSet) -> float:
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
